//! Searches text for many patterns at once.
//!
//! A plan may have 100,000 secrets and little other text, so the cost of building the index
//! decides. An automaton pays for every byte of every pattern; this pays for one window in each.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use crate::span::narrow;

/// A shorter text is found inside others by chance, unless it is taken only as a whole word.
pub(super) const LONG: usize = 8;
/// A shorter text is not sought inside others at all.
pub(super) const SHORT: usize = 4;
/// The bytes that a search may compare for each byte of text.
const WORK_PER_BYTE: usize = 256;
/// What looking at a candidate costs, besides its bytes.
const WORK_PER_CANDIDATE: usize = 16;

/// Patterns of at least `WINDOW` bytes, which is at most 8, each with a label.
pub(super) struct Index<T, const WINDOW: usize> {
    pool: Vec<u8>,
    patterns: Vec<Pattern<T>>,
    /// The pattern that was filed last under each window.
    windows: HashMap<u64, u32>,
    /// One bit for each hash of a window, which rules out most positions without a look-up.
    filter: Vec<u64>,
    /// The most patterns under one window.
    most_candidates: u32,
}

struct Pattern<T> {
    start: usize,
    length: u32,
    window_offset: u32,
    /// The pattern before this one under the same window.
    next: Option<u32>,
    /// How many are under that window, up to and with this one.
    candidates: u32,
    label: T,
}

/// The text and the patterns are so repetitive that the search would not be linear.
pub(super) struct TooCostly;

impl<T, const WINDOW: usize> Default for Index<T, WINDOW> {
    fn default() -> Self {
        Self {
            pool: Vec::new(),
            patterns: Vec::new(),
            windows: HashMap::default(),
            filter: Vec::new(),
            most_candidates: 0,
        }
    }
}

impl<T: Copy, const WINDOW: usize> Index<T, WINDOW> {
    /// Growing step by step would copy and hash everything twice over.
    pub(super) fn reserve(&mut self, patterns: usize, bytes: usize) {
        self.pool.reserve(bytes);
        self.patterns.reserve(patterns);
        self.windows.reserve(patterns);
    }

    pub(super) fn insert(&mut self, pattern: &[u8], label: T) {
        let this = narrow(self.patterns.len());
        let mut next = None;
        let mut window_offset = None;
        // Secrets of one sort tend to start alike, so a free window is sought from the end.
        for (offset, window) in windows::<WINDOW>(pattern).rev() {
            if let Entry::Vacant(vacant) = self.windows.entry(window) {
                vacant.insert(this);
                window_offset = Some(offset);
                break;
            }
        }
        if window_offset.is_none()
            && let Some((offset, window)) = windows::<WINDOW>(pattern).next_back()
        {
            (next, window_offset) = (self.windows.insert(window, this), Some(offset));
        }
        let Some(window_offset) = window_offset.map(narrow) else { return };
        let (start, length) = (self.pool.len(), narrow(pattern.len()));
        self.pool.extend_from_slice(pattern);
        let candidates = 1 + self.get(next).map_or(0, |earlier| earlier.candidates);
        self.most_candidates = self.most_candidates.max(candidates);
        self.patterns.push(Pattern { start, length, window_offset, next, candidates, label });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Makes the index ready for searching.
    pub(super) fn finish(&mut self) {
        self.filter = vec![0; self.windows.len().div_ceil(2).next_power_of_two()];
        for &window in self.windows.keys() {
            let (word, bit) = filter_place(window, self.filter.len());
            if let Some(word) = self.filter.get_mut(word) {
                *word |= bit;
            }
        }
    }

    /// Calls `found` with the place and the label of every match, overlapping ones included.
    pub(super) fn search(
        &self,
        text: &[u8],
        mut found: impl FnMut(Range<usize>, T),
    ) -> Result<(), TooCostly> {
        if self.is_empty() {
            return Ok(());
        }
        let mut budget = text.len().saturating_mul(WORK_PER_BYTE);
        if self.is_hopeless(text, budget) {
            return Err(TooCostly);
        }
        for (position, last) in self.hits(text) {
            for pattern in std::iter::successors(Some(last), |pattern| self.get(pattern.next)) {
                let length = pattern.length as usize;
                let start = position.wrapping_sub(pattern.window_offset as usize);
                let span = start..start.wrapping_add(length);
                let candidate = text.get(span.clone()).unwrap_or_default();
                let wanted =
                    self.pool.get(pattern.start..pattern.start + length).unwrap_or_default();
                let agreed = candidate.iter().zip(wanted).take_while(|(a, b)| a == b).count();
                budget = budget.checked_sub(agreed + WORK_PER_CANDIDATE).ok_or(TooCostly)?;
                if agreed == wanted.len() {
                    found(span, pattern.label);
                }
            }
        }
        Ok(())
    }

    /// Returns whether just looking at the candidates would cost more than `budget`. With many
    /// secrets of two letters they lie all over memory, and counting them is far quicker.
    fn is_hopeless(&self, text: &[u8], budget: usize) -> bool {
        let candidates = self.hits(text).map(|(_, last)| u64::from(last.candidates));
        self.most_candidates as usize > WORK_PER_BYTE / WORK_PER_CANDIDATE
            && candidates.sum::<u64>() > (budget / WORK_PER_CANDIDATE) as u64
    }

    /// Returns each position whose window is known, with the pattern filed last under it.
    fn hits(&self, text: &[u8]) -> impl Iterator<Item = (usize, &Pattern<T>)> {
        windows::<WINDOW>(text).filter_map(|(position, window)| {
            let (word, bit) = filter_place(window, self.filter.len());
            self.filter.get(word).filter(|&word| word & bit != 0)?;
            Some((position, self.get(self.windows.get(&window).copied())?))
        })
    }

    fn get(&self, at: Option<u32>) -> Option<&Pattern<T>> {
        self.patterns.get(at? as usize)
    }
}

fn windows<const WINDOW: usize>(bytes: &[u8]) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    let number = |window: &[u8]| {
        let mut padded = [0; 8];
        // With both lengths known, this is one load.
        if let Some((to, from)) = padded.first_chunk_mut::<WINDOW>().zip(window.first_chunk()) {
            *to = *from;
        }
        u64::from_le_bytes(padded)
    };
    bytes.windows(WINDOW).map(number).enumerate()
}

fn filter_place(window: u64, words: usize) -> (usize, u64) {
    let hash = window.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = usize::try_from(hash >> 32).unwrap_or_default() & words.wrapping_sub(1);
    (word, 1 << (hash >> 58))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(patterns: &[&str], text: &str) -> Option<Vec<(usize, usize)>> {
        let mut index = Index::<_, LONG>::default();
        patterns.iter().enumerate().for_each(|(id, pattern)| index.insert(pattern.as_bytes(), id));
        index.finish();
        let mut found = Vec::new();
        index.search(text.as_bytes(), |span, id| found.push((span.start, id))).ok()?;
        found.sort_unstable();
        Some(found)
    }

    #[test]
    fn overlapping_patterns_that_share_every_window_are_all_found() {
        let patterns = ["abcdefghi", "bcdefghi", "abcdefgh", "xbcdefghi"];
        assert_eq!(search(&patterns, "abcdefghi"), Some(vec![(0, 0), (0, 2), (1, 1)]));
    }

    #[test]
    fn a_search_among_many_patterns_of_two_letters_is_given_up_before_it_starts() {
        let pattern = |number: u32| format!("{:032b}", number.wrapping_mul(0x9e37_79b9));
        for (count, expected) in [(1000, (true, 1)), (30_000, (false, 0))] {
            let mut index = Index::<_, LONG>::default();
            (0..count).for_each(|number| index.insert(pattern(number).as_bytes(), ()));
            index.finish();
            let mut found = 0;
            let is_done = index.search(pattern(1).as_bytes(), |_, ()| found += 1).is_ok();
            assert_eq!((is_done, found), expected, "{count}");
        }
    }

    #[test]
    fn a_quadratic_search_is_given_up() {
        assert_eq!(search(&[&"a".repeat(2000)], &"a".repeat(4000)), None);
    }
}
