//! Withdraws "its own" from the leaves that a provider, and no person, may have changed.

use foldhash::HashSet;

use super::arguments::Argument;
use super::finding::{Finding, Findings};
use super::leaves::Leaf;
use crate::tree::{Edit, Step};

pub(super) fn weigh<'a>(
    leaves: &[Leaf<'a>],
    judged: &mut [(Argument<'_, 'a>, Findings)],
    follows: bool,
) {
    let edit = |leaf: &Leaf<'a>| (leaf.keys().last(), leaf.sides());
    let configured = judged.iter().filter(|(argument, _)| !argument.expressions.is_empty());
    let configured = configured.flat_map(|(argument, _)| &argument.leaves);
    let edits: HashSet<_> =
        configured.filter(|it| !it.1.is_hidden()).map(|it| edit(it.1)).collect();
    let unsettled: HashSet<_> =
        leaves.iter().filter(|leaf| leaf.is_unknown()).filter_map(|it| it.keys().next()).collect();

    for (argument, findings) in judged {
        let is_unset = argument.expressions.is_empty();
        for (id, finding) in &mut findings.leaves {
            let Some(leaf) = leaves.get(*id).filter(|leaf| !leaf.is_unknown()) else { continue };
            // An element of a set that holds an unknown value pairs with no old one, so all
            // that it holds seems to go and come.
            let is_reshuffled = leaf.node.edit() != Edit::Update
                && leaf.steps.iter().any(|step| matches!(step, Step::Index { .. }))
                && leaf.keys().next().is_some_and(|key| unsettled.contains(key));
            match finding {
                // As `tags_all` repeats `tags`.
                Finding::Own | Finding::Undecided if is_unset && edits.contains(&edit(leaf)) => {
                    *finding = Finding::Computed;
                }
                // What is not set may have been taken out, or be a default that is filled in anew.
                Finding::Own
                    if follows && (is_reshuffled || is_unset && !leaf.forces_replacement) =>
                {
                    *finding = Finding::Undecided;
                }
                _ => {}
            }
        }
    }
}
