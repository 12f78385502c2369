//! The sentences of a digest.

use super::line::WIDTH;
use super::{Topic, inline};
use crate::escape;
use crate::plural::count;
use crate::tree::{Action, Change, Comparison, Diff, Mode, Path, Summary};

const MOST_CAUSES: usize = 3;

pub(super) fn headline(diff: &Diff) -> String {
    let Summary {
        add,
        change,
        destroy,
        import,
        moved,
        forget,
        read,
        invoke,
        defer,
        outputs,
        refresh,
        ..
    } = diff.summary;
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
    let mut totals = vec![format!("{add} to add, {change} to change, {destroy} to destroy")];
    let others = [
        (import, "to import"),
        (moved, "to move"),
        (forget, "to forget"),
        (read, "to read"),
        (invoke, "to invoke"),
        (refresh, "to refresh"),
        (defer, "deferred"),
    ];
    totals.extend(others.iter().filter(|other| other.0 > 0).map(|(n, what)| format!("{n} {what}")));
    for (number, noun) in [(outputs, "changed output"), (diff.failed_checks.len(), "failing check")]
    {
        totals.extend((number > 0).then(|| count(number, noun)));
    }
    format!("{plan}: {}.", totals.join(", "))
}

pub(super) fn verdict(comparison: &Comparison) -> String {
    let Comparison { same, different, only_old, only_new, .. } = comparison;
    if comparison.is_same() {
        return format!("The plans are the same: {} in both.", count(same.len(), "change"));
    }
    format!(
        "The plans differ: {} different, {} only in the new, {} only in the old, {} the same.",
        different.len(),
        only_new.len(),
        only_old.len(),
        same.len()
    )
}

pub(super) fn address(change: &Change) -> String {
    let address = escape::line(&change.address);
    match &change.deposed {
        Some(key) => format!("{address} (deposed object {})", escape::line(key)),
        None => address.into_owned(),
    }
}

/// Returns what goes beside an address: what its symbol alone does not say.
pub(super) fn note(change: &Change, topic: Topic) -> String {
    let reason = change.reason.as_ref().map(crate::tree::Reason::name).and_then(reason);
    let because =
        |what: &str| reason.map_or_else(|| what.to_owned(), |why| format!("{what} {why}"));
    let action = match &change.action {
        _ if change.mode == Mode::Output => None,
        Action::Delete if topic == Topic::Drift => Some("deleted".to_owned()),
        Action::Delete => Some(format!("{} ({})", because("destroyed"), contents(change))),
        Action::CreateAndForget => {
            Some(format!("{}; the old object is kept", replacement(change, reason)))
        }
        action if action.replaces() => Some(replacement(change, reason)),
        Action::Forget => Some("forgotten, not destroyed".to_owned()),
        Action::Read => Some(because("read during apply")),
        Action::Invoke => Some(match &change.trigger {
            Some(trigger) => format!("invoked on {} of {}", trigger.event, trigger.resource),
            None => "invoked".to_owned(),
        }),
        Action::Other(name) => Some(format!("unknown action: {name}")),
        _ => reason.map(str::to_owned),
    };
    let import = change.import.as_ref().map(|import| {
        let identity = || inline::value(import.identity()?, WIDTH, false);
        let source = import.quoted_id().map(String::from).or_else(identity);
        let config = if import.generates_config { ", with generated configuration" } else { "" };
        source.map_or_else(
            || format!("imported{config}"),
            |source| format!("imported from {source}{config}"),
        )
    });
    let notes = [
        action,
        import,
        change.previous_address.as_ref().map(|old| format!("moved from {old}")),
        change.deferred.as_ref().map(|why| format!("deferred: {}", why.name().replace('_', " "))),
        matches!(change.mode, Mode::Other(_))
            .then(|| format!("unknown mode: {}", change.mode.name())),
    ];
    escape::line(&notes.into_iter().flatten().collect::<Vec<_>>().join("; ")).into_owned()
}

fn reason(reason: &str) -> Option<&str> {
    Some(match reason {
        "replace_because_cannot_update" => return None,
        "replace_because_tainted" => "because it is tainted",
        "replace_by_request" => "on request",
        "replace_by_triggers" => "because of replace_triggered_by",
        "delete_because_no_resource_config" => "because it is not in the configuration",
        "delete_because_no_module" => "because its module is not in the configuration",
        "delete_because_no_move_target" => "because its new address is not in the configuration",
        "delete_because_wrong_repetition" => "because its use of count or for_each changed",
        "delete_because_count_index" => "because its index is out of range for count",
        "delete_because_each_key" => "because its key is not in for_each",
        "delete_because_enabled_false" => "because enabled is false",
        "read_because_config_unknown" => "because its configuration is not yet known",
        "read_because_dependency_pending" => "because it depends on pending changes",
        "read_because_check_nested" => "for a check block",
        other => other,
    })
}

fn replacement(change: &Change, reason: Option<&str>) -> String {
    let mut causes = Vec::new();
    let mut total = 0;
    change.root().visit(|path, node| {
        let is_cause = node.forces_replacement() && !path.is_empty();
        total += usize::from(is_cause);
        if is_cause && total <= MOST_CAUSES {
            causes.push(Path::new(path).to_string());
        }
        node.contains_cause() && !is_cause
    });
    causes.extend((total > MOST_CAUSES).then(|| format!("{} more", total - MOST_CAUSES)));
    let causes = (total > 0).then(|| format!("because of {}", causes.join(", ")));
    let why: Vec<&str> = reason.into_iter().chain(causes.as_deref()).collect();
    format!("replaced {}", why.join(" and ")).trim_end().to_owned()
}

/// Returns what a destroyed object is called, and how much it holds.
fn contents(change: &Change) -> String {
    let size = count(inline::size(change.root()), "value");
    let Some(name) = ["name", "id"]
        .iter()
        .find_map(|key| change.root().before()?.get(key)?.as_str())
        .filter(|name| name.len() <= WIDTH)
    else {
        return size;
    };
    let mut quoted = String::new();
    escape::push_quoted(&mut quoted, name);
    format!("{quoted}, {size}")
}
