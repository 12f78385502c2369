//! The words that plans use for actions, modes and reasons.

use crate::input::entry::Entry;
use crate::tree::{Action, AnomalyKind, Change, Mode, Reason};

pub(super) fn mode(entry: &Entry) -> Mode {
    match entry.mode.as_deref() {
        None | Some("managed") => Mode::Managed,
        Some("data") => Mode::Data,
        Some("ephemeral") => Mode::Ephemeral,
        Some(other) => Mode::Other(other.to_owned()),
    }
}

pub(super) fn unrecognised(change: &Change) -> impl Iterator<Item = AnomalyKind> + use<> {
    [
        (matches!(change.action, Action::Other(_)), AnomalyKind::UnrecognisedAction),
        (matches!(change.mode, Mode::Other(_)), AnomalyKind::UnrecognisedMode),
        (matches!(change.reason, Some(Reason::Other(_))), AnomalyKind::UnrecognisedReason),
    ]
    .into_iter()
    .filter_map(|(holds, anomaly)| holds.then_some(anomaly))
}
