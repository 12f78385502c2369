//! Shortens a change that is listed beneath the one that it follows from.

use super::listing::Listing;
use super::piece::{self, Fate, Piece, is_divisible};
use super::{Claim, Fold, Line, Note, Remark, Sign, Tally};
use crate::causes::Verdict;
use crate::input::embedded;
use crate::tree::Value;

/// Counts the ids that become unknown because their objects change, first among the unknown
/// values. `vpc_id = "vpc-0a1b" -> (known after apply)` says no more beneath that VPC.
pub(super) fn fold_ids<'a>(listing: &Listing<'a>, lines: &mut Vec<Line<'a>>) {
    let Listing { change, notes, .. } = listing;
    let names_every_cause =
        notes.iter().any(|it| matches!(it, Note::Replaced { more_causes: 0, .. }));
    let has_repeat = lines.iter().any(|it| matches!(it.remark(), Some(Remark::Repeat(_))));
    let is_id = |piece: Piece<'_, '_, '_>| {
        // An edit inside a list stays beside the context that says which element it is of.
        piece.line.sign == Sign::Unknown
            && matches!(&piece.line.claim, Claim::Superseded(old) if is_ids(old))
            && piece.steps().all(|step| step.key().is_some())
            && (names_every_cause || !piece.is_in_cause())
            && change.cause.verdict_at(&piece.steps().collect::<Vec<_>>()) == Verdict::Follows
    };
    let mut tallies = Vec::new();
    piece::visit(lines, is_divisible, |piece| {
        tallies.extend(is_id(piece).then(|| Tally { count: 1, paths: vec![piece.path()] }));
    });
    // One id takes no more room than a fold of its own would.
    let has_fold = lines.iter().any(Line::is_fold);
    if has_repeat || tallies.is_empty() || tallies.len() == 1 && !has_fold {
        return;
    }
    piece::sift(lines, is_divisible, |piece| {
        let Some(Remark::Folded(Fold::Unknown, others)) = piece.line.remark() else {
            return Fate::goes_if(is_id(piece));
        };
        tallies.extend_from_slice(others);
        Fate::Goes
    });
    let fold = Remark::Folded(Fold::Unknown, tallies);
    lines.push(Line::remarking(change.root(), Sign::Unknown, fold));
}

/// Returns whether an old value is one word or a list of words, as a policy or a script is not.
fn is_ids(old: &Line<'_>) -> bool {
    match (&old.claim, old.node.before().and_then(Value::as_str)) {
        (Claim::Value, Some(text)) => {
            !text.contains(char::is_whitespace) && !embedded::encodes_a_document(text)
        }
        (Claim::Inside { lines, .. }, None) => {
            lines.iter().all(|it| it.step().index().is_some() && is_ids(it))
        }
        _ => false,
    }
}
