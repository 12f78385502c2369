//! Fetches provider schemas as seldom as may be: once for folders with equal lock files.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plandiff::Schemas;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::process::{Process, Refusal};
use super::tool::Tool;
use crate::console;

/// Folders with equal `Providers` have the same versions of the same providers.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Providers {
    LockFile(Vec<u8>),
    Unlocked(PathBuf),
}

impl Providers {
    pub(super) fn of(folder: &Path) -> Self {
        let file = folder.join(".terraform.lock.hcl");
        let content = file.is_file().then(|| fs::read(file).ok()).flatten();
        content.map_or_else(|| Self::Unlocked(folder.to_owned()), Self::LockFile)
    }
}

/// What a converted plan asks of its schemas.
pub(super) struct Need<'a> {
    tool: Tool<'a>,
    /// The program's version, which is also that of its built-in provider.
    version: Option<String>,
    providers: BTreeSet<String>,
    /// How long to wait for them.
    patience: Duration,
}

impl<'a> Need<'a> {
    pub(super) fn of(json: &[u8], tool: Tool<'a>, patience: Duration) -> Self {
        #[derive(Deserialize, Default)]
        #[serde(default)]
        struct Plan {
            terraform_version: Option<String>,
            resource_changes: Vec<Entry>,
            resource_drift: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            provider_name: String,
        }

        // The library reads it next, and says what is wrong with it.
        let plan: Plan = serde_json::from_slice(json).unwrap_or_default();
        let entries = plan.resource_changes.into_iter().chain(plan.resource_drift);
        let providers = entries.map(|entry| entry.provider_name).collect();
        Self { tool, version: plan.terraform_version, providers, patience }
    }
}

/// What one run of `providers schema` gave.
pub(super) struct Answer<'a> {
    tool: Tool<'a>,
    version: Option<String>,
    providers: BTreeSet<String>,
    schemas: Result<Schemas, String>,
    has_stalled: bool,
}

impl<'a> Answer<'a> {
    pub(super) fn wait(fetch: Result<Process, Refusal>, need: &Need<'a>) -> Self {
        #[derive(Deserialize, Default)]
        struct Document {
            #[expect(clippy::zero_sized_map_values, reason = "a set is not read from an object")]
            provider_schemas: HashMap<String, IgnoredAny>,
        }

        let json = fetch.and_then(|process| process.finish(need.patience));
        let document = json.as_ref().ok().and_then(|json| serde_json::from_slice(json).ok());
        let Document { provider_schemas } = document.unwrap_or_default();
        Self {
            tool: need.tool,
            version: need.version.clone(),
            providers: provider_schemas.into_keys().collect(),
            has_stalled: matches!(json, Err(Refusal::Stalled(_))),
            schemas: (json.map_err(|refusal| refusal.to_string()))
                .and_then(|json| Schemas::parse(json).map_err(|why| format!("gave none: {why}"))),
        }
    }

    /// A folder lists only the providers that it uses, and no lock file has the built-in one. So
    /// another folder's answer may lack some.
    fn schemas_for(&self, need: &Need<'_>) -> Option<&Schemas> {
        let covers = (self.tool.program, &self.version) == (need.tool.program, &need.version)
            && need.providers.is_subset(&self.providers);
        self.schemas.as_ref().ok().filter(|_| covers || self.tool == need.tool)
    }
}

/// Returns schemas for each need, from the answers so far or else from its own folder.
///
/// Fetching needs the backend, which a reviewer may not reach. The diff is whole without schemas.
pub(super) fn settle<'a>(needs: &[Need<'a>], answers: Vec<Answer<'a>>) -> Vec<Schemas> {
    let mut groups = HashMap::<Providers, Vec<Answer<'a>>>::new();
    for answer in answers {
        groups.entry(Providers::of(answer.tool.folder)).or_default().push(answer);
    }
    for need in needs {
        let group = groups.entry(Providers::of(need.tool.folder)).or_default();
        // Folders of one group are likely to share a backend, so one stall is enough.
        let is_settled = |answer: &Answer<'_>| {
            answer.has_stalled || answer.tool == need.tool || answer.schemas_for(need).is_some()
        };
        if !group.iter().any(is_settled) {
            group.push(Answer::wait(need.tool.schemas(), need));
        }
    }

    let mut warnings = BTreeSet::new();
    let schemas = needs.iter().map(|need| {
        let group = groups.get(&Providers::of(need.tool.folder)).into_iter().flatten();
        let schemas = group.clone().find_map(|answer| answer.schemas_for(need)).cloned();
        if schemas.is_none() {
            let mut failures = group.filter_map(|it| Some((it.tool, it.schemas.as_ref().err()?)));
            warnings.extend(failures.next().map(|(tool, why)| format!("{tool} {why}")));
        }
        schemas.unwrap_or_default()
    });
    let schemas = schemas.collect();
    for warning in warnings {
        console::warning(format_args!("going on without provider schemas: {warning}"));
    }
    schemas
}
