//! Whether one old object and one new one can be the same, and what speaks for it.

use foldhash::HashSet;

use super::{Matching, block_of, module_of};
use crate::causes::likeness::{is_distinctive, looks_generated};
use crate::causes::moves::comparison::{Mismatch, mismatches};
use crate::causes::moves::index::Trait;
use crate::causes::moves::object::{Fact, Object, is_name_at};
use crate::causes::moves::scopes::wholes;
use crate::causes::moves::users::Referents;
use crate::tree::{Side, Value};

/// How many values may differ between two objects of the same name.
const MAX_DIFFERENCES: usize = 2;

/// How many named neighbours of a nameless object are looked at.
const MAX_NEIGHBOURS: usize = 64;

/// How well two objects fit.
pub(super) struct Fit<'a> {
    pub(super) differences: Vec<Mismatch<'a>>,
    has_parent: bool,
    is_tied: bool,
    has_same_address: bool,
}

impl Fit<'_> {
    pub(super) fn distance(&self) -> usize {
        self.differences.iter().filter(|it| !it.is_hidden()).count()
    }

    /// Lower is better.
    pub(super) fn rank(&self) -> (usize, bool, bool) {
        (self.distance(), !self.is_tied, !(self.has_parent && self.has_same_address))
    }
}

impl<'a> Matching<'_, '_, 'a> {
    /// Returns how well two objects fit, unless they cannot be the same.
    pub(super) fn fit(&self, id: usize, successor: usize) -> Option<Fit<'a>> {
        let (ours, theirs) = self.old.get(id).zip(self.new.get(successor))?;
        let (from, to) = (&ours.item.address, &theirs.item.address);
        let mut fit = Fit {
            differences: Vec::new(),
            has_parent: false,
            is_tied: !self
                .index
                .sharers(Side::Before, ours.group, Trait::Tie(id, successor))
                .is_empty(),
            has_same_address: (from.resource, from.key) == (to.resource, to.key),
        };
        let (unknown, known): (Vec<_>, Vec<_>) =
            mismatches(ours, theirs).into_iter().partition(Mismatch::is_unknown);
        let mut seen = known.iter().filter(|place| !place.is_hidden());
        if seen.clone().count() > MAX_DIFFERENCES
            || seen
                .any(|place| place.tells_apart(ours) || self.may_name_another_parent(theirs, place))
        {
            return None;
        }
        fit.differences = known;
        for place in unknown {
            let referents = self.users.referents(theirs.item, &place.keys());
            let is_computed = !referents.is_set && theirs.item.resource.is_some();
            if is_computed {
                continue;
            }
            if self.keeps_parents((id, theirs), &place, &referents)? {
                fit.has_parent = true;
            } else if referents.has_changes && place.tells_apart(ours) {
                return None;
            } else if referents.has_changes
                || referents.is_set && referents.has_dead_end && place.tells_apart(ours)
            {
                fit.differences.push(place);
            }
        }
        (fit.distance() <= MAX_DIFFERENCES).then_some(fit)
    }

    /// The same name under another parent is another object, and a parent that stays is not in
    /// the diff. So any word that may come from a resource must be the same.
    fn may_name_another_parent(&self, theirs: &Object<'_, 'a>, place: &Mismatch<'_>) -> bool {
        let Some(word) = place.old_word().filter(|_| place.new.is_some()) else { return false };
        let referents = self.users.referents(theirs.item, &place.keys());
        referents.has_resources || referents.has_dead_end && is_distinctive(word)
    }

    /// Returns whether the old value held the id of an old object, or `None` if it did and the new
    /// value does not come from that object's successor.
    fn keeps_parents(
        &self,
        (id, theirs): (usize, &Object<'_, '_>),
        place: &Mismatch<'_>,
        referents: &Referents,
    ) -> Option<bool> {
        let named: HashSet<_> = referents.objects.iter().copied().collect();
        let is_referred_to = |successor: &usize| {
            let is_beside = |it: &Object<'_, '_>| module_of(it) == module_of(theirs);
            named.contains(successor)
                || referents.has_dead_end && self.new.get(*successor).is_some_and(is_beside)
        };
        let mut has_parent = false;
        for (_, owners) in place.old_texts().iter().flat_map(|text| self.users.held_in(text)) {
            // Without a configuration, an object's own id looks like a reference.
            if owners == [id] || owners.contains(&id) && !referents.is_set {
                continue;
            }
            owners
                .iter()
                .filter_map(|owner| self.successors.get(owner))
                .find(|it| is_referred_to(it))?;
            has_parent = true;
        }
        Some(has_parent)
    }

    /// Objects that differ must share a name. Equal ones must have something to be known by: a
    /// name, a parent, a tie, a part of their id, two ids, or what sets them apart from siblings.
    pub(super) fn has_evidence(
        &self,
        ours: &Object<'_, 'a>,
        theirs: &Object<'_, 'a>,
        fit: &Fit<'_>,
    ) -> bool {
        let is_shared = |fact: &&Fact<'a>| theirs.facts.binary_search(fact).is_ok();
        let is_named = ours.own_names().any(|name| is_shared(&name));
        let siblings = |text| self.spread.get(&(block_of(ours), text)).copied().unwrap_or_default();
        let words = || ours.facts.iter().filter(is_shared).filter(|fact| fact.is_telling());
        let is_known = || {
            fit.has_parent
                || fit.is_tied
                || words().any(|fact| ours.is_known_by(fact.text))
                || words().filter(|fact| looks_generated(fact.text)).count() >= 2
                || siblings(None) > 1 && words().any(|fact| siblings(Some(fact.text)) == 1)
        };
        is_named || fit.distance() == 0 && is_known() && !self.has_other_neighbours(ours, theirs)
    }

    /// Returns whether something beside them has another name on each side. When one tenant's
    /// module goes and another's comes, their nameless objects are equal and yet not the same.
    fn has_other_neighbours(&self, ours: &Object<'_, 'a>, theirs: &Object<'_, 'a>) -> bool {
        let wholes = wholes(&ours.item.change.address, &theirs.item.change.address);
        let Some(&(from, to)) = wholes.last() else { return false };
        let neighbours = self.named.get(from).into_iter().flatten().take(MAX_NEIGHBOURS);
        neighbours
            .filter_map(|&id| self.old.get(id).zip(self.new.get(self.twin(id, (from, to))?)))
            .flat_map(|(old, new)| mismatches(old, new))
            .any(|it| is_name_at(&it.keys()) && it.old.and(it.new).is_some_and(Value::is_certain))
    }
}
