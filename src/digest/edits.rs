//! The pieces that are single edits, for the folds that take some of them out of one change.

use super::piece::{self, Fate, Piece};
use super::{Claim, Line, Sign};
use crate::tree::{Content, Encoding, Step};

/// Calls `visitor` with each edit, in order. Whatever is in a cause of replacement is one edit.
pub(super) fn visit<'l, 'a>(lines: &'l [Line<'a>], mut visitor: impl FnMut(Piece<'_, 'l, 'a>)) {
    piece::visit(lines, is_branch, |piece| {
        if piece.line.sign != Sign::Context {
            visitor(piece);
        }
    });
}

/// Gives each edit its fate, in the same order. Context goes with the last edit that needs it.
pub(super) fn sift<'a>(lines: &mut Vec<Line<'a>>, mut fate: impl FnMut(&Line<'a>) -> Fate<'a>) {
    fn prune(lines: &mut Vec<Line<'_>>) {
        lines.retain_mut(|line| match (is_branch(line), &mut line.claim) {
            (true, Claim::Inside { lines, .. }) => {
                prune(lines.to_mut());
                !lines.is_empty()
            }
            _ => true,
        });
        drop_idle_context(lines);
    }

    piece::sift(lines, is_branch, |Piece { line, .. }| {
        if line.sign == Sign::Context { Fate::Stays } else { fate(line) }
    });
    prune(lines);
}

/// Drops the context of each element that has no other line left.
pub(super) fn drop_idle_context(lines: &mut Vec<Line<'_>>) {
    if lines.iter().any(|line| line.sign == Sign::Context) {
        let mut next_steps = lines.iter().skip(1).map(Line::step).collect::<Vec<_>>().into_iter();
        lines.retain(|line| next_steps.next() == Some(line.step()) || line.sign != Sign::Context);
    }
}

/// Returns whether a line only leads to others, and shows nothing of its own node.
fn is_branch(line: &Line<'_>) -> bool {
    let is_plain = || match line.node.content() {
        Content::Collection(_) => line.step() != Step::Document(Encoding::Parts),
        Content::Embedded { encoding, .. } => matches!(encoding, Encoding::Json | Encoding::Yaml),
        _ => false,
    };
    line.sign == Sign::Update && !line.is_cause && !line.inside().is_empty() && is_plain()
}
