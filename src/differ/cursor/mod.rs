//! One position in all five trees, both path sets and the schema at once.
//!
//! [`Cursor::fit`] settles where these disagree in kind, before the walk looks at a value.

mod elements;
mod exposure;
mod fit;
mod members;
mod survey;

pub(super) use elements::{Element, Elements};
pub(super) use fit::Fit;

use super::expectation::{Expectation, Role};
use super::paths::Paths;
use crate::input::value::{Kind, Value};
use crate::tree::{Edit, Sides, ValueKind};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// `None` where the side has no value, which for an attribute includes null.
    pub(super) before: Option<Value<'a>>,
    pub(super) after: Option<Value<'a>>,
    /// This and the two masks below are `None` wherever they mark nothing.
    pub(super) unknown: Option<Value<'a>>,
    pub(super) before_mask: Option<Value<'a>>,
    pub(super) after_mask: Option<Value<'a>>,
    pub(super) causes: Paths<'a>,
    pub(super) relevance: Relevance<'a>,
    pub(super) expects: Expectation<'a>,
    pub(super) role: Role,
    /// The nearest key on the way here.
    pub(super) key: &'a str,
    /// Whether the parent is wholly new or gone.
    pub(super) is_in_one_sided: bool,
}

/// Which drift is of interest.
#[derive(Clone, Copy)]
pub(super) enum Relevance<'a> {
    All,
    Along(Paths<'a>),
    /// None of it: the old value stands on both sides.
    Nothing,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(before: Option<Value<'a>>, after: Option<Value<'a>>) -> Self {
        Self {
            before,
            after,
            unknown: None,
            before_mask: None,
            after_mask: None,
            causes: Paths::default(),
            relevance: Relevance::All,
            expects: Expectation::Dynamic,
            role: Role::VALUE,
            key: "",
            is_in_one_sided: false,
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.unknown.is_some_and(|mask| mask.is_true() || present(self.after).is_none())
    }

    /// Returns whether each side, old then new, is marked as a whole.
    pub(super) fn marks(&self) -> (bool, bool) {
        let marked = |mask: Option<Value<'_>>| {
            self.role.is_sensitive || mask.is_some_and(|mask| !mask.is_collection())
        };
        let (before, after) = (marked(self.before_mask), marked(self.after_mask));
        match self.relevance {
            Relevance::Nothing => (before || after, before || after),
            _ => (before, after),
        }
    }

    /// Returns what the presence of the two sides says, whatever they hold.
    pub(super) fn presence(&self) -> Edit {
        match (self.before.is_some(), self.after.is_some() || self.unknown.is_some()) {
            (false, true) => Edit::Create,
            (true, false) => Edit::Delete,
            _ => Edit::Keep,
        }
    }

    pub(super) fn sides(&self) -> Option<Sides<Value<'a>>> {
        Some(match (self.before, self.after) {
            (None, None) => return None,
            (None, Some(new)) => Sides::Created(new),
            (Some(old), None) => Sides::Deleted(old),
            (Some(old), Some(new)) if old == new => Sides::Kept(new),
            (Some(old), Some(new)) => Sides::Changed(old, new),
        })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.before.into_iter().chain(self.after)
    }

    /// Returns the length of the new array.
    ///
    /// Before Terraform 1.3, sets and tuples left their unknown elements out of `after`.
    pub(super) fn after_length(&self) -> usize {
        let known = self.after.map_or(0, Value::len);
        match self.unknown.filter(|mask| mask.kind() == Kind::Array && mask.len() > known) {
            Some(mask) if mask.children().filter(|m| !m.is_true()).count() == known => mask.len(),
            _ => known,
        }
    }

    /// Returns the old side alone, for a value that gives way to something else entirely.
    pub(super) fn old_half(&self) -> Self {
        let after_mask = self.after_mask.filter(|_| present(self.after).is_none());
        Self { after: None, unknown: None, after_mask, ..self.half() }
    }

    pub(super) fn new_half(&self) -> Self {
        let before_mask = self.before_mask.filter(|_| present(self.before).is_none());
        Self { before: None, before_mask, ..self.half() }
    }

    fn half(&self) -> Self {
        Self { causes: Paths::default(), relevance: Relevance::All, role: Role::VALUE, ..*self }
    }

    /// Narrows the relevant paths to a child's, and freezes the child if none are left.
    pub(super) fn narrow_relevance(&mut self, step: impl FnOnce(Paths<'a>) -> Paths<'a>) {
        let Relevance::Along(paths) = self.relevance else { return };
        let paths = step(paths);
        self.relevance = Relevance::Along(paths);
        if paths.is_empty() {
            self.freeze();
        }
    }

    pub(super) fn freeze(&mut self) {
        (self.after, self.unknown, self.relevance) = (self.before, None, Relevance::Nothing);
    }
}

pub(super) fn present(value: Option<Value<'_>>) -> Option<Value<'_>> {
    value.filter(|value| !value.is_null())
}

pub(super) fn marking(mask: Option<Value<'_>>) -> Option<Value<'_>> {
    mask.filter(|mask| mask.has_marks())
}

impl From<Kind> for ValueKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Null => Self::Null,
            Kind::Bool => Self::Bool,
            Kind::Number => Self::Number,
            Kind::String => Self::String,
            Kind::Bare => Self::Bare,
            Kind::Array => Self::Array,
            Kind::Object => Self::Object,
        }
    }
}
