//! The places of secrets in one string, and the string without them.

use std::borrow::Cow;
use std::ops::Range;

use super::catalogue::Id;
use super::search::Hit;
use crate::tree::Text;

#[derive(Default)]
pub(in crate::differ) struct Copies {
    pub(super) hits: Vec<Hit>,
    /// What the hits cover: ascending, and apart from each other.
    pub(super) spans: Vec<Range<usize>>,
    /// Whether the string is a secret, and does not just hold or encode one.
    pub(in crate::differ) is_the_secret: bool,
    /// Whether a secret spans the structure of a document, whose diff would show its pieces.
    pub(in crate::differ) cuts_across_values: bool,
}

impl Copies {
    pub(super) fn new(text: &str, hits: &[Hit]) -> Self {
        let mut copies = Self::default();
        copies.extend(hits);
        Self { is_the_secret: copies.covers(text), ..copies }
    }

    pub(super) fn extend(&mut self, hits: &[Hit]) {
        self.hits.extend_from_slice(hits);
        self.spans.extend(hits.iter().map(|hit| hit.0.clone()));
        self.spans = merged(std::mem::take(&mut self.spans));
    }

    /// Takes in where the leaves of the string's document are, in ascending order.
    pub(super) fn note_leaves(&mut self, leaves: &[Range<usize>]) {
        self.cuts_across_values = self.spans.iter().any(|span| {
            let after = leaves.partition_point(|leaf| leaf.start <= span.start);
            after.checked_sub(1).and_then(|at| leaves.get(at)).is_none_or(|l| l.end < span.end)
        });
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = Id> {
        self.hits.iter().map(|hit| hit.1)
    }

    /// Returns a hit at `span` for each secret, for a text that spells this one in another way.
    pub(super) fn hits_at(&self, span: &Range<usize>) -> Vec<Hit> {
        self.secrets().map(|id| (span.clone(), id)).collect()
    }

    pub(in crate::differ) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Returns whether nothing but white space would be left of `text`.
    pub(in crate::differ) fn covers(&self, text: &str) -> bool {
        matches!(self.spans.as_slice(), [span] if text.get(span.clone()).map(str::trim) == Some(text.trim()))
    }

    pub(in crate::differ) fn touches(&self, range: &Range<usize>) -> bool {
        self.within(range).next().is_some()
    }

    /// Returns `range` of `text`, with a placeholder for each secret.
    pub(in crate::differ) fn redact<'a>(&self, text: &'a str, range: Range<usize>) -> Cow<'a, str> {
        let part = |range| text.get(range).unwrap_or_default();
        if !self.touches(&range) {
            return part(range).into();
        }
        let mut out = String::new();
        let mut from = range.start;
        for span in self.within(&range) {
            out.extend([part(from..span.start), Text::PLACEHOLDER]);
            from = span.end;
        }
        out.push_str(part(from..range.end));
        out.into()
    }

    /// Splits `range` of `text` into lines. A secret's own line breaks are part of the secret.
    pub(in crate::differ) fn lines(&self, text: &str, range: Range<usize>) -> Vec<Range<usize>> {
        let bytes = text.as_bytes().get(range.clone()).unwrap_or_default();
        let breaks = memchr::memchr_iter(b'\n', bytes).map(|at| range.start + at);
        let ends = breaks.filter(|&at| !self.touches(&(at..at + 1))).chain([range.end]);
        ends.scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
    }

    pub(super) fn within(
        &self,
        range: &Range<usize>,
    ) -> impl Iterator<Item = &Range<usize>> + use<'_> {
        let first = self.spans.partition_point(|span| span.end <= range.start);
        let end = range.end;
        self.spans.get(first..).unwrap_or_default().iter().take_while(move |span| span.start < end)
    }
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}
