//! What a rule with both `from` and `to` has found so far.

use super::search::Certainty;
use crate::tree::{Evidence, Glimpse, Path, Step, Value};

/// An element that goes and one that comes, in one list or set, are the two halves of a change.
#[derive(Default)]
pub(super) struct Halves {
    pub(super) old: Option<Box<Half>>,
    pub(super) new: Option<Box<Half>>,
}

/// One side of a value that meets `from` or `to`.
pub(super) struct Half {
    certainty: Certainty,
    /// From where the search now stands. Most halves are dropped, and to give each its whole path
    /// would copy a long key for every value beneath it.
    path: Path,
    glimpse: Glimpse,
}

impl Half {
    pub(super) fn new(certainty: Option<Certainty>, value: Option<Value<'_>>) -> Option<Box<Self>> {
        let (certainty, path) = (certainty?, Path::default());
        Some(Box::new(Self { certainty, path, glimpse: Glimpse::of(value?) }))
    }

    fn path_from(&self, steps: &[Step<'_>]) -> Path {
        Path::new(&[steps, &self.path.steps()].concat())
    }
}

impl Halves {
    pub(super) fn is_empty(&self) -> bool {
        self.old.is_none() && self.new.is_none()
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let surest = |a: Option<Box<Half>>, b: Option<Box<Half>>| {
            b.into_iter().chain(a).max_by_key(|it| it.certainty)
        };
        Self { old: surest(self.old, other.old), new: surest(self.new, other.new) }
    }

    /// Returns the halves as they are seen from before `steps`.
    pub(super) fn behind(mut self, steps: &[Step<'_>]) -> Self {
        if let Some(new) = &mut self.new {
            new.path = new.path_from(steps);
        }
        self
    }

    /// Returns the change that they make, if both were found at or beneath `steps`.
    pub(super) fn joined(self, steps: &[Step<'_>]) -> Option<(Certainty, Evidence)> {
        let (old, new) = self.old.zip(self.new)?;
        let path = new.path_from(steps);
        let (before, after) = (Some(old.glimpse), Some(new.glimpse));
        Some((old.certainty.min(new.certainty), Evidence::Value { path, before, after }))
    }
}
