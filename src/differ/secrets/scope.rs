//! The secrets that one entry may hold copies of.

use super::catalogue::{Catalogue, Id};
use super::copies::Copies;
use super::flow::Reach;
use super::learn::Rank;
use super::literals::Literals;
use super::search::Search;
use crate::input::embedded::Allowance;
use crate::input::value::{Document, Value};

/// Every distinctive secret, the entry's own, and the ordinary ones that can have reached it.
pub(in crate::differ) struct Scope<'a> {
    /// For all of those.
    search: Search<'a>,
    literals: Literals<'a>,
}

/// Which ordinary secrets a search looks for.
#[derive(Clone, Copy, Default)]
pub(super) struct Ordinary<'a> {
    own: &'a [(Id, Rank)],
    reach: Reach,
}

impl Ordinary<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.own.is_empty() && self.reach == Reach::default()
    }

    pub(super) fn has(&self, id: Id, catalogue: &Catalogue) -> bool {
        self.own.binary_search_by_key(&id, |own| own.0).is_ok()
            || catalogue.facts(id).is_some_and(|facts| self.reach.has(facts))
    }
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        catalogue: &'a Catalogue,
        own: &'a [(Id, Rank)],
        reach: Reach,
        literals: Literals<'a>,
    ) -> Self {
        Self { search: Search { catalogue, ordinary: Ordinary { own, reach } }, literals }
    }

    pub(in crate::differ) fn is_empty(&self) -> bool {
        self.search.catalogue.distinctive.is_empty()
            && (self.search.catalogue.is_empty() || self.search.ordinary.is_empty())
    }

    /// Returns where secrets lie in a scalar that stands under `key`.
    pub(in crate::differ) fn copies_in(&self, scalar: Value<'_>, key: &str) -> Copies {
        let find = |search: Search<'_>| {
            search.scalar(scalar, key, &mut Allowance::for_text(scalar.text().len()))
        };
        let copies = find(self.search);
        let has_ordinary = copies.secrets().any(|id| self.search.catalogue.is_ordinary(id));
        if has_ordinary && self.literals.contains(key, scalar.text()) {
            return find(Search { ordinary: Ordinary::default(), ..self.search });
        }
        copies
    }

    pub(super) fn copies_in_text(&self, text: &str) -> Copies {
        self.copies_in(Document::string(text).root(), "")
    }

    /// Returns whether `value` is an object whose keys would give a secret away.
    pub(in crate::differ) fn is_in_keys_of(&self, value: Value<'_>) -> bool {
        !self.secrets_in_keys(value).is_empty()
    }

    pub(super) fn secrets_in_keys(&self, value: Value<'_>) -> Vec<Id> {
        self.search.keys(value)
    }

    /// Returns whether any of the copies is more than an ordinary part of a marked text.
    pub(super) fn has_marked_value(&self, copies: &Copies) -> bool {
        copies.secrets().any(|id| self.search.catalogue.rank(id) > Rank::Part)
    }
}
