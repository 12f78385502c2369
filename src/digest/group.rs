//! Says a change once, however many resources and plans have it.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::gather::{gather, numbered};
use super::note::notes;
use super::part::parts;
use super::{Detail, Doubts, Line, Note, Part, Remark, Sign, Topic, select};
use crate::parallel;
use crate::tree::{Action, Change, Content, Edit, Node};

/// Addresses that have one action and equal lines.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Group<'a> {
    /// What is done to each.
    pub action: &'a Action,
    /// The addresses, in the order of the plans. There is at least one.
    pub members: Vec<Member<'a>>,
    /// The first member's lines: those that all the plans share, then those of only some.
    pub parts: Vec<Part<'a>>,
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
}

/// A change, and the position of its plan unless the section says which that is.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub(super) plan: Option<usize>,
    pub(super) change: &'a Change,
}

/// What all the sections of a digest are made with.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) plans: usize,
    pub(super) detail: Detail,
    pub(super) is_parallel: bool,
}

pub(super) fn groups<'a>(
    topic: Topic,
    listings: &[Listing<'a>],
    settings: Settings,
) -> Vec<Group<'a>> {
    let Settings { plans, detail, is_parallel } = settings;
    // One plan may invoke an action twice, and that is no repetition across plans.
    let mut number = numbered();
    let addresses = gather(listings.iter().map(|&listing| {
        let Change { address, deposed, action, .. } = listing.change;
        let (_, repeat) = number((listing.plan, address, deposed));
        ((address, deposed, repeat, action, notes(listing.change, topic)), listing)
    }));
    let is_grouped = detail != Detail::Expanded && topic != Topic::Outputs;
    let bodies = parallel::map(is_parallel, &addresses, |((.., action, _), listings)| {
        let is_pair = topic == Topic::Different && listings.len() == plans;
        let parts =
            if is_pair { differing_parts(listings, detail) } else { parts_of(listings, detail) };
        Body::new(action, parts, is_grouped && addresses.len() > 1)
    });
    let addresses = addresses.into_iter().map(|((.., notes), listings)| (notes, listings));
    let group = |(body, addresses)| Group::new(body, addresses, plans);
    let bodies = bodies.into_iter().zip(addresses);
    if is_grouped {
        gather(bodies).into_iter().map(group).collect()
    } else {
        bodies.map(|(body, address)| group((body, vec![address]))).collect()
    }
}

/// What the members of a group share. It is hashed once, on the thread that made it.
#[derive(PartialEq, Eq)]
struct Body<'a> {
    hash: u64,
    action: &'a Action,
    parts: Vec<Part<'a>>,
}

impl<'a> Body<'a> {
    fn new(action: &'a Action, parts: Vec<Part<'a>>, is_compared: bool) -> Self {
        let hash = if is_compared { FixedState::default().hash_one((action, &parts)) } else { 0 };
        Self { hash, action, parts }
    }
}

impl Hash for Body<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl<'a> Group<'a> {
    fn new(body: Body<'a>, addresses: Vec<(Vec<Note<'a>>, Vec<Listing<'a>>)>, all: usize) -> Self {
        let mut doubts = Doubts::default();
        // Each is compared with its neighbour, so that one large member is not read for all.
        let neighbours = addresses.iter().zip(addresses.iter().skip(1));
        for ((_, earlier), (_, later)) in neighbours.filter(|_| !body.parts.is_empty()) {
            // One address may be in more plans than another, if they all have the same lines.
            for (a, b) in earlier.iter().cycle().zip(later) {
                let (a, b) = (a.change.root(), b.change.root());
                doubts.add(a);
                doubts.add(b);
                doubts.folded = doubts.folded || !have_equal_edits(a, b);
            }
        }
        let member = |(notes, listings): (_, Vec<Listing<'a>>)| {
            let mut plans: Vec<_> = listings.iter().filter_map(|listing| listing.plan).collect();
            plans.truncate(if plans.len() == all { 0 } else { all });
            Some(Member { change: listings.first()?.change, notes, plans })
        };
        let members = addresses.into_iter().filter_map(member).collect();
        Self { action: body.action, members, parts: body.parts, doubts }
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
            _ if a.edit() == Edit::Keep => true,
            _ if edits(a).next().is_none() => (a.before(), a.after()) == (b.before(), b.after()),
            _ => edits(a).count() == edits(b).count() && edits(a).zip(edits(b)).all(is_equal_pair),
        }
}

fn parts_of<'a>(listings: &[Listing<'a>], detail: Detail) -> Vec<Part<'a>> {
    let body = |it: &Listing<'a>| (it.plan.unwrap_or_default(), select::lines(it.change, detail));
    parts(listings.iter().map(body).collect())
}

/// Like [`parts_of`], for changes that are known to differ, though folding may hide how.
fn differing_parts<'a>(listings: &[Listing<'a>], detail: Detail) -> Vec<Part<'a>> {
    let shows_how = |parts: &[Part<'_>]| parts.iter().any(|part| !part.plans.is_empty());
    let mut folded = parts_of(listings, detail);
    if detail == Detail::Summary || shows_how(&folded) {
        return folded;
    }
    let expanded = parts_of(listings, Detail::Expanded);
    if shows_how(&expanded) {
        folded.extend(expanded.into_iter().filter(|part| !part.plans.is_empty()));
    } else if let Some(listing) = listings.first() {
        let line = Line::remarking(listing.change.root(), Sign::Update, Remark::UnseenDifference);
        folded.push(Part { plans: Vec::new(), lines: vec![line] });
    }
    folded
}
