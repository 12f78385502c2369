//! The words that plans use for actions, modes and reasons.

use crate::input::entry::Entry;
use crate::tree::{Action, AnomalyKind, Change, Mode};

const REASONS: [&str; 16] = [
    "replace_because_cannot_update",
    "replace_because_tainted",
    "replace_by_request",
    "replace_by_triggers",
    "delete_because_no_resource_config",
    "delete_because_wrong_repetition",
    "delete_because_count_index",
    "delete_because_each_key",
    "delete_because_no_module",
    "delete_because_no_move_target",
    "delete_because_enabled_false",
    "read_because_config_unknown",
    "read_because_dependency_pending",
    "read_because_check_nested",
    "forgot_because_lifecycle_destroy_in_config",
    "forgot_because_lifecycle_destroy_in_state",
];

pub(super) fn action(entry: &Entry) -> Action {
    let words = entry.actions.as_slice();
    let word = |at: usize| words.get(at).map(String::as_str);
    match (word(0), word(1), word(2)) {
        (None, ..) => Action::Other("none".to_owned()),
        (Some("no-op"), None, _) => Action::NoOp,
        (Some("open"), None, _) => Action::Open,
        (Some("create"), None, _) => Action::Create,
        (Some("read"), None, _) => Action::Read,
        (Some("update"), None, _) => Action::Update,
        (Some("delete"), None, _) => Action::Delete,
        (Some("forget"), None, _) => Action::Forget,
        (Some("delete"), Some("create"), None) => Action::DeleteThenCreate,
        (Some("create"), Some("delete"), None) => Action::CreateThenDelete,
        (Some("create"), Some("forget"), None) | (Some("forget"), Some("create"), None) => {
            Action::CreateAndForget
        }
        _ => Action::Other(words.join(", ")),
    }
}

pub(super) fn mode(entry: &Entry) -> Mode {
    match entry.mode.as_deref() {
        None | Some("managed") => Mode::Managed,
        Some("data") => Mode::Data,
        Some("ephemeral") => Mode::Ephemeral,
        Some(other) => Mode::Other(other.to_owned()),
    }
}

pub(super) fn unrecognised(change: &Change) -> impl Iterator<Item = AnomalyKind> + use<> {
    let reason = change.reason.as_deref();
    [
        (matches!(change.action, Action::Other(_)), AnomalyKind::UnrecognisedAction),
        (matches!(change.mode, Mode::Other(_)), AnomalyKind::UnrecognisedMode),
        (reason.is_some_and(|reason| !REASONS.contains(&reason)), AnomalyKind::UnrecognisedReason),
    ]
    .into_iter()
    .filter_map(|(holds, anomaly)| holds.then_some(anomaly))
}
