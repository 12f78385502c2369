//! The order in which to read a plan: each root, then what follows from it.

use foldhash::HashMap;

use crate::tree::{Action, Change, Diff};

/// Returns every one of [`Diff::resources`] once, with its depth: each change that follows no
/// other at depth 0, and beneath each change those that follow from it.
///
/// A change stands beneath its first link's source or else its first root, of those that the diff
/// lists. Otherwise the order is the plan's.
pub fn cascade(diff: &Diff) -> Vec<(usize, &Change)> {
    let changes = || diff.resources.iter().enumerate();
    let positions: HashMap<&str, usize> = changes()
        .filter(|(_, change)| change.deposed.is_none())
        .map(|(at, change)| (change.address.as_str(), at))
        .collect();
    let mut followers = HashMap::<Option<usize>, Vec<_>>::default();
    for (at, change) in changes() {
        let parent = upstream(change).find_map(|address| positions.get(address).copied());
        followers.entry(parent).or_default().push((at, change));
    }

    let mut order = Vec::with_capacity(diff.resources.len());
    let mut is_listed = vec![false; diff.resources.len()];
    // The changes of a cycle stand beneath no head, so every change is tried after the heads.
    for start in followers.remove(&None).into_iter().flatten().chain(changes()) {
        let mut pending = vec![(0, start)];
        while let Some((depth, (at, change))) = pending.pop() {
            if is_listed.get_mut(at).is_some_and(|it| !std::mem::replace(it, true)) {
                order.push((depth, change));
                let beneath = followers.remove(&Some(at)).into_iter().flatten();
                pending.extend(beneath.rev().map(|follower| (depth + 1, follower)));
            }
        }
    }
    order
}

fn upstream(change: &Change) -> impl Iterator<Item = &str> {
    let cause = &change.cause;
    // A new object may be fed by a read, but does not follow from it.
    let follows = change.action != Action::Create || !cause.roots.is_empty();
    let sources = cause.links.iter().filter_map(|link| link.source.as_ref());
    let sources = sources.filter(move |source| follows && !source.is_drift);
    sources.map(|source| &source.address).chain(&cause.roots).map(String::as_str)
}
