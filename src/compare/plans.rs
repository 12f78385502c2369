//! What two plans say differently of themselves as a whole.

use std::collections::{BTreeMap, BTreeSet};

use super::Both;
use crate::Plan;
use crate::input::configuration::ModuleId;
use crate::tree::{Aspect, Diff, Difference};

pub(super) fn differences(plans: Both<&Plan>, diffs: Both<&Diff>) -> Vec<Difference> {
    let [old, new] = diffs.map(status);
    let status = (old != new).then(|| Difference::new(Aspect::Status).between(&old, &new));
    status.into_iter().chain(checks(plans)).chain(kept_outputs(plans, diffs)).collect()
}

fn status(diff: &Diff) -> String {
    let extent = match (diff.errored, diff.complete) {
        (true, _) => "failed",
        (false, false) => "partial",
        (false, true) => "complete",
    };
    format!("{extent}{}", if diff.refresh_only { " and refresh-only" } else { "" })
}

/// The messages are compared before their secrets are taken out, and are not shown.
fn checks(plans: Both<&Plan>) -> Vec<Difference> {
    let mut all = BTreeMap::<&str, Both<Option<BTreeSet<&String>>>>::new();
    for (side, plan) in plans.into_iter().enumerate() {
        for check in &plan.failed_checks {
            if let Some(messages) = all.entry(&check.address).or_default().get_mut(side) {
                messages.get_or_insert_default().extend(&check.messages);
            }
        }
    }
    let describe = |(address, [old, new]): (&str, Both<Option<_>>)| {
        let (old, new) = match (old, new) {
            (Some(_), Some(_)) => ("fails with one message", "with another"),
            (Some(_), None) => ("fails", "does not"),
            (None, _) => ("does not fail", "does"),
        };
        Difference::new(Aspect::Checks).between(&format!("{address} {old}"), new)
    };
    all.into_iter().filter(|(_, [old, new])| old != new).map(describe).collect()
}

/// Old producers list an output as unchanged when only its `sensitive` flag changes.
fn kept_outputs(plans: Both<&Plan>, [old, new]: Both<&Diff>) -> Vec<Difference> {
    let in_old: BTreeSet<_> = old.kept_outputs.iter().collect();
    let kept = new.kept_outputs.iter().filter(|name| in_old.contains(name));
    let difference = |name: &String| {
        Some(Difference { address: Some(format!("output.{name}")), ..output_marks(plans, name)? })
    };
    kept.filter_map(difference).collect()
}

/// An output's masks say that it was or will be sensitive, and so hide that the flag is dropped.
pub(super) fn output_marks(plans: Both<&Plan>, name: &str) -> Option<Difference> {
    let [old, new] = plans.map(|plan| {
        let declared = || plan.configuration()?.module(ModuleId::ROOT)?.outputs.get(name);
        let is_sensitive =
            plan.sensitive_outputs.contains(name) || declared().is_some_and(|it| it.is_sensitive);
        super::values::sensitivity(is_sensitive)
    });
    (old != new).then(|| Difference::new(Aspect::Marks).between(old, new))
}
