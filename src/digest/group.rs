//! Says a change once, however many resources and plans have it.

use std::hash::Hash;

use foldhash::HashMap;

use super::body::body;
use super::line::{Line, Role, Sign};
use super::{Detail, Topic, wording};
use crate::parallel;
use crate::tree::{Action, Change};

/// Addresses that have one action and the same lines.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// What is done to each.
    pub action: Action,
    /// The addresses, in the order of the plans. There is at least one.
    pub members: Vec<Member>,
    /// The lines: first those that all the plans share, then those of only some.
    pub parts: Vec<Part>,
}

/// One address in a [`Group`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The address, with the key of a deposed object.
    pub address: String,
    /// Why and how it changes, such as `replaced because of ami`. It may be empty.
    pub note: String,
    /// The positions in [`Digest::plans`](super::Digest::plans) of the plans that have this
    /// change. Empty if all do.
    pub plans: Vec<usize>,
}

/// Lines that the same plans have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Part {
    /// The positions of those plans. Empty if they are all that have the address.
    pub plans: Vec<usize>,
    /// The lines. There is at least one.
    pub lines: Vec<Line>,
}

impl Group {
    /// Returns the one line of a group that is one address with one short value, as most
    /// outputs are, so that it can go beside the address.
    pub fn only_value(&self) -> Option<&Line> {
        let ([member], [part]) = (self.members.as_slice(), self.parts.as_slice()) else {
            return None;
        };
        let [line] = part.lines.as_slice() else { return None };
        (member.plans.is_empty() && part.plans.is_empty() && line.is_bare_value()).then_some(line)
    }

    /// Returns Terraform's symbol for the action, such as `~` or `-/+`.
    pub fn symbol(&self) -> &'static str {
        match self.action {
            Action::Create => "+",
            Action::Read => "<=",
            Action::Update => "~",
            Action::Delete => "-",
            Action::DeleteThenCreate => "-/+",
            Action::CreateThenDelete => "+/-",
            Action::CreateAndForget => "+/.",
            Action::Forget => ".",
            Action::Invoke => ">",
            Action::NoOp | Action::Open => "=",
            Action::Other(_) => "?",
        }
    }
}

/// A change, and the position of its plan unless the section says which that is.
pub(super) struct Listing<'a> {
    pub(super) plan: Option<usize>,
    pub(super) change: &'a Change,
}

pub(super) fn groups(
    topic: Topic,
    listings: &[Listing<'_>],
    plans: usize,
    detail: Detail,
    parallel: bool,
) -> Vec<Group> {
    let mut repeats = HashMap::<_, usize>::default();
    let keyed = listings.iter().map(|listing| {
        let change = listing.change;
        let heading = (wording::address(change), wording::note(change, topic), &change.action);
        // One plan may invoke an action twice, and that is no repetition across plans.
        let repeat = repeats.entry((listing.plan, &change.address, &change.deposed)).or_default();
        *repeat += 1;
        ((heading, *repeat), listing)
    });
    let across_plans = gather(keyed);
    let singles =
        parallel::map(parallel, &across_plans, |(((address, note, action), _), listings)| {
            let in_plans: Vec<_> = listings.iter().filter_map(|listing| listing.plan).collect();
            let is_everywhere = in_plans.len() == plans;
            let parts = if topic == Topic::Different && is_everywhere {
                differing_parts(listings, detail)
            } else {
                parts(listings, detail)
            };
            let plans = if is_everywhere { Vec::new() } else { in_plans };
            (
                ((*action).clone(), parts),
                Member { address: address.clone(), note: note.clone(), plans },
            )
        });
    let group = |((action, parts), members)| Group { action, members, parts };
    if detail == Detail::Expanded || topic == Topic::Outputs {
        return singles.into_iter().map(|(change, member)| group((change, vec![member]))).collect();
    }
    gather(singles).into_iter().map(group).collect()
}

/// Collects the values of each key, with the keys in the order in which they first come.
fn gather<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut gathered = indexmap::IndexMap::<K, Vec<V>, foldhash::fast::RandomState>::default();
    for (key, value) in pairs {
        gathered.entry(key).or_default().push(value);
    }
    gathered.into_iter().collect()
}

/// Sorts the lines of one address by the plans that have them.
fn parts(listings: &[&Listing<'_>], detail: Detail) -> Vec<Part> {
    let mut bodies: Vec<_> = listings.iter().map(|listing| body(listing.change, detail)).collect();
    if bodies.windows(2).all(|pair| pair.first() == pair.last()) {
        let lines = bodies.pop().filter(|lines| !lines.is_empty());
        return lines.map(|lines| Part { plans: Vec::new(), lines }).into_iter().collect();
    }
    let entries = listings.iter().zip(&bodies).flat_map(|(listing, lines)| {
        // A line stays together with those nested under it.
        let mut repeats = HashMap::<_, usize>::default();
        lines.chunk_by(|_, next| next.depth() > 0).map(move |entry| {
            let repeat = repeats.entry(entry).or_default();
            *repeat += 1;
            ((entry, *repeat), listing.plan.unwrap_or_default())
        })
    });
    let by_plans = gather(gather(entries).into_iter().map(|((entry, _), plans)| (plans, entry)));
    let mut parts: Vec<_> = (by_plans.into_iter())
        .map(|(plans, entries)| Part {
            plans: if plans.len() == listings.len() { Vec::new() } else { plans },
            lines: entries.concat(),
        })
        .collect();
    parts.sort_by_key(|part| !part.plans.is_empty());
    parts
}

/// Like [`parts`], for changes that are known to differ, though folding may hide how.
fn differing_parts(listings: &[&Listing<'_>], detail: Detail) -> Vec<Part> {
    let shows_how = |parts: &Vec<Part>| parts.iter().any(|part| !part.plans.is_empty());
    let mut folded = parts(listings, detail);
    if detail == Detail::Summary || shows_how(&folded) {
        return folded;
    }
    let mut expanded = parts(listings, Detail::Expanded);
    if shows_how(&expanded) {
        expanded.retain(|part| !part.plans.is_empty());
        folded.extend(expanded);
    } else {
        let remark = "they differ in a hidden value, or in one that the change carries over";
        let lines = vec![Line::new(0, Sign::Update).with(Role::Cause, remark)];
        folded.push(Part { plans: Vec::new(), lines });
    }
    folded
}
