//! Objects that are destroyed and created again, for want of a `moved` block.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::comparison::Mismatch;
use super::matching::Pair;
use super::object::Group;
use super::{Move, Shift, cover, matching};
use crate::causes::changes::{Changes, Item};
use crate::tree::store::{Slot, Tree};
use crate::tree::{Action, Path, Value};

/// A destroyed object and a created one that look like the same object. Terraform does not know
/// that, so both are still in the diff and in its totals.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rename {
    /// The address that is destroyed.
    pub from: String,
    /// The address that is created.
    pub to: String,
    /// The `moved` blocks that keep the object. The last brings it to its new address, and
    /// Terraform needs any others for that to work. A block names a whole module or resource where
    /// that moves nothing else, and several renames then have the same.
    pub blocks: Vec<Move>,
    /// Each with its place in the old tree and in the new.
    differences: Vec<(Path, Option<Slot>, Option<Slot>)>,
    trees: (Arc<Tree>, Arc<Tree>),
}

/// A value that is not seen to be the same in both objects of a [`Rename`].
///
/// Secrets are not compared, so one that both objects hold is listed, hidden on each side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// Where it lies in each object.
    pub path: &'a Path,
    /// The destroyed object's value.
    pub before: Option<Value<'a>>,
    /// The created object's value.
    pub after: Option<Value<'a>>,
}

impl Difference<'_> {
    /// Returns false if a side is hidden or unknown, so that the two may be equal after all.
    pub fn is_certain(&self) -> bool {
        self.before.into_iter().chain(self.after).all(Value::is_certain)
    }
}

impl Rename {
    /// Returns what differs. With any difference, the object may be replaced even once it is moved.
    pub fn differences(&self) -> impl Iterator<Item = Difference<'_>> {
        self.differences.iter().map(|(path, old, new)| Difference {
            path,
            before: old.and_then(|slot| self.trees.0.node(slot).before()),
            after: new.and_then(|slot| self.trees.1.node(slot).after()),
        })
    }

    fn new(pair: &Pair<'_, '_>, blocks: Vec<Move>) -> Self {
        let (old, new) = (pair.old.change, pair.new.change);
        let place = |it: &Mismatch<'_>| {
            let slot = |tree: &Tree, value: Option<Value<'_>>| Some(tree.slot_of(value?.node()));
            (Path::new(&it.steps), slot(&old.tree, it.old), slot(&new.tree, it.new))
        };
        Self {
            from: old.address.clone(),
            to: new.address.clone(),
            blocks,
            differences: pair.differences.iter().map(place).collect(),
            trees: (Arc::clone(&old.tree), Arc::clone(&new.tree)),
        }
    }
}

pub(super) fn find<'a>(
    changes: &Changes<'a>,
    movable: &[Item<'_, 'a>],
    shifts: &[Shift],
) -> Vec<Rename> {
    let moves = shifts.iter().flat_map(|shift| &shift.moves);
    let shifted: HashSet<_> = moves.flat_map(|it| [&it.from, &it.to]).collect();
    let mut groups = IndexMap::<_, Group<'_, 'a>>::new();
    for &item in movable.iter().filter(|item| !shifted.contains(&item.change.address)) {
        let sort = (&item.change.provider, &item.change.type_name);
        match item.change.action {
            Action::Delete => groups.entry(sort).or_default().old.push(item),
            Action::Create => groups.entry(sort).or_default().new.push(item),
            _ => {}
        }
    }
    // Destroyed objects without a counterpart stay, as their children must not pair either.
    let groups: Vec<_> = groups.into_values().filter(|group| !group.old.is_empty()).collect();
    let mut pairs = matching::pairs(changes, &groups, |_| false);
    pairs.retain(|pair| pair.old.change.address != pair.new.change.address);

    let blocks = cover::blocks(changes.plan, &pairs);
    pairs.iter().zip(blocks).map(|(pair, blocks)| Rename::new(pair, blocks)).collect()
}
