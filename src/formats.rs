//! Any format, for one plan or several, in one call.

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use crate::digest::{Detail, Digest};
use crate::error::{Cause, Error};
use crate::render::{self, Color};
use crate::tree::{Comparison, Diff};
use crate::{Options, Plan, Policy, escape};

/// Returns the default format, without colour, for every plan in `input`.
///
/// ```
/// let text = plandiff::review(r#"{"format_version": "1.2", "resource_changes": []}"#, &Default::default())?;
/// assert_eq!(text, "No changes.\n");
/// # Ok::<(), plandiff::Error>(())
/// ```
///
/// # Errors
///
/// As for [`Plan::parse_all`] and [`diff`](crate::diff).
pub fn review(input: impl Into<Vec<u8>>, options: &Options) -> Result<String, Error> {
    let plans = Plan::parse_all(input)?;
    let diffs: Vec<_> = crate::diff_all(&plans, options).into_iter().collect::<Result<_, _>>()?;
    let labels = crate::labels(&vec!["plan"; diffs.len()]);
    let labelled: Vec<_> = labels.iter().map(String::as_str).zip(&diffs).collect();
    let mut text = Vec::new();
    // Writing to a `Vec` cannot fail.
    let _ = Printer::new(Format::Review).write(&labelled, &mut text);
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// A way to write a diff.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// What changes and what should worry you, for a terminal.
    #[default]
    Review,
    /// Terraform's own blocks.
    Terraform,
    /// A comment for a pull request.
    Markdown,
    /// One line for each plan, complete and unfolded.
    Json,
    /// One page, with nothing else to load.
    Html,
    /// The `moved` blocks that would keep renamed objects, as HCL.
    Moved,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Review, Self::Terraform, Self::Markdown, Self::Json, Self::Html, Self::Moved];

    /// Returns the name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Terraform => "terraform",
            Self::Markdown => "markdown",
            Self::Json => "json",
            Self::Html => "html",
            Self::Moved => "moved",
        }
    }

    /// Returns the policy to diff by for this format.
    pub fn policy(self) -> Policy {
        if self == Self::Terraform { Policy::Terraform } else { Policy::Review }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let format = Self::ALL.iter().find(|format| format.name() == name);
        format.copied().ok_or_else(|| Cause::UnknownFormat.into())
    }
}

/// A format and its settings. One that does not apply to the format has no effect.
#[derive(Debug, Clone)]
#[must_use]
pub struct Printer {
    format: Format,
    color: Color,
    detail: Detail,
    max_bytes: usize,
    title: Option<String>,
    width: Option<usize>,
}

impl Printer {
    /// The default limit on Markdown. A GitHub comment holds 65,536 characters.
    pub const MAX_BYTES: usize = 65_000;

    /// Starts with no colour and the usual folds.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            color: Color::Off,
            detail: Detail::Folded,
            max_bytes: Self::MAX_BYTES,
            title: None,
            width: None,
        }
    }

    /// Sets the colour of the formats for a terminal.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets how much is said of each change.
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Sets the most that Markdown may take.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Sets what heads a review, a comment or a page.
    pub fn title(self, title: Option<String>) -> Self {
        Self { title, ..self }
    }

    /// Sets the columns at which a review is wrapped.
    pub fn width(self, width: Option<usize>) -> Self {
        Self { width, ..self }
    }

    /// Writes diffs that were made with the format's [policy](Format::policy). Their
    /// [labels](crate::labels) are shown if there are several.
    ///
    /// # Errors
    ///
    /// If `out` fails, and as for [`render::markdown`].
    pub fn write(&self, plans: &[(&str, &Diff)], mut out: impl Write) -> io::Result<()> {
        let are_several = plans.len() > 1;
        match self.format {
            Format::Review | Format::Markdown | Format::Html => {
                self.write_digest(Digest::new(plans, self.detail), out)
            }
            Format::Terraform => {
                plans.iter().enumerate().try_for_each(|(position, (label, diff))| {
                    if are_several {
                        let gap = if position == 0 { "" } else { "\n" };
                        writeln!(out, "{gap}=== {} ===\n", escape::line(label))?;
                    }
                    render::terraform(diff, self.color, &mut out)
                })
            }
            Format::Moved => plans.iter().try_for_each(|&(label, diff)| {
                render::moved(diff, are_several.then_some(label), &mut out)
            }),
            Format::Json => plans.iter().try_for_each(|&(label, diff)| {
                render::json(diff, are_several.then_some(label), &mut out)
            }),
        }
    }

    /// Writes a comparison. A format that has no way to show one writes a review.
    ///
    /// # Errors
    ///
    /// As for [`Printer::write`].
    pub fn write_comparison(&self, comparison: &Comparison, out: impl Write) -> io::Result<()> {
        match self.format {
            Format::Json => render::comparison_json(comparison, out),
            _ => self.write_digest(Digest::of_comparison(comparison, self.detail), out),
        }
    }

    fn write_digest(&self, mut digest: Digest<'_>, out: impl Write) -> io::Result<()> {
        digest.title.clone_from(&self.title);
        match self.format {
            Format::Markdown => render::markdown(&digest, self.max_bytes, out),
            Format::Html => render::html(&digest, out),
            _ => render::review_within(&digest, self.color, self.width, out),
        }
    }
}
