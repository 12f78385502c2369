//! Turns a tally into the public [`Cause`].

use foldhash::HashSet;
use indexmap::IndexSet;

use super::roots::{Origin, Vertex};
use super::tally::Tally;
use super::upstream::Upstream;
use crate::causes::changes::Item;
use crate::causes::{Cause, Link, Source};
use crate::tree::{Action, Change, Node, Path};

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

/// Returns a link for each attribute that drifted and now changes, or one for a vanished object.
pub(super) fn undone(drift: &Change, change: &Change) -> Vec<Link> {
    let link = |path: Path| {
        let source = Source { address: drift.address.clone(), path: path.clone(), is_drift: true };
        Link { path, source: Some(source) }
    };
    if drift.action == Action::Delete {
        return vec![link(Path::default())];
    }
    let changed = |change| Change::root(change).children().filter(|it| it.is_noteworthy());
    let drifted: HashSet<_> = changed(drift).map(Node::step).collect();
    let undone =
        changed(change).filter(|it| !it.contains_unknown() && drifted.contains(&it.step()));
    undone.map(|attribute| link(Path::new(&[attribute.step()]))).collect()
}
