//! How the changes of two plans relate.

use super::{Change, Diff};

/// The changes of two plans, sorted by how they relate. Made by [`compare`](crate::compare).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The whole diff of the old plan.
    pub old: Diff,
    /// The whole diff of the new plan.
    pub new: Diff,
    /// The changes that both plans make, as the new one has them.
    pub same: Vec<Change>,
    /// What both plans change, but differently: old, then new. The two look alike if only a
    /// secret differs.
    pub different: Vec<(Change, Change)>,
    /// The changes that only the old plan makes.
    pub only_old: Vec<Change>,
    /// The changes that only the new plan makes.
    pub only_new: Vec<Change>,
}

impl Comparison {
    /// Returns whether the plans make the same changes. A plan that failed, or that could not
    /// be read in full, is the same as no other.
    pub fn is_same(&self) -> bool {
        self.different.is_empty()
            && self.only_old.is_empty()
            && self.only_new.is_empty()
            && [&self.old, &self.new].iter().all(|diff| !diff.errored && diff.unreadable.is_empty())
    }
}
