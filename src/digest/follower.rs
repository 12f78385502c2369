//! Shortens a change that is listed beneath the one that it follows from.

use super::listing::Listing;
use super::piece::{self, is_divisible};
use super::{Claim, Fold, Line, Note, Remark, Sign, Tally};
use crate::causes::Verdict;
use crate::tree::Value;

/// Counts the ids that become unknown because their objects change, first among the unknown
/// values. `vpc_id = "vpc-0a1b" -> (known after apply)` says no more beneath that VPC.
pub(super) fn fold_ids<'a>(listing: &Listing<'a>, lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let Listing { change, notes, .. } = listing;
    let names_every_cause =
        notes.iter().any(|it| matches!(it, Note::Replaced { more_causes: 0, .. }));
    let has_repeat = lines.iter().any(|it| matches!(it.remark(), Some(Remark::Repeat(_))));
    let mut tallies = Vec::new();
    let mut lines = piece::filter_map(lines, is_divisible, |piece| {
        let line = piece.line;
        // An edit inside a list stays beside the context that says which element it is of.
        let is_folded = line.sign == Sign::Unknown
            && matches!(&line.claim, Claim::Superseded(old) if is_ids(old))
            && piece.steps().all(|step| step.key().is_some())
            && (names_every_cause || !piece.is_in_cause())
            && !has_repeat
            && change.cause.verdict_at(&piece.steps().collect::<Vec<_>>()) == Verdict::Follows;
        tallies.extend(is_folded.then(|| Tally { count: 1, paths: vec![piece.path()] }));
        (!is_folded).then(|| line.clone())
    });
    if !tallies.is_empty() {
        lines.retain(|line| {
            let Some(Remark::Folded(Fold::Unknown, others)) = line.remark() else { return true };
            tallies.extend_from_slice(others);
            false
        });
        let fold = Remark::Folded(Fold::Unknown, tallies);
        lines.push(Line::remarking(change.root(), Sign::Unknown, fold));
    }
    lines
}

/// Returns whether an old value is one word or a list of words, as a policy or a script is not.
fn is_ids(old: &Line<'_>) -> bool {
    match (&old.claim, old.node.before().and_then(Value::as_str)) {
        (Claim::Value, Some(text)) => !text.contains(char::is_whitespace),
        (Claim::Inside { lines, .. }, None) => {
            lines.iter().all(|it| it.step().index().is_some() && is_ids(it))
        }
        _ => false,
    }
}
