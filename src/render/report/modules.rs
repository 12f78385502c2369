//! How many changes each module has.

use super::headings;
use crate::address::Address;
use crate::digest::{Detail, Digest, Topic, gather};
use crate::escape;

/// Returns the counts of a summary by module, with the instances of one module together.
pub(super) fn counts(digest: &Digest<'_>) -> Vec<(String, String)> {
    let is_counted = |topic| {
        digest.detail == Detail::Summary
            && matches!(topic, Topic::Destructive | Topic::Renamed | Topic::Changes)
    };
    let groups = digest.sections.iter().filter(|it| is_counted(it.topic)).flat_map(|it| &it.groups);
    let members = groups.flat_map(|group| &group.members).map(|member| {
        let calls = Address::parse(&member.change.address).modules;
        let module: Vec<_> = calls.iter().flat_map(|call| ["module", call.name]).collect();
        let plans = if member.plans.is_empty() { digest.plans.len() } else { member.plans.len() };
        (module, (&member.change.action, plans))
    });
    let mut modules = gather(members);
    modules.sort_by(|a, b| a.0.cmp(&b.0));
    modules.truncate(if modules.len() > 1 { modules.len() } else { 0 });
    let worded = |(module, changes): (Vec<&str>, Vec<_>)| {
        let name = if module.is_empty() { "(root)".to_owned() } else { module.join(".") };
        (escape::line(&name).into_owned(), headings::tally(changes.into_iter()))
    };
    modules.into_iter().map(worded).collect()
}
