//! The totals of a plan, as a sentence and as a table.

use crate::digest::{Severity, Topic};
use crate::plural::count;
use crate::render::report::{Group, Overview, Report};
use crate::tree::{Action, Diff, Summary};

/// One of the counts of a [`Summary`].
pub(super) struct Column {
    pub(super) title: &'static str,
    pub(super) is_destructive: bool,
    /// Whether it is given even if it is zero.
    is_main: bool,
    /// How a sentence gives the count, if it does.
    phrase: Option<fn(usize) -> String>,
    of: fn(&Summary) -> usize,
}

const COLUMNS: [Column; 12] = [
    Column::new("Add", |n| format!("{n} to add"), |it| it.add).main(false),
    Column::new("Change", |n| format!("{n} to change"), |it| it.change).main(false),
    Column::new("Destroy", |n| format!("{n} to destroy"), |it| it.destroy).main(true),
    // A sentence counts a replacement as an addition and a destruction, as Terraform's does.
    Column {
        title: "Replace",
        is_destructive: true,
        is_main: true,
        phrase: None,
        of: |it| it.replace,
    },
    Column::new("Import", |n| format!("{n} to import"), |it| it.import),
    Column::new("Move", |n| format!("{n} to move"), |it| it.moved),
    Column::new("Forget", |n| format!("{n} to forget"), |it| it.forget),
    Column::new("Read", |n| format!("{n} to read"), |it| it.read),
    Column::new("Invoke", |n| format!("{n} to invoke"), |it| it.invoke),
    Column::new("Refresh", |n| format!("{n} to refresh"), |it| it.refresh),
    Column::new("Defer", |n| format!("{n} deferred"), |it| it.defer),
    Column::new("Outputs", |n| count(n, "changed output"), |it| it.outputs),
];

impl Column {
    pub(super) fn total(&self, plans: &[Overview]) -> usize {
        plans.iter().map(|plan| (self.of)(&plan.summary)).sum()
    }

    const fn new(
        title: &'static str,
        phrase: fn(usize) -> String,
        of: fn(&Summary) -> usize,
    ) -> Self {
        Self { title, is_destructive: false, is_main: false, phrase: Some(phrase), of }
    }

    const fn main(self, is_destructive: bool) -> Self {
        Self { is_destructive, is_main: true, ..self }
    }
}

/// Returns the four main columns, and each other one that is not all zeros.
pub(super) fn columns(plans: &[Overview]) -> Vec<Column> {
    COLUMNS.into_iter().filter(|column| column.is_main || column.total(plans) > 0).collect()
}

/// Returns the phrase of each column that has one, by the same rule.
fn phrases(total: impl Fn(&Column) -> usize) -> Vec<String> {
    let given = COLUMNS.iter().filter(|column| column.is_main || total(column) > 0);
    given.filter_map(|column| Some(column.phrase?(total(column)))).collect()
}

/// Returns the totals of one plan as a sentence.
pub(super) fn headline(diff: &Diff) -> String {
    if diff.is_sound() && !diff.summary.has_changes() {
        return "No changes.".to_owned();
    }
    let plan = match diff {
        Diff { errored: true, .. } => "Failed plan",
        _ if !diff.unreadable.is_empty() => "Partly unreadable plan",
        Diff { complete: false, .. } => "Partial plan",
        Diff { refresh_only: true, .. } => "Refresh-only plan",
        _ => "Plan",
    };
    let mut totals = phrases(|column| (column.of)(&diff.summary));
    let checks = diff.failed_checks.len();
    totals.extend((checks > 0).then(|| count(checks, "failing check")));
    format!("{plan}: {}.", totals.join(", "))
}

/// Returns the whole report in a line, which has no text from a plan and is honest on its own.
pub(super) fn title(report: &Report) -> String {
    let plans = report.plans.as_slice();
    let is_quiet = |plan: &Overview| !plan.summary.has_changes() && plan.trouble.is_none();
    let mut sentences = vec![match (&report.verdict, plans) {
        (Some(verdict), _) => verdict.clone(),
        (None, []) => "No plans.".to_owned(),
        (None, [plan]) => return plan.headline.clone(),
        _ if plans.iter().all(is_quiet) => format!("No changes in {} plans.", plans.len()),
        _ => format!("{} plans: {}.", plans.len(), phrases(|it| it.total(plans)).join(", ")),
    }];
    for severity in [Severity::Error, Severity::Warning] {
        let troubled = plans.iter().filter(|plan| plan.trouble == Some(severity)).count();
        if troubled > 0 {
            sentences.push(format!("{}s in {}.", severity.label(), count(troubled, "plan")));
        }
    }
    sentences.join(" ")
}

/// Returns whether a row of sums means anything. Two plans that are compared do not add up.
pub(super) fn has_sum(report: &Report) -> bool {
    report.verdict.is_none() && report.plans.len() > 1
}

/// Returns whether applying a plan destroys or replaces the members of `group`.
pub(super) fn is_destructive(topic: Topic, group: &Group) -> bool {
    !matches!(topic, Topic::Deferred | Topic::Drift | Topic::Outputs)
        && group.action.is_destructive()
}

/// Returns a name for an action that never comes from a plan.
pub(super) fn kind(action: &Action) -> &str {
    match action {
        Action::Other(_) => "other",
        Action::Delete => "destroy",
        known => known.name(),
    }
}

/// Returns a phrase of ours with a capital letter.
pub(super) fn sentence(phrase: &str) -> String {
    let mut sentence = phrase.to_owned();
    if let Some(initial) = sentence.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    sentence
}
