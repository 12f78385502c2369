//! Decides where each change of a plan is listed: in which section, and beneath which other.

use foldhash::{HashMap, HashSet};

use super::Topic;
use super::note::{self, Note};
use crate::causes::{self, Rename};
use crate::tree::{Change, Diff};

/// What follows from further down stands at this depth too, so that rows keep their room.
pub(super) const DEEPEST: usize = 3;

/// A change in its place.
#[derive(Clone)]
pub(super) struct Listing<'a> {
    /// The position of its plan, unless the section says which that is.
    pub(super) plan: Option<usize>,
    pub(super) change: &'a Change,
    pub(super) notes: Vec<Note<'a>>,
    /// It follows from the nearest listing before it that is one less deep.
    pub(super) depth: usize,
}

impl<'a> Listing<'a> {
    pub(super) fn new(plan: Option<usize>, change: &'a Change, topic: Topic) -> Self {
        Self { plan, change, notes: note::notes(change, topic), depth: 0 }
    }
}

/// Returns every change of a plan with its topic, each root followed by what follows from it.
pub(super) fn of_plan(plan: usize, diff: &Diff) -> Vec<(Topic, Listing<'_>)> {
    let renames = renames(diff);
    let is_renamed = |it: &Change| it.deposed.is_none() && renames.contains_key(&*it.address);
    let alone = |topic, change| (topic, Listing::new(Some(plan), change, topic));
    let mut listings = Vec::new();
    for family in families(plan, diff, is_renamed).chunk_by(|_, next| next.depth > 0) {
        // A destroy is never to be found only beneath a harmless change in another section.
        let is_destructive = family.iter().any(|it| it.change.action.is_destructive());
        let topic = if is_destructive { Topic::Destructive } else { Topic::Changes };
        listings.extend(family.iter().map(|listing| (topic, listing.clone())));
    }
    let moves = diff.shifts.iter().flat_map(|shift| &shift.moves);
    let shifts: HashMap<_, _> = moves.map(|it| (&it.from, &it.to)).collect();
    for (_, listing) in &mut listings {
        let Listing { change, notes, .. } = listing;
        let is_gone = change.deposed.is_none() && !change.action.creates();
        let to = shifts.get(&change.address).filter(|_| is_gone && change.action.destroys());
        notes.extend(to.map(|to| Note::ShiftsTo(to)));
    }
    for change in diff.applied().filter(|change| is_renamed(change)) {
        let (topic, mut listing) = alone(Topic::Renamed, change);
        renames.get(&*change.address).inspect(|it| note::rename(it, change, &mut listing.notes));
        listings.push((topic, listing));
    }
    let invocations = diff.invocations.iter().filter(|it| it.is_applied());
    listings.extend(invocations.map(|change| alone(Topic::Changes, change)));
    listings.extend(diff.deferred().map(|change| alone(Topic::Deferred, change)));
    listings.extend(diff.drift.iter().map(|change| alone(Topic::Drift, change)));
    listings.extend(diff.outputs.iter().map(|change| alone(Topic::Outputs, change)));
    listings
}

/// Returns each rename under both its addresses, unless a filter has taken one of them.
fn renames(diff: &Diff) -> HashMap<&str, &Rename> {
    let current = diff.applied().filter(|it| !diff.renames.is_empty() && it.deposed.is_none());
    let listed: HashSet<_> = current.map(|change| &change.address).collect();
    (diff.renames.iter().filter(|it| listed.contains(&it.from) && listed.contains(&it.to)))
        .flat_map(|rename| [(&*rename.from, rename), (&*rename.to, rename)])
        .collect()
}

fn families(plan: usize, diff: &Diff, is_apart: impl Fn(&Change) -> bool) -> Vec<Listing<'_>> {
    // The changes above, each with its depth in the cascade, which has no limit.
    let mut above = Vec::<(usize, &Change)>::new();
    let mut listings = Vec::new();
    for (depth, change) in causes::cascade(diff) {
        while above.pop_if(|last| last.0 >= depth).is_some() {}
        if !change.is_applied() || is_apart(change) {
            continue;
        }
        let mut listing = Listing::new(Some(plan), change, Topic::Changes);
        let shown: Vec<_> = above.iter().take(DEEPEST).map(|it| it.1).collect();
        note::cause(change, &shown, &mut listing.notes);
        // Too deep to stand beneath its parent, it names that instead.
        let parent = above.last().filter(|_| above.len() > DEEPEST);
        listing.notes.extend(parent.map(|(_, parent)| Note::ByWayOf(&parent.address)));
        listings.push(Listing { depth: shown.len(), ..listing });
        above.push((depth, change));
    }
    listings
}
