//! Finds copies of secrets in a string, through its escapes, documents and encodings.

use std::ops::Range;

use super::alignments;
use super::catalogue::{Catalogue, Id, Spelling};
use super::copies::Copies;
use super::index::{LONG, SHORT, TooCostly};
use super::learn::Rank;
use super::scope::Ordinary;
use super::unescape::Unescaped;
use crate::input::embedded::{self, Allowance, Run};
use crate::input::value::{Kind, Value};
use crate::span::Span;

/// Fewer digits of base64 have no room for a secret that is encoded twice, gzipped or wrapped.
const LEAST_RUN: usize = 14;

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) ordinary: Ordinary<'a>,
}

/// Where a secret was found.
pub(super) type Hit = (Range<usize>, Id);

/// What parsing a string tells, in ranges of the string.
#[derive(Default)]
struct Parsed {
    leaves: Vec<Range<usize>>,
    hits: Vec<Hit>,
}

impl Search<'_> {
    pub(super) fn scalar(&self, value: Value<'_>, key: &str, allowance: &mut Allowance) -> Copies {
        match value.kind() {
            Kind::String | Kind::Number | Kind::Bare => self.text(value.text(), key, allowance),
            Kind::Null | Kind::Bool | Kind::Array | Kind::Object => Copies::default(),
        }
    }

    /// Returns the secrets that the keys of `object` would give away.
    pub(super) fn keys(&self, object: Value<'_>) -> Vec<Id> {
        if object.kind() != Kind::Object {
            return Vec::new();
        }
        let mut found = self.copied_objects(object);
        for key in object.children().map(Value::key) {
            // `password` is a part of `password_policy`, and `replicas` is everybody's key.
            let counts = |(span, id): &Hit| match self.catalogue.rank(*id) {
                Rank::Part => false,
                Rank::Value => span.len() == key.len() && key.len() >= LONG,
                Rank::Distinctive => true,
            };
            found.extend(self.hits(key).into_iter().filter(counts).map(|hit| hit.1));
        }
        found
    }

    fn copied_objects(&self, object: Value<'_>) -> Vec<Id> {
        if self.ordinary.is_empty() {
            return Vec::new();
        }
        let mut found = self.catalogue.objects_in(object);
        found.retain(|&id| self.ordinary.has(id, self.catalogue));
        found
    }

    fn text(&self, text: &str, key: &str, allowance: &mut Allowance) -> Copies {
        let mut hits = self.hits(text);
        if !self.ordinary.is_empty() {
            let short = self.catalogue.equal_to(text, key);
            let short = short.filter(|&id| self.ordinary.has(id, self.catalogue));
            hits.extend(short.map(|id| (0..text.len(), id)));
        }
        let mut copies = Copies::new(text, &hits);
        if copies.is_the_secret || !allowance.enter() {
            return copies;
        }
        let document = embedded::json(text, 0).or_else(|| embedded::yaml(text, 0, allowance));
        if let Some(document) = document {
            let mut parsed = Parsed::default();
            self.document(document.root(), key, text, allowance, &mut parsed);
            parsed.leaves.sort_unstable_by_key(|leaf| leaf.start);
            if !hits.is_empty() {
                let signs: Vec<_> = memchr::memchr2_iter(b'#', b'\n', text.as_bytes()).collect();
                hits.retain(|hit| !self.is_word_in_key(hit, text, &parsed.leaves, &signs));
            }
            copies = Copies::new(text, &hits);
            parsed.leaves.iter_mut().for_each(|leaf| skip_properties(leaf, text));
            copies.note_leaves(&parsed.leaves);
            copies.extend(&parsed.hits);
        } else {
            copies.extend(&self.encoded(text, key, allowance));
        }
        *allowance = allowance.leave();
        copies
    }

    /// Finds the runs of base64 whose decoded text holds a secret. Each is hidden whole.
    fn encoded(&self, text: &str, key: &str, allowance: &mut Allowance) -> Vec<Hit> {
        let mut decode = |run: Range<usize>| {
            let decoded = text.get(run.clone()).and_then(|run| embedded::base64(run, allowance));
            decoded.map_or_else(Vec::new, |it| self.text(&it.text, key, allowance).hits_at(&run))
        };
        let whole = 0..text.len();
        let hits = decode(whole.clone());
        if !hits.is_empty() {
            return hits;
        }
        Run::all(text.as_bytes(), LEAST_RUN).filter(|run| *run != whole).flat_map(decode).collect()
    }

    fn document(
        &self,
        value: Value<'_>,
        key: &str,
        source: &str,
        allowance: &mut Allowance,
        parsed: &mut Parsed,
    ) {
        let mut range = value.source_range();
        // A YAML block runs on to the next key, whose line must not be taken with it.
        let spelled = source.get(range.clone()).unwrap_or_default().trim_end();
        range.end = range.start + spelled.len();
        if value.is_collection() {
            // The search of the source has found the keys that stand in it as they are.
            let is_verbatim = |member: Value<'_>| Span::locate(member.key(), source).is_some();
            let has_other_spellings = !value.children().all(is_verbatim);
            let found =
                if has_other_spellings { self.keys(value) } else { self.copied_objects(value) };
            parsed.hits.extend(found.into_iter().map(|id| (range.clone(), id)));
            for child in value.children() {
                let key = if value.kind() == Kind::Object { child.key() } else { key };
                self.document(child, key, source, allowance, parsed);
            }
            return;
        }
        let copies = self.scalar(value, key, allowance);
        if !copies.is_empty() {
            let hits = self.respelled(value.text(), &copies, spelled, key, allowance);
            parsed.hits.extend(hits.into_iter().map(|(span, id)| (shifted(span, range.start), id)));
        }
        parsed.leaves.push(range);
    }

    /// Returns where the `copies` in a leaf's `text` are in its source.
    fn respelled(
        &self,
        text: &str,
        copies: &Copies,
        source: &str,
        key: &str,
        allowance: &mut Allowance,
    ) -> Vec<Hit> {
        if let Some(at) = source.find(text) {
            return copies.hits.iter().map(|(span, id)| (shifted(span.clone(), at), *id)).collect();
        }
        // A YAML block is indented. It can stay if hiding what is found in it leaves the same text.
        let mut found = Copies::new(source, &self.hits(source));
        found.extend(&self.encoded(source, key, allowance));
        let rest = |copies: &Copies, text: &str| {
            let rest = copies.redact(text, 0..text.len());
            Unescaped::new(rest.trim()).map_or_else(|| rest.trim().into(), |rest| rest.bytes)
        };
        if memchr::memmem::find(&rest(&found, source), &rest(copies, text)).is_some() {
            return found.hits;
        }
        copies.hits_at(&(0..source.len()))
    }

    /// Returns whether a hit is an ordinary word outside a document's values and comments.
    /// `signs` are the places of each `#` and each line break.
    fn is_word_in_key(
        &self,
        (span, id): &Hit,
        source: &str,
        leaves: &[Range<usize>],
        signs: &[usize],
    ) -> bool {
        let next = leaves.partition_point(|leaf| leaf.start < span.end);
        let last_end = next.checked_sub(1).and_then(|last| leaves.get(last)).map_or(0, |it| it.end);
        let last_sign = signs.partition_point(|&at| at < span.end).checked_sub(1);
        let last_sign = last_sign.and_then(|last| signs.get(last)).filter(|&&at| at >= last_end);
        let is_whole_key = || {
            let rest = source.get(span.end..).unwrap_or_default().trim_start_matches(['"', '\'']);
            let before = source.get(..span.start).and_then(|text| text.chars().next_back());
            rest.starts_with(':') && before.is_none_or(|c| "\"' \n{".contains(c))
        };
        last_end <= span.start
            && last_sign.is_none_or(|&at| source.as_bytes().get(at) == Some(&b'\n'))
            && match self.catalogue.rank(*id) {
                Rank::Part => true,
                Rank::Value => span.len() < LONG || !is_whole_key(),
                Rank::Distinctive => false,
            }
    }

    /// Searches `text` as it stands, and with its escapes undone.
    fn hits(&self, text: &str) -> Vec<Hit> {
        let search = || {
            let mut hits = self.scan(text.as_bytes())?;
            for plain in Unescaped::all(text) {
                let more = self.scan(&plain.bytes)?.into_iter();
                hits.extend(more.map(|(span, id)| (plain.source_of(&span), id)));
            }
            Ok(hits)
        };
        if text.len() < if self.ordinary.is_empty() { LONG } else { SHORT } {
            return Vec::new();
        }
        search().unwrap_or_else(|TooCostly| vec![(0..text.len(), Id::ANY)])
    }

    /// Finds the secrets that stand in `text` as they are, or somewhere inside base64.
    fn scan(&self, text: &[u8]) -> Result<Vec<Hit>, TooCostly> {
        let Catalogue { distinctive, ordinary, short, .. } = self.catalogue;
        let (mut hits, mut encoded) = (Vec::new(), Vec::new());
        distinctive.search(text, |span, spelling| hits.push((span, spelling.id)))?;
        hits.sort_unstable_by_key(|hit| hit.0.start);
        let is_visible = |run: &Range<usize>| !is_one_of(&hits, run);
        alignments::each(text, is_visible, |decoded| {
            let mut hit = |span, id| encoded.push((decoded.source_of(&span), id));
            distinctive.search(decoded.bytes, |span, spelling| hit(span, spelling.id))?;
            if self.ordinary.is_empty() {
                return Ok(());
            }
            // A part is most often a word, which counts only in what decodes as text.
            ordinary.search(decoded.bytes, |span, Spelling { id, .. }| {
                if self.catalogue.rank(id) != Rank::Part && self.ordinary.has(id, self.catalogue) {
                    hit(span, id);
                }
            })
        })?;
        hits.append(&mut encoded);
        if !self.ordinary.is_empty() {
            let mut hit = |span: Range<usize>, Spelling { id, is_token }| {
                let is_inside_word = !starts_word(text, span.start) || is_in_word(text, span.end);
                if !(is_token && is_inside_word) && self.ordinary.has(id, self.catalogue) {
                    hits.push((span, id));
                }
            };
            ordinary.search(text, &mut hit)?;
            short.search(text, &mut hit)?;
        }
        Ok(hits)
    }
}

/// Returns whether `run` is just a secret, and so encodes none. The hits are in order.
fn is_one_of(hits: &[Hit], run: &Range<usize>) -> bool {
    let first = hits.partition_point(|hit| hit.0.start < run.start);
    hits.get(first).is_some_and(|hit| hit.0 == *run)
}

/// A YAML tag or anchor is no part of its value, though it may be of a secret: `!ab cd`.
fn skip_properties(leaf: &mut Range<usize>, source: &str) {
    let mut rest = source.get(leaf.clone()).unwrap_or_default();
    while rest.starts_with(['!', '&']) {
        rest = rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        leaf.start = leaf.end - rest.len();
    }
}

fn shifted(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// Returns whether a word may start at `at`. One does after a flag of one letter, as in `-uroot`,
/// and after an escape such as `\n` or `%20`.
pub(super) fn starts_word(text: &[u8], at: usize) -> bool {
    let follows_break = match text.get(..at).unwrap_or_default() {
        [earlier @ .., b'-', letter] if letter.is_ascii_alphabetic() => {
            earlier.last().is_none_or(|it| it.is_ascii_whitespace() || b"\"'=".contains(it))
        }
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        _ => false,
    };
    follows_break || !is_in_word(text, at)
}

/// Returns whether position `at` lies between two characters of one word.
pub(super) fn is_in_word(text: &[u8], at: usize) -> bool {
    let is_word = |at: Option<usize>| {
        let byte = at.and_then(|at| text.get(at));
        byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii())
    };
    is_word(at.checked_sub(1)) && is_word(Some(at))
}
