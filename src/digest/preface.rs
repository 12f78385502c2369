//! What a section says before its changes.

use foldhash::HashMap;

use super::gather::gather;
use super::{Digest, Line};
use crate::causes::Shift;
use crate::tree::Path;

/// A fact about several changes of a [`Section`](super::Section).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Preface<'a> {
    /// An element leaves or joins a counted list.
    Shift {
        /// Which one, and what that does to the rest.
        shift: &'a Shift,
        /// The positions of the plans in which it does. Empty if it does in all.
        plans: Vec<usize>,
    },
    /// This many objects could be kept by `moved` blocks.
    Renames(usize),
    /// A line that is left out of the groups that [share](super::Group::shares) it.
    Shared {
        /// What the groups call it.
        path: Path,
        /// The line of its attribute.
        line: Line<'a>,
        /// How many addresses have it.
        resources: usize,
    },
}

/// Tells each shift in the first section that lists one of its addresses.
pub(super) fn add_shifts(digest: &mut Digest<'_>) {
    let diffs = digest.plans.iter().enumerate();
    let shifts = gather(diffs.flat_map(|(at, it)| it.diff.shifts.iter().map(move |it| (it, at))));
    if shifts.is_empty() {
        return;
    }
    let mut sections = HashMap::default();
    for (at, section) in digest.sections.iter().enumerate().rev() {
        let members = section.groups.iter().flat_map(|group| &group.members);
        sections.extend(members.map(|member| (&member.change.address, at)));
    }
    for (shift, mut plans) in shifts {
        plans.truncate(if plans.len() == digest.plans.len() { 0 } else { plans.len() });
        let addresses = shift.moves.iter().flat_map(|it| [&it.from, &it.to]);
        let first = addresses.filter_map(|address| sections.get(address)).min();
        if let Some(section) = first.and_then(|&at| digest.sections.get_mut(at)) {
            section.prefaces.push(Preface::Shift { shift, plans });
        }
    }
}
