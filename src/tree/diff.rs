//! The diff of a whole plan.

use super::{Action, Anomaly, Change, Finding};

/// Everything that a plan does, with its secrets left out. Made by [`diff`](crate::diff).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact of the plan")]
pub struct Diff {
    /// The totals. No filter changes them.
    pub summary: Summary,
    /// What rules and gates found, the most serious first and each rule's together. It is empty
    /// until a [`Verdict`](crate::rules::Verdict)'s are put here, and no filter changes it.
    pub findings: Vec<Finding>,
    /// The resources that change, move, are imported, are deferred or are opened, in the plan's
    /// order. A gate wants [`Diff::applied`].
    pub resources: Vec<Change>,
    /// The destroyed objects that are created again at another address. No filter changes them.
    pub renames: Vec<crate::causes::Rename>,
    /// The counted lists whose elements change places. No filter changes them.
    pub shifts: Vec<crate::causes::Shift>,
    /// What changed outside Terraform and bears on this plan.
    pub drift: Vec<Change>,
    /// The outputs that change, by name.
    pub outputs: Vec<Change>,
    /// The names of the outputs that do not.
    pub kept_outputs: Vec<String>,
    /// The actions that are run, in the plan's order.
    pub invocations: Vec<Change>,
    /// The checks and conditions that fail.
    pub failed_checks: Vec<FailedCheck>,
    /// The address, or else the position, of each entry that could not be read. If there are
    /// any, the diff is not whole.
    pub unreadable: Vec<String>,
    /// Where the plan does not fit itself or its schema.
    pub anomalies: Vec<Anomaly>,
    /// Whether planning failed, so that only the changes reached by then are listed.
    pub errored: bool,
    /// Whether the plan covers everything. It does not with `-target` or deferrals.
    pub complete: bool,
    /// Whether the plan only records drift in the state.
    pub refresh_only: bool,
    /// Whether some values are hidden only because neither masks nor a schema say what is secret.
    pub needs_schema: bool,
    /// The version of Terraform or OpenTofu that made the plan. No plan says which of the two.
    pub tool_version: Option<String>,
    /// What is not listed.
    pub omitted: Omitted,
    /// Whether the caller allowed threads, which digests and rules then use too.
    pub(crate) is_parallel: bool,
}

impl Diff {
    /// Returns what applying the plan does to resources, then the actions that it runs.
    pub fn applied(&self) -> impl Iterator<Item = &Change> {
        self.resources.iter().chain(&self.invocations).filter(|change| change.is_applied())
    }

    /// Returns the changes and the actions that are put off to a later plan.
    pub fn deferred(&self) -> impl Iterator<Item = &Change> {
        self.resources.iter().chain(&self.invocations).filter(|change| change.deferred.is_some())
    }

    /// Returns whether the plan may be taken at its word: it did not fail, covers everything,
    /// was read in full and has no failing check.
    pub fn is_sound(&self) -> bool {
        !self.errored
            && self.complete
            && self.unreadable.is_empty()
            && self.failed_checks.is_empty()
    }
}

/// How many things a plan does. A replacement counts as an addition and a destruction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Summary {
    /// Objects created.
    pub add: usize,
    /// Objects changed in place, or by an action that this release does not know.
    pub change: usize,
    /// Objects destroyed.
    pub destroy: usize,
    /// Objects replaced.
    pub replace: usize,
    /// Objects imported.
    pub import: usize,
    /// Objects moved to another address.
    pub moved: usize,
    /// Objects forgotten.
    pub forget: usize,
    /// Data sources read during apply.
    pub read: usize,
    /// Actions run.
    pub invoke: usize,
    /// Changes and actions put off to a later plan.
    pub defer: usize,
    /// Outputs changed.
    pub outputs: usize,
    /// Objects whose drift a refresh-only plan records.
    pub refresh: usize,
}

impl Summary {
    /// Returns whether applying the plan would change anything, the state included.
    pub fn has_changes(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) fn count(&mut self, change: &Change) {
        if change.deferred.is_some() {
            self.defer += 1;
            return;
        }
        let action = &change.action;
        for (total, counts) in [
            (&mut self.add, action.creates()),
            (&mut self.change, action.updates()),
            (&mut self.destroy, action.destroys()),
            (&mut self.replace, action.replaces()),
            (&mut self.import, change.import.is_some()),
            (&mut self.moved, change.previous_address.is_some()),
            (&mut self.forget, action.forgets()),
            (&mut self.read, *action == Action::Read),
            (&mut self.invoke, *action == Action::Invoke),
        ] {
            *total += usize::from(counts);
        }
    }
}

/// A check, precondition, postcondition or validation that fails.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedCheck {
    /// What is checked, such as `check.health` or `var.size`.
    pub address: String,
    /// The author's messages, with secrets redacted.
    pub messages: Vec<String>,
}

/// Counts of what a [`Diff`] does not list.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Omitted {
    /// Objects that changed outside Terraform in ways that nothing in this plan refers to.
    pub irrelevant_drift: usize,
    /// Changes that a [`Filter`](crate::Filter) left out.
    pub changes: usize,
    /// Changed attributes that a [`Filter`](crate::Filter) ignored.
    pub attributes: usize,
    /// The name of the [file of rules](crate::rules::Config) that left out some or all of those
    /// changes and attributes. A pull request can edit that file, so show it with the counts.
    pub config: Option<String>,
}
