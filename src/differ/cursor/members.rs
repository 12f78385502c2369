//! The cursor's step into the members of two objects.

use super::{Cursor, marking, present};
use crate::input::value::{Kind, Value};
use crate::tree::Edit;

impl<'a> Cursor<'a> {
    /// Returns a cursor for each key of the two objects, in order.
    pub(in crate::differ) fn members(&self) -> Members<'_, 'a> {
        Members { parent: self, next: [0; 3], next_in_masks: [0; 2] }
    }
}

/// Merges the sorted keys of `before`, `after` and `after_unknown`.
pub(in crate::differ) struct Members<'c, 'a> {
    parent: &'c Cursor<'a>,
    next: [usize; 3],
    next_in_masks: [usize; 2],
}

impl<'a> Iterator for Members<'_, 'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        let parent = self.parent;
        let [at_before, at_after, at_unknown] = &mut self.next;
        let peek = |tree: Option<Value<'a>>, at: usize| tree?.child(at);
        while peek(parent.unknown, *at_unknown).is_some_and(|mask| !mask.has_marks()) {
            *at_unknown += 1;
        }
        let mut heads = [
            peek(parent.before, *at_before),
            peek(parent.after, *at_after),
            peek(parent.unknown, *at_unknown),
        ];
        let keys = heads.map(|head| head.map(Value::key));
        let key = keys.into_iter().flatten().min()?;
        for ((head, its_key), at) in heads.iter_mut().zip(keys).zip(&mut self.next) {
            *head = head.filter(|_| its_key == Some(key));
            *at += usize::from(head.is_some());
        }
        let [in_before_mask, in_after_mask] = &mut self.next_in_masks;
        let [before, after, unknown] = heads;
        let (expects, role) = parent.expects.member(key);
        let set = |value| if role.is_attribute { present(value) } else { value };
        let mut child = Cursor {
            before: set(before),
            after: set(after),
            unknown,
            before_mask: marking(
                parent.before_mask.and_then(|mask| seek(mask, in_before_mask, key)),
            ),
            after_mask: marking(parent.after_mask.and_then(|mask| seek(mask, in_after_mask, key))),
            causes: parent.causes.key(key),
            relevance: parent.relevance,
            expects,
            role,
            key,
            is_in_one_sided: parent.presence() != Edit::Keep,
        };
        child.narrow_relevance(|paths| paths.key(key));
        Some(child)
    }
}

/// Returns an object's member, going on from `next`. The keys must be asked for in order.
fn seek<'a>(object: Value<'a>, next: &mut usize, key: &str) -> Option<Value<'a>> {
    loop {
        let member = object.child(*next).filter(|_| object.kind() == Kind::Object)?;
        let order = member.key().cmp(key);
        *next += usize::from(order.is_le());
        if order.is_ge() {
            return order.is_eq().then_some(member);
        }
    }
}
