//! Turns a tally into the public [`Cause`].

use foldhash::HashSet;
use indexmap::IndexSet;

use super::leaves::Leaf;
use super::roots::{Origin, Vertex};
use super::tally::Tally;
use super::upstream::Upstream;
use crate::causes::changes::Item;
use crate::causes::{Cause, Link, Source};
use crate::tree::{Action, Path, Side, Step};

/// Ask only once every change is judged.
pub(super) fn cause<'a>(
    upstream: &mut Upstream<'_, 'a>,
    item: Item<'_, 'a>,
    mut tally: Tally,
) -> Cause {
    let changes = upstream.changes;
    let roots = upstream.graph.roots(Vertex::Change(item.id)).iter();
    let roots = roots.filter_map(|&id| Some(&changes.get(id)?.change.address));
    let mut seen: HashSet<_> = [&item.change.address].into_iter().collect();
    let roots = roots.filter(|&it| seen.insert(it)).take(Cause::MAX_ROOTS).cloned().collect();

    let verdict = tally.verdict();
    tally.links.sort_by_key(|link| !link.forces_replacement);
    let links = tally.links.into_iter();
    let links = links.map(|link| Link { path: link.path, source: source(upstream, link.origin) });
    let links: IndexSet<_> = links.collect();
    Cause { verdict, roots, links: links.into_iter().collect(), values: tally.values }
}

fn source(upstream: &mut Upstream<'_, '_>, origin: Origin) -> Option<Source> {
    let changes = upstream.changes;
    let item = changes.get(origin.change?)?;
    let path = origin.leaf.and_then(|id| Some(upstream.leaves(item).get(id)?.path()));
    let address = item.change.address.clone();
    Some(Source { address, path: path.unwrap_or_default(), is_drift: item.is_drift })
}

/// Returns a link for each attribute in which a drifted value goes back, or one for a vanished
/// object.
pub(super) fn undone<'a>(
    upstream: &mut Upstream<'_, 'a>,
    drift: Item<'_, 'a>,
    item: Item<'_, 'a>,
) -> Vec<Link> {
    let link = |path: Path| {
        let address = drift.change.address.clone();
        Link { path: path.clone(), source: Some(Source { address, path, is_drift: true }) }
    };
    if drift.change.action == Action::Delete {
        return vec![link(Path::default())];
    }
    let (drifted, changed) = (upstream.leaves(drift), upstream.leaves(item));
    let is_seen = |leaf: &&Leaf<'_>| !leaf.is_noise && !leaf.is_hidden() && !leaf.is_unknown();
    let reversals: HashSet<_> = (drifted.iter().filter(is_seen))
        .map(|leaf| (place(leaf, Side::After), leaf.sides().0))
        .collect();
    let undone = (changed.iter().filter(is_seen))
        .filter(|leaf| reversals.contains(&(place(leaf, Side::Before), leaf.new)));
    let attributes: IndexSet<_> = undone.filter_map(|leaf| leaf.steps.get(..1)).collect();
    attributes.into_iter().map(|steps| link(Path::new(steps))).collect()
}

/// Returns the keys and positions that lead to a leaf on one side. The drift ends in the object
/// with which the change starts.
fn place<'a>(leaf: &Leaf<'a>, side: Side) -> Vec<(Option<&'a str>, Option<usize>)> {
    let place = |step: &Step<'a>| match (*step, side) {
        (Step::Index { before: at, .. }, Side::Before)
        | (Step::Index { after: at, .. }, Side::After) => (None, at),
        _ => (step.key(), None),
    };
    leaf.steps.iter().map(place).collect()
}
