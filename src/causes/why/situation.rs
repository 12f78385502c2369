//! Judges one argument: gathers what it can draw on, and hands its leaves to the rules.

use std::rc::Rc;

use foldhash::HashSet;

use super::arguments::Argument;
use super::finding::{Finding, Findings};
use super::pool::{Offers, Pool};
use super::roots::Origin;
use super::upstream::Upstream;
use super::{known, unknown};
use crate::causes::changes::{Changes, Item};
use crate::causes::references::{self, Target};
use crate::input::configuration::Expression;
use crate::tree::{Action, Mode};

/// What the rules know of an argument besides its candidates.
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(super) struct Situation<'s, 'a> {
    changes: &'s Changes<'a>,
    /// The addresses of the objects that vanished outside Terraform.
    vanished: &'s HashSet<&'a str>,
    pub(super) item: Item<'s, 'a>,
    pub(super) argument: &'s Argument<'s, 'a>,
    /// Whether every reference is taken to be used, and none to be an untaken arm.
    pub(super) uses_all: bool,
    pub(super) has_dead_end: bool,
    /// Whether it refers to a setting, which may have been edited.
    pub(super) has_settings: bool,
    /// Whether its unknown candidates are mere dependencies, which may be there for another reason.
    pub(super) may_be_unrelated: bool,
    /// Whether there may be candidates that the plan gives no hint of.
    pub(super) is_blind: bool,
}

impl Situation<'_, '_> {
    /// Returns whether the argument is a function call that refers to nothing.
    pub(super) fn calls_function_alone(&self) -> bool {
        let is_call = |it: &Expression| matches!(it, Expression::References(all) if all.is_empty());
        self.argument.expressions.iter().copied().any(is_call)
    }

    /// Returns whether an origin of which no old value is seen may have fed the argument before,
    /// as a data source may, or an object that is created because it vanished.
    pub(super) fn is_fed_again(&self, origin: Origin) -> bool {
        origin.change.and_then(|id| self.changes.get(id)).is_some_and(|source| {
            source.change.mode == Mode::Data
                || self.vanished.contains(source.change.address.as_str())
        })
    }
}

/// Returns whether an unknown value forces the replacement.
fn is_dragged_along(item: Item<'_, '_>) -> bool {
    item.change.root().children().any(|it| it.forces_replacement() && it.contains_unknown())
}

fn offer_unknowns(pools: Option<&[Rc<Pool<'_>>]>) -> bool {
    pools.into_iter().flatten().any(|pool| pool.unknown.any.is_some())
}

/// Returns whether some dependency with an unknown value can be there only for the sake of an
/// argument that has so many dead ends.
fn must_come_here<'a>(
    upstream: &mut Upstream<'_, 'a>,
    item: Item<'_, 'a>,
    dependencies: &[Target<'a>],
    dead_ends: usize,
) -> bool {
    let reasons = upstream.reasons(item);
    let rest = dependencies.iter().filter(|it| !reasons.blocks.contains(&it.block)).cloned();
    reasons.dead_ends == dead_ends && offer_unknowns(upstream.pools(rest.collect()).as_deref())
}

/// `dependencies` stand in wherever references give out, if the plan has them.
pub(super) fn judge<'a>(
    upstream: &mut Upstream<'_, 'a>,
    vanished: &HashSet<&'a str>,
    (item, dependencies): (Item<'_, 'a>, Option<&[Target<'a>]>),
    argument: &Argument<'_, 'a>,
) -> Findings {
    let changes = upstream.changes;
    let inputs = references::inputs(changes, item, &argument.expressions);
    let is_forcing = argument.leaves.iter().any(|(_, leaf)| leaf.forces_replacement);
    let is_unset = argument.expressions.is_empty();
    let has_dead_end = inputs.dead_ends > 0 || argument.may_be_dynamic || is_unset && is_forcing;
    let uses_all = !inputs.may_be_choice() && !argument.may_be_dynamic;
    let has_settings = inputs.settings > 0;
    let mut pools = upstream.pools(inputs.targets);
    let mut may_be_unrelated = false;
    if has_dead_end && let Some(dependencies) = dependencies {
        may_be_unrelated = argument.leaves.iter().any(|(_, leaf)| leaf.is_unknown())
            && !offer_unknowns(pools.as_deref())
            && !must_come_here(upstream, item, dependencies, inputs.dead_ends);
        let more = upstream.pools(dependencies.to_vec());
        pools = pools.zip(more).map(|(pools, more)| [pools, more].concat());
    }
    let at = Situation {
        changes,
        vanished,
        item,
        argument,
        uses_all,
        has_dead_end,
        has_settings,
        may_be_unrelated,
        is_blind: pools.is_none() || has_dead_end && dependencies.is_none(),
    };
    let mut pools = pools.unwrap_or_default();

    let offers = Offers(pools.iter().map(|pool| &pool.unknown).collect());
    let mut findings = unknown::judge(&mut upstream.graph, &at, &offers);
    let is_literal = |it: &&Expression| matches!(it, Expression::Constant(_));
    if argument.expressions.iter().all(is_literal)
        && (!has_dead_end || offers.is_empty() && !at.is_blind)
    {
        findings.leaves.iter_mut().for_each(|(_, finding)| *finding = Finding::Computed);
    }

    let judged: HashSet<_> = findings.leaves.iter().map(|(id, _)| *id).collect();
    let rest: Vec<_> =
        argument.leaves.iter().copied().filter(|it| !judged.contains(&it.0)).collect();
    if matches!(item.change.action, Action::Read | Action::Create) {
        // There is no old value, so nothing says whether these changed.
        findings.leaves.extend(rest.iter().map(|(id, _)| (*id, Finding::Undecided)));
    } else if !rest.is_empty() {
        // One variable that replaces a network and renumbers its subnets is one edit, not many.
        if has_settings && is_dragged_along(item) {
            let targets = dependencies.into_iter().flatten().map(Target::in_full).collect();
            pools.extend(upstream.pools(targets).unwrap_or_default());
        }
        let offers = Offers(pools.iter().map(|pool| &pool.known).collect());
        let known = known::judge(&mut upstream.graph, &at, &rest, &offers);
        findings.leaves.extend(known.leaves);
        findings.somewhere.extend(known.somewhere);
    }
    findings
}
