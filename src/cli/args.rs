//! The flags. Their doc comments are the text of `--help` and of the man page.

use std::path::PathBuf;

use clap::builder::{
    NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser,
};
use clap::{Args, ColorChoice, Parser, Subcommand};
use plandiff::digest::Detail;
use plandiff::{ActionKind, Format, Printer};

use crate::console;
use crate::failure::Failure;
use crate::output::OutputFile;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  terraform show -json saved.tfplan | plandiff
  plandiff saved.tfplan
  plandiff compare approved.json latest.json --detailed-exitcode";

const DIFF_EXAMPLES: &str = "\
Examples:
  terraform show -json saved.tfplan | plandiff diff
  plandiff diff saved.tfplan --only module.network --ignore tags
  plandiff diff plan.json --schema schemas.json --format terraform
  plandiff diff plans/ --out markdown=comment.md --out html=plan.html
  plandiff diff plan.json --summary --fail-on destroy,forget

Exit status:
  0  Success
  1  Any error, a wrong flag or an unreadable entry included
  2  Something changes, with --detailed-exitcode
  3  A resource has an action that --fail-on names, or a [[fail]] rule matches";

const COMPARE_EXAMPLES: &str = "\
Examples:
  plandiff compare approved.json saved.tfplan --detailed-exitcode
  plandiff compare yesterday.json today.json --format markdown

Exit status:
  0  Success
  1  Any error, a wrong flag or an unreadable entry included
  2  The plans differ, with --detailed-exitcode";

/// Turns Terraform and OpenTofu plans into a diff that people can trust and read
#[derive(Debug, Parser)]
#[command(name = "plandiff", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    diff: DiffArgs,
}

impl CommandLine {
    pub(crate) fn into_command(self) -> Command {
        self.command.unwrap_or(Command::Diff(self.diff))
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Show what one or more plans change; the default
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
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct DiffArgs {
    /// Plan JSON, a saved binary plan, a folder of plans or Terragrunt's run report; - is standard input
    #[arg(value_name = "PLAN", default_value = "-", value_hint = clap::ValueHint::AnyPath)]
    pub(crate) plans: Vec<Source>,

    #[command(flatten)]
    pub(crate) reading: Reading,

    /// List all drift, as for a plan made with -refresh-only [default: inferred]
    #[arg(long, help_heading = "Input")]
    pub(crate) refresh_only: bool,

    /// How to write the diff
    #[arg(long, value_parser = format_among(Format::ALL), default_value_t, help_heading = "Output")]
    pub(crate) format: Format,

    /// Also write this format to a file, from the same reading; repeatable
    #[arg(long, value_name = "FORMAT=FILE", help_heading = "Output")]
    pub(crate) out: Vec<OutputFile>,

    #[command(flatten)]
    pub(crate) display: Display,

    /// Keep only these addresses, and all that is in them; * is any text; repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Filters")]
    pub(crate) only: Vec<String>,

    /// Leave out these addresses, and all that is in them; repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Filters")]
    pub(crate) exclude: Vec<String>,

    /// Keep only these kinds of change
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', help_heading = "Filters")]
    #[arg(value_parser = action_kind())]
    pub(crate) action: Vec<ActionKind>,

    /// Leave out these attributes, such as tags or '*.metadata.annotations'; repeatable
    #[arg(long, value_name = "PATH_GLOB", help_heading = "Filters")]
    pub(crate) ignore: Vec<String>,

    /// Exit with 2 if anything changes
    #[arg(long, help_heading = "Gates")]
    pub(crate) detailed_exitcode: bool,

    /// Exit with 3 if a resource has such an action; create and destroy include replacements
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', help_heading = "Gates")]
    #[arg(value_parser = action_kind())]
    pub(crate) fail_on: Vec<ActionKind>,

    /// Exit with 1 if a plan does not fit itself or its schema
    #[arg(long, help_heading = "Gates")]
    pub(crate) strict: bool,

    /// The file of rules and filters [default: the nearest .plandiff.toml in the repository]
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath, help_heading = "Gates")]
    pub(crate) config: Option<PathBuf>,

    /// Use no file of rules
    #[arg(long, conflicts_with = "config", help_heading = "Gates")]
    pub(crate) no_config: bool,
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
    #[arg(long, default_value_t, help_heading = "Output")]
    #[arg(value_parser = format_among(&[Format::Review, Format::Markdown, Format::Json]))]
    pub(crate) format: Format,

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

    /// How long that program may take for one plan
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) timeout: u32,
}

/// What is shown, and how.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Display {
    #[arg(long, value_name = "WHEN", default_value_t)]
    #[arg(help = "When to use colour; auto means on a terminal, unless NO_COLOR is set")]
    color: ColorChoice,

    /// What heads the report, and tells its comment from others
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    title: Option<String>,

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
    /// Refuses a flag whose promise none of `formats` would keep.
    pub(crate) fn check(&self, formats: &[Format]) -> Result<(), Failure> {
        let all_among = |some: &[Format]| formats.iter().all(|format| some.contains(format));
        let has_no_digest = all_among(&[Format::Terraform, Format::Json, Format::Moved]);
        let misfits = [
            ("--expand", self.expand && all_among(&[Format::Terraform])),
            ("--summary", self.summary && has_no_digest),
            ("--title", self.title.is_some() && has_no_digest),
            ("--max-bytes", self.max_bytes.is_some() && !formats.contains(&Format::Markdown)),
        ];
        match misfits.into_iter().find(|(_, is_misfit)| *is_misfit) {
            Some((flag, _)) => {
                let names: Vec<_> = formats.iter().map(|format| format.name()).collect();
                Err(Failure::new(format!(
                    "{flag} does not apply to --format {}",
                    names.join(" or ")
                )))
            }
            None => Ok(()),
        }
    }

    /// Returns a printer for a file.
    pub(crate) fn printer(&self, format: Format) -> Printer {
        let detail = match (self.expand, self.summary) {
            (true, _) => Detail::Expanded,
            (_, true) => Detail::Summary,
            _ => Detail::Folded,
        };
        let max_bytes = self.max_bytes.unwrap_or(Printer::MAX_BYTES);
        Printer::new(format).detail(detail).max_bytes(max_bytes).title(self.title.clone())
    }

    /// Returns a printer for standard output.
    pub(crate) fn console_printer(&self, format: Format) -> Printer {
        self.printer(format).color(console::color(self.color)).width(console::width())
    }
}

fn format_among(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    PossibleValuesParser::new(formats.iter().map(|format| format.name())).try_map(|it| it.parse())
}

fn action_kind() -> impl TypedValueParser<Value = ActionKind> {
    let names = ActionKind::ALL.iter().map(|kind| PossibleValue::new(kind.name()));
    let plans_word = PossibleValue::new("delete").hide(true);
    PossibleValuesParser::new(names.chain([plans_word])).try_map(|it| it.parse())
}
