//! The counts that a page and a comment both give.

use crate::digest::{Digest, Group, Overview, Severity, Topic};
use crate::plural::count;
use crate::tree::{Action, Summary};

/// One column of the table of totals.
pub(super) struct Column {
    pub(super) title: &'static str,
    pub(super) is_destructive: bool,
    of: fn(&Summary) -> usize,
}

impl Column {
    pub(super) fn total(&self, plans: &[Overview]) -> usize {
        plans.iter().map(|plan| (self.of)(&plan.summary)).sum()
    }
}

/// Returns the four main columns, and each other one that is not all zeros.
pub(super) fn columns(plans: &[Overview]) -> Vec<Column> {
    let column = |title, of: fn(&Summary) -> usize| Column { title, is_destructive: false, of };
    let main = [
        column("Add", |summary| summary.add),
        column("Change", |summary| summary.change),
        Column { is_destructive: true, ..column("Destroy", |summary| summary.destroy) },
        Column { is_destructive: true, ..column("Replace", |summary| summary.replace) },
    ];
    let others = [
        column("Import", |summary| summary.import),
        column("Move", |summary| summary.moved),
        column("Forget", |summary| summary.forget),
        column("Read", |summary| summary.read),
        column("Invoke", |summary| summary.invoke),
        column("Refresh", |summary| summary.refresh),
        column("Defer", |summary| summary.defer),
        column("Outputs", |summary| summary.outputs),
    ];
    main.into_iter().chain(others.into_iter().filter(|column| column.total(plans) > 0)).collect()
}

/// Returns the whole digest in a line, which has no text from a plan and is honest on its own.
pub(super) fn title(digest: &Digest) -> String {
    let plans = digest.plans.as_slice();
    let total = |of: fn(&Summary) -> usize| plans.iter().map(|p| of(&p.summary)).sum::<usize>();
    let is_quiet = |plan: &Overview| !plan.summary.has_changes() && trouble(plan).is_none();
    let mut sentences = vec![match (&digest.verdict, plans) {
        (Some(verdict), _) => verdict.clone(),
        (None, []) => "No plans.".to_owned(),
        (None, [plan]) => return plan.headline.clone(),
        _ if plans.iter().all(is_quiet) => format!("No changes in {} plans.", plans.len()),
        _ => format!(
            "{} plans: {} to add, {} to change, {} to destroy.",
            plans.len(),
            total(|summary| summary.add),
            total(|summary| summary.change),
            total(|summary| summary.destroy)
        ),
    }];
    for severity in [Severity::Error, Severity::Warning] {
        let troubled = plans.iter().filter(|plan| trouble(plan) == Some(severity)).count();
        if troubled > 0 {
            sentences.push(format!("{}s in {}.", severity.label(), count(troubled, "plan")));
        }
    }
    sentences.join(" ")
}

/// Returns whether a row of sums means anything. Two plans that are compared do not add up.
pub(super) fn has_sum(digest: &Digest) -> bool {
    digest.verdict.is_none() && digest.plans.len() > 1
}

/// Returns the worst reason not to take a plan at its word.
pub(super) fn trouble(plan: &Overview) -> Option<Severity> {
    plan.notices.iter().map(|notice| notice.severity).min().filter(|&worst| worst != Severity::Note)
}

/// Returns whether applying a plan destroys or replaces the members of `group`.
pub(super) fn is_destructive(topic: Topic, group: &Group) -> bool {
    !matches!(topic, Topic::Deferred | Topic::Drift | Topic::Outputs)
        && (group.action.destroys() || group.action.replaces())
}

/// Returns a name for an action that never comes from a plan.
pub(super) fn kind(action: &Action) -> &str {
    match action {
        Action::Other(_) => "other",
        Action::Delete => "destroy",
        known => known.name(),
    }
}

pub(super) fn lines(group: &Group) -> usize {
    group.parts.iter().map(|part| part.lines.len()).sum()
}
