//! Finds the objects that go at one address and come at another.
//!
//! One [`matching`] pairs old objects with new ones. It runs first within each counted list,
//! for [`shifts`], then over the destroyed and created objects of each type, for [`renames`].

mod comparison;
mod cover;
mod index;
mod matching;
mod object;
mod renames;
mod scopes;
mod shifts;
mod users;

use foldhash::HashSet;

pub use renames::{Difference, Rename};
pub use shifts::{Element, Shift};

use super::changes::{Changes, Item};
use crate::tree::Mode;

/// An old address and a new one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// Where the object is now.
    pub from: String,
    /// Where the configuration expects it.
    pub to: String,
}

pub(super) fn find(changes: &Changes<'_>) -> (Vec<Rename>, Vec<Shift>) {
    let is_movable = |item: &Item<'_, '_>| {
        let change = item.change;
        !item.is_drift
            && change.mode == Mode::Managed
            && change.is_applied()
            && change.deposed.is_none()
            && change.import.is_none()
    };
    let movable: Vec<_> = changes.all().filter(is_movable).collect();
    let mut shifts = shifts::find(changes, &movable);
    let renames = renames::find(changes, &movable, &shifts);
    // Without all its references, an object may seem to be the only match.
    if changes.budget.is_spent() {
        return Default::default();
    }
    // An element that is renamed neither leaves nor joins: it has an account of its own.
    let addresses: HashSet<_> = renames.iter().flat_map(|it| [&it.from, &it.to]).collect();
    for elements in shifts.iter_mut().flat_map(|shift| [&mut shift.left, &mut shift.joined]) {
        elements.retain(|element| !addresses.contains(&element.address));
    }
    (renames, shifts)
}
