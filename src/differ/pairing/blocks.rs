//! Puts the ends of an inserted or removed block of lines where a person would.
//!
//! Add `b {`, `}` after `a {`, `}`, and it is just as short to say that `}`, `b {` was added
//! before the last line. Such a block can slide, so it is moved to where it cuts least.

use std::ops::Range;

use crate::sequence::Match;

/// How far a block is tried in each direction.
const MOST_STEPS: usize = 100;

/// Slides each block that only one side has, between the `matches` of two texts.
pub(super) fn settle(matches: &mut [Match], old: &[&str], new: &[&str]) {
    // Blocks that meet in the first round slide as one in the second.
    for _ in 0..2 {
        slide(matches, new, old.len());
        swap_sides(matches);
        slide(matches, old, new.len());
        swap_sides(matches);
    }
}

fn swap_sides(matches: &mut [Match]) {
    for (first, second) in matches {
        std::mem::swap(first, second);
    }
}

/// Slides the blocks of `lines`, whose positions come second in `matches`.
fn slide(matches: &mut [Match], lines: &[&str], other_length: usize) {
    for at in 0..=matches.len() {
        // What each side has between the matches `at - 1` and `at`.
        let gap = |at: usize| {
            let from = at.checked_sub(1).and_then(|last| matches.get(last));
            let from = from.map_or((0, 0), |last| (last.0 + 1, last.1 + 1));
            let to = matches.get(at).copied().unwrap_or((other_length, lines.len()));
            (from.0..to.0, from.1..to.1)
        };
        let is_closed = |at: usize| gap(at).0.is_empty() && gap(at).1.is_empty();
        let (facing, block) = gap(at);
        if block.is_empty() || !facing.is_empty() {
            continue;
        }
        let repeats = |line: usize| lines.get(line) == lines.get(line + block.len());
        let up = (1..=at.min(MOST_STEPS))
            .take_while(|&n| (n == 1 || is_closed(at - n + 1)) && repeats(block.start - n))
            .map(|n| (at - n, block.start - n));
        let down = (1..=(matches.len() - at).min(MOST_STEPS))
            .take_while(|&n| (n == 1 || is_closed(at + n - 1)) && repeats(block.start + n - 1))
            .map(|n| (at + n, block.start + n));
        let places = up.chain([(at, block.start)]).chain(down);
        let best = places.min_by_key(|&(to, start)| {
            let joins_another = to != at && !is_closed(to);
            (!joins_another, cost(lines, start..start + block.len()), std::cmp::Reverse(start))
        });
        let to = best.map_or(at, |best| best.0);
        for passed in matches.get_mut(to.min(at)..to.max(at)).unwrap_or_default() {
            passed.1 = if to < at { passed.1 + block.len() } else { passed.1 - block.len() };
        }
    }
}

/// A block best starts with a line that opens something, at the outermost level.
fn cost(lines: &[&str], block: Range<usize>) -> usize {
    let cut_before = |at: usize| {
        let (Some(line), Some(above)) =
            (lines.get(at), at.checked_sub(1).and_then(|it| lines.get(it)))
        else {
            return 0;
        };
        let content = line.trim_start();
        let is_closing = content.starts_with(['}', ']', ')']) || content.starts_with("</");
        let indentation = line.len() - content.len();
        if content.is_empty() {
            return 2;
        }
        2 * indentation + if is_closing { 8 } else { usize::from(!above.trim().is_empty()) }
    };
    cut_before(block.start) + cut_before(block.end)
}
