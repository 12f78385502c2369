//! Which program to run on a saved plan, and in which folder.

use std::ffi::OsStr;
use std::fmt;
use std::path::{self, Path};
use std::process::Command;

use super::process::{Process, Refusal};
use crate::console;

/// A saved plan opens only in the release that made it, so the wrong program soon refuses and
/// the next gets its turn.
const PROGRAMS: [&str; 2] = ["terraform", "tofu"];

const CONFIGURATION_SUFFIXES: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// A program, and the folder to run it in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tool<'a> {
    pub(super) program: &'a Path,
    pub(super) folder: &'a Path,
}

impl<'a> Tool<'a> {
    /// Returns the tools that may open `plan`, the likeliest first.
    pub(super) fn candidates(plan: &'a Path, program: Option<&'a Path>) -> Vec<Self> {
        let programs = program.map_or_else(|| PROGRAMS.map(Path::new).into(), |it| vec![it]);
        let tools = |folder| programs.iter().map(move |&program| Self { program, folder });
        working_folders(plan).into_iter().flat_map(tools).collect()
    }

    pub(super) fn show(self, plan: &Path) -> Result<Process, Refusal> {
        // An absolute path holds in any folder, and cannot be taken for a flag.
        self.start(&["show", "-json", "-no-color"], Some(&path::absolute(plan)?))
    }

    pub(super) fn schemas(self) -> Result<Process, Refusal> {
        self.start(&["providers", "schema", "-json", "-no-color"], None)
    }

    fn start(self, arguments: &[&str], file: Option<&Path>) -> Result<Process, Refusal> {
        // A bare name is looked up on PATH. A path must still lead there from the other folder.
        let mut command = match self.program.components().count() {
            1 => Command::new(self.program),
            _ => Command::new(path::absolute(self.program)?),
        };
        command.args(arguments).args(file).current_dir(self.folder).env("CHECKPOINT_DISABLE", "1");
        let process = Process::start(command)?;
        console::progress(format_args!("waiting for {self}: {} ...", arguments.join(" ")));
        Ok(process)
    }
}

/// Returns where the providers of `plan` may be installed: in the nearest folder on its path that
/// holds a configuration, or here.
fn working_folders(plan: &Path) -> Vec<&Path> {
    let here = Path::new(".");
    let Some(nearest) = plan.ancestors().skip(1).find(|folder| holds_configuration(folder)) else {
        return vec![here];
    };
    match (here.canonicalize(), nearest.canonicalize()) {
        _ if !holds_configuration(here) => vec![nearest],
        (Ok(current), Ok(other)) if current == other => vec![here],
        // As after `plan -out ../dev.tfplan`, where the parent holds files that its folders share.
        (Ok(current), Ok(other)) if current.starts_with(&other) => vec![here, nearest],
        _ => vec![nearest, here],
    }
}

fn holds_configuration(folder: &Path) -> bool {
    let is_configuration = |name: &OsStr| {
        let name = name.as_encoded_bytes();
        CONFIGURATION_SUFFIXES.iter().any(|suffix| name.ends_with(suffix.as_bytes()))
    };
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| is_configuration(&entry.file_name()))
}

impl fmt::Display for Tool<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", console::name(self.program))?;
        if self.folder != Path::new(".") {
            write!(f, " in {}", console::name(self.folder))?;
        }
        Ok(())
    }
}
