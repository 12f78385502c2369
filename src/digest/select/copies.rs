//! Gives the copies of one value the same lines, which are made once.

use foldhash::HashMap;

use super::{Scope, Selector};
use crate::digest::{Claim, Line};
use crate::tree::{Node, Shape};

/// What was said inside each copied value, by the address of the key that its copies share.
pub(super) type Originals<'a> = HashMap<usize, (Node<'a>, Scope, Claim<'a>)>;

impl<'a> Selector<'a> {
    /// Like [`Self::collection`], for a node that [is copied](Node::is_copied).
    pub(super) fn copy(
        &mut self,
        node: Node<'a>,
        shape: Shape,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> Option<Claim<'a>> {
        // Without this, `object` would differ from `manifest` for its unknown values elsewhere.
        let scope =
            Scope { folds_unknown: scope.folds_unknown && node.contains_unknown(), ..scope };
        let key = node.step().key().map_or(0, |key| key.as_ptr().addr());
        if let Some((original, its_scope, claim)) = self.originals.get(&key)
            && *its_scope == scope
            && node.is_copy_of(*original)
        {
            return Some(claim.clone());
        }
        // A remark beside it, or a value that is counted by its path, belongs to this place alone.
        let effects = (out.len(), self.tallies.total());
        let claim = self.collection(node, shape, scope, out)?;
        if effects == (out.len(), self.tallies.total()) {
            self.originals.insert(key, (node, scope, claim.clone()));
        }
        Some(claim)
    }
}
