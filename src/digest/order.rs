//! Puts groups in the order in which they should be read.

use std::cmp::Reverse;

use super::gather::gather;
use super::{Group, Topic};
use crate::tree::Action;

/// A group and the groups that follow from it.
pub(super) struct Family<'a> {
    pub(super) group: Group<'a>,
    pub(super) followers: Vec<Self>,
}

/// Returns the groups, each directly before those that follow from it.
pub(super) fn order(topic: Topic, mut families: Vec<Family<'_>>) -> Vec<Group<'_>> {
    if topic != Topic::Outputs {
        // Within one sort of action, what does most harm comes first, and the crowd last.
        families.sort_by_cached_key(|family| {
            let (worst, destroyed) = family.weight();
            (Reverse((worst, destroyed)), family.group.members.len() > 1)
        });
    }
    if topic == Topic::Renamed {
        // What goes stands directly above what comes in its place.
        let by_type = families.into_iter().map(|family| {
            (family.group.members.first().map(|member| &member.change.type_name), family)
        });
        families = gather(by_type).into_iter().flat_map(|(_, families)| families).collect();
    }
    let flatten = |Family { group, followers }| [group].into_iter().chain(order(topic, followers));
    families.into_iter().flat_map(flatten).collect()
}

impl Family<'_> {
    /// Returns the greatest concern in the family, and how many of the followers are destroyed.
    fn weight(&self) -> (u8, usize) {
        self.followers.iter().fold((concern(self.group.action), 0), |(worst, destroyed), it| {
            let Group { action, members, .. } = &it.group;
            let own = if action.is_destructive() { members.len() } else { 0 };
            let (its_worst, beneath) = it.weight();
            (worst.max(its_worst), destroyed + own + beneath)
        })
    }
}

/// Ranks actions by how much they should worry a reviewer.
fn concern(action: &Action) -> u8 {
    match action {
        _ if action.replaces() => 6,
        _ if action.destroys() => 7,
        Action::Other(_) | Action::Forget => 5,
        Action::Update => 4,
        Action::Create => 3,
        Action::Invoke => 2,
        Action::Read => 1,
        _ => 0,
    }
}
