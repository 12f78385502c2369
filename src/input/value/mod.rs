//! Parsed values: a flat arena of cells that borrow their text from the source.
//!
//! The children of a collection lie side by side, those of an object sorted by key, so
//! that indexing is constant, look-up is logarithmic and key order cannot matter.

mod builder;
mod json;
mod merge;
mod subtext;
mod yaml;

use std::cell::Cell as Memo;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::quality::FixedState;

pub(crate) use self::subtext::Subtext;
use crate::span::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Null,
    Bool,
    Number,
    String,
    /// A YAML scalar that means something else in quotes, such as `yes` or `0755`.
    Bare,
    Array,
    Object,
}

/// Why a text did not become a [`Document`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    TooDeep,
    /// Bad syntax, or a repeated key, whose meaning readers disagree on.
    Invalid,
}

pub(crate) struct Document<'s> {
    source: &'s str,
    /// Text that is spelled differently in the source. Its offsets go on from the source's end.
    decoded: String,
    cells: Vec<Cell>,
    root: Cell,
    /// Whether equal source text means equal values, as it does without YAML's aliases.
    is_context_free: bool,
    /// What YAML says besides its values, unless that was too much to keep.
    subtext: Option<Box<Subtext>>,
}

#[derive(Clone)]
struct Cell {
    kind: Kind,
    has_marks: bool,
    key: Span,
    source: Span,
    /// A scalar's text, or a collection's range of cells.
    body: Span,
    /// Zero until it is first needed.
    hash: Memo<u32>,
}

/// A value in a [`Document`]. Equality is by content, with numbers compared digit for digit.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    document: &'a Document<'a>,
    cell: &'a Cell,
}

/// Where a value is spelled in memory. It borrows nothing, and holds while its document lives.
#[derive(Clone, Copy)]
pub(crate) struct Spelling {
    document: usize,
    source: Span,
}

impl<'s> Document<'s> {
    /// Makes a document of one string.
    pub(crate) fn string(text: &'s str) -> Self {
        let all = Span::new(0..text.len());
        let (kind, key) = (Kind::String, Span::default());
        let root = Cell { kind, has_marks: true, key, source: all, body: all, hash: Memo::new(0) };
        Self {
            source: text,
            decoded: String::new(),
            cells: Vec::new(),
            root,
            is_context_free: false,
            subtext: None,
        }
    }

    pub(crate) fn root(&self) -> Value<'_> {
        Value { document: self, cell: &self.root }
    }

    pub(crate) fn subtext(&self) -> Option<&Subtext> {
        self.subtext.as_deref()
    }
}

fn resolve<'a>(span: Span, source: &'a str, decoded: &'a str) -> &'a str {
    let Range { start, end } = span.range();
    match start.checked_sub(source.len()) {
        None => source.get(start..end),
        Some(start) => decoded.get(start..end - source.len()),
    }
    .unwrap_or_default()
}

impl<'a> Value<'a> {
    pub(crate) fn kind(self) -> Kind {
        self.cell.kind
    }

    pub(crate) fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    pub(crate) fn is_true(self) -> bool {
        self.kind() == Kind::Bool && self.cell.has_marks
    }

    pub(crate) fn is_collection(self) -> bool {
        matches!(self.kind(), Kind::Array | Kind::Object)
    }

    /// Returns whether any leaf is neither null nor false: as a mask, whether it marks anything.
    pub(crate) fn has_marks(self) -> bool {
        self.cell.has_marks
    }

    /// Returns the key that the parent object has this value under.
    pub(crate) fn key(self) -> &'a str {
        self.resolve(self.cell.key)
    }

    /// Returns a string's content or any other scalar's spelling. A collection has no text.
    pub(crate) fn text(self) -> &'a str {
        if self.is_collection() { "" } else { self.resolve(self.cell.body) }
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.text())
    }

    /// Returns where this value is spelled in the document's source.
    pub(crate) fn source_range(self) -> Range<usize> {
        self.cell.source.range()
    }

    pub(crate) fn len(self) -> usize {
        self.cells().len()
    }

    pub(crate) fn children(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.cells().iter().map(move |cell| Self { cell, ..self })
    }

    /// Returns an object's member.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let cells = (self.kind() == Kind::Object).then(|| self.cells())?;
        let position = cells.binary_search_by(|cell| self.resolve(cell.key).cmp(key)).ok()?;
        cells.get(position).map(|cell| Self { cell, ..self })
    }

    /// Returns an array's element.
    pub(crate) fn at(self, index: usize) -> Option<Self> {
        self.child(index).filter(|_| self.kind() == Kind::Array)
    }

    /// Returns an array's element, or an object's member in the order of their keys.
    pub(crate) fn child(self, index: usize) -> Option<Self> {
        self.cells().get(index).map(|cell| Self { cell, ..self })
    }

    /// Returns how many values the whole document has.
    pub(crate) fn document_size(self) -> usize {
        self.document.cells.len() + 1
    }

    /// Returns a hash of the content, computed once for each subtree. Equal values have
    /// equal hashes; equal hashes prove nothing.
    pub(crate) fn content_hash(self) -> u32 {
        if self.cell.hash.get() == 0 {
            let mut hasher = FixedState::default().build_hasher();
            (self.kind(), self.text()).hash(&mut hasher);
            for child in self.children() {
                (child.key(), child.content_hash()).hash(&mut hasher);
            }
            self.cell.hash.set(u32::try_from(hasher.finish() >> 32).unwrap_or_default().max(1));
        }
        self.cell.hash.get()
    }

    /// Returns whether the two are spelled alike, which proves them equal without a walk.
    pub(crate) fn is_spelled_like(self, other: Self) -> bool {
        self.document.is_context_free
            && other.document.is_context_free
            && self.resolve(self.cell.source) == other.resolve(other.cell.source)
    }

    pub(crate) fn spelling(self) -> Spelling {
        Spelling { document: self.document.source.as_ptr().addr(), source: self.cell.source }
    }

    /// Like [`Self::is_spelled_like`], for an earlier value of the same document.
    pub(crate) fn repeats(self, earlier: Spelling) -> bool {
        self.document.is_context_free
            && self.spelling().document == earlier.document
            && self.resolve(self.cell.source) == self.resolve(earlier.source)
    }

    fn cells(self) -> &'a [Cell] {
        let range = if self.is_collection() { self.cell.body.range() } else { 0..0 };
        self.document.cells.get(range).unwrap_or_default()
    }

    fn resolve(self, span: Span) -> &'a str {
        resolve(span, self.document.source, &self.document.decoded)
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.kind() != other.kind() || self.len() != other.len() {
            return false;
        }
        if !self.is_collection() {
            return self.text() == other.text();
        }
        self.is_spelled_like(*other)
            || self.children().zip(other.children()).all(|(a, b)| a.key() == b.key() && a == b)
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.content_hash());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equality_is_by_content() {
        let cases = [
            ("key order", r#"{"a":1,"b":[2]}"#, r#"{ "b": [2], "a": 1 }"#, true),
            ("escapes", r#"{"\u0061":"\u003c"}"#, r#"{"a":"<"}"#, true),
            ("digits past f64", "9007199254740992", "9007199254740993", false),
            ("a number is not its text", "[1]", r#"["1"]"#, false),
            ("absent is not null", "{}", r#"{"a":null}"#, false),
        ];
        for (why, left, right, equal) in cases {
            let [left, right] = [left, right].map(|json| Document::json(json, 8).unwrap());
            assert_eq!(left.root() == right.root(), equal, "{why}");
            assert_eq!(left.root().content_hash() == right.root().content_hash(), equal, "{why}");
        }
    }

    #[test]
    fn what_cannot_be_diffed_truthfully_is_refused() {
        let cases = [
            ("repeated key", r#"{"b":1,"a":1,"b":2}"#, Refusal::Invalid),
            ("trailing text", "{} x", Refusal::Invalid),
            ("past the depth given", "[[[]]]", Refusal::TooDeep),
        ];
        for (why, json, refusal) in cases {
            assert_eq!(Document::json(json, 2).err(), Some(refusal), "{why}");
        }
    }
}
