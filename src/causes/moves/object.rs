//! One side of a change, as an object that may be the same as another.

use foldhash::HashSet;

use crate::causes::changes::Item;
use crate::causes::likeness::{is_identifier, is_name, looks_unset, text_of};
use crate::tree::{Data, Side, Step, Value};

/// Attributes that say where an object is, or what sort it is. It cannot change them and stay.
pub(super) const SCOPES: [&str; 8] =
    ["availability_zone", "kind", "location", "namespace", "project", "region", "type", "zone"];

/// The old and the new objects among which a pair may be found.
#[derive(Default)]
pub(super) struct Group<'c, 'a> {
    pub(super) old: Vec<Item<'c, 'a>>,
    pub(super) new: Vec<Item<'c, 'a>>,
    /// The only attributes to compare, if not all.
    pub(super) attributes: Option<HashSet<&'a str>>,
}

pub(super) struct Object<'c, 'a> {
    pub(super) item: Item<'c, 'a>,
    /// The position of its [`Group`].
    pub(super) group: usize,
    /// The attributes to compare, by name.
    pub(super) attributes: Vec<(Step<'a>, Value<'a>)>,
    pub(super) facts: Vec<Fact<'a>>,
    /// The places of what is unknown or hidden.
    pub(super) gaps: Vec<Vec<&'a str>>,
    /// Its `id`, and what else the provider gave it alone. A new object has none.
    pub(super) identifiers: Vec<&'a str>,
}

/// A scalar that is set, and the names that lead to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact<'a> {
    pub(super) keys: Vec<&'a str>,
    pub(super) text: &'a str,
    /// Whether it lies in one of several elements of a list.
    is_listed: bool,
}

impl Fact<'_> {
    /// Returns whether it is a name, as `name` or `manifest.metadata.name` is.
    pub(super) fn is_name(&self) -> bool {
        !self.is_listed && is_name_at(&self.keys)
    }

    /// Returns whether it could single out an object, as a number or a region could not.
    pub(super) fn is_telling(&self) -> bool {
        self.text.contains(char::is_alphabetic)
            && self.text != "true"
            && !self.keys.last().is_some_and(|key| SCOPES.contains(key))
    }
}

pub(super) fn is_name_at(keys: &[&str]) -> bool {
    keys.len() <= 3 && keys.last().is_some_and(|key| is_name(key))
}

impl<'c, 'a> Object<'c, 'a> {
    pub(super) fn new(
        item: Item<'c, 'a>,
        side: Side,
        (at, group): (usize, &Group<'_, 'a>),
    ) -> Self {
        let all = item.change.root().side(side).into_iter().flat_map(Value::members);
        let mut attributes: Vec<_> = all.collect();
        let identifiers = attributes.iter().filter_map(|&(step, value)| {
            let (key, text) = step.key().zip(text_of(value))?;
            let is_own = key == "id" || is_identifier(key, text) && !key.ends_with("_id");
            (side == Side::Before && is_own).then_some(text)
        });
        let identifiers = identifiers.collect();
        if let Some(compared) = &group.attributes {
            attributes.retain(|(step, _)| step.key().is_some_and(|key| compared.contains(key)));
        }

        let (mut facts, mut gaps) = (Vec::new(), Vec::new());
        let start = |&(step, value): &(Step<'a>, _)| (Vec::from_iter(step.key()), value, false);
        let mut pending: Vec<(_, Value<'a>, _)> = attributes.iter().map(start).collect();
        while let Some((keys, value, is_listed)) = pending.pop() {
            match (value.data(), text_of(value)) {
                _ if looks_unset(value) => {}
                (Data::Collection(shape), _) => {
                    let members: Vec<_> = value.members().collect();
                    let is_listed = is_listed || !shape.is_keyed() && members.len() > 1;
                    pending.extend(members.into_iter().map(|(step, member)| {
                        (keys.iter().copied().chain(step.key()).collect(), member, is_listed)
                    }));
                }
                (_, Some(text)) => facts.push(Fact { keys, text, is_listed }),
                (_, None) => gaps.push(keys),
            }
        }
        facts.sort_unstable();
        Self { item, group: at, attributes, facts, gaps, identifiers }
    }

    /// Returns the names that are this old object's own. `key_name` is that of something else,
    /// but `function_name` is a function's own, as its id shows.
    pub(super) fn own_names(&self) -> impl Iterator<Item = &Fact<'a>> {
        self.facts.iter().filter(|fact| {
            let is_plain = |key: &&str| matches!(*key, "name" | "Name" | "cidr_block" | "filename");
            fact.is_name()
                && (fact.keys.last().is_some_and(is_plain) || self.is_known_by(fact.text))
        })
    }

    /// Returns whether a value is part of one of this object's identifiers.
    pub(super) fn is_known_by(&self, text: &str) -> bool {
        const MIN_LENGTH: usize = 3;
        const MAX_IDENTIFIERS: usize = 8;

        let is_word_at = |id: &str, (at, _)| {
            let edges = (id.get(..at), id.get(at + text.len()..));
            !edges.0.is_some_and(|before| before.ends_with(char::is_alphanumeric))
                && !edges.1.is_some_and(|after| after.starts_with(char::is_alphanumeric))
        };
        let mut identifiers = self.identifiers.iter().take(MAX_IDENTIFIERS);
        text.len() >= MIN_LENGTH
            && identifiers.any(|id| id.match_indices(text).any(|found| is_word_at(id, found)))
    }
}
