//! Pairs old objects with the new ones that are the same.
//!
//! Each of a pair must be the other's one best match. Equality alone is no evidence, as any two
//! bare `random_id`s are equal: see [`Matching::has_evidence`]. An object that held the id of an
//! old object pairs only once that parent has, and only with one that refers to its successor.

mod fit;
mod ties;

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::comparison::Mismatch;
use super::index::{Index, Trait};
use super::object::{Fact, Group, Object};
use super::scopes::{resource_of, scopes};
use super::users::Users;
use crate::causes::changes::{Changes, Item};
use crate::tree::Side;
use fit::Fit;

/// How often one object is tried again, as its parents are paired.
const MAX_ATTEMPTS: usize = 16;

pub(super) struct Pair<'c, 'a> {
    pub(super) group: usize,
    pub(super) old: Item<'c, 'a>,
    pub(super) new: Item<'c, 'a>,
    /// What differs, and the secrets that may.
    pub(super) differences: Vec<Mismatch<'a>>,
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
    unmoved: HashMap<&'a str, Vec<usize>>,
    /// The old objects that have a name, under each scope that they lie in.
    named: HashMap<&'a str, Vec<usize>>,
    /// The new objects, by address.
    addresses: HashMap<&'a str, usize>,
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
        let (mut spread, mut named) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
        for (id, object) in old.iter().enumerate() {
            let held = object.facts.iter().flat_map(|fact| users.held_in(fact.text));
            for &parent in held.flat_map(|(_, owners)| owners).filter(|&&parent| parent != id) {
                children.entry(parent).or_default().push(id);
            }
            unmoved.entry(module_of(object)).or_default().push(id);
            if object.facts.iter().any(Fact::is_name) {
                for scope in scopes(&object.item.change.address) {
                    named.entry(scope).or_default().push(id);
                }
            }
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
            addresses.insert(object.item.change.address.as_str(), id);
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
            named,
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
                if let Some(twin) = self.twin(neighbour, (from, to)) {
                    self.tie(neighbour, twin);
                }
            }
        }
    }

    /// Returns the new object at the address that an old one gets if the start of it is changed.
    fn twin(&self, id: usize, (from, to): (&str, &str)) -> Option<usize> {
        let rest = self.old.get(id)?.item.change.address.strip_prefix(from)?;
        self.addresses.get([to, rest].concat().as_str()).copied()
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
}

/// Returns the modules at the start of its address, with the dot after them.
fn module_of<'a>(object: &Object<'_, 'a>) -> &'a str {
    let block = block_of(object);
    block.strip_suffix(object.item.address.resource).unwrap_or(block)
}

fn block_of<'a>(object: &Object<'_, 'a>) -> &'a str {
    resource_of(&object.item.change.address)
}
