//! Narrows down which objects are worth comparing, so that not every pair is tried.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::object::{Fact, Object};
use crate::tree::Side;

/// A trait that more objects than this share says too little to be followed up.
const MAX_SHARERS: usize = 16;

/// How many of one object's traits are followed up.
const MAX_TRAITS: usize = 16;

/// Something that an old object may have in common with the new one that it becomes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Trait<'a> {
    Name(Fact<'a>),
    /// A hash of all the values that are known throughout the group.
    Values(u64),
    /// The new object that it refers to or, for an old one, whose predecessor it refers to.
    Parent(usize),
    /// An old and a new object that something else ties together.
    Tie(usize, usize),
}

/// The objects of one side, by their group and their traits.
#[derive(Default)]
struct Half<'a> {
    sharers: HashMap<(usize, Trait<'a>), Vec<usize>>,
    traits: HashMap<usize, Vec<(usize, Trait<'a>)>>,
}

#[derive(Default)]
pub(super) struct Index<'a> {
    old: Half<'a>,
    new: Half<'a>,
}

impl<'a> Index<'a> {
    pub(super) fn new(old: &[Object<'_, 'a>], new: &[Object<'_, 'a>]) -> Self {
        let all = old.iter().chain(new);
        let gaps: HashSet<_> =
            all.flat_map(|it| it.gaps.iter().map(|keys| (it.group, keys.as_slice()))).collect();
        let mut index = Self::default();
        for (side, objects) in [(Side::Before, old), (Side::After, new)] {
            for (id, object) in objects.iter().enumerate() {
                // A provider lays out JSON in its own way.
                let is_comparable = |fact: &&Fact<'_>| {
                    let mut places = (1..=fact.keys.len()).filter_map(|end| fact.keys.get(..end));
                    !fact.text.starts_with(['{', '['])
                        && !places.any(|keys| gaps.contains(&(object.group, keys)))
                };
                let values: Vec<_> = object.facts.iter().filter(is_comparable).collect();
                index.add(
                    side,
                    (id, object),
                    Trait::Values(FixedState::default().hash_one(values)),
                );
                for name in object.facts.iter().filter(|fact| fact.is_name()).take(MAX_TRAITS / 2) {
                    index.add(side, (id, object), Trait::Name(name.clone()));
                }
            }
        }
        index
    }

    pub(super) fn add(
        &mut self,
        side: Side,
        (id, object): (usize, &Object<'_, '_>),
        it: Trait<'a>,
    ) {
        let half = if side == Side::Before { &mut self.old } else { &mut self.new };
        let (traits, key) = (half.traits.entry(id).or_default(), (object.group, it));
        if traits.len() < MAX_TRAITS && !traits.contains(&key) {
            traits.push(key.clone());
            half.sharers.entry(key).or_default().push(id);
        }
    }

    /// Returns the objects of one side that have a trait.
    pub(super) fn sharers(&self, side: Side, group: usize, it: Trait<'a>) -> &[usize] {
        let half = if side == Side::Before { &self.old } else { &self.new };
        half.sharers.get(&(group, it)).map_or(&[], Vec::as_slice)
    }

    /// Returns the objects of the other side that share a telling trait with one of `side`.
    pub(super) fn counterparts(&self, side: Side, id: usize) -> Vec<usize> {
        let (ours, theirs) =
            if side == Side::Before { (&self.old, &self.new) } else { (&self.new, &self.old) };
        let is_telling =
            |half: &Half<'a>, key| half.sharers.get(key).is_some_and(|it| it.len() <= MAX_SHARERS);
        let traits = ours.traits.get(&id).into_iter().flatten();
        let telling = traits.filter(|key| is_telling(ours, key) && is_telling(theirs, key));
        let mut found: Vec<_> =
            telling.filter_map(|key| theirs.sharers.get(key)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
