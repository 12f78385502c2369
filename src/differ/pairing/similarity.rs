//! Matches collections by the leaves that they share, without comparing all with all.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{names, values};
use crate::differ::cursor::{Element, Elements};
use crate::input::value::{Kind, Value};
use crate::sequence::Match;

/// Deeper than this, a subtree counts as one leaf, so that nested lists stay linear.
const LEVELS: usize = 4;
/// A leaf that more old elements share than this nominates none of them.
const MOST_SHARERS: usize = 16;
/// How many of its nominees each new element is compared with in full.
const FINALISTS: usize = 4;
/// The least share of leaves in common, in thousandths.
const THRESHOLD: usize = 500;

pub(super) fn matches(
    elements: &Elements<'_>,
    old: impl Iterator<Item = usize>,
    new: impl Iterator<Item = usize>,
) -> Vec<Match> {
    let mut old_leaves = vec![Vec::new(); elements.before.len()];
    let mut index: Vec<(u64, usize)> = Vec::new();
    for at in old {
        if let Some(slot) = old_leaves.get_mut(at) {
            *slot = leaves(elements.before.get(at));
            index.extend(slot.iter().map(|&leaf| (leaf, at)));
        }
    }
    index.sort_unstable();

    let mut scored = Vec::new();
    for at in new {
        let own = leaves(elements.after.get(at));
        for old in finalists(&index, &own, at) {
            let Some(theirs) = old_leaves.get(old) else { continue };
            let shared = own.iter().filter(|leaf| theirs.binary_search(leaf).is_ok()).count();
            let score = 2000 * shared / (own.len() + theirs.len());
            // Half is not enough to call two things with different names one thing.
            let is_renamed =
                values(elements, (old, at)).is_some_and(|(old, new)| names::differ(old, new));
            if score >= THRESHOLD + usize::from(is_renamed) {
                scored.push((Reverse(score), old.abs_diff(at), old, at));
            }
        }
    }
    scored.sort_unstable();

    let (old, new) = elements.lengths();
    let (mut old_is_free, mut new_is_free) = (vec![true; old], vec![true; new]);
    let claim = |(_, _, old, new): (_, _, usize, usize)| {
        let free = (old_is_free.get_mut(old)?, new_is_free.get_mut(new)?);
        (*free.0 && *free.1).then(|| {
            (*free.0, *free.1) = (false, false);
            (old, new)
        })
    };
    scored.into_iter().filter_map(claim).collect()
}

/// Returns the old elements that share the most rare leaves with a new one, nearest first.
fn finalists(index: &[(u64, usize)], own: &[u64], at: usize) -> Vec<usize> {
    let mut nominees = Vec::new();
    for &leaf in own {
        let from = index.get(index.partition_point(|entry| entry.0 < leaf)..).unwrap_or_default();
        if from.get(MOST_SHARERS).is_none_or(|entry| entry.0 != leaf) {
            nominees.extend(from.iter().take_while(|entry| entry.0 == leaf).map(|entry| entry.1));
        }
    }
    nominees.sort_unstable();
    let mut votes: Vec<_> = (nominees.chunk_by(PartialEq::eq))
        .filter_map(|votes| votes.first().map(|&old| (Reverse(votes.len()), old.abs_diff(at), old)))
        .collect();
    votes.sort_unstable();
    votes.into_iter().take(FINALISTS).map(|(_, _, old)| old).collect()
}

/// Returns a sorted hash for each leaf and the keys that lead to it. Blanks say nothing.
fn leaves(element: Option<&Element<'_>>) -> Vec<u64> {
    fn collect(value: Value<'_>, path: u64, levels: usize, leaves: &mut Vec<u64>) {
        if value.is_collection() && levels > 0 {
            for child in value.children() {
                collect(
                    child,
                    FixedState::default().hash_one((path, child.key())),
                    levels - 1,
                    leaves,
                );
            }
        } else if !value.is_null() && (value.kind() != Kind::String || !value.text().is_empty()) {
            leaves.push(FixedState::default().hash_one((path, value)));
        }
    }

    let mut leaves = Vec::new();
    if let Some(value) = element.and_then(|element| element.value).filter(|v| v.is_collection()) {
        collect(value, value.kind() as u64, LEVELS, &mut leaves);
    }
    leaves.sort_unstable();
    leaves.dedup();
    leaves
}
