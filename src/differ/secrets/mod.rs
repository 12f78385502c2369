//! Finds unmarked copies of secrets, which providers make and Terraform prints.

mod copies;
mod index;
mod spellings;
pub(super) mod survey;

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

pub(super) use copies::Copies;
use index::{Index, TooCostly};
use spellings::Unescaped;

use crate::input::embedded::{self, Allowance};
use crate::input::value::{Kind, Value};
use crate::span::Span;

/// A shorter string would match by chance inside others, so it counts only under its own key.
const LONG: usize = 8;
/// How many times over a secret may be JSON-escaped in a text that is not itself JSON.
const JSON_LAYERS: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Secret {
    Long(String),
    Short {
        key: String,
        value: String,
    },
    /// An object with long keys, which are secret too, as the sorted hashes of its entries. A
    /// collision only hides more.
    Object(Vec<u64>),
}

/// A set of secrets, ready to be searched for.
#[derive(Default)]
pub(super) struct Secrets {
    all: Vec<Secret>,
    long: Index,
    short: HashMap<String, HashMap<String, usize>>,
    /// Each object, under one of its entries.
    objects: HashMap<u64, Vec<usize>>,
}

/// The positions in `Secrets::all` of the secrets that a search came across.
type Seen<'a> = Option<&'a mut HashSet<usize>>;

impl Secrets {
    pub(super) fn new(mut all: Vec<Secret>) -> Self {
        all.sort_unstable();
        all.dedup();
        let mut secrets = Self::default();
        for (id, secret) in all.iter().enumerate() {
            match secret {
                Secret::Long(text) => {
                    spellings::each(text, |spelling| secrets.long.insert(spelling, id));
                }
                Secret::Short { key, value } => {
                    secrets.short.entry(key.clone()).or_default().insert(value.clone(), id);
                }
                Secret::Object(entries) => {
                    // Filed under its least used entry, so that no look-up finds many.
                    let uses = |entry: &&u64| secrets.objects.get(entry).map_or(0, Vec::len);
                    if let Some(&entry) = entries.iter().min_by_key(uses) {
                        secrets.objects.entry(entry).or_default().push(id);
                    }
                }
            }
        }
        secrets.long.finish();
        Self { all, ..secrets }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Returns where secrets lie in a scalar that stands under `key`.
    pub(super) fn copies_in(&self, scalar: Value<'_>, key: &str) -> Copies {
        self.scalar(scalar, key, &mut Allowance::for_text(scalar.text().len()), &mut None)
    }

    /// Returns a message with its secrets taken out.
    pub(super) fn redact(&self, message: &str) -> String {
        let copies = self.text(message, "", &mut Allowance::for_text(message.len()), &mut None);
        copies.redact(message, 0..message.len()).into_owned()
    }

    /// Returns whether `value` is an object whose keys would give a secret away.
    pub(super) fn is_in_keys_of(&self, value: Value<'_>) -> bool {
        self.keys(value, &mut None)
    }

    /// Returns a secret object all of whose entries `object` has, perhaps among others.
    fn copied_object(&self, object: Value<'_>) -> Option<&usize> {
        if self.objects.is_empty() || !has_long_keys(object) {
            return None;
        }
        let own = entries(object);
        let mut candidates = own.iter().filter_map(|entry| self.objects.get(entry)).flatten();
        candidates.find(|&&id| match self.all.get(id) {
            Some(Secret::Object(wanted)) => {
                wanted.iter().all(|entry| own.binary_search(entry).is_ok())
            }
            _ => false,
        })
    }

    fn keys(&self, object: Value<'_>, seen: &mut Seen<'_>) -> bool {
        if object.kind() != Kind::Object {
            return false;
        }
        let mut found = note(self.copied_object(object), seen);
        for member in object.children() {
            found |= !self.search(member.key(), seen).is_empty();
        }
        found
    }

    fn scalar(
        &self,
        value: Value<'_>,
        key: &str,
        allowance: &mut Allowance,
        seen: &mut Seen<'_>,
    ) -> Copies {
        match value.kind() {
            Kind::String | Kind::Number | Kind::Bare => {
                self.text(value.text(), key, allowance, seen)
            }
            Kind::Null | Kind::Bool | Kind::Array | Kind::Object => Copies::default(),
        }
    }

    fn text(
        &self,
        text: &str,
        key: &str,
        allowance: &mut Allowance,
        seen: &mut Seen<'_>,
    ) -> Copies {
        let short = self.short.get(key_start(key)).and_then(|values| values.get(text.trim()));
        if note(short, seen) {
            return Copies::the_secret(text);
        }
        let mut copies = Copies::new(text, self.search(text, seen));
        if copies.is_the_secret && seen.is_none() || !allowance.enter() {
            return copies;
        }
        // A document or an encoding may spell a secret in a way that the search cannot see.
        let document = embedded::json(text, 0).or_else(|| embedded::yaml(text, 0, allowance));
        if let Some(document) = document {
            let mut inside = Inside { leaves: Vec::new(), secret: Vec::new() };
            self.document(document.root(), key, text, allowance, seen, &mut inside);
            copies.add_document(inside.leaves, inside.secret);
        } else {
            let mut encodes_secret = |range: &Range<usize>| {
                let decoded =
                    text.get(range.clone()).and_then(|run| embedded::base64(run, allowance));
                decoded.is_some_and(|decoded| {
                    !self.text(&decoded.text, key, allowance, seen).is_empty()
                })
            };
            let whole = 0..text.len();
            if encodes_secret(&whole) {
                copies = Copies { is_the_secret: false, ..Copies::the_secret(text) };
            } else {
                let parts = spellings::base64_runs(text).filter(|run| *run != whole);
                copies.extend(parts.filter(|run| encodes_secret(run)));
            }
        }
        *allowance = allowance.leave();
        copies
    }

    fn document(
        &self,
        value: Value<'_>,
        key: &str,
        source: &str,
        allowance: &mut Allowance,
        seen: &mut Seen<'_>,
        inside: &mut Inside,
    ) {
        let mut range = value.source_range();
        // A YAML block runs on to the next key, whose line must not be taken with it.
        range.end = range.start + source.get(range.clone()).map_or(0, |text| text.trim_end().len());
        if value.is_collection() {
            // The search of the source has found the keys that stand in it as they are.
            let is_verbatim = |member: Value<'_>| Span::locate(member.key(), source).is_some();
            if self.keys(value, seen)
                && (self.copied_object(value).is_some() || !value.children().all(is_verbatim))
            {
                inside.secret.push(range);
            }
            for child in value.children() {
                let key = if value.kind() == Kind::Object { child.key() } else { key };
                self.document(child, key, source, allowance, seen, inside);
            }
            return;
        }
        let copies = self.scalar(value, key, allowance, seen);
        let spelled = source.get(range.clone()).unwrap_or_default();
        // Where the leaf stands in the source as it is, only its secret parts are taken out.
        match spelled.find(value.text()).filter(|_| !copies.is_empty()) {
            Some(at) => inside.secret.extend(copies.shifted(range.start + at)),
            None if copies.is_empty() => {}
            None => inside.secret.push(range.clone()),
        }
        inside.leaves.push(range);
    }

    /// Searches `text` as it stands, and with the escapes of a URL or of JSON undone.
    fn search(&self, text: &str, seen: &mut Seen<'_>) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        if self.long.is_empty() || text.len() < LONG {
            return spans;
        }
        let mut found = |span, id| {
            note(Some(&id), seen);
            spans.push(span);
        };
        let outcome = self.search_json(text.as_bytes(), JSON_LAYERS, &mut found).and_then(|()| {
            let mut urls =
                [b'%', b'+'].into_iter().filter_map(|space| Unescaped::url(text.as_bytes(), space));
            urls.try_for_each(|url| {
                self.long.search(&url.bytes, |span, id| found(url.source_of(&span), id))
            })
        });
        if let Err(TooCostly) = outcome {
            // Fail closed: all of the text is secret, and any secret may have been in it.
            spans = std::iter::once(0..text.len()).collect();
            if let Some(seen) = seen.as_mut().filter(|seen| seen.len() < self.all.len()) {
                seen.extend(0..self.all.len());
            }
        }
        spans
    }

    fn search_json(
        &self,
        bytes: &[u8],
        layers: usize,
        found: &mut dyn FnMut(Range<usize>, usize),
    ) -> Result<(), TooCostly> {
        self.long.search(bytes, &mut *found)?;
        let Some(json) = (layers > 0).then(|| Unescaped::json(bytes)).flatten() else {
            return Ok(());
        };
        self.search_json(&json.bytes, layers - 1, &mut |span, id| found(json.source_of(&span), id))
    }
}

/// Returns as much of a key as is compared, so that a huge one is not copied for every leaf.
fn key_start(key: &str) -> &str {
    (0..=key.len().min(64)).rev().find_map(|end| key.get(..end)).unwrap_or_default()
}

fn has_long_keys(object: Value<'_>) -> bool {
    object.children().any(|member| member.key().len() >= LONG)
}

fn entries(object: Value<'_>) -> Vec<u64> {
    let hash = |member: Value<'_>| FixedState::default().hash_one((member.key(), member));
    let mut entries: Vec<_> = object.children().map(hash).collect();
    entries.sort_unstable();
    entries
}

/// Source ranges in a document.
struct Inside {
    leaves: Vec<Range<usize>>,
    secret: Vec<Range<usize>>,
}

fn note(id: Option<&usize>, seen: &mut Seen<'_>) -> bool {
    if let Some((id, seen)) = id.zip(seen.as_mut()) {
        seen.insert(*id);
    }
    id.is_some()
}
