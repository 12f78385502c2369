//! The walk over a document that stands apart from any plan.

use super::{Secrecy, Walk};
use crate::differ::Policy;
use crate::differ::cursor::Cursor;
use crate::differ::dialect::Dialect;
use crate::input::embedded::Allowance;
use crate::input::value::Value;
use crate::tree::store::{Flags, Slot, Tree};
use crate::tree::{Encoding, Step};

/// Diffs the old and the new side of a document as the review would. It hides nothing, so they
/// must have been read from the text of a tree, and not of a plan.
pub(crate) fn diff_document(
    [old, new]: [Option<Value<'_>>; 2],
    encoding: Encoding,
    depth: usize,
    allowance: &mut Allowance,
) -> Tree {
    let mut walk = Walk::new(Dialect::of(Policy::Review), Secrecy::Open, "");
    // The levels above it count towards the limit, which is what bounds the stack.
    walk.open = vec![Slot::ROOT; depth];
    walk.allowance = Some(*allowance);
    walk.node(Step::Document(encoding), &mut Cursor::new(old, new), Flags::NONE);
    *allowance = walk.allowance.unwrap_or(*allowance);
    walk.tree
}
