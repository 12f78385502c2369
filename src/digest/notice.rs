//! What a reader must know of a plan besides its changes.

use crate::escape;
use crate::tree::{Comparison, Diff, Finding, Level, Omitted};

/// How many findings of one rule, or differences of two plans, are listed.
const MOST_LISTED: usize = 50;

/// A fact about a whole plan.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Notice {
    /// How much it matters.
    pub severity: Severity,
    /// What it is.
    pub title: Fact,
    /// Lines that go with it, such as a failing check's messages, safe to print.
    pub details: Vec<String>,
    /// How many more findings or differences there are than lines. The `json` format has all.
    pub unlisted: usize,
}

/// How much a [`Notice`] matters, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The plan failed, could not be read in full, or fails a gate.
    Error,
    /// The plan is partial, a check fails or a rule warns.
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

/// What a [`Notice`] is about. It displays as one sentence without its full stop, safe to print.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// Planning failed.
    Failed,
    /// This many entries could not be read.
    Unreadable(usize),
    /// A rule or a gate matches.
    Findings {
        /// What follows from that.
        level: Level,
        /// Where the rule is stated.
        rule: String,
        /// The rule's own words.
        message: Option<String>,
    },
    /// The check with this address fails.
    FailedCheck(String),
    /// The plan does not cover everything.
    Partial,
    /// Two plans differ in this many ways.
    Differences(usize),
    /// Values are hidden because nothing says which are secret.
    NeedsSchema,
    /// Filters left something out.
    Filtered(Omitted),
    /// This many objects drifted in ways that nothing in the plan refers to.
    IrrelevantDrift(usize),
}

/// Returns the notices of a diff, the most severe first.
pub fn notices(diff: &Diff) -> Vec<Notice> {
    let Diff { errored, unreadable, omitted, .. } = diff;
    let plain = |holds: bool, fact| holds.then(|| Notice::new(fact, [""; 0]));
    let findings = diff.findings.chunk_by(|a, b| (a.level, &a.rule) == (b.level, &b.rule));
    let findings = findings.filter_map(|findings| {
        let Finding { level, rule, message, .. } = findings.first()?.clone();
        Some(Notice::listing(Fact::Findings { level, rule, message }, findings.iter()))
    });
    let checks = diff.failed_checks.iter();
    let mut notices: Vec<_> = (plain(*errored, Fact::Failed).into_iter())
        .chain(
            (!unreadable.is_empty())
                .then(|| Notice::new(Fact::Unreadable(unreadable.len()), unreadable)),
        )
        .chain(findings)
        .chain(checks.map(|it| Notice::new(Fact::FailedCheck(it.address.clone()), &it.messages)))
        .chain(plain(!diff.complete && !errored, Fact::Partial))
        .chain(plain(diff.needs_schema, Fact::NeedsSchema))
        .chain(plain(omitted.changes + omitted.attributes > 0, Fact::Filtered(omitted.clone())))
        .chain(plain(omitted.irrelevant_drift > 0, Fact::IrrelevantDrift(omitted.irrelevant_drift)))
        .collect();
    notices.sort_by_key(|notice| notice.severity);
    notices
}

/// Returns what sets two plans apart, which their lines may not show.
pub(super) fn differences(comparison: &Comparison) -> Option<Notice> {
    let differences = &comparison.differences;
    let placed = differences.iter().map(|difference| match &difference.address {
        Some(address) => format!("{}: {difference}", escape::line(address)),
        None => difference.to_string(),
    });
    (!differences.is_empty()).then(|| Notice::listing(Fact::Differences(differences.len()), placed))
}

impl Notice {
    fn new(title: Fact, details: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let severity = match title {
            Fact::Failed | Fact::Unreadable(_) | Fact::Findings { level: Level::Fail, .. } => {
                Severity::Error
            }
            Fact::Findings { .. } | Fact::FailedCheck(_) | Fact::Partial | Fact::Differences(_) => {
                Severity::Warning
            }
            Fact::NeedsSchema | Fact::Filtered(_) | Fact::IrrelevantDrift(_) => Severity::Note,
        };
        let mut lines = Vec::new();
        for detail in details {
            lines.extend(detail.as_ref().lines().map(|line| escape::line(line).into_owned()));
        }
        Self { severity, title, details: lines, unlisted: 0 }
    }

    /// Makes a notice of the first items of a list that may have thousands.
    fn listing(title: Fact, items: impl ExactSizeIterator<Item = impl ToString>) -> Self {
        let unlisted = items.len().saturating_sub(MOST_LISTED);
        Self { unlisted, ..Self::new(title, items.take(MOST_LISTED).map(|it| it.to_string())) }
    }
}
