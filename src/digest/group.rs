//! Says a change once, however many resources and plans have it.

use super::entry::{self, Body, Entry};
use super::gather::gather;
use super::listing::{DEEPEST, Listing};
use super::order::{Family, order};
use super::{Doubts, Line, Note, Part, Settings, Topic, alike, note};
use crate::address::segments;
use crate::tree::{Action, Change, Content, Edit, Node, Path};

/// Addresses that have one action, and equal or nearly equal lines.
///
/// The change of a member is told by the group's [`parts`](Self::parts), by what the group
/// [`shares`](Self::shares) with others, and by the member's own [`lines`](Member::lines).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Group<'a> {
    /// What is done to each.
    pub action: &'a Action,
    /// If it is above 0, each member follows from a member of the nearest group before this one
    /// that is one less deep.
    pub depth: usize,
    /// The addresses, in the order of the plans. There is at least one.
    pub members: Vec<Member<'a>>,
    /// The lines that every member has: those of all the plans, then those of only some.
    pub parts: Vec<Part<'a>>,
    /// The paths of the section's [shared lines](super::Preface::Shared) that every member has.
    pub shares: Vec<Path>,
    /// What the members' changes may differ in, though their lines do not.
    pub doubts: Doubts,
}

/// One address in a [`Group`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Member<'a> {
    /// The change, as the first of its plans has it.
    pub change: &'a Change,
    /// Why and how it changes.
    pub notes: Vec<Note<'a>>,
    /// The positions in [`Digest::plans`](super::Digest::plans) of the plans that have this
    /// change. Empty if all do.
    pub plans: Vec<usize>,
    /// The lines that it has and some other member has not.
    pub lines: Vec<Line<'a>>,
}

/// A body, and the positions of the entries that have it.
type Equals<'a> = (Body<'a>, Vec<usize>);

pub(super) fn groups<'a>(
    topic: Topic,
    listings: &[Listing<'a>],
    settings: Settings,
) -> Vec<Group<'a>> {
    let entries = entry::entries(listings);
    let bodies = entry::bodies(topic, &entries, settings);
    let mut levels: [Vec<_>; DEEPEST + 1] = Default::default();
    for ((at, entry), body) in entries.iter().enumerate().zip(bodies) {
        if let Some(level) = levels.get_mut(entry.first.depth) {
            level.push((at, entry, body));
        }
    }
    // Followers can be grouped once it is known which of their parents are.
    let mut group_of = vec![0; entries.len()];
    let mut groups = Vec::new();
    for level in levels {
        let placed = level.into_iter().map(|(at, entry, body)| {
            let parent = entry.parent.and_then(|at| group_of.get(at).copied());
            let apart = (!settings.groups(topic)).then_some(at);
            // Renames are listed type by type.
            let sort = (topic == Topic::Renamed).then_some(&entry.first.change.type_name);
            ((parent, entry.has_followers, apart, sort), (body, at))
        });
        for ((parent, ..), siblings) in gather(placed) {
            let above = parent.and_then(|at| groups.get(at));
            let names_root = above.is_some_and(|(_, it): &(_, Group<'_>)| it.has_several_roots());
            for cluster in clusters(gather(siblings), &entries) {
                for &at in cluster.iter().flat_map(|(_, positions)| positions) {
                    group_of.get_mut(at).into_iter().for_each(|group| *group = groups.len());
                }
                let group = Group::new(cluster, &entries, settings.plans, names_root);
                groups.extend(group.map(|it| (parent, it)));
            }
        }
    }
    order(topic, families(groups))
}

/// Puts together the equal changes that are alike.
fn clusters<'a>(equals: Vec<Equals<'a>>, entries: &[Entry<'_, 'a>]) -> Vec<Vec<Equals<'a>>> {
    let sorts = equals.into_iter().enumerate().map(|(at, (body, positions))| {
        let change = positions.first().and_then(|&at| entries.get(at)).map(|it| it.first.change);
        let sort = change.map(|it| (&it.action, &it.mode, &it.type_name));
        // In a table each takes a row. By themselves, they take one for all and one for each line.
        let is_apart = plain_lines(&body).is_none_or(|lines| positions.len() > 1 + lines.len());
        ((sort, is_apart.then_some(at)), Some((body, positions)))
    });
    let mut clusters = Vec::<Vec<Equals<'a>>>::new();
    for (_, mut sort) in gather(sorts) {
        let bodies = sort.iter().flatten().map(|(body, _)| plain_lines(body).unwrap_or_default());
        for cluster in if sort.len() == 1 { vec![vec![0]] } else { alike::clusters(bodies) } {
            clusters.push(cluster.into_iter().filter_map(|at| sort.get_mut(at)?.take()).collect());
        }
    }
    clusters.sort_by_key(|cluster| cluster.first().and_then(|it| it.1.first().copied()));
    clusters
}

/// Returns the lines of a body that has the same ones in all its plans.
fn plain_lines<'b, 'a>(body: &'b Body<'a>) -> Option<&'b [Line<'a>]> {
    match body.parts.as_slice() {
        [part] if part.plans.is_empty() => Some(&part.lines),
        _ => None,
    }
}

/// Nests groups that come after their parents, each given with the position of its parent.
fn families(mut groups: Vec<(Option<usize>, Group<'_>)>) -> Vec<Family<'_>> {
    let mut beneath = foldhash::HashMap::<_, Vec<_>>::default();
    let in_order = |families: Option<Vec<_>>| families.into_iter().flatten().rev().collect();
    while let Some((parent, group)) = groups.pop() {
        let followers = in_order(beneath.remove(&Some(groups.len())));
        beneath.entry(parent).or_default().push(Family { group, followers });
    }
    in_order(beneath.remove(&None))
}

impl<'a> Group<'a> {
    /// Returns whether some members have lines that others lack.
    pub fn is_varied(&self) -> bool {
        self.members.iter().any(|member| !member.lines.is_empty())
    }

    pub(super) fn drop_lines(&mut self) {
        self.parts.clear();
        self.members.iter_mut().for_each(|member| member.lines.clear());
        self.doubts = Doubts::default();
    }

    /// Returns whether these are roots, and more than the instances of one resource.
    fn has_several_roots(&self) -> bool {
        let names = |member: &Member<'a>| segments(&member.change.address).map(|it| it.name);
        let mut pairs = self.members.iter().zip(self.members.iter().skip(1));
        self.depth == 0 && pairs.any(|(a, b)| names(a).ne(names(b)))
    }

    fn new(
        mut cluster: Vec<Equals<'a>>,
        entries: &[Entry<'_, 'a>],
        plans: usize,
        names_root: bool,
    ) -> Option<Self> {
        let (parts, own) = if let [(only, _)] = cluster.as_mut_slice() {
            (std::mem::take(&mut only.parts), vec![Vec::new()])
        } else {
            let bodies: Vec<_> = cluster.iter().filter_map(|it| plain_lines(&it.0)).collect();
            let (lines, own) = alike::factor(&bodies);
            let part = (!lines.is_empty()).then(|| Part { plans: Vec::new(), lines });
            (part.into_iter().collect(), own)
        };
        let (mut members, mut doubts) = (Vec::new(), Doubts::default());
        for ((_, positions), lines) in cluster.iter().zip(own) {
            let equals: Vec<_> = positions.iter().filter_map(|&at| entries.get(at)).collect();
            if !parts.is_empty() {
                doubts.add_between(&equals, cluster.len() > 1);
            }
            let member = |entry: &&Entry<'_, 'a>| {
                let mut member = Member::new(entry, lines.clone(), plans);
                if let Some(root) =
                    entry.parent.filter(|_| names_root).and_then(|it| entries.get(it))
                {
                    note::name_root(root.first.change, &mut member.notes);
                }
                member
            };
            members.extend(positions.iter().zip(equals.iter().map(member)));
        }
        members.sort_by_key(|(at, _)| **at);
        let first = entries.get(*members.first()?.0)?.first;
        Some(Self {
            action: &first.change.action,
            depth: first.depth,
            members: members.into_iter().map(|(_, member)| member).collect(),
            parts,
            shares: Vec::new(),
            doubts,
        })
    }
}

impl<'a> Member<'a> {
    fn new(entry: &Entry<'_, 'a>, lines: Vec<Line<'a>>, all: usize) -> Self {
        let mut plans: Vec<_> = entry.listings.iter().filter_map(|listing| listing.plan).collect();
        plans.truncate(if plans.len() == all { 0 } else { all });
        Self { change: entry.first.change, notes: entry.first.notes.clone(), plans, lines }
    }
}

impl Doubts {
    /// Adds what may differ between entries with equal lines, or from others in their group.
    fn add_between(&mut self, equals: &[&Entry<'_, '_>], has_others_beside: bool) {
        if equals.len() > 1 || has_others_beside {
            let listings = equals.iter().flat_map(|entry| &entry.listings);
            listings.for_each(|listing| self.add(listing.change.root()));
        }
        // Each is compared with its neighbour, so that one large member is not read for all.
        for (earlier, later) in equals.iter().zip(equals.iter().skip(1)) {
            // One address may be in more plans than another, if they all have the same lines.
            for (a, b) in earlier.listings.iter().cycle().zip(&later.listings) {
                self.folded = self.folded || !have_equal_edits(a.change.root(), b.change.root());
            }
        }
    }
}

/// Returns whether two nodes have the same edits, whatever they keep and whatever is unknown.
fn have_equal_edits(a: Node<'_>, b: Node<'_>) -> bool {
    fn edits(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
        node.children().filter(|child| child.is_noteworthy())
    }

    let is_text = matches!(a.content(), Content::Lines(_));
    let is_equal_pair = |(a, b): (Node<'_>, Node<'_>)| {
        (is_text || a.step().as_spelled() == b.step().as_spelled()) && have_equal_edits(a, b)
    };
    a.edit() == b.edit()
        && match (a.content(), b.content()) {
            (Content::Unknown { .. }, Content::Unknown { .. }) => true,
            // It only moves, or is a cause of replacement.
            _ if a.edit() == Edit::Keep => !a.is_moved() || a.after() == b.after(),
            _ if edits(a).next().is_none() => (a.before(), a.after()) == (b.before(), b.after()),
            _ => edits(a).count() == edits(b).count() && edits(a).zip(edits(b)).all(is_equal_pair),
        }
}
