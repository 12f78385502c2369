//! The cursor's step into the members of two objects.

use super::{Cursor, marking, present};
use crate::input::value::Value;
use crate::tree::Edit;

impl<'a> Cursor<'a> {
    /// Returns a cursor for each key of the two objects, in order.
    pub(in crate::differ) fn members(&self) -> Members<'_, 'a> {
        Members { parent: self, next: [0; 3] }
    }
}

/// Merges the sorted keys of `before`, `after` and `after_unknown`.
pub(in crate::differ) struct Members<'c, 'a> {
    parent: &'c Cursor<'a>,
    next: [usize; 3],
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
        let key = heads.iter().flatten().map(|head| head.key()).min()?;
        for (head, at) in heads.iter_mut().zip(&mut self.next) {
            *head = head.filter(|head| head.key() == key);
            *at += usize::from(head.is_some());
        }
        let [before, after, unknown] = heads;
        let (expects, role) = parent.expects.member(key);
        let set = |value| if role.is_attribute { present(value) } else { value };
        let mut child = Cursor {
            before: set(before),
            after: set(after),
            unknown,
            before_mask: marking(parent.before_mask.and_then(|mask| mask.get(key))),
            after_mask: marking(parent.after_mask.and_then(|mask| mask.get(key))),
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
