//! Objects that are destroyed and created again, for want of a `moved` block.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::object::Group;
use super::{Move, Shift, cover, matching};
use crate::causes::changes::{Changes, Item};
use crate::tree::store::Tree;
use crate::tree::{Action, Path, Side, Step, Value};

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
    differences: Vec<Path>,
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
        self.differences.iter().map(|path| Difference {
            path,
            before: value_at(&self.trees.0, Side::Before, path),
            after: value_at(&self.trees.1, Side::After, path),
        })
    }
}

fn value_at<'a>(tree: &'a Tree, side: Side, path: &Path) -> Option<Value<'a>> {
    path.steps().into_iter().try_fold(tree.root().side(side)?, |value, step| match step {
        Step::Key(key) => value.get(key),
        _ => Some(value.members().nth(step.index()?)?.1),
    })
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
    (pairs.iter().zip(blocks))
        .map(|(pair, blocks)| Rename {
            from: pair.old.change.address.clone(),
            to: pair.new.change.address.clone(),
            blocks,
            differences: pair.differences.iter().map(|it| Path::new(&it.steps)).collect(),
            trees: (Arc::clone(&pair.old.change.tree), Arc::clone(&pair.new.change.tree)),
        })
        .collect()
}
