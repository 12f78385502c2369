//! One side of a node, in JSON.

use serde::{Serialize, Serializer};

pub(super) use crate::tree::Side;
use crate::tree::{AsJson, Node};

/// A side that the node lacks is written as null.
#[derive(Clone, Copy)]
pub(super) struct SideOf<'a>(pub(super) Node<'a>, pub(super) Side);

impl Serialize for SideOf<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.side(self.1).map(AsJson).serialize(out)
    }
}
