//! One entry of a plan, parsed and ready to walk.

use super::cursor::{Cursor, marking, present};
use super::expectation::{Expectation, Role};
use super::paths::PathSet;
use crate::input::entry::Entry;
use crate::input::types::Type;
use crate::input::value::{Document, Kind, Refusal, Value};
use crate::limits::MAX_DEPTH;
use crate::span::Span;
use crate::tree::Mode;

pub(super) struct ParsedEntry<'a> {
    pub(super) entry: &'a Entry,
    pub(super) mode: Mode,
    pub(super) schema: Option<&'a Type>,
    before: Option<Document<'a>>,
    after: Option<Document<'a>>,
    unknown: Option<Document<'a>>,
    before_mask: Option<Document<'a>>,
    /// Not parsed if it is spelled like the other, as most are.
    after_mask: Option<Document<'a>>,
    has_one_mask: bool,
    importing: Option<Document<'a>>,
    causes: PathSet,
}

impl<'a> ParsedEntry<'a> {
    /// Parses the entry's trees. Without `masks`, it is as if nothing were marked.
    pub(super) fn parse(
        entry: &'a Entry,
        mode: Mode,
        schema: Option<&'a Type>,
        text: &'a str,
        masks: bool,
    ) -> Result<Self, Refusal> {
        // A resource's own object is not one of its attributes' levels.
        let levels = MAX_DEPTH + usize::from(mode != Mode::Output);
        let parse =
            |span: Option<Span>| span.map(|s| Document::json(s.of(text), levels)).transpose();
        let mask = |span: Option<Span>| parse(span.filter(|span| may_mark(span.of(text))));
        let trees = &entry.trees;
        let paths = parse(trees.replace_paths)?;
        let causes = match paths.as_ref().map(Document::root) {
            Some(paths) if paths.kind() == Kind::Array => PathSet::new(paths.children().map(Some)),
            other => PathSet::new(other.map(Some)),
        };
        let [old_mask, new_mask] =
            [trees.before_sensitive, trees.after_sensitive].map(|it| it.filter(|_| masks));
        let has_one_mask = old_mask.map(|it| it.of(text)) == new_mask.map(|it| it.of(text));
        Ok(Self {
            entry,
            mode,
            schema,
            before: parse(trees.before)?,
            after: parse(trees.after)?,
            unknown: mask(trees.after_unknown)?,
            before_mask: mask(old_mask)?,
            after_mask: mask(new_mask.filter(|_| !has_one_mask))?,
            has_one_mask,
            importing: parse(trees.importing)?,
            causes,
        })
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        let is_output = self.mode == Mode::Output;
        let without_schema = if is_output { Expectation::Dynamic } else { Expectation::Resource };
        let after_mask = if self.has_one_mask { &self.before_mask } else { &self.after_mask };
        Cursor {
            unknown: marking(root(self.unknown.as_ref())),
            before_mask: marking(root(self.before_mask.as_ref())),
            after_mask: marking(root(after_mask.as_ref())),
            causes: self.causes.all(),
            expects: self.schema.map_or(without_schema, Expectation::of),
            role: Role { is_sensitive: self.entry.declared_sensitive, ..Role::ATTRIBUTE },
            key: if is_output { &self.entry.name } else { "" },

            ..Cursor::new(root(self.before.as_ref()), root(self.after.as_ref()))
        }
    }

    pub(super) fn importing(&self) -> Option<Value<'_>> {
        root(self.importing.as_ref())
    }
}

fn root<'a>(document: Option<&'a Document<'_>>) -> Option<Value<'a>> {
    present(document.map(Document::root))
}

/// Returns false only for a mask that holds nothing but keys, `false` and `null`.
///
/// Masks repeat the whole structure of their values, and most mark nothing, so this look
/// saves parsing them. The text is known to be valid JSON.
#[expect(clippy::needless_bitwise_bool, reason = "a loop without branches is vectorised")]
pub(super) fn may_mark(mask: &str) -> bool {
    // Any other value ends in a digit, a quote or `ue`. If a key seems to, the mask is only parsed.
    let ends_a_mark = |((first, last), next): ((u8, u8), u8)| {
        let is_end = (next <= b' ') | matches!(next, b',' | b']' | b'}');
        is_end & (last.is_ascii_digit() | (last == b'"') | (first == b'u') & (last == b'e'))
    };
    let from = |start| mask.as_bytes().get(start..).unwrap_or_default().iter().copied();
    if !mask.starts_with(['{', '[']) {
        return !matches!(mask, "false" | "null");
    }
    from(0).zip(from(1)).zip(from(2)).fold(false, |found, bytes| found | ends_a_mark(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_blank_mask_is_passed_over() {
        let cases = [
            ("keys that look like marks", r#"{"true": [false, {"1": null}]}"#, false),
            ("a mark", r#"{"a":[false,true]}"#, true),
            ("a number", r#"{"a":0}"#, true),
            ("a string in an array", r#"[false, "" ]"#, true),
            ("a string alone", r#""false""#, true),
            ("a digit alone in an array", "[0]", true),
            ("laid out", "{\n  \"value\": false,\n  \"a1\": [\n    null\n  ]\n}", false),
            ("laid out, with a mark", "{\n  \"a\": true\n}", true),
            ("an escaped quote", r#"{"a\"":true}"#, true),
        ];
        for (why, mask, expected) in cases {
            assert_eq!(may_mark(mask), expected, "{why}");
        }
    }
}
