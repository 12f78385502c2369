//! Finds a secret's place in another line, by the text around it.

use std::ops::Range;

/// The bytes on each side of a secret that are compared.
const CONTEXT: usize = 48;

/// What stands around a secret on its line.
pub(super) struct Surroundings<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Surroundings<'a> {
    pub(super) fn of(span: &Range<usize>, line: &Range<usize>, text: &'a str) -> Self {
        let bytes = |range| text.as_bytes().get(range).unwrap_or_default();
        Self {
            before: bytes(line.start.max(span.start.saturating_sub(CONTEXT))..span.start),
            after: bytes(span.end..line.end.min(span.end + CONTEXT)),
        }
    }

    /// Returns whether the secret has its line to itself.
    pub(super) fn are_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Returns what stands between the most of the same text, in any of `lines` of `text`.
    pub(super) fn best_in(&self, text: &str, lines: &[Range<usize>]) -> Vec<Range<usize>> {
        let scored = lines.iter().filter_map(|line| {
            let (score, found) = self.find_in(text.as_bytes().get(line.clone())?)?;
            Some((score, line.start + found.start..line.start + found.end))
        });
        let scored: Vec<_> = scored.collect();
        let best = scored.iter().map(|found| found.0).max();
        scored.into_iter().filter(|found| Some(found.0) == best).map(|found| found.1).collect()
    }

    /// Of equally good ends, this takes the first start and the last end, which hide the most.
    fn find_in(&self, line: &[u8]) -> Option<(usize, Range<usize>)> {
        let agree = |pair: &(&u8, &u8)| pair.0 == pair.1;
        let before = |at: usize| {
            let earlier = line.get(..at).unwrap_or_default().iter().rev();
            (self.before.iter().rev().zip(earlier).take_while(agree).count(), at)
        };
        let after = |at: usize| {
            let later = line.get(at..).unwrap_or_default();
            (self.after.iter().zip(later).take_while(agree).count(), at)
        };
        let (leading, start) = (0..line.len()).rev().map(before).max_by_key(|found| found.0)?;
        let (trailing, end) = (start + 1..=line.len()).map(after).max_by_key(|found| found.0)?;
        // A space or a quote alone is everywhere. A word, or all that there is, is not.
        let tells = |shared: Option<&[u8]>, all: &[u8]| {
            let letters = shared.unwrap_or_default().iter().filter(|it| it.is_ascii_alphanumeric());
            letters.count() >= 3 || shared == Some(all) && !all.is_empty()
        };
        let is_same_place = tells(line.get(start - leading..start), self.before)
            || tells(
                line.get(end..end + trailing).filter(|_| leading > 0 || self.before.is_empty()),
                self.after,
            );
        is_same_place.then_some((leading + trailing, start..end))
    }
}
