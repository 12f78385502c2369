//! Aligns two sequences, in time close to linear and with the same result on every machine.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, InternedInput};

use crate::span::narrow;

/// The most items of each side that one search sees. A search is quadratic at worst, so this
/// is the work budget: longer input is cut at its unique items, then taken window by window.
const WINDOW: usize = 512;

/// Two sequences as integers that are equal exactly where the items are.
pub(crate) struct Tokens {
    pub(crate) before: Vec<u32>,
    pub(crate) after: Vec<u32>,
    /// Every token is below this.
    pub(crate) count: usize,
}

/// Positions in the old and in the new sequence.
pub(crate) type Match = (usize, usize);

impl Tokens {
    pub(crate) fn new<T: Hash + Eq>(
        before: impl IntoIterator<Item = T>,
        after: impl IntoIterator<Item = T>,
    ) -> Self {
        let before = before.into_iter();
        let mut known = HashMap::default();
        known.reserve(before.size_hint().0);
        let mut intern = |item| {
            let next = narrow(known.len());
            *known.entry(item).or_insert(next)
        };
        let before = before.map(&mut intern).collect();
        let after = after.into_iter().map(&mut intern).collect();
        Self { before, after, count: known.len() }
    }

    /// Returns a common subsequence: a longest one, unless that would pass the work budget.
    pub(crate) fn common(&self) -> Vec<Match> {
        let (old, new) = (self.before.len(), self.after.len());
        let anchors = if old.max(new) > WINDOW { ascending(&self.unique()) } else { Vec::new() };
        let anchored = self.through(&anchors);
        // A unique line that moves past many repeated ones would have them all rewritten.
        let direct = without_detours(&anchors, (old, new));
        let dropped = anchors.len() - direct.len();
        if dropped == 0 || self.repeated() <= dropped {
            return anchored;
        }
        let direct = self.through(&direct);
        if direct.len() > anchored.len() { direct } else { anchored }
    }

    /// Returns how many matches the tokens that are not unique could make.
    fn repeated(&self) -> usize {
        let mut counts = vec![[0_usize; 2]; self.count];
        for (side, tokens) in [&self.before, &self.after].into_iter().enumerate() {
            for &token in tokens {
                if let Some(count) = counts.get_mut(token as usize).and_then(|it| it.get_mut(side))
                {
                    *count += 1;
                }
            }
        }
        counts.into_iter().filter(|&counts| counts != [1, 1]).map(|[old, new]| old.min(new)).sum()
    }

    /// Returns a common subsequence that has all the `anchors`.
    fn through(&self, anchors: &[Match]) -> Vec<Match> {
        let (old, new) = (self.before.len(), self.after.len());
        let mut matches = Vec::new();
        let mut from = (0, 0);
        for &anchor in anchors {
            self.search(from.0..anchor.0, from.1..anchor.1, &mut matches);
            matches.push(anchor);
            from = (anchor.0 + 1, anchor.1 + 1);
        }
        self.search(from.0..old, from.1..new, &mut matches);
        matches
    }

    /// Returns the tokens that occur once on each side, in their new order.
    pub(crate) fn unique(&self) -> Vec<Match> {
        let mut seen = vec![(0_u8, 0_u8, 0_u32); self.count];
        for (position, &token) in self.before.iter().enumerate() {
            if let Some(seen) = seen.get_mut(token as usize) {
                *seen = (seen.0.saturating_add(1), 0, narrow(position));
            }
        }
        for &token in &self.after {
            if let Some(seen) = seen.get_mut(token as usize) {
                seen.1 = seen.1.saturating_add(1);
            }
        }
        let matched = |(new, &token): (usize, &u32)| match seen.get(token as usize)? {
            (1, 1, old) => Some((*old as usize, new)),
            _ => None,
        };
        self.after.iter().enumerate().filter_map(matched).collect()
    }

    fn search(&self, mut old: Range<usize>, mut new: Range<usize>, matches: &mut Vec<Match>) {
        let same = |old: usize, new: usize| self.before.get(old) == self.after.get(new);
        let longest = old.len().min(new.len());
        let is_long = old.len().max(new.len()) > WINDOW;
        let suffix =
            (1..=longest).take_while(|n| is_long && same(old.end - n, new.end - n)).count();
        (old.end, new.end) = (old.end - suffix, new.end - suffix);
        while !old.is_empty() && !new.is_empty() {
            if same(old.start, new.start) {
                matches.push((old.start, new.start));
                (old.start, new.start) = (old.start + 1, new.start + 1);
                continue;
            }
            let found = myers(window(&self.before, &old), window(&self.after, &new));
            // Matches near a window's end may be artefacts of the cut, so they are sought again.
            let is_last = old.len().max(new.len()) <= WINDOW;
            let trusted = if is_last { found.len() } else { found.len().div_ceil(2) };
            let origin = (old.start, new.start);
            matches.extend(found.iter().take(trusted).map(|m| (origin.0 + m.0, origin.1 + m.1)));
            if is_last {
                break;
            }
            let mut used = trusted
                .checked_sub(1)
                .and_then(|last| found.get(last))
                .map_or((0, 0), |m| (m.0 + 1, m.1 + 1));
            // Too little in common: move on along the longer side, so that each round pays its way.
            if used.0 + used.1 < WINDOW / 8 {
                *(if old.len() > new.len() { &mut used.0 } else { &mut used.1 }) += WINDOW / 2;
            }
            (old.start, new.start) = (origin.0 + used.0, origin.1 + used.1);
        }
        matches.extend((0..suffix).map(|n| (old.end + n, new.end + n)));
    }
}

/// Leaves out each run of anchors that forces more edits around it than it has items.
fn without_detours(anchors: &[Match], end: Match) -> Vec<Match> {
    let shift = |a: Match, b: Match| (a.0 + b.1).abs_diff(a.1 + b.0);
    let mut kept: Vec<Match> = Vec::new();
    let mut runs = anchors.chunk_by(|&a, &b| shift(a, b) == 0).peekable();
    while let Some(run @ [here, ..]) = runs.next() {
        let from = kept.last().copied().unwrap_or_default();
        let to = runs.peek().and_then(|next| next.first()).copied().unwrap_or(end);
        if shift(from, *here) + shift(*here, to) <= shift(from, to) + 2 * run.len() {
            kept.extend(run);
        }
    }
    kept
}

fn window<'a>(tokens: &'a [u32], range: &Range<usize>) -> &'a [u32] {
    tokens.get(range.start..range.end.min(range.start + WINDOW)).unwrap_or_default()
}

fn myers(before: &[u32], after: &[u32]) -> Vec<Match> {
    // Interned afresh, because the search allocates by the largest token.
    let mut input = InternedInput::default();
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let diff = Diff::compute(Algorithm::MyersMinimal, &input);
    let kept_before = (0..before.len()).filter(|&at| !diff.is_removed(narrow(at)));
    let kept_after = (0..after.len()).filter(|&at| !diff.is_added(narrow(at)));
    kept_before.zip(kept_after).collect()
}

/// Given matches in their new order, returns as many as possible that keep their old order too.
pub(crate) fn ascending(matches: &[Match]) -> Vec<Match> {
    // For each length, the lowest old position that ends a chain, and that match's index.
    let mut tails: Vec<(usize, usize)> = Vec::new();
    let mut previous = Vec::with_capacity(matches.len());
    for (index, &(old, _)) in matches.iter().enumerate() {
        let length = tails.partition_point(|&(tail, _)| tail < old);
        previous.push(length.checked_sub(1).and_then(|shorter| tails.get(shorter)).map(|t| t.1));
        match tails.get_mut(length) {
            Some(tail) => *tail = (old, index),
            None => tails.push((old, index)),
        }
    }
    let last = tails.last().map(|tail| tail.1);
    let chain = std::iter::successors(last, |&index| previous.get(index).copied().flatten());
    let mut chain: Vec<Match> = chain.filter_map(|index| matches.get(index).copied()).collect();
    chain.reverse();
    chain
}

/// The items that only one side has, up to and including the next match, if there is one.
pub(crate) struct Gap {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
    pub(crate) then: Option<Match>,
}

/// Returns what lies before each of the ascending `matches`, and after the last.
pub(crate) fn gaps(matches: Vec<Match>, lengths: (usize, usize)) -> impl Iterator<Item = Gap> {
    matches.into_iter().map(Some).chain([None]).scan((0, 0), move |from, then| {
        let to = then.unwrap_or(lengths);
        let gap = Gap { old: from.0..to.0, new: from.1..to.1, then };
        *from = (to.0 + 1, to.1 + 1);
        Some(gap)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn common(before: &[usize], after: &[usize]) -> usize {
        let matches = Tokens::new(before, after).common();
        assert!(matches.iter().all(|&(old, new)| before[old] == after[new]));
        assert!(matches.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1));
        matches.len()
    }

    #[test]
    fn short_input_gets_a_longest_subsequence() {
        assert_eq!(common(&[1, 2, 3, 1, 2, 2, 1], &[3, 2, 1, 2, 1, 3]), 4);
    }

    #[test]
    fn edits_far_apart_in_repetitive_input_stay_small() {
        let mut random = fastrand::Rng::with_seed(1);
        let before: Vec<usize> = (0..10 * WINDOW).map(|_| random.usize(..4)).collect();
        let mut after = before.clone();
        after.splice(9 * WINDOW..9 * WINDOW, [9, 9, 9]);
        after.drain(4 * WINDOW..4 * WINDOW + 5);
        after.insert(3, 8);
        assert_eq!(common(&before, &after), before.len() - 5);
    }

    #[test]
    fn unique_items_that_move_do_not_take_the_repeated_ones_with_them() {
        for moved in [1, 3] {
            let unique = |from: usize, count: usize| from..from + count;
            let repeated = || (0..3 * WINDOW).map(|at| at % 10);
            let before: Vec<_> =
                unique(100, 50).chain(unique(10, moved)).chain(repeated()).collect();
            let mut after: Vec<_> =
                unique(100, 50).chain(repeated()).chain(unique(10, moved)).collect();
            after.insert(50, 99);
            assert_eq!(common(&before, &after), before.len() - moved);
        }
    }

    #[test]
    fn an_insertion_longer_than_the_window_keeps_both_ends() {
        let before: Vec<usize> = (0..3 * WINDOW).collect();
        let mut after = before.clone();
        after.splice(WINDOW..WINDOW, vec![usize::MAX; 4 * WINDOW]);
        assert_eq!(common(&before, &after), before.len());
    }
}
