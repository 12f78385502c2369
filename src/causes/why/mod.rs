//! Decides of each change whether it is its own or follows from others.
//!
//! 1. A change is cut into [`leaves`], which are sorted into [`arguments`].
//! 2. References and dependencies give each argument the candidates [`upstream`].
//! 3. The rules for [`unknown`] and for [`known`] values choose among those by value.
//! 4. The [`judge`] adds up the findings in a [`tally`], and [`roots`] are carried along the links.

mod arguments;
mod conclusion;
mod doubts;
mod finding;
mod judge;
mod known;
mod leaves;
mod pool;
mod prompts;
mod roots;
mod situation;
mod tally;
mod unknown;
mod upstream;

use foldhash::HashMap;

use super::Cause;
use super::changes::Changes;
use crate::tree::Action;
use judge::Judge;
use upstream::Upstream;

/// Returns the cause of each of the diff's resources, in their order.
pub(super) fn find(changes: &Changes<'_>) -> Vec<Cause> {
    let drift: HashMap<_, _> = (changes.all().filter(|item| item.is_drift))
        .map(|item| (item.change.address.as_str(), item))
        .collect();
    let vanished = drift.iter().filter(|(_, drift)| drift.change.action == Action::Delete);
    let mut judge = Judge {
        upstream: Upstream::new(changes),
        vanished: vanished.map(|(address, _)| *address).collect(),
        has_reads: changes.all().any(|item| item.change.action == Action::Read),
    };
    let tallies: Vec<_> = changes.all().map(|item| judge.change(item)).collect();
    let resources = changes.all().zip(tallies).filter(|(item, _)| !item.is_drift);
    resources
        .map(|(item, tally)| {
            let mut cause = conclusion::cause(&mut judge.upstream, item, tally);
            if let Some(&drift) = drift.get(item.change.address.as_str()) {
                cause.links.extend(conclusion::undone(&mut judge.upstream, drift, item));
            }
            cause
        })
        .collect()
}
