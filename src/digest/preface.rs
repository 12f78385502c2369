//! What a section says before its changes.

use foldhash::HashMap;

use super::gather::gather;
use super::piece::{self, is_divisible};
use super::{Digest, Line, Sign, Topic, reword};
use crate::causes::Shift;
use crate::tree::Path;

/// A word that fewer values or groups replace is seen at a glance.
const LEAST_VALUES: usize = 10;
const LEAST_GROUPS: usize = 3;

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
    /// Strings in this section and later ones change only in that one word replaces another.
    Reworded {
        /// The old word.
        from: &'a str,
        /// The new one.
        to: &'a str,
        /// How many of the strings that are shown do.
        values: usize,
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

/// Tells the word that the resources of one plan replace most, as when a prefix of names changes.
pub(super) fn add_rewording(digest: &mut Digest<'_>) {
    let is_counted = |topic| matches!(topic, Topic::Destructive | Topic::Changes);
    let sections = digest.sections.iter().enumerate().filter(|it| is_counted(it.1.topic));
    let groups = sections.flat_map(|(at, it)| it.groups.iter().map(move |group| (at, group)));
    let groups: Vec<_> =
        groups.filter(|(_, it)| it.action.replaces() || it.action.updates()).collect();
    if digest.plans.len() > 1 || groups.len() < LEAST_GROUPS {
        return;
    }
    let mut found = Vec::new();
    for (number, (section, group)) in groups.into_iter().enumerate() {
        let shared = group.parts.iter().map(|part| (&part.lines, group.members.len()));
        for (lines, times) in shared.chain(group.members.iter().map(|it| (&it.lines, 1))) {
            let is_edited = |line: &Line<'_>| line.sign == Sign::Update && is_divisible(line);
            piece::visit(lines, is_edited, |piece| {
                found.extend(reword::words_of(piece.line).zip(Some((section, number, times))));
            });
        }
    }
    let counted = gather(found).into_iter().filter_map(|(words, places)| {
        let values: usize = places.iter().map(|it| it.2).sum();
        let groups = places.chunk_by(|a, b| a.1 == b.1).count();
        (values >= LEAST_VALUES && groups >= LEAST_GROUPS).then_some((
            values,
            words,
            places.first()?.0,
        ))
    });
    if let Some((values, (from, to), at)) = counted.max()
        && let Some(section) = digest.sections.get_mut(at)
    {
        section.prefaces.push(Preface::Reworded { from, to, values });
    }
}
