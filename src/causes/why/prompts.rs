//! What sets off a change without passing through an attribute.

use foldhash::HashSet;

use super::finding::Finding;
use super::roots::{Origin, Rule, Vertex};
use super::upstream::Upstream;
use crate::causes::Cause;
use crate::causes::changes::Item;
use crate::causes::references::{self, Target};
use crate::tree::Mode;

/// Returns the changes that make a data source wait until apply: any change to a resource that it
/// refers to itself, or that its or its modules' `depends_on` names.
pub(super) fn awaited<'a>(upstream: &mut Upstream<'_, 'a>, read: Item<'_, 'a>) -> Vec<Origin> {
    let changes = upstream.changes;
    let mut targets = references::depends_on(changes, read);
    targets.extend(references::resources(changes, read));
    let items = targets.iter().filter_map(|target| upstream.items(target)).flatten();
    let pending = items.filter(|item| !item.is_drift && item.change.mode == Mode::Managed);
    let mut origins: Vec<_> = pending.map(|item| Origin::change(item.id)).collect();
    // A module of a thousand changes makes one link for all those past the first few.
    if let Some(rest) = origins.get(Cause::MAX_ROOTS..).filter(|rest| !rest.is_empty()) {
        let vertex: Vertex =
            upstream.graph.add(Rule::Each(rest.iter().map(|it| it.vertex).collect()));
        origins.truncate(Cause::MAX_ROOTS);
        origins.push(Origin { vertex, change: None, leaf: None });
    }
    origins
}

/// Finds what `replace_triggered_by` may name. A plan does not say, so it is any changed value
/// of any dependency.
pub(super) fn trigger<'a>(
    upstream: &mut Upstream<'_, 'a>,
    item: Item<'_, 'a>,
    dependencies: &[Target<'a>],
) -> Option<Finding> {
    // It can name only the resources of its own module.
    let depth = item.address.modules.len();
    let is_beside = |target: &&Target<'a>| {
        let other = upstream.changes.sample(target.block);
        target.shared_keys == depth && other.is_some_and(|it| it.address.modules.len() == depth)
    };
    // A trigger is not among the plan's `relevant_attributes`.
    let targets: Vec<_> = dependencies.iter().filter(is_beside).map(Target::in_full).collect();

    // With `-refresh=false`, a new trigger is not yet among the dependencies. So those that the
    // block names itself prove nothing, and those that they bring in prove little.
    let changes = upstream.changes;
    let named = [references::depends_on(changes, item), references::resources(changes, item)];
    let named: HashSet<_> = named.iter().flatten().map(|target| target.block).collect();
    let are_among = |blocks: &HashSet<_>| targets.iter().all(|it| blocks.contains(&it.block));
    if are_among(&named) {
        return None;
    }
    let is_in_doubt = are_among(&upstream.reasons(item).blocks);

    let pools = upstream.pools(targets)?;
    let candidates = pools.iter().flat_map(|pool| [pool.unknown.any, pool.known.any]).flatten();
    let origins = vec![Origin { leaf: None, ..Origin::one_of(&mut upstream.graph, candidates)? }];
    Some(if is_in_doubt { Finding::FollowsInPart(origins) } else { Finding::Follows(origins) })
}

/// Why an instance comes or goes.
pub(super) enum Repetition {
    /// Nothing that its `count` or `for_each` uses changes.
    Untouched,
    /// It repeats over a resource whose instance of the same key comes or goes too.
    Mirrors(Origin),
    Undecided,
}

pub(super) fn repetition<'a>(upstream: &mut Upstream<'_, 'a>, item: Item<'_, 'a>) -> Repetition {
    let changes = upstream.changes;
    let inputs = references::repetition(changes, item);
    let is_sole = (inputs.resources, inputs.settings, inputs.dead_ends) == (1, 0, 0);
    let key = item.keys.iter().rev().find(|key| !key.is_empty()).copied();
    for target in inputs.targets.iter().filter(|it| is_sole && it.path.is_empty()) {
        let mut twin = target.clone();
        twin.keys.pop();
        twin.keys.push(key);
        let mut twins = key.and_then(|_| upstream.items(&twin)).into_iter().flatten();
        if let Some(twin) = twins.find(|twin| twin.change.action == item.change.action) {
            return Repetition::Mirrors(Origin::change(twin.id));
        }
    }
    let may_be_reached =
        inputs.dead_ends > 0 && changes.dependencies(item).is_none_or(|all| !all.blocks.is_empty());
    if inputs.targets.is_empty() && !may_be_reached {
        Repetition::Untouched
    } else {
        Repetition::Undecided
    }
}
