//! What a run says on standard error about its diffs, and the status that it ends with.

use plandiff::tree::{AnomalyKind, Change, Diff};
use plandiff::{ActionKind, escape};

use crate::args::{Kind, spelling};
use crate::console;
use crate::status::Status;

/// The most lines of one sort. The `json` format has them all.
const MAX_LINES: usize = 5;

/// Gathered from whole diffs, before any filter, and delivered after the output.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    anomalies: Vec<String>,
    errors: Vec<String>,
    forbidden: Vec<String>,
    has_changes: bool,
}

impl Verdict {
    /// Notes where `diff` does not fit, and what could not be read. `name` is safe to print.
    pub(crate) fn check_fit(&mut self, name: &str, diff: &Diff, strict: bool) {
        let lines = if strict { &mut self.errors } else { &mut self.anomalies };
        let anomalies = diff.anomalies.iter().filter(|it| it.kind != AnomalyKind::Unreadable);
        lines.extend(anomalies.map(|anomaly| format!("{name}: {anomaly}")));
        self.errors.extend(diff.unreadable.iter().map(|entry| {
            format!("{name}: {} cannot be read, so the diff is not whole", escape::line(entry))
        }));
    }

    /// Refuses to let a plan that failed pass a gate, since it lists only some of its changes.
    pub(crate) fn check_finished(&mut self, name: &str, diff: &Diff) {
        if diff.errored {
            self.errors.push(format!("{name}: planning failed, so some changes may be missing"));
        }
    }

    /// Notes the changes of a forbidden kind. Applying the plan does nothing that is deferred.
    pub(crate) fn check_actions(&mut self, name: &str, diff: &Diff, forbidden: &[Kind]) {
        let is_applied = |change: &&Change| change.deferred.is_none();
        for change in diff.resources.iter().chain(&diff.invocations).filter(is_applied) {
            let mut kinds = forbidden.iter();
            if let Some(kind) = kinds.find(|kind| ActionKind::from(**kind).matches(change)) {
                let (address, kind) = (escape::line(&change.address), spelling(kind));
                self.forbidden.push(format!("{name}: {address} matches --fail-on {kind}"));
            }
        }
    }

    pub(crate) fn note_changes(&mut self, has_changes: bool) {
        self.has_changes |= has_changes;
    }

    pub(crate) fn deliver(self) -> Status {
        abridged(&self.anomalies).for_each(console::warning);
        abridged(&self.forbidden).chain(abridged(&self.errors)).for_each(console::error);
        if !self.errors.is_empty() {
            Status::Error
        } else if !self.forbidden.is_empty() {
            Status::ForbiddenAction
        } else if self.has_changes {
            Status::Changes
        } else {
            Status::Success
        }
    }
}

fn abridged(lines: &[String]) -> impl Iterator<Item = String> {
    let rest = lines.len().saturating_sub(MAX_LINES);
    lines.iter().take(MAX_LINES).cloned().chain((rest > 0).then(|| format!("and {rest} more")))
}
