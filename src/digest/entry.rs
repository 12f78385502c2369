//! One address with its lines, however many plans have it.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::gather::numbered;
use super::listing::Listing;
use super::part::parts;
use super::{Detail, Line, Part, Remark, Settings, Sign, Topic, follower, select};
use crate::parallel;
use crate::tree::Action;

/// The listings of one address that have the same action, notes and place.
pub(super) struct Entry<'l, 'a> {
    pub(super) first: &'l Listing<'a>,
    /// One for each plan, the first included.
    pub(super) listings: Vec<&'l Listing<'a>>,
    /// The position of the entry that it follows from.
    pub(super) parent: Option<usize>,
    pub(super) has_followers: bool,
}

/// What the entries of a group share. It is hashed once, on the thread that made it.
#[derive(PartialEq, Eq)]
pub(super) struct Body<'a> {
    hash: u64,
    pub(super) action: &'a Action,
    pub(super) parts: Vec<Part<'a>>,
}

impl Hash for Body<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

pub(super) fn entries<'l, 'a>(listings: &'l [Listing<'a>]) -> Vec<Entry<'l, 'a>> {
    let mut entries = IndexMap::<_, Entry<'l, 'a>, foldhash::fast::RandomState>::default();
    // One plan may invoke an action twice, and that is no repetition across plans.
    let mut number = numbered();
    let mut above = Vec::new();
    for first in listings {
        let Listing { plan, change, notes, depth } = first;
        above.truncate(*depth);
        let parent = above.last().copied();
        if let Some((_, parent)) = parent.and_then(|at| entries.get_index_mut(at)) {
            parent.has_followers = true;
        }
        let (_, repeat) = number((plan, &change.address, &change.deposed));
        let entry = entries.entry((
            &change.address,
            &change.deposed,
            repeat,
            &change.action,
            notes,
            parent,
        ));
        above.push(entry.index());
        let new = || Entry { first, listings: Vec::new(), parent, has_followers: false };
        entry.or_insert_with(new).listings.push(first);
    }
    entries.into_values().collect()
}

pub(super) fn bodies<'a>(
    topic: Topic,
    entries: &[Entry<'_, 'a>],
    settings: Settings,
) -> Vec<Body<'a>> {
    let is_compared = settings.groups(topic) && entries.len() > 1;
    parallel::map(settings.is_parallel, entries, |Entry { first, listings, .. }| {
        let is_pair = topic == Topic::Different && listings.len() == settings.plans;
        let parts = if is_pair { differing_parts } else { parts_of }(listings, settings.detail);
        let action = &first.change.action;
        let hash = if is_compared { FixedState::default().hash_one((action, &parts)) } else { 0 };
        Body { hash, action, parts }
    })
}

fn parts_of<'a>(listings: &[&Listing<'a>], detail: Detail) -> Vec<Part<'a>> {
    parts(listings.iter().map(|it| (it.plan.unwrap_or_default(), lines(it, detail))).collect())
}

fn lines<'a>(listing: &Listing<'a>, detail: Detail) -> Vec<Line<'a>> {
    let mut lines = select::lines(listing.change, detail);
    if listing.depth > 0 && detail != Detail::Expanded {
        follower::fold_ids(listing, &mut lines);
    }
    lines
}

/// Like [`parts_of`], for changes that are known to differ, though folding may hide how.
fn differing_parts<'a>(listings: &[&Listing<'a>], detail: Detail) -> Vec<Part<'a>> {
    let shows_how = |parts: &[Part<'_>]| parts.iter().any(|part| !part.plans.is_empty());
    let mut folded = parts_of(listings, detail);
    if shows_how(&folded) {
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
