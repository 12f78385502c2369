//! The real plans in `corpus/plans`.

use std::fs;
use std::path::{Path, PathBuf};

use plandiff::tree::Diff;
use plandiff::{Options, Plan, Policy, Schemas};

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
}

pub(crate) fn all() -> Vec<Case> {
    let folders = fs::read_dir(root()).unwrap();
    let cases: Vec<_> =
        folders.map(|folder| case(folder.unwrap().file_name().to_str().unwrap())).collect();
    assert!(!cases.is_empty(), "the corpus is missing");
    cases
}

pub(crate) fn case(name: &str) -> Case {
    Case { name: name.to_owned(), folder: root().join(name) }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/plans")
}

impl Case {
    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    pub(crate) fn plan(&self) -> Plan {
        Plan::parse(self.read("plan.json")).unwrap()
    }

    /// Returns the default options, with this plan's schemas.
    pub(crate) fn options(&self) -> Options {
        Options::default().schemas(Schemas::parse(self.read("schema.json")).unwrap())
    }

    pub(crate) fn diff(&self, policy: Policy) -> Diff {
        plandiff::diff(&self.plan(), &self.options().policy(policy)).unwrap()
    }

    /// Returns the strings that must never be printed.
    pub(crate) fn secrets(&self) -> Vec<String> {
        let mut facts: serde_json::Value = serde_json::from_str(&self.read("case.json")).unwrap();
        serde_json::from_value(facts["secrets"].take()).unwrap()
    }
}
