//! Decides of each change whether it is its own or follows from others.
//!
//! 1. A change is cut into [`leaves`], which are sorted into [`arguments`].
//! 2. References and dependencies give each argument the candidates [`upstream`].
//! 3. The rules for [`unknown`] and for [`known`] values choose among those by value.
//! 4. The findings are added up in a [`tally`], and [`roots`] are carried along the links.

mod arguments;
mod doubts;
mod finding;
mod known;
mod leaves;
mod pool;
mod prompts;
mod roots;
mod situation;
mod tally;
mod unknown;
mod upstream;

use foldhash::{HashMap, HashSet};

use super::changes::{Changes, Item};
use super::references::{self, Target};
use super::{Cause, Link, Source, Verdict};
use crate::tree::{Action, Change, Mode, Node, Path, Reason};
use finding::Finding;
use prompts::Repetition;
use roots::{Origin, Vertex};
use tally::Tally;
use upstream::Upstream;

/// Returns the cause of each of the diff's resources, in their order.
pub(super) fn find(changes: &Changes<'_>) -> Vec<Cause> {
    let drift: HashMap<_, _> = (changes.all().filter(|item| item.is_drift))
        .map(|item| (item.change.address.as_str(), item.change))
        .collect();
    let vanished = drift.iter().filter(|(_, drift)| drift.action == Action::Delete);
    let mut judge = Judge {
        upstream: Upstream::new(changes),
        vanished: vanished.map(|(address, _)| *address).collect(),
        has_reads: changes.all().any(|item| item.change.action == Action::Read),
    };
    let tallies: Vec<_> = changes.all().map(|item| judge.change(item)).collect();
    let resources = changes.all().zip(tallies).filter(|(item, _)| !item.is_drift);
    resources
        .map(|(item, tally)| {
            let mut cause = judge.conclude(item, tally);
            let drift = drift.get(item.change.address.as_str());
            cause.links.extend(drift.into_iter().flat_map(|drift| undone(drift, item.change)));
            cause
        })
        .collect()
}

struct Judge<'c, 'a> {
    upstream: Upstream<'c, 'a>,
    vanished: HashSet<&'a str>,
    has_reads: bool,
}

impl<'a> Judge<'_, 'a> {
    fn change(&mut self, item: Item<'_, 'a>) -> Tally {
        let mut tally = Tally::default();
        let Change { action, deposed, .. } = item.change;
        let finding = match action {
            _ if !item.change.is_applied() => Some(Finding::Undecided),
            _ if item.is_drift || deposed.is_some() => Some(Finding::Own),
            Action::NoOp | Action::Forget => Some(Finding::Own),
            Action::Create | Action::Delete => Some(self.comes_or_goes(item, &mut tally)),
            _ => self.changes_in_place(item, &mut tally),
        };
        if let Some(finding) = finding {
            tally.add_prompt(&mut self.upstream.graph, item, &finding);
        }
        tally.finish(&mut self.upstream.graph, item);
        tally
    }

    fn comes_or_goes(&mut self, item: Item<'_, 'a>, tally: &mut Tally) -> Finding {
        let changes = self.upstream.changes;
        if self.vanished.contains(item.change.address.as_str()) {
            return Finding::Own;
        }
        if changes.plan.configuration().is_none() {
            return Finding::Undecided;
        }
        if self.has_reads && item.change.action == Action::Create {
            tally.links = self.feeding_reads(item);
        }
        match prompts::repetition(&mut self.upstream, item) {
            Repetition::Untouched => Finding::Own,
            Repetition::Mirrors(twin) => Finding::Follows(vec![twin]),
            Repetition::Undecided => Finding::Undecided,
        }
    }

    /// Returns the links by which reads feed a new object, which does not follow from them.
    fn feeding_reads(&mut self, item: Item<'_, 'a>) -> Vec<tally::Carried> {
        let changes = self.upstream.changes;
        let is_read = |item: Item<'_, '_>| item.change.mode == Mode::Data;
        let mut links = Vec::new();
        if self.referred_to(item).iter().any(|it| changes.sample(it.block).is_some_and(is_read)) {
            let leaves = self.upstream.leaves(item);
            for argument in arguments::arguments(item, &leaves) {
                let findings =
                    situation::judge(&mut self.upstream, &self.vanished, (item, None), &argument);
                for (id, finding) in &findings.leaves {
                    let reads = finding.origins().iter().filter(|origin| {
                        origin.change.and_then(|id| changes.get(id)).is_some_and(is_read)
                    });
                    links.extend(reads.zip(leaves.get(*id)).map(|(&origin, leaf)| {
                        tally::Carried { path: leaf.path(), origin, forces_replacement: false }
                    }));
                }
            }
        }
        links
    }

    /// Judges an update, a replacement or a read. Returns a finding if one covers all of it.
    fn changes_in_place(&mut self, item: Item<'_, 'a>, tally: &mut Tally) -> Option<Finding> {
        let changes = self.upstream.changes;
        let is_read = item.change.action == Action::Read;
        let is_asked_for = matches!(item.change.reason, Some(Reason::Tainted | Reason::Requested));
        let dependencies: Option<Vec<_>> = (changes.dependencies(item))
            .map(|all| all.into_iter().map(|it| Target::dependency(changes, item, it)).collect());
        let is_triggered = item.change.reason == Some(Reason::Triggered);
        match &dependencies {
            None if item.resource.is_none() => {
                return Some(if is_asked_for { Finding::Own } else { Finding::Undecided });
            }
            Some(all)
                if all.is_empty()
                    && !is_read
                    && !is_triggered
                    && self.referred_to(item).is_empty() =>
            {
                return Some(Finding::Own);
            }
            _ => {}
        }

        let dependencies = dependencies.as_deref();
        let prompt = match () {
            () if is_asked_for => Some(Finding::Own),
            () if is_triggered => {
                let trigger =
                    dependencies.and_then(|all| prompts::trigger(&mut self.upstream, item, all));
                Some(trigger.map_or(Finding::Undecided, |origin| Finding::Follows(vec![origin])))
            }
            () if is_read && item.change.reason != Some(Reason::CheckNested) => {
                let awaited = prompts::awaited(&mut self.upstream, item);
                (!awaited.is_empty()).then_some(Finding::Follows(awaited))
            }
            () => None,
        };
        let leaves = self.upstream.leaves(item);
        let mut judged = Vec::new();
        for argument in arguments::arguments(item, &leaves) {
            let findings = situation::judge(
                &mut self.upstream,
                &self.vanished,
                (item, dependencies),
                &argument,
            );
            judged.push((argument, findings));
        }
        let findings = judged.iter().flat_map(|(_, findings)| &findings.leaves).map(|it| &it.1);
        let may_follow =
            findings.chain(&prompt).any(|it| !matches!(it, Finding::Own | Finding::Computed));
        doubts::weigh(&leaves, &mut judged, may_follow);
        for (argument, findings) in judged {
            tally.add_argument(&mut self.upstream.graph, (item, &leaves), &argument, findings);
        }
        let noise = leaves.iter().filter(|leaf| leaf.is_noise);
        tally.values.extend(noise.map(|leaf| (leaf.path(), Verdict::Follows)));
        prompt
    }

    fn referred_to(&self, item: Item<'_, 'a>) -> Vec<Target<'a>> {
        let arguments = item.resource.map(|resource| &resource.block.arguments);
        references::inputs(self.upstream.changes, item, arguments.as_slice()).targets
    }

    fn conclude(&mut self, item: Item<'_, 'a>, mut tally: Tally) -> Cause {
        let changes = self.upstream.changes;
        let roots = self.upstream.graph.roots(Vertex::Change(item.id)).iter();
        let roots = roots.filter_map(|&id| Some(&changes.get(id)?.change.address));
        let mut seen: HashSet<_> = [&item.change.address].into_iter().collect();
        let roots = roots.filter(|&it| seen.insert(it)).take(Cause::MAX_ROOTS).cloned().collect();

        let verdict = tally.verdict();
        tally.links.sort_by_key(|link| !link.forces_replacement);
        let links = tally.links.into_iter();
        let links = links.map(|link| Link { path: link.path, source: self.source(link.origin) });
        let links: indexmap::IndexSet<_> = links.collect();
        Cause { verdict, roots, links: links.into_iter().collect(), values: tally.values }
    }

    fn source(&mut self, origin: Origin) -> Option<Source> {
        let changes = self.upstream.changes;
        let item = changes.get(origin.change?)?;
        let path = origin.leaf.and_then(|id| Some(self.upstream.leaves(item).get(id)?.path()));
        let address = item.change.address.clone();
        Some(Source { address, path: path.unwrap_or_default(), is_drift: item.is_drift })
    }
}

/// Returns a link for each attribute that drifted and now changes, or one for a vanished object.
fn undone(drift: &Change, change: &Change) -> Vec<Link> {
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
