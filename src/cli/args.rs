//! The flags. Their doc comments are the text of `--help` and of the man page.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, ValueEnum};
use plandiff::ActionKind;
use plandiff::digest::Detail;

use crate::failure::Failure;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  terraform show -json saved.tfplan | plandiff diff
  plandiff diff saved.tfplan
  plandiff compare approved.json latest.json --detailed-exitcode";

const DIFF_EXAMPLES: &str = "\
Examples:
  terraform show -json saved.tfplan | plandiff diff
  plandiff diff saved.tfplan --only module.network --ignore tags
  plandiff diff plan.json --schema schemas.json --format terraform
  plandiff diff envs/*/plan.json --format markdown > comment.md
  plandiff diff plan.json --summary --fail-on destroy,forget

Exit status:
  0  Success
  1  Any error, a wrong flag or an unreadable entry included
  2  Something changes, with --detailed-exitcode
  3  A resource has an action that --fail-on names";

const COMPARE_EXAMPLES: &str = "\
Examples:
  plandiff compare approved.json saved.tfplan --detailed-exitcode
  plandiff compare yesterday.json today.json --format markdown

Exit status:
  0  Success
  1  Any error, a wrong flag or an unreadable entry included
  2  The plans differ, with --detailed-exitcode";

/// A GitHub comment holds 65,536 characters.
const DEFAULT_MAX_BYTES: usize = 65_000;

/// Turns Terraform and OpenTofu plans into a diff that people can trust and read
#[derive(Debug, Parser)]
#[command(name = "plandiff", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) enum Command {
    /// Show what one or more plans change
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(DiffArgs),
    /// Show how two plans differ
    #[command(after_help = COMPARE_EXAMPLES)]
    Compare(CompareArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    Man {
        /// Where to put them, such as ~/.local/share/man/man1
        #[arg(value_hint = clap::ValueHint::DirPath)]
        folder: PathBuf,
    },
}

#[derive(Debug, Args)]
pub(crate) struct DiffArgs {
    /// Plan JSON or a saved binary plan; - is standard input
    #[arg(value_name = "PLAN", default_value = "-", value_hint = clap::ValueHint::FilePath)]
    pub(crate) plans: Vec<Source>,

    #[command(flatten)]
    pub(crate) reading: Reading,

    /// List all drift, as for a plan made with -refresh-only [default: inferred]
    #[arg(long, help_heading = "Input")]
    pub(crate) refresh_only: bool,

    /// How to write the diff
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub(crate) format: Format,

    #[command(flatten)]
    pub(crate) display: Display,

    /// Keep only these addresses, and all that is in them; * is any text; repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Filters")]
    pub(crate) only: Vec<String>,

    /// Keep only these kinds of change
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', help_heading = "Filters")]
    pub(crate) action: Vec<Kind>,

    /// Leave out these attributes, such as tags or '*.metadata.annotations'; repeatable
    #[arg(long, value_name = "PATH_GLOB", help_heading = "Filters")]
    pub(crate) ignore: Vec<String>,

    /// Exit with 2 if anything changes
    #[arg(long, help_heading = "Gates")]
    pub(crate) detailed_exitcode: bool,

    /// Exit with 3 if a resource has such an action; create and destroy include replacements
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', help_heading = "Gates")]
    pub(crate) fail_on: Vec<Kind>,

    /// Exit with 1 if a plan does not fit itself or its schema
    #[arg(long, help_heading = "Gates")]
    pub(crate) strict: bool,
}

#[derive(Debug, Args)]
pub(crate) struct CompareArgs {
    /// The earlier plan, as JSON or binary; - is standard input
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub(crate) old: Source,

    /// The later plan
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub(crate) new: Source,

    #[command(flatten)]
    pub(crate) reading: Reading,

    /// How to write the comparison
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub(crate) format: CompareFormat,

    #[command(flatten)]
    pub(crate) display: Display,

    /// Exit with 2 if the plans differ
    #[arg(long, help_heading = "Gates")]
    pub(crate) detailed_exitcode: bool,
}

/// How plans are read.
#[derive(Debug, Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Reading {
    /// Provider schemas, from `terraform providers schema -json`; repeatable
    #[arg(long = "schema", value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub(crate) schemas: Vec<Source>,

    /// The program that converts saved binary plans [default: terraform, then tofu]
    #[arg(long, value_name = "PROGRAM", env = "PLANDIFF_TERRAFORM", hide_env_values = true)]
    pub(crate) terraform: Option<PathBuf>,
}

/// What is shown, and how.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Display {
    #[arg(long, value_name = "WHEN", default_value_t)]
    #[arg(help = "When to use colour; auto means on a terminal, unless NO_COLOR is set")]
    pub(crate) color: ColorChoice,

    /// Fold nothing
    #[arg(long, conflicts_with = "summary")]
    expand: bool,

    /// List only addresses and totals
    #[arg(long)]
    summary: bool,

    /// The most bytes that markdown may take [default: 65000]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,

    /// Print secrets in clear
    #[arg(long)]
    pub(crate) show_sensitive: bool,
}

impl Display {
    /// Refuses a flag whose promise `format` would not keep.
    pub(crate) fn check(&self, format: Format) -> Result<(), Failure> {
        let misfits = [
            ("--expand", self.expand && format == Format::Terraform),
            ("--summary", self.summary && matches!(format, Format::Terraform | Format::Json)),
            ("--max-bytes", self.max_bytes.is_some() && format != Format::Markdown),
        ];
        match misfits.into_iter().find(|(_, is_misfit)| *is_misfit) {
            Some((flag, _)) => Err(Failure::new(format!(
                "{flag} does not apply to --format {}",
                spelling(&format)
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn detail(&self) -> Detail {
        match (self.expand, self.summary) {
            (true, _) => Detail::Expanded,
            (_, true) => Detail::Summary,
            _ => Detail::Folded,
        }
    }

    pub(crate) fn max_bytes(&self) -> usize {
        self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Review,
    Terraform,
    Markdown,
    Json,
    Html,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum CompareFormat {
    #[default]
    Review,
    Markdown,
    Json,
}

impl From<CompareFormat> for Format {
    fn from(format: CompareFormat) -> Self {
        match format {
            CompareFormat::Review => Self::Review,
            CompareFormat::Markdown => Self::Markdown,
            CompareFormat::Json => Self::Json,
        }
    }
}

/// The names of the library's [`ActionKind`]s.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Kind {
    Create,
    Update,
    Replace,
    #[value(alias = "delete")]
    Destroy,
    Read,
    Import,
    Move,
    Forget,
    Invoke,
}

impl From<Kind> for ActionKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Create => Self::Create,
            Kind::Update => Self::Update,
            Kind::Replace => Self::Replace,
            Kind::Destroy => Self::Destroy,
            Kind::Read => Self::Read,
            Kind::Import => Self::Import,
            Kind::Move => Self::Move,
            Kind::Forget => Self::Forget,
            Kind::Invoke => Self::Invoke,
        }
    }
}

/// Returns `value` as it is typed on the command line.
pub(crate) fn spelling(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
