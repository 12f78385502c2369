//! Adds up the findings on one change: its verdict, its links, and the rules for its roots.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::arguments::Argument;
use super::finding::{Finding, Findings};
use super::leaves::Leaf;
use super::roots::{Graph, Origin, Rule, Vertex};
use crate::causes::Verdict;
use crate::causes::changes::Item;
use crate::causes::likeness::looks_unset;
use crate::tree::{Action, Node, Path};

/// A [`Cause`](crate::causes::Cause) whose roots are not yet known.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) links: Vec<Carried>,
    pub(super) values: HashMap<Path, Verdict>,
    verdicts: HashSet<Verdict>,
    /// What each argument, or prompt, follows from.
    parts: Vec<Vertex>,
    /// What forces the replacement.
    forcing: Vec<Vertex>,
    /// The leaves that the provider computes, each with a hash of its old value.
    computed: Vec<(usize, Option<u64>)>,
    /// What each argument follows from, by a hash of its old value.
    originals: HashMap<u64, Vertex>,
}

pub(super) struct Carried {
    pub(super) path: Path,
    pub(super) origin: Origin,
    pub(super) forces_replacement: bool,
}

impl Tally {
    pub(super) fn verdict(&self) -> Verdict {
        let by_weight = [Verdict::Own, Verdict::Undecided, Verdict::Follows];
        by_weight.into_iter().find(|it| self.verdicts.contains(it)).unwrap_or_default()
    }

    /// Adds a finding on the change as a whole, such as its being tainted.
    pub(super) fn add_prompt(&mut self, graph: &mut Graph, item: Item<'_, '_>, finding: &Finding) {
        let vertex = self.add(graph, item, finding, (&Path::default(), true));
        self.parts.push(vertex);
    }

    pub(super) fn add_argument(
        &mut self,
        graph: &mut Graph,
        (item, leaves): (Item<'_, '_>, &[Leaf<'_>]),
        argument: &Argument<'_, '_>,
        findings: Findings,
    ) {
        let (mut vertices, first_link) = (Vec::new(), self.links.len());
        for (id, finding) in &findings.leaves {
            let Some(leaf) = leaves.get(*id) else { continue };
            let path = leaf.path();
            if matches!(finding, Finding::Computed) {
                self.computed.push((*id, fingerprint(leaf.node)));
            } else {
                let vertex = self.add(graph, item, finding, (&path, leaf.forces_replacement));
                graph.set(Vertex::Leaf(item.id, *id), Rule::Each(vec![vertex]));
                vertices.push(vertex);
            }
            self.values.insert(path, verdict_of(finding));
        }
        let linked: HashSet<_> =
            self.links.iter().skip(first_link).map(|it| it.origin.vertex).collect();
        let mut somewhere = findings.somewhere;
        somewhere.retain(|origin| !linked.contains(&origin.vertex));
        if !somewhere.is_empty() {
            // These say more than the leaves' links that name no source.
            let vague = self.links.split_off(first_link);
            self.links.extend(vague.into_iter().filter(|link| link.origin.change.is_some()));
            let forces = argument.leaves.iter().all(|(_, leaf)| leaf.forces_replacement);
            vertices.push(self.add(
                graph,
                item,
                &Finding::Follows(somewhere),
                (&argument.path(), forces),
            ));
        }
        if !vertices.is_empty() {
            let vertex = graph.add(Rule::Each(vertices));
            self.parts.push(vertex);
            self.originals.extend(argument.attribute(item).and_then(fingerprint).zip(Some(vertex)));
        }
    }

    /// Sets the rules for the change and for what its provider computes.
    pub(super) fn finish(&mut self, graph: &mut Graph, item: Item<'_, '_>) {
        let parts = std::mem::take(&mut self.parts);
        let computed = graph.add(match &item.change.action {
            action if action.replaces() => Rule::Each(std::mem::take(&mut self.forcing)),
            // Only the provider knows which argument made it compute a value again.
            action if action.updates() => Rule::OneOf(parts.clone()),
            _ => Rule::Each(parts.clone()),
        });
        for (id, old) in self.computed.drain(..) {
            // A provider's copy of an argument, such as `tags_all`, follows that argument as well.
            let original = old.and_then(|old| self.originals.get(&old)).copied();
            graph.set(
                Vertex::Leaf(item.id, id),
                Rule::Each(original.into_iter().chain([computed]).collect()),
            );
        }
        graph.set(Vertex::Change(item.id), Rule::Each(parts));
        if item.change.action == Action::Read {
            self.verdicts.remove(&Verdict::Own);
        }
    }

    fn add(
        &mut self,
        graph: &mut Graph,
        item: Item<'_, '_>,
        finding: &Finding,
        (path, forces_replacement): (&Path, bool),
    ) -> Vertex {
        let origins = finding.origins();
        let carried = |&origin| Carried { path: path.clone(), origin, forces_replacement };
        self.links.extend(origins.iter().map(carried));
        self.verdicts.insert(verdict_of(finding));
        let vertex = graph.add(match finding {
            Finding::Own => Rule::Root(item.id),
            _ => Rule::Each(origins.iter().map(|origin| origin.vertex).collect()),
        });
        if forces_replacement {
            self.forcing.push(vertex);
        }
        vertex
    }
}

/// Hashes an old collection, unless it is empty or holds a secret.
fn fingerprint(node: Node<'_>) -> Option<u64> {
    let old = node.before().filter(|old| !looks_unset(*old) && old.scalar().is_none())?;
    (!node.contains_secret()).then(|| FixedState::default().hash_one(old))
}

fn verdict_of(finding: &Finding) -> Verdict {
    match finding {
        Finding::Own => Verdict::Own,
        Finding::Computed | Finding::Follows(_) => Verdict::Follows,
        Finding::Undecided | Finding::FollowsInPart(_) => Verdict::Undecided,
    }
}
