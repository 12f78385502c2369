//! Runs the command, and makes plans for it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_plandiff");
pub(crate) const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/plans");

/// Returns the command with `line` split at spaces, to be run in the corpus.
pub(crate) fn plandiff(line: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(line.split_whitespace()).current_dir(CORPUS);
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "PLANDIFF_TERRAFORM"] {
        command.env_remove(variable);
    }
    command
}

/// A scratch folder to run the command in.
pub(crate) struct Folder {
    pub(crate) root: PathBuf,
    _guard: TempDir,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        Self { root: guard.path().canonicalize().unwrap(), _guard: guard }
    }

    pub(crate) fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(file.split('/').collect::<PathBuf>());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub(crate) fn plandiff(&self, line: &str) -> Command {
        let mut command = plandiff(line);
        command.current_dir(&self.root);
        command
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) trait Run {
    fn run(&mut self) -> Outcome;
    fn run_on(&mut self, input: impl AsRef<[u8]>) -> Outcome;
}

impl Run for Command {
    fn run(&mut self) -> Outcome {
        let output = self.output().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        Outcome {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn run_on(&mut self, input: impl AsRef<[u8]>) -> Outcome {
        let (reader, mut writer) = io::pipe().unwrap();
        let input = input.as_ref().to_vec();
        // Not joined: a run that is refused leaves its input unread.
        thread::spawn(move || writer.write_all(&input));
        self.stdin(reader).run()
    }
}

impl Outcome {
    /// Returns the output of a run that succeeded.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.stdout
    }

    /// Asserts that the run failed with a message that holds `words`, and printed no result.
    #[track_caller]
    pub(crate) fn assert_refused(&self, words: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (1, ""), "{self:#?}");
        assert!(self.stderr.contains(words), "no {words:?} in {self:#?}");
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

pub(crate) fn corpus(file: &str) -> Vec<u8> {
    fs::read(Path::new(CORPUS).join(file)).unwrap()
}

/// Returns the entry of `demo_vm.NAME`.
pub(crate) fn resource(name: &str, actions: &[&str]) -> Value {
    let old = json!({"size": 1, "tags": {"team": "old-team"}});
    let new = json!({"size": 2, "tags": {"team": "new-team"}});
    let (before, after) = match actions {
        ["create"] => (Value::Null, new),
        ["delete"] => (old, Value::Null),
        ["no-op"] => (old.clone(), old),
        _ => (old, new),
    };
    json!({
        "address": format!("demo_vm.{name}"), "mode": "managed", "type": "demo_vm", "name": name,
        "change": {
            "actions": actions, "before": before, "after": after,
            "before_sensitive": {}, "after_sensitive": {},
        },
    })
}

pub(crate) fn plan(resources: &[Value]) -> String {
    json!({"format_version": "1.2", "resource_changes": resources}).to_string()
}

/// Returns a plan large enough to start threads, whose diff is too long for a pipe's buffer.
pub(crate) fn large_plan() -> String {
    plan(&(0..3000).map(|n| resource(&format!("n{n}"), &["delete"])).collect::<Vec<_>>())
}
