//! What the rules find out about a leaf or an argument.

use super::roots::Origin;

pub(super) enum Finding {
    /// Nothing upstream explains it.
    Own,
    /// The provider works it out from the rest of the change.
    Computed,
    Undecided,
    /// It comes from each of these, and they explain it.
    Follows(Vec<Origin>),
    /// It comes from each of these, but may have been edited as well.
    FollowsInPart(Vec<Origin>),
}

impl Finding {
    pub(super) fn origins(&self) -> &[Origin] {
        match self {
            Self::Follows(origins) | Self::FollowsInPart(origins) => origins,
            Self::Own | Self::Computed | Self::Undecided => &[],
        }
    }
}

/// The findings on one argument.
#[derive(Default)]
pub(super) struct Findings {
    /// By the leaf's position in its change.
    pub(super) leaves: Vec<(usize, Finding)>,
    /// What the argument comes from, where the plan does not say in which leaf it ends up.
    pub(super) somewhere: Vec<Origin>,
}
