//! Converts a saved binary plan by running Terraform or OpenTofu, with no shell and no file.

use std::ffi::OsStr;
use std::fmt::{self, Write as _};
use std::io;
use std::path::{self, Path};
use std::process::{Command, ExitStatus, Stdio};

use plandiff::{Schemas, escape};

use crate::args::Reading;
use crate::console;
use crate::failure::Failure;

/// A saved plan opens only in the release that made it, so the wrong program soon refuses and
/// the next gets its turn.
const PROGRAMS: [&str; 2] = ["terraform", "tofu"];

const CONFIGURATION_SUFFIXES: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// A saved plan's JSON, and its providers' schemas unless the user gave some.
pub(crate) struct Converted {
    pub(crate) json: Vec<u8>,
    pub(crate) schemas: Schemas,
}

impl Converted {
    pub(crate) fn from_file(plan: &Path, reading: &Reading) -> Result<Self, Failure> {
        let folder = working_folder(plan);
        let programs = match &reading.terraform {
            Some(program) => vec![program.as_path()],
            None => PROGRAMS.map(Path::new).into(),
        };
        let mut refusals = String::new();
        for program in programs {
            let tool = Tool { program, folder };
            match tool.show(plan) {
                Ok(json) if reading.schemas.is_empty() => {
                    return Ok(Self { json, schemas: tool.schemas_or_warning() });
                }
                Ok(json) => return Ok(Self { json, schemas: Schemas::default() }),
                Err(refusal) => drop(write!(refusals, "\n{tool} {refusal}")),
            }
        }
        Err(Failure::new(format!(
            "this is a binary plan, and `terraform show -json FILE` could not convert it; \
             run plandiff where the plan was made, or name its program with --terraform{refusals}"
        )))
    }
}

/// Returns the nearest folder on the path to `plan` that holds a configuration, since that is
/// where its providers are installed. Failing that, the plan was saved away from here.
fn working_folder(plan: &Path) -> &Path {
    let is_configuration = |name: &OsStr| {
        let name = name.as_encoded_bytes();
        CONFIGURATION_SUFFIXES.iter().any(|suffix| name.ends_with(suffix.as_bytes()))
    };
    let holds_configuration = |folder: &&Path| {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| is_configuration(&entry.file_name()))
    };
    plan.ancestors().skip(1).find(holds_configuration).unwrap_or(Path::new("."))
}

/// A program, and the folder to run it in.
#[derive(Clone, Copy)]
struct Tool<'a> {
    program: &'a Path,
    folder: &'a Path,
}

enum Refusal {
    NotStarted(io::Error),
    Failed { status: ExitStatus, stderr: Vec<u8> },
}

impl Tool<'_> {
    fn show(self, plan: &Path) -> Result<Vec<u8>, Refusal> {
        // An absolute path holds in any folder, and cannot be taken for a flag.
        let plan = path::absolute(plan).map_err(Refusal::NotStarted)?;
        self.run(&["show", "-json", "-no-color"], Some(&plan))
    }

    /// Schemas need the backend, which a reviewer may not reach. The diff is whole without them.
    fn schemas_or_warning(self) -> Schemas {
        let schemas = self
            .run(&["providers", "schema", "-json", "-no-color"], None)
            .map_err(|refusal| refusal.to_string())
            .and_then(|json| Schemas::parse(json).map_err(|error| format!("gave none: {error}")));
        schemas.unwrap_or_else(|why| {
            console::warning(format_args!("going on without provider schemas: {self} {why}"));
            Schemas::default()
        })
    }

    fn run(self, arguments: &[&str], file: Option<&Path>) -> Result<Vec<u8>, Refusal> {
        // A bare name is looked up on PATH. A path must still lead there from the other folder.
        let mut command = match self.program.components().count() {
            1 => Command::new(self.program),
            _ => Command::new(path::absolute(self.program).map_err(Refusal::NotStarted)?),
        };
        let child = (command.args(arguments).args(file).current_dir(self.folder))
            .env("CHECKPOINT_DISABLE", "1")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Refusal::NotStarted)?;
        console::progress(format_args!("waiting for {self}: {} ...", arguments.join(" ")));
        let output = child.wait_with_output().map_err(Refusal::NotStarted)?;
        if !output.status.success() {
            return Err(Refusal::Failed { status: output.status, stderr: output.stderr });
        }
        Ok(output.stdout)
    }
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

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(error) if error.kind() == io::ErrorKind::NotFound => {
                f.write_str("was not found")
            }
            Self::NotStarted(error) => write!(f, "could not be run: {error}"),
            Self::Failed { status, stderr } => {
                write!(f, "failed ({status})")?;
                // The bar keeps a CI runner from reading a line as one of its own commands.
                let stderr = String::from_utf8_lossy(stderr);
                stderr.trim().lines().try_for_each(|line| write!(f, "\n  | {}", escape::line(line)))
            }
        }
    }
}
