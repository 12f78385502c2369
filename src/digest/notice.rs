//! What a reader must know of a plan besides its changes.

use crate::escape;
use crate::plural::count;
use crate::tree::Diff;

/// A fact about a whole plan. Its text is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// How much it matters.
    pub severity: Severity,
    /// One sentence.
    pub title: String,
    /// Lines that go with it, such as a failing check's messages.
    pub details: Vec<String>,
}

/// How much a [`Notice`] matters, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The plan failed, or could not be read in full.
    Error,
    /// The plan is partial, or a check fails.
    Warning,
    /// Something is not shown.
    Note,
}

impl Severity {
    /// Returns `Error`, `Warning` or `Note`.
    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Warning => "Warning",
            Self::Note => "Note",
        }
    }
}

/// Returns the notices of a diff, the most severe first.
pub fn notices(diff: &Diff) -> Vec<Notice> {
    let mut notices = Vec::new();
    let mut add = |holds: bool, severity, title: &str, details: &[String]| {
        if holds {
            let lines = details.iter().flat_map(|detail| detail.lines());
            let details = lines.map(|line| escape::line(line).into_owned()).collect();
            notices.push(Notice { severity, title: escape::line(title).into_owned(), details });
        }
    };
    let failed = "planning failed, so only the changes reached by then are listed";
    add(diff.errored, Severity::Error, failed, &[]);
    let unreadable = format!("{} could not be read", count(diff.unreadable.len(), "plan item"));
    add(!diff.unreadable.is_empty(), Severity::Error, &unreadable, &diff.unreadable);
    for check in &diff.failed_checks {
        add(true, Severity::Warning, &format!("{} fails", check.address), &check.messages);
    }
    let partial = "this plan is partial (targeted or deferred), so other changes may be pending";
    add(!diff.complete && !diff.errored, Severity::Warning, partial, &[]);
    let blind =
        "values are hidden, as this plan does not mark its secrets; --schema will show them";
    add(diff.needs_schema, Severity::Note, blind, &[]);

    let omitted = &diff.omitted;
    let filtered = [(omitted.changes, "change"), (omitted.attributes, "attribute")];
    let filtered: Vec<_> =
        filtered.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| count(n, noun)).collect();
    let title = format!("filters left out {}", filtered.join(" and "));
    add(!filtered.is_empty(), Severity::Note, &title, &[]);
    let drift = format!(
        "the refresh of {} found differences that nothing in this plan refers to",
        count(omitted.irrelevant_drift, "object")
    );
    add(omitted.irrelevant_drift > 0, Severity::Note, &drift, &[]);
    notices
}
