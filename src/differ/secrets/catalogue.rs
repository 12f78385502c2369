//! Every secret of a run, numbered and ready to be searched for.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::flow::Sources;
use super::index::{Index, LONG, SHORT};
use super::learn::{Pattern, Rank, Secret, entries, key_start};
use super::strength::is_copy_inside_words;
use super::unescape;
use crate::input::value::Value;
use crate::span::narrow;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(u32);

impl Id {
    /// Stands for whatever a text holds that is too repetitive to search.
    pub(super) const ANY: Self = Self(u32::MAX);
}

/// What is known of a secret, from all the places that mark it.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) rank: Rank,
    /// An ordinary secret is hidden in what refers to one of these,
    pub(super) referred: Sources,
    /// and in all that may have taken a value from one of these.
    pub(super) suspected: Sources,
}

#[derive(Default)]
pub(super) struct Catalogue {
    secrets: IndexMap<Pattern, Facts, foldhash::fast::RandomState>,
    pub(super) distinctive: Index<Spelling, LONG>,
    /// Apart, since most entries can have no copy of an ordinary secret.
    pub(super) ordinary: Index<Spelling, LONG>,
    pub(super) short: Index<Spelling, SHORT>,
    /// By value, then by key.
    wholes: HashMap<String, HashMap<String, Id>>,
    wholes_under_any_key: HashMap<String, Id>,
    /// Each object, under one of its entries.
    objects: HashMap<u64, Vec<Id>>,
}

/// One way to write a secret.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub(super) id: Id,
    /// Whether it counts only as a whole word, so that `postgres` is not found in `postgresql`.
    pub(super) is_token: bool,
}

impl Catalogue {
    pub(super) fn reserve(&mut self, secrets: usize) {
        self.secrets.reserve(secrets);
    }

    pub(super) fn add(&mut self, secret: &Secret) -> Id {
        let (none, rank) = (Sources::default(), secret.rank);
        let entry = self.secrets.entry(secret.pattern.clone());
        let id = Id(narrow(entry.index()));
        let facts = entry.or_insert(Facts { rank, referred: none, suspected: none });
        facts.rank = facts.rank.max(rank);
        id
    }

    /// Builds the indexes, once every secret has its rank.
    pub(super) fn finish(&mut self) {
        let secrets = std::mem::take(&mut self.secrets);
        let lengths = secrets.iter().filter_map(|secret| match secret {
            (Pattern::Text(text), Facts { rank: Rank::Distinctive, .. }) => Some(text.len()),
            _ => None,
        });
        self.distinctive.reserve(lengths.clone().count(), lengths.sum());
        for (position, (pattern, facts)) in secrets.iter().enumerate() {
            let id = Id(narrow(position));
            match pattern {
                Pattern::Text(text) => self.index(text, id, facts.rank),
                Pattern::Whole { value, key: Some(key) } => {
                    self.wholes.entry(value.clone()).or_default().insert(key.clone(), id);
                }
                Pattern::Whole { value, key: None } => {
                    self.wholes_under_any_key.insert(value.clone(), id);
                }
                Pattern::Object(entries) => {
                    // Filed under its least used entry, so that no look-up finds many.
                    let uses = |entry: &&u64| self.objects.get(entry).map_or(0, Vec::len);
                    if let Some(&entry) = entries.iter().min_by_key(uses) {
                        self.objects.entry(entry).or_default().push(id);
                    }
                }
            }
        }
        self.secrets = secrets;
        self.distinctive.finish();
        self.ordinary.finish();
        self.short.finish();
    }

    fn index(&mut self, text: &str, id: Id, rank: Rank) {
        let mut insert = |bytes: &[u8], is_token| {
            let spelling = Spelling { id, is_token };
            match rank {
                Rank::Distinctive => self.distinctive.insert(bytes, spelling),
                _ if bytes.len() >= LONG => self.ordinary.insert(bytes, spelling),
                _ => self.short.insert(bytes, spelling),
            }
        };
        let is_token = match rank {
            Rank::Part => true,
            Rank::Value => !is_copy_inside_words(text),
            Rank::Distinctive => false,
        };
        insert(text.as_bytes(), is_token);
        if let Some(unescaped) = unescape::of_secret(text) {
            insert(&unescaped, is_token);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    pub(super) fn facts(&self, id: Id) -> Option<&Facts> {
        self.secrets.get_index(id.0 as usize).map(|secret| secret.1)
    }

    pub(super) fn update(&mut self, id: Id, update: impl FnOnce(&mut Facts)) {
        if let Some((_, facts)) = self.secrets.get_index_mut(id.0 as usize) {
            update(facts);
        }
    }

    pub(super) fn rank(&self, id: Id) -> Rank {
        self.facts(id).map_or(Rank::Distinctive, |facts| facts.rank)
    }

    pub(super) fn is_ordinary(&self, id: Id) -> bool {
        self.rank(id) != Rank::Distinctive
    }

    /// Returns the short secrets that are all of `text`, which stands under `key`.
    pub(super) fn equal_to(&self, text: &str, key: &str) -> impl Iterator<Item = Id> {
        let text = Some(text.trim()).filter(|text| text.len() < LONG);
        let keyed = text.and_then(|text| self.wholes.get(text)?.get(key_start(key)));
        keyed.into_iter().chain(text.and_then(|text| self.wholes_under_any_key.get(text))).copied()
    }

    /// Returns the secret objects all of whose entries `object` has, perhaps among others.
    pub(super) fn objects_in(&self, object: Value<'_>) -> Vec<Id> {
        let own = (!self.objects.is_empty()).then(|| entries(object)).flatten().unwrap_or_default();
        let is_in_object = |id: &Id| match self.secrets.get_index(id.0 as usize) {
            Some((Pattern::Object(wanted), _)) => {
                wanted.iter().all(|entry| own.binary_search(entry).is_ok())
            }
            _ => false,
        };
        let candidates = own.iter().filter_map(|entry| self.objects.get(entry)).flatten();
        candidates.copied().filter(is_in_object).collect()
    }
}
