//! Compares two texts, for what each has in the place of the other's secrets.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Copies;
use super::index::SHORT;
use super::learn::{self, Secret};
use super::search::{is_in_word, starts_word};
use super::surroundings::Surroundings;
use crate::sequence::{Tokens, ascending, gaps};

/// How often two texts may be read, over all their secrets.
const READINGS: usize = 64;

/// Whether a secret that has a line to itself stands for the lines opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Tells,
    SaysNothing,
}

/// That a text is in a secret's place. Either way it is hidden, but a guess less widely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    Guess,
    Sure,
}

type Lines = Vec<Range<usize>>;

/// A text, and the copies in it.
pub(super) struct Side<'a> {
    text: &'a str,
    copies: &'a Copies,
    /// Those that are not blank, without the white space around them.
    lines: Lines,
}

/// Returns what either side has in the place of a secret of the other's.
pub(super) fn secrets([old, new]: &[Side<'_>; 2], order: Order, most: Confidence) -> Vec<Secret> {
    let mut found = Vec::new();
    for (known, other) in [(old, new), (new, old)] {
        if !known.copies.is_empty() {
            found.extend(Facing::new(known, other, order, most).search());
        }
    }
    found
}

/// What changes between two lines that both sides have. A line that only moves is not listed.
struct Hunk {
    known: Lines,
    other: Lines,
}

/// A search of `other` for the places of the secrets in `known`.
struct Facing<'a> {
    known: &'a Side<'a>,
    other: &'a Side<'a>,
    order: Order,
    most: Confidence,
    /// How much more often `known` has each secret.
    surplus: HashMap<&'a str, isize>,
    found: Vec<Secret>,
}

impl<'a> Facing<'a> {
    fn new(known: &'a Side<'a>, other: &'a Side<'a>, order: Order, most: Confidence) -> Self {
        let mut surplus = HashMap::default();
        for (side, count) in [(known, 1), (other, -1)] {
            for span in &side.copies.spans {
                *surplus.entry(side.part(span).trim()).or_default() += count;
            }
        }
        Self { known, other, order, most, surplus, found: Vec::new() }
    }

    fn search(mut self) -> Vec<Secret> {
        let (known, other) = (self.known, self.other);
        let hunks = self.hunks();
        let all = Hunk {
            known: hunks.iter().flat_map(|hunk| hunk.known.clone()).collect(),
            other: hunks.iter().flat_map(|hunk| hunk.other.clone()).collect(),
        };
        let (mut readings, mut suspects, mut may_have_moved) = (0..READINGS, Lines::new(), false);
        for hunk in &hunks {
            let (mut is_exhausted, mut is_unexplained) = (false, false);
            for line in &hunk.known {
                for span in known.copies.within(line) {
                    if readings.next().is_some() {
                        is_unexplained |= !self.explain(span, line, hunk, &all);
                    } else {
                        is_exhausted |= self.is_new(span);
                    }
                }
            }
            // Past the budget, all that changes opposite a secret is one.
            for line in hunk.other.iter().filter(|_| is_exhausted) {
                self.add(line.clone(), Confidence::Guess);
            }
            may_have_moved |= is_unexplained || is_exhausted;
            suspects.extend(hunk.other.iter().filter(|_| is_unexplained).cloned());
        }
        // Where no place is found, a generated secret still gives itself away: in the lines
        // opposite, or in those that go with nothing in their stead.
        if may_have_moved {
            let gone = hunks.iter().filter(|hunk| hunk.other.len() > hunk.known.len());
            suspects.extend(gone.flat_map(|hunk| hunk.other.clone()));
            let kept: HashSet<_> = learn::generated_words(known.text).collect();
            let words = suspects.iter().flat_map(|line| learn::generated_words(other.part(line)));
            self.found.extend(words.filter(|word| !kept.contains(word)));
        }
        self.found
    }

    /// Learns what is in the place of one secret. Returns false if its old value may be elsewhere.
    fn explain(
        &mut self,
        span: &Range<usize>,
        line: &Range<usize>,
        near: &Hunk,
        all: &Hunk,
    ) -> bool {
        let (known, other, is_new) = (self.known, self.other, self.is_new(span));
        let secret = known.part(span).trim();
        let place = Surroundings::of(span, line, known.text);
        // A secret of several lines faces as many as there are.
        let extent = near.other.first().zip(near.other.last()).map(|(a, z)| a.start..z.end);
        let opposite = if secret.contains('\n') { extent.as_slice() } else { &near.other };
        let (best, nearest) = if place.are_empty() {
            let is_alone = known.lines.len() == 1 && other.lines.len() == 1;
            let tells = is_new && (self.order == Order::Tells || is_alone);
            (if tells { opposite.to_vec() } else { Lines::new() }, Lines::new())
        } else if secret.contains('\n') {
            let whole = place.best_in(other.text, opposite);
            (if whole.is_empty() { place.best_in(other.text, &all.other) } else { whole }, vec![])
        } else {
            (place.best_in(other.text, &all.other), place.best_in(other.text, opposite))
        };
        let secrets_there = || {
            let spans = best.iter().chain(&nearest).flat_map(|range| other.copies.within(range));
            spans.map(|span| other.part(span).trim())
        };
        // One that only changes places, as from the current key to the previous, displaces another.
        if !is_new && secrets_there().any(|it| it == secret) {
            return true;
        }
        let faces_one_that_stays =
            secrets_there().any(|it| self.surplus.get(it).is_some_and(|&count| count >= 0));
        // `value: ` says little where another changed line starts so too.
        let has_rival =
            place.best_in(known.text, &all.known).iter().any(|it| !known.copies.touches(it));
        let is_sure = best.len() == 1 && (place.are_empty() || !has_rival);
        for range in &best {
            self.add(range.clone(), if is_sure { Confidence::Sure } else { Confidence::Guess });
        }
        for range in nearest.into_iter().filter(|_| is_new) {
            self.add(range, Confidence::Guess);
        }
        !is_new || !best.is_empty() && !faces_one_that_stays
    }

    fn is_new(&self, span: &Range<usize>) -> bool {
        self.surplus.get(self.known.part(span).trim()).is_some_and(|&count| count > 0)
    }

    fn add(&mut self, mut range: Range<usize>, confidence: Confidence) {
        let side = self.other;
        let is_hidden = |span: &Range<usize>| span.start <= range.start && range.end <= span.end;
        if side.part(&range).trim().is_empty() || side.copies.within(&range).any(is_hidden) {
            return;
        }
        self.found.extend(learn::generated_words(side.part(&range)));
        // It is found again only as whole words of some length.
        let bytes = side.text.as_bytes();
        let is_short = |range: &Range<usize>| {
            side.text.get(range.clone()).is_none_or(|text| text.trim().len() < SHORT)
        };
        while !side.text.is_char_boundary(range.end) {
            range.end += 1;
        }
        while range.start > 0 && (!starts_word(bytes, range.start) || is_short(&range)) {
            range.start -= 1;
        }
        while range.end < bytes.len() && (is_in_word(bytes, range.end) || is_short(&range)) {
            range.end += 1;
        }
        self.found.extend(match confidence.min(self.most) {
            Confidence::Sure => learn::text(side.part(&range)),
            Confidence::Guess => learn::guess(side.part(&range)),
        });
    }

    fn hunks(&self) -> Vec<Hunk> {
        let (known, other) = (self.known, self.other);
        let [known_texts, other_texts] = [known, other]
            .map(|side| side.lines.iter().map(|line| side.part(line)).collect::<Vec<_>>());
        let [in_known, in_other] =
            [&known_texts, &other_texts].map(|it| it.iter().copied().collect::<HashSet<_>>());
        // A second copy of a line with a secret is a change too.
        let is_changed_in_known = |line: &Range<usize>| {
            !in_other.contains(known.part(line))
                || known.copies.within(line).any(|span| self.is_new(span))
        };
        let is_only_in_other = |line: &Range<usize>| !in_known.contains(other.part(line));
        let hunk = |here, there| Hunk {
            known: known.lines_at(here).filter(is_changed_in_known).collect(),
            other: other.lines_at(there).filter(is_only_in_other).collect(),
        };
        let anchors = ascending(&Tokens::new(&known_texts, &other_texts).unique());
        let lengths = (known_texts.len(), other_texts.len());
        gaps(anchors, lengths).map(|gap| hunk(gap.old, gap.new)).collect()
    }
}

impl<'a> Side<'a> {
    pub(super) fn new(text: &'a str, copies: &'a Copies) -> Self {
        let trimmed = |line: Range<usize>| {
            let text = text.get(line.clone())?;
            let start = line.start + text.len() - text.trim_start().len();
            Some(start..start + text.trim().len()).filter(|line| !line.is_empty())
        };
        let lines = copies.lines(text, 0..text.len()).into_iter().filter_map(trimmed).collect();
        Self { text, copies, lines }
    }

    /// Returns whether the same text stands around the copies, so that each faces another.
    pub(super) fn differs_only_in_copies(&self, other: &Self) -> bool {
        self.around_copies().eq(other.around_copies())
    }

    fn around_copies(&self) -> impl Iterator<Item = &'a str> {
        let spans = self.copies.spans.iter();
        let starts = [0].into_iter().chain(spans.clone().map(|span| span.end));
        let ends = spans.map(|span| span.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| self.part(&(start..end)))
    }

    fn lines_at(&self, positions: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.lines.get(positions).unwrap_or_default().iter().cloned()
    }

    fn part(&self, range: &Range<usize>) -> &'a str {
        self.text.get(range.clone()).unwrap_or_default()
    }
}
