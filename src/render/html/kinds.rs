//! The kinds of change that the page filters by. They count what the totals do.

use smallvec::{SmallVec, smallvec};

use crate::ActionKind;
use crate::digest::Topic;
use crate::tree::{Change, Mode};

const DEFERRED: &str = "deferred";
const DRIFT: &str = "drift";
const OUTPUT: &str = "output";

/// A replacement has three: `create`, `replace` and `destroy`.
pub(super) type Kinds = SmallVec<[&'static str; 3]>;

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    ActionKind::ALL.iter().map(|kind| kind.name()).chain([DEFERRED, DRIFT, OUTPUT])
}

pub(super) fn of(topic: Topic, change: &Change) -> Kinds {
    match change {
        _ if topic == Topic::Drift => smallvec![DRIFT],
        Change { mode: Mode::Output, .. } => smallvec![OUTPUT],
        Change { deferred: Some(_), .. } => smallvec![DEFERRED],
        _ => {
            let kinds = ActionKind::ALL.iter().filter(|kind| kind.matches(change));
            kinds.map(|kind| kind.name()).collect()
        }
    }
}
