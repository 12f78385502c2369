//! The one error type. Messages name places and never quote values.

use std::fmt;

use crate::limits::{LONG_PATH_BYTES, MAX_DEPTH, MAX_LONG_ANOMALIES, MAX_LONG_PATHS_BYTES};

/// Why a plan, a schema or a file of rules could not be read or diffed.
///
/// The message says what is wrong, where, and what to do about it. It never
/// quotes a value from the input, since any value may be a secret.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<Cause>);

/// The coarse category of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is a saved binary plan, which `terraform show -json` converts.
    BinaryPlan,
    /// The input is some other file, such as a state or the text of a plan.
    WrongInput,
    /// The input is damaged or cut off.
    Malformed,
    /// The input has a major format version that this release does not know.
    UnsupportedVersion,
    /// The input is past a stated limit.
    Limit,
    /// A file of rules has a fault.
    Config,
}

impl Error {
    /// Returns the category of this error.
    pub fn kind(&self) -> ErrorKind {
        match *self.0 {
            Cause::NotAPlan(Found::BinaryPlan) => ErrorKind::BinaryPlan,
            Cause::NotAPlan(_)
            | Cause::NotASchema
            | Cause::SeveralPlans(_)
            | Cause::Compressed { .. }
            | Cause::Wrapped { .. }
            | Cause::UnknownFormat
            | Cause::UnknownActionKind => ErrorKind::WrongInput,
            Cause::Config { .. } => ErrorKind::Config,
            Cause::Encoding
            | Cause::Truncated { .. }
            | Cause::Fragment { .. }
            | Cause::Leftover { .. }
            | Cause::Colours { .. }
            | Cause::Prefixes { .. }
            | Cause::CodePage(_)
            | Cause::Syntax(_)
            | Cause::Structure(_) => ErrorKind::Malformed,
            Cause::FutureVersion(_) => ErrorKind::UnsupportedVersion,
            Cause::TooLarge
            | Cause::UnfoldsTooFar { .. }
            | Cause::TooDeep { .. }
            | Cause::LongPaths
            | Cause::LongAnomalies { .. } => ErrorKind::Limit,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    NotAPlan(Found),
    NotASchema,
    SeveralPlans(usize),
    Encoding,
    Truncated { line: usize },
    Fragment { line: usize },
    Leftover { line: usize },
    Wrapped { line: usize },
    Colours { line: usize },
    Prefixes { line: usize },
    Compressed { program: &'static str },
    CodePage(Location),
    Config { line: usize, problem: String },
    Syntax(Location),
    Structure(Location),
    FutureVersion(u32),
    TooLarge,
    UnfoldsTooFar { address: String },
    UnknownActionKind,
    UnknownFormat,
    TooDeep { address: String },
    LongPaths,
    LongAnomalies { address: String },
}

/// What was given in place of a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    Nothing,
    BinaryPlan,
    PlanText,
    EventStream,
    TestState,
    Encrypted,
    Bookmark,
    OwnOutput,
    Excerpt,
    State,
    EmptyState,
    StateFile,
    Schemas,
    Outputs,
    Validation,
    OtherJson,
    OtherText,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::NotAPlan(found) => write!(f, "{}; {}", found.description(), found.cure()),
            Cause::NotASchema => f.write_str(
                "this is not a file of provider schemas; \
                 make one with `terraform providers schema -json`",
            ),
            Cause::SeveralPlans(count) => write!(f, "expected one plan, but found {count}"),
            Cause::Encoding => f.write_str(
                "the input is not valid UTF-8, or UTF-16 with a byte order mark; \
                 save it as UTF-8 (in PowerShell, with `-Encoding utf8`)",
            ),
            Cause::Truncated { line } => {
                write!(f, "the input ends early at line {line}; check that it was saved in full")
            }
            Cause::Fragment { line } => write!(
                f,
                "line {line} is part of a plan whose start is missing or broken; \
                 check that it was saved in full"
            ),
            Cause::Leftover { line } => write!(
                f,
                "an object ends at line {line}, but more of its JSON follows; \
                 look for a stray bracket, and pass several plans one after another, not in an array"
            ),
            Cause::Wrapped { line } => write!(
                f,
                "line {line} has a plan, or a part of one, wrapped in other JSON or in a log's \
                 quoting; pass just what `terraform show -json FILE` prints"
            ),
            Cause::Colours { line } => write!(
                f,
                "line {line} has terminal colour codes inside the JSON; \
                 save it without colour, as with `jq -M`"
            ),
            Cause::Prefixes { line } => write!(
                f,
                "the plan at line {line} has a prefix, such as a timestamp, before each of its \
                 lines; cut the prefixes off, or log the plan on one line, as Terraform prints it"
            ),
            Cause::Compressed { program } => write!(
                f,
                "the input is compressed with {program}; pipe it through `{program} -dc` first"
            ),
            Cause::CodePage(place) => write!(
                f,
                "invalid JSON {place}, after text that is not ASCII; if PowerShell saved it, \
                 it was decoded in the wrong code page: set \
                 `[Console]::OutputEncoding = [Text.Encoding]::UTF8` and save it again"
            ),
            Cause::Config { line, problem } => {
                write!(f, "line {line}: {}", crate::escape::line(problem))
            }
            Cause::Syntax(place) => {
                write!(f, "invalid JSON {place}; check that it was saved in full and not edited")
            }
            Cause::Structure(place) => {
                write!(f, "a field is repeated or of the wrong kind {place}")
            }
            Cause::FutureVersion(major) => write!(
                f,
                "format version {major} is newer than this release reads (0 and 1); \
                 upgrade plandiff"
            ),
            Cause::UnknownActionKind => {
                let names: Vec<_> = crate::ActionKind::ALL.iter().map(|kind| kind.name()).collect();
                write!(f, "there is no such kind of action; choose from {}", names.join(", "))
            }
            Cause::UnknownFormat => {
                let names: Vec<_> = crate::Format::ALL.iter().map(|format| format.name()).collect();
                write!(f, "there is no such format; choose from {}", names.join(", "))
            }
            Cause::TooLarge => f.write_str("the input is larger than the limit of 2 GiB"),
            Cause::UnfoldsTooFar { address } => write!(
                f,
                "the documents inside {} unfold past the limit of 4 GiB",
                crate::escape::line(address)
            ),
            Cause::LongPaths => write!(
                f,
                "`json` would repeat paths of over {LONG_PATH_BYTES} bytes past the limit of \
                 {} MiB; choose another format, or leave their resources out",
                MAX_LONG_PATHS_BYTES >> 20
            ),
            Cause::LongAnomalies { address } => write!(
                f,
                "{} does not fit its masks or its schema in more than the limit of \
                 {MAX_LONG_ANOMALIES} places whose address and path have over {LONG_PATH_BYTES} bytes",
                crate::escape::line(address)
            ),
            Cause::TooDeep { address } => write!(
                f,
                "a value of {} nests deeper than the limit of {MAX_DEPTH} levels",
                crate::escape::line(address)
            ),
        }
    }
}

impl std::error::Error for Error {}

impl Found {
    fn cure(self) -> &'static str {
        match self {
            Self::BinaryPlan => "convert it with `terraform show -json FILE`",
            Self::Encrypted => "pipe in what `tofu show -json FILE` prints",
            Self::Bookmark => "pipe in what `terraform show -json FILE` prints",
            _ => "get plan JSON with `terraform plan -out FILE`, then `terraform show -json FILE`",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Nothing => "the input is empty",
            Self::BinaryPlan => "this is a binary plan",
            Self::PlanText => "this is the text of a plan, not its JSON",
            Self::EventStream => "this is the event stream of `terraform plan -json`, not a plan",
            Self::TestState => "this is a state from `terraform test`, not a plan",
            Self::Encrypted => "this is an encrypted OpenTofu plan",
            Self::Bookmark => "this is a bookmark for a plan that is kept in HCP Terraform",
            Self::OwnOutput => "this is plandiff's own `--format json` output, not a plan",
            Self::Excerpt => {
                "this is only a part of a plan, without its `resource_changes` or some of them"
            }
            Self::State => "this is state (`terraform show -json` with no plan file), not a plan",
            Self::EmptyState => {
                "this is an empty state (`terraform show -json` with no plan file), not a plan"
            }
            Self::StateFile => "this is a raw state file, not a plan",
            Self::Schemas => "these are provider schemas (for `--schema`), not a plan",
            Self::Outputs => "these are the values from `terraform output -json`, not a plan",
            Self::Validation => "this is the result of `terraform validate -json`, not a plan",
            Self::OtherJson => "this JSON is not a plan",
            Self::OtherText => "no line of the input holds a plan in JSON",
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at line {}, column {}", self.line, self.column)?;
        if self.path.is_empty() {
            return Ok(());
        }
        write!(f, " (in `{}`)", crate::escape::line(&self.path))
    }
}
