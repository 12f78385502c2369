//! The cursor's step into the elements of two arrays.

use super::{Cursor, marking};
use crate::differ::expectation::Role;
use crate::differ::pairing::Pair;
use crate::differ::paths::Paths;
use crate::input::value::Value;
use crate::tree::Edit;

pub(in crate::differ) struct Elements<'a> {
    pub(in crate::differ) before: Vec<Element<'a>>,
    pub(in crate::differ) after: Vec<Element<'a>>,
}

#[derive(Clone, Copy)]
pub(in crate::differ) struct Element<'a> {
    /// `None` where an old plan left an unknown element out.
    pub(in crate::differ) value: Option<Value<'a>>,
    pub(in crate::differ) unknown: Option<Value<'a>>,
    pub(in crate::differ) mask: Option<Value<'a>>,
}

impl<'a> Element<'a> {
    /// Returns the value, unless some of it is unknown, and so equal to nothing.
    pub(in crate::differ) fn known(&self) -> Option<Value<'a>> {
        self.value.filter(|_| self.unknown.is_none())
    }
}

impl<'a> Elements<'a> {
    pub(in crate::differ) fn of(cursor: &Cursor<'a>) -> Self {
        // A mask on the whole array covers each element.
        let mark = |mask: Option<Value<'a>>, at| {
            marking(
                mask.and_then(|mask| if mask.is_collection() { mask.at(at) } else { Some(mask) }),
            )
        };
        let old = cursor.before.into_iter().flat_map(Value::children).enumerate();
        let before = old.map(|(at, value)| Element {
            value: Some(value),
            unknown: None,
            mask: mark(cursor.before_mask, at),
        });
        let length = cursor.after_length();
        let has_placeholders = length == cursor.after.map_or(0, Value::len);
        let mut values = cursor.after.into_iter().flat_map(Value::children);
        let after = (0..length).map(|at| {
            let unknown = mark(cursor.unknown, at);
            let is_listed = has_placeholders || !unknown.is_some_and(Value::is_true);
            let value = if is_listed { values.next() } else { None };
            Element { value, unknown, mask: mark(cursor.after_mask, at) }
        });
        Self { before: before.collect(), after: after.collect() }
    }

    pub(in crate::differ) fn lengths(&self) -> (usize, usize) {
        (self.before.len(), self.after.len())
    }

    pub(in crate::differ) fn cursor(&self, parent: &Cursor<'a>, pair: Pair) -> Cursor<'a> {
        let old = pair.before.and_then(|at| self.before.get(at));
        let new = pair.after.and_then(|at| self.after.get(at));
        let position = pair.before.or(pair.after).unwrap_or_default();
        // An array that is null or unknown on one side still has a mask there.
        let mask =
            |own: Option<&Element<'a>>, side: Option<Value<'a>>, mask: Option<Value<'a>>| match (
                own, mask,
            ) {
                (Some(own), _) => own.mask,
                (None, Some(mask)) if !mask.is_collection() => Some(mask),
                (None, Some(mask)) if side.is_none() => marking(mask.at(position)),
                (None, _) => None,
            };
        let is_tentative =
            pair.before != pair.after && position < self.before.len().min(self.after.len());
        let follow = |paths: Paths<'a>| {
            let mut paths = paths.position(position);
            paths.is_tentative |= is_tentative;
            paths
        };
        let mut child = Cursor {
            before: old.and_then(|old| old.value),
            after: new.and_then(|new| new.value),
            unknown: new.and_then(|new| new.unknown),
            before_mask: mask(old, parent.before, parent.before_mask),
            after_mask: mask(new, parent.after, parent.after_mask),
            causes: follow(parent.causes),
            expects: parent
                .expects
                .element(Some(position).filter(|&at| pair.after.is_none_or(|new| new == at))),
            role: Role::VALUE,
            is_in_one_sided: parent.presence() != Edit::Keep,
            ..*parent
        };
        child.narrow_relevance(follow);
        child
    }
}
