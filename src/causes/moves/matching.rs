//! Pairs old objects with the new ones that are the same.
//!
//! Each of a pair must be the other's one best match. Equality alone is no evidence, as any two
//! bare `random_id`s are equal: see [`Matching::has_evidence`]. An object that held the id of an
//! old object pairs only once that parent has, and only with one that refers to its successor.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::comparison::{Mismatch, mismatches};
use super::index::{Index, Trait};
use super::object::{Fact, Group, Object};
use super::users::{Referents, Users};
use crate::causes::changes::{Changes, Item};
use crate::causes::likeness::{looks_generated, scalars};
use crate::tree::{Action, Content, Side};

/// How many values may differ between two objects of the same name.
const MAX_DIFFERENCES: usize = 2;

/// How often one object is tried again, as its parents are paired.
const MAX_ATTEMPTS: usize = 16;

pub(super) struct Pair<'c, 'a> {
    pub(super) group: usize,
    pub(super) old: Item<'c, 'a>,
    pub(super) new: Item<'c, 'a>,
    /// What differs, and the secrets that may.
    pub(super) differences: Vec<Mismatch<'a>>,
}

/// How well two objects fit.
struct Fit<'a> {
    differences: Vec<Mismatch<'a>>,
    has_parent: bool,
    is_tied: bool,
    has_same_address: bool,
}

impl Fit<'_> {
    fn distance(&self) -> usize {
        self.differences.iter().filter(|it| !it.is_hidden()).count()
    }

    /// Lower is better.
    fn rank(&self) -> (usize, bool, bool) {
        (self.distance(), !self.is_tied, !(self.has_parent && self.has_same_address))
    }
}

/// `is_evident` may vouch for the pairs of a group that are equal and nothing more.
pub(super) fn pairs<'c, 'a>(
    changes: &'c Changes<'a>,
    groups: &[Group<'c, 'a>],
    is_evident: impl Fn(usize) -> bool,
) -> Vec<Pair<'c, 'a>> {
    if groups.iter().all(|group| group.old.is_empty() || group.new.is_empty()) {
        return Vec::new();
    }
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (at, group) in groups.iter().enumerate() {
        old.extend(group.old.iter().map(|&item| Object::new(item, Side::Before, (at, group))));
        new.extend(group.new.iter().map(|&item| Object::new(item, Side::After, (at, group))));
    }
    let mut matching = Matching::new(changes, &old, &new);
    matching.tie_by_users(changes);
    matching.tie_by_children();

    let mut pairs = Vec::new();
    while let Some(id) = matching.next() {
        if let Some((successor, fit)) = matching.best(Side::Before, id)
            && matching.best(Side::After, successor).is_some_and(|(best, _)| best == id)
            && let Some((ours, theirs)) = old.get(id).zip(new.get(successor))
            && (matching.has_evidence(ours, theirs, &fit)
                || fit.distance() == 0 && is_evident(ours.group))
        {
            matching.join(id, successor);
            let differences = fit.differences;
            pairs.push(Pair { group: ours.group, old: ours.item, new: theirs.item, differences });
        }
    }
    pairs.sort_by_key(|pair| pair.old.id);
    pairs
}

struct Matching<'m, 'c, 'a> {
    old: &'m [Object<'c, 'a>],
    new: &'m [Object<'c, 'a>],
    index: Index<'a>,
    users: Users<'c, 'a>,
    successors: HashMap<usize, usize>,
    taken: HashSet<usize>,
    /// For each old object, those that hold its id.
    children: HashMap<usize, Vec<usize>>,
    /// The old objects of each module of which none is paired yet.
    unmoved: HashMap<Option<&'a str>, Vec<usize>>,
    /// The new objects, by their module and their address within it.
    addresses: HashMap<(Option<&'a str>, &'a str, &'a str), usize>,
    /// How many old objects of one block have each value, and how many have any.
    spread: HashMap<(&'a str, Option<&'a str>), usize>,
    queue: VecDeque<usize>,
    /// How often each old object was queued, and whether it still waits.
    attempts: HashMap<usize, (usize, bool)>,
}

impl<'m, 'c, 'a> Matching<'m, 'c, 'a> {
    fn new(changes: &'c Changes<'a>, old: &'m [Object<'c, 'a>], new: &'m [Object<'c, 'a>]) -> Self {
        let (mut index, users) = (Index::new(old, new), Users::new(changes, old, new));
        let (mut children, mut unmoved) = <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        let mut spread = HashMap::default();
        for (id, object) in old.iter().enumerate() {
            let held = object.facts.iter().flat_map(|fact| users.held_in(fact.text));
            for &parent in held.flat_map(|(_, owners)| owners).filter(|&&parent| parent != id) {
                children.entry(parent).or_default().push(id);
            }
            unmoved.entry(module_of(object)).or_default().push(id);
            for text in object.facts.iter().map(|fact| Some(fact.text)).chain([None]) {
                *spread.entry((block_of(object), text)).or_default() += 1;
            }
        }
        let mut addresses = HashMap::default();
        for (id, object) in new.iter().enumerate() {
            let gaps: indexmap::IndexSet<_> =
                object.gaps.iter().filter_map(|keys| keys.get(..1)).collect();
            for parent in gaps.iter().flat_map(|keys| users.referents(object.item, keys).objects) {
                index.add(Side::After, (id, object), Trait::Parent(parent));
            }
            let address = &object.item.address;
            addresses.insert((module_of(object), address.resource, address.key), id);
        }
        let (successors, taken, queue, attempts) = Default::default();
        let mut matching = Self {
            old,
            new,
            index,
            users,
            successors,
            taken,
            children,
            unmoved,
            addresses,
            spread,
            queue,
            attempts,
        };
        (0..old.len()).for_each(|id| matching.enqueue(id));
        matching
    }

    fn enqueue(&mut self, id: usize) {
        let (count, is_waiting) = self.attempts.entry(id).or_default();
        if !*is_waiting && *count < MAX_ATTEMPTS && !self.successors.contains_key(&id) {
            (*count, *is_waiting) = (*count + 1, true);
            self.queue.push_back(id);
        }
    }

    fn next(&mut self) -> Option<usize> {
        let id = self.queue.pop_front()?;
        self.attempts.entry(id).or_default().1 = false;
        Some(id)
    }

    /// Records a pair, and what it says of the old object's children and of its module.
    fn join(&mut self, id: usize, successor: usize) {
        self.successors.insert(id, successor);
        self.taken.insert(successor);
        for child in self.children.remove(&id).unwrap_or_default() {
            if let Some(object) = self.old.get(child) {
                self.index.add(Side::Before, (child, object), Trait::Parent(successor));
                self.enqueue(child);
            }
        }
        let Some((ours, theirs)) = self.old.get(id).zip(self.new.get(successor)) else { return };
        let (from, to) = (module_of(ours), module_of(theirs));
        if from != to && ours.item.address.resource == theirs.item.address.resource {
            for neighbour in self.unmoved.remove(&from).unwrap_or_default() {
                let address = self.old.get(neighbour).map(|it| &it.item.address);
                let twin = address.and_then(|it| self.addresses.get(&(to, it.resource, it.key)));
                if let Some(&twin) = twin {
                    self.tie(neighbour, twin);
                }
            }
        }
    }

    fn tie(&mut self, id: usize, successor: usize) {
        if let Some((ours, theirs)) = self.old.get(id).zip(self.new.get(successor)) {
            self.index.add(Side::Before, (id, ours), Trait::Tie(id, successor));
            self.index.add(Side::After, (successor, theirs), Trait::Tie(id, successor));
            self.enqueue(id);
        }
    }

    /// Ties the one object whose id some texts held to the one of its type that is now referred to.
    fn tie_across(&mut self, texts: &[&str], referents: &Referents) {
        let mut by_group = IndexMap::<_, (HashSet<_>, HashSet<_>)>::new();
        let held = texts.iter().flat_map(|text| self.users.held_in(text)).flat_map(|it| it.1);
        for (id, object) in held.filter_map(|&id| Some((id, self.old.get(id)?))) {
            by_group.entry(object.group).or_default().0.insert(id);
        }
        for (id, object) in referents.objects.iter().filter_map(|&id| Some((id, self.new.get(id)?)))
        {
            by_group.entry(object.group).or_default().1.insert(id);
        }
        for (old, new) in by_group.into_values().filter(|it| (it.0.len(), it.1.len()) == (1, 1)) {
            old.into_iter().zip(new).for_each(|(id, successor)| self.tie(id, successor));
        }
    }

    /// A resource that stays where it is held the old id, and now refers to the new object.
    fn tie_by_users(&mut self, changes: &'c Changes<'a>) {
        let stays = |action: &Action| action.updates() || action.replaces();
        let shifted: HashSet<_> = self.old.iter().map(|object| object.item.id).collect();
        for user in changes.all().filter(|it| stays(&it.change.action) && !shifted.contains(&it.id))
        {
            user.change.root().visit(|steps, node| {
                if let Content::Unknown { before: Some(_) } = node.content() {
                    let texts = node.before().map(scalars).unwrap_or_default();
                    if texts.iter().any(|text| self.users.held_in(text).next().is_some()) {
                        let keys: Vec<_> = steps.iter().filter_map(|step| step.key()).collect();
                        self.tie_across(&texts, &self.users.referents(user, &keys));
                    }
                }
                node.contains_unknown()
            });
        }
    }

    /// The same, for a user that is renamed too and is known by its name.
    fn tie_by_children(&mut self) {
        for ours in self.old {
            let Some(name) = ours.own_names().next() else { continue };
            let sharers = |side| self.index.sharers(side, ours.group, Trait::Name(name.clone()));
            let ([_], [namesake]) = (sharers(Side::Before), sharers(Side::After)) else { continue };
            let Some(theirs) = self.new.get(*namesake) else { continue };
            for place in mismatches(ours, theirs).iter().filter(|place| place.is_unknown()) {
                let texts = place.old_texts();
                if texts.iter().any(|text| self.users.held_in(text).next().is_some()) {
                    self.tie_across(&texts, &self.users.referents(theirs.item, &place.keys()));
                }
            }
        }
    }

    /// Returns the one best match that is still free for an object of `side`.
    fn best(&self, side: Side, id: usize) -> Option<(usize, Fit<'a>)> {
        let fits = self.index.counterparts(side, id).into_iter().filter_map(|other| {
            let (old, new) = if side == Side::Before { (id, other) } else { (other, id) };
            let is_free = !self.successors.contains_key(&old) && !self.taken.contains(&new);
            Some((other, is_free.then(|| self.fit(old, new))??))
        });
        let mut fits: Vec<_> = fits.collect();
        fits.sort_by_key(|(_, fit)| std::cmp::Reverse(fit.rank()));
        let best = fits.pop()?;
        fits.last().is_none_or(|(_, second)| second.rank() > best.1.rank()).then_some(best)
    }

    fn fit(&self, id: usize, successor: usize) -> Option<Fit<'a>> {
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
        if known.iter().any(|place| !place.is_hidden() && place.tells_apart(ours)) {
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
    fn has_evidence(&self, ours: &Object<'_, 'a>, theirs: &Object<'_, 'a>, fit: &Fit<'_>) -> bool {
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
        is_named || fit.distance() == 0 && is_known()
    }
}

fn module_of<'a>(object: &Object<'_, 'a>) -> Option<&'a str> {
    object.item.change.module.as_deref()
}

/// Returns its address without its own key.
fn block_of<'a>(object: &Object<'_, 'a>) -> &'a str {
    let address = &object.item.change.address;
    address.strip_suffix(object.item.address.key).unwrap_or(address)
}
