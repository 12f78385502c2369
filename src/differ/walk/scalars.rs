//! The walk's end: scalars, and the lines of a text.

use std::ops::Range;

use super::{Outcome, Secrecy, Walk};
use crate::differ::cursor::Cursor;
use crate::differ::secrets::Copies;
use crate::input::value::{Kind, Value};
use crate::tree::store::{Body, Flags, Stored};
use crate::tree::{Sides, Syntax, ValueKind};

/// A scalar, with where secrets lie in it.
#[derive(Clone, Copy)]
struct Side<'a> {
    value: Value<'a>,
    copies: &'a Copies,
}

impl<'a> Side<'a> {
    /// Returns the place and the text of each line in `range`.
    fn lines(self, range: Range<usize>) -> (Vec<Range<usize>>, Vec<&'a str>) {
        let text = self.value.text();
        let lines = self.copies.lines(text, range);
        let texts = lines.iter().map(|line| text.get(line.clone()).unwrap_or_default()).collect();
        (lines, texts)
    }
}

impl Walk<'_> {
    pub(super) fn scalar(&mut self, cursor: &Cursor<'_>) -> Outcome {
        let Some(values) = cursor.sides() else { return self.unset() };
        let copies = match self.secrecy {
            Secrecy::Blind(_) if cursor.values().any(|value| !value.is_null()) => {
                return self.hide_copy(cursor);
            }
            Secrecy::Marked(secrets) if !secrets.is_empty() => {
                values.map(|value| secrets.copies_in(value, cursor.key))
            }
            _ => values.map(|_| Copies::default()),
        };
        let found = copies.as_ref();
        let old = values.before().zip(found.before()).map(|(value, copies)| Side { value, copies });
        let new = values.after().zip(found.after()).map(|(value, copies)| Side { value, copies });
        let any = |test: fn(Side<'_>) -> bool| old.into_iter().chain(new).any(test);
        if any(|side| side.copies.is_the_secret) {
            return self.hide_copy(cursor);
        }
        let may_unfold = !any(|side| side.copies.cuts_across_values);
        if may_unfold && let Some(outcome) = self.embedded(cursor, values, found) {
            return outcome;
        }
        if any(|side| side.copies.covers(side.value.text())) {
            return self.hide_copy(cursor);
        }
        let stored = self.store(values, found);
        if self.dialect.spells_blank_as_null(cursor) {
            return (values.edit(), Body::Scalar(stored.map(Stored::blank_as_null)));
        }
        let is_text = |side: Side<'_>| side.value.kind() == Kind::String;
        match old.zip(new).filter(|&(old, new)| is_text(old) && is_text(new)) {
            Some((old, new))
                if matches!(values, Sides::Changed(..))
                    && any(|s| s.value.text().contains('\n')) =>
            {
                self.lines(old, new);
                (values.edit(), Body::Lines(stored))
            }
            _ => (values.edit(), Body::Scalar(stored)),
        }
    }

    pub(super) fn store(
        &mut self,
        values: Sides<Value<'_>>,
        copies: Sides<&Copies>,
    ) -> Sides<Stored> {
        let mut copies = copies.before().into_iter().chain(copies.after());
        values.map(|value| match copies.next().filter(|copies| !copies.is_empty()) {
            None => self.tree.store(value.kind().into(), value.text(), false),
            Some(copies) => {
                let redacted = copies.redact(value.text(), 0..value.text().len());
                self.tree.store(ValueKind::String, &redacted, true)
            }
        })
    }

    /// Lines are compared as they are and stored redacted, so a changed secret shows as a change.
    fn lines(&mut self, old: Side<'_>, new: Side<'_>) {
        let [old_range, new_range] =
            self.dialect.compared_ranges(old.value.text(), new.value.text());
        let (old_lines, old_texts) = old.lines(old_range);
        let (new_lines, new_texts) = new.lines(new_range);
        for pair in self.dialect.pair_lines(&old_texts, &new_texts) {
            let old_line = pair.before.and_then(|at| old_lines.get(at)).map(|line| (old, line));
            let new_line = pair.after.and_then(|at| new_lines.get(at)).map(|line| (new, line));
            let line = match (old_line, new_line) {
                (Some(old), Some(new)) => {
                    Sides::Kept(if old.0.copies.touches(old.1) { old } else { new })
                }
                (Some(old), None) => Sides::Deleted(old),
                (None, Some(new)) => Sides::Created(new),
                (None, None) => continue,
            };
            let slot = self.tree.open(pair.step(), Syntax::Value);
            let stored = line.map(|(side, range)| {
                let text = side.copies.redact(side.value.text(), range.clone());
                self.tree.store(ValueKind::String, &text, side.copies.touches(range))
            });
            self.tree.close(slot, line.edit(), Body::Scalar(stored), Flags::NONE);
        }
    }
}
