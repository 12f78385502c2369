//! The rules for values that become unknown.
//!
//! An unknown value nearly always comes from another. References and dependencies say which
//! those may be, and the old value tells them apart: it held the old value of its source.

use super::finding::{Finding, Findings};
use super::leaves::Leaf;
use super::pool::Offers;
use super::roots::{Graph, Origin};
use super::situation::Situation;
use crate::causes::likeness::{is_distinctive, looks_scrambled};

use crate::tree::{Action, Edit};

/// Judges an argument's unknown leaves, and the elements that give way to them.
pub(super) fn judge(
    graph: &mut Graph,
    at: &Situation<'_, '_>,
    offers: &Offers<'_, '_>,
) -> Findings {
    let mut findings = Findings::default();
    let leaves = || at.argument.leaves.iter().copied();
    let unknown = || leaves().filter(|(_, leaf)| leaf.is_unknown());
    let count = unknown().count();
    if count == 0 {
        return findings;
    }

    // In a set, an element that becomes unknown is one that goes and one that comes.
    for (id, leaf) in leaves().filter(|(_, leaf)| leaf.node.edit() == Edit::Delete) {
        let origins = trace(graph, leaf, offers).certain;
        if !origins.is_empty() {
            findings.leaves.push((id, Finding::Follows(origins)));
        }
    }
    let has_predecessors = !findings.leaves.is_empty();
    let mut all_follow = true;
    for (id, leaf) in unknown() {
        let finding = match judge_leaf(graph, at, (leaf, count), offers) {
            Finding::Undecided if has_predecessors && leaf.old.is_empty() => {
                Finding::Follows(offers.any(graph).into_iter().collect())
            }
            finding => finding,
        };
        all_follow &= matches!(finding, Finding::Follows(_));
        findings.leaves.push((id, finding));
    }

    // Each leaf needs an unknown reference. If there are none to spare, then none of them is the
    // untaken arm of a condition.
    if all_follow && !at.has_dead_end && offers.are_all_exact() && offers.exact_count() == count {
        findings.somewhere = offers.exact().map(|(origin, _)| origin).collect();
    }
    findings
}

/// Judges one of `count` unknown leaves.
fn judge_leaf(
    graph: &mut Graph,
    at: &Situation<'_, '_>,
    (leaf, count): (&Leaf<'_>, usize),
    offers: &Offers<'_, '_>,
) -> Finding {
    let action = &at.item.change.action;
    let is_new = matches!(action, Action::Read | Action::Create);
    // On replacement, a provider also computes the optional arguments that are set to null.
    let may_be_computed = action.replaces() && !leaf.forces_replacement;
    if offers.is_empty() {
        return match () {
            () if at.is_blind => Finding::Undecided,
            () if may_be_computed && !at.calls_function_alone() => Finding::Computed,
            // As `timestamp()` is.
            () if at.calls_function_alone() && at.argument.is_just(leaf) => Finding::Own,
            () => Finding::Undecided,
        };
    }

    let Trace { certain, possible } = trace(graph, leaf, offers);
    if !certain.is_empty() {
        return Finding::Follows(certain);
    }
    let is_guess = at.argument.expressions.is_empty() && !leaf.forces_replacement && !is_new;
    // It may be `bcrypt(var.a)` or `sha256(timestamp())`, unless the candidates must end up here.
    let is_spare = !is_new && offers.are_all_exact() && offers.exact_count() < count;
    if at.is_blind || is_guess || possible.is_empty() && (at.may_be_unrelated || is_spare) {
        return Finding::Undecided;
    }
    let tells_nothing = is_new
        || leaf.is_hidden()
        || leaf.old.iter().any(|old| looks_scrambled(old))
        || possible.is_empty() && leaf.old.iter().any(|old| offers.may_calculate(old));
    if tells_nothing {
        return Finding::Follows(offers.any(graph).into_iter().collect());
    }
    if possible.is_empty() && may_be_computed && !offers.are_all_exact() {
        return Finding::Undecided;
    }
    // A leaf that did not hold its source's old value was pointed there by an edit.
    match Origin::one_of(graph, possible.iter().copied().chain(offers.unseen())) {
        None => Finding::Undecided,
        Some(origin) if possible.is_empty() && !at.is_fed_again(origin) => {
            Finding::FollowsInPart(vec![origin])
        }
        Some(origin) => Finding::Follows(vec![origin]),
    }
}

/// The candidates whose old values a leaf held.
#[derive(Default)]
struct Trace {
    /// Those that it cannot have held by chance.
    certain: Vec<Origin>,
    possible: Vec<Origin>,
}

fn trace(graph: &mut Graph, leaf: &Leaf<'_>, offers: &Offers<'_, '_>) -> Trace {
    let mut trace = Trace::default();
    for (_, value) in leaf.old.iter().flat_map(|old| offers.find(old)) {
        let Some(holders) = offers.holders(graph, (Some(value), None)) else { continue };
        // Siblings hold copies of one id, so a mere dependency counts only if the id is its own.
        match holders.owner {
            Some(owner) => trace.certain.push(owner),
            None if holders.precision.is_reference() && is_distinctive(value) => {
                trace.certain.push(holders.any);
            }
            None => trace.possible.push(holders.any),
        }
    }
    trace
}
