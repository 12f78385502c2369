//! Restores the marks that were lost: finds the secrets of a run before any plan is diffed.
//!
//! 1. [`marks`] and [`variables`] list what is marked, and [`learn`] takes it apart.
//! 2. [`strength`] says which secrets could not occur by chance. Those are hidden everywhere.
//! 3. [`drops`] looks for where an ordinary secret loses its mark, and [`flow`] follows the
//!    configuration from there.
//! 4. [`rotation`] adds what stands in a secret's place on the other side of a change.
//!
//! The walk then asks each entry's [`Scope`] where the copies in a string are.

mod alignments;
mod catalogue;
mod copies;
mod drops;
mod facing;
mod flow;
mod index;
mod learn;
mod literals;
mod marks;
mod rotation;
mod scope;
mod search;
mod stored;
mod strength;
mod surroundings;
mod unescape;
mod variables;

use foldhash::HashMap;

use catalogue::{Catalogue, Id};
pub(super) use copies::Copies;
use flow::{Flow, Origin, Outlet, Reach};
use learn::{Rank, Secret};
use literals::Literals;
pub(super) use scope::Scope;

use super::context::{Context, Listed, Section};
use super::parsed::ParsedEntry;
use crate::input::entry::Entry;
use crate::parallel;

/// The secrets of all the plans of a run.
#[derive(Default)]
pub(super) struct Secrets {
    catalogue: Catalogue,
    /// What is marked at each address, in any of the plans. Sorted.
    own: HashMap<String, Vec<(Id, Rank)>>,
    /// Where ordinary secrets can have got to, in each plan.
    flows: Vec<Flow>,
}

/// The secrets that one place in a plan marks.
struct Holding {
    holder: Holder,
    secrets: Vec<Secret>,
}

enum Holder {
    /// The address of a resource, a data source or an action.
    Resource(String),
    /// The address of an output of the root module.
    Output(String),
    /// All the sensitive variables, and outputs of child modules, that have one value.
    Declared(Vec<Outlet>),
}

impl Holder {
    fn of((section, entry): Listed<'_>) -> Self {
        let address = entry.address.clone();
        if section == Section::Outputs { Self::Output(address) } else { Self::Resource(address) }
    }
}

/// A plan, with the objects of its state that matter here.
struct Surveyed<'a> {
    context: &'a Context<'a>,
    stored: Vec<Entry>,
}

impl Surveyed<'_> {
    fn entries(&self) -> Vec<Listed<'_>> {
        let stored = self.stored.iter().map(|entry| (Section::Resources, entry));
        stored.chain(self.context.entries()).collect()
    }
}

/// Finds the secrets of the plans, which keep their positions.
pub(super) fn find(plans: &[Context<'_>], parallel: bool) -> Secrets {
    let plans = parallel::map(parallel, plans, |context| Surveyed {
        context,
        stored: stored::entries(context),
    });
    let mut holdings: Vec<Vec<Holding>> = parallel::map(parallel, &plans, |plan| {
        marks::of(plan).into_iter().chain(variables::of(plan.context)).collect()
    });
    if holdings.iter().all(Vec::is_empty) {
        return Secrets::default();
    }
    let secrets = Secrets::new(&plans, &holdings);
    let mut has_rotated = false;
    for (plan, holdings) in plans.iter().zip(&mut holdings) {
        let rotated = rotation::of(plan.context, &secrets);
        has_rotated |= !rotated.is_empty();
        holdings.extend(rotated);
    }
    if has_rotated { Secrets::new(&plans, &holdings) } else { secrets }
}

impl Secrets {
    fn new(plans: &[Surveyed<'_>], holdings: &[Vec<Holding>]) -> Self {
        let mut secrets = Self::default();
        secrets.catalogue.reserve(holdings.iter().flatten().map(|it| it.secrets.len()).sum());
        let mut held = Vec::new();
        for holdings in holdings {
            let ids = |holding: &Holding| -> Vec<_> {
                let all = holding.secrets.iter();
                all.map(|secret| (secrets.catalogue.add(secret), secret.rank)).collect()
            };
            let ids: Vec<_> = holdings.iter().map(ids).collect();
            held.push(holdings.iter().map(|holding| &holding.holder).zip(ids).collect::<Vec<_>>());
        }
        secrets.catalogue.finish();
        for (holder, ids) in held.iter().flatten() {
            let ordinary = ids.iter().filter(|(id, _)| secrets.catalogue.is_ordinary(*id));
            if let Holder::Resource(address) | Holder::Output(address) = holder
                && ordinary.clone().next().is_some()
            {
                secrets.own.entry(address.clone()).or_default().extend(ordinary);
            }
        }
        for own in secrets.own.values_mut() {
            // Of a secret's ranks, the highest comes first and is kept.
            own.sort_unstable_by_key(|&(id, rank)| (id, std::cmp::Reverse(rank)));
            own.dedup_by_key(|own| own.0);
        }
        let origins: Vec<Vec<Origin>> = drops::find(plans, &held, &secrets);
        secrets.flows = flow::follow(
            plans.iter().map(|plan| plan.context.plan),
            &origins,
            &mut secrets.catalogue,
        );
        secrets
    }

    /// Returns the secrets to hide in one entry of a plan.
    pub(super) fn scope<'a>(
        &'a self,
        plan: &'a Context<'_>,
        listed: Listed<'_>,
        parsed: &'a ParsedEntry<'_>,
    ) -> Scope<'a> {
        let flow = self.flows.get(plan.position);
        let reach = flow.map(|flow| flow.reach(plan.plan, listed, parsed)).unwrap_or_default();
        self.scope_with(reach, &parsed.entry.address, Literals::of(plan.plan, parsed))
    }

    /// Returns the message of a failing check, which may quote any value, without its secrets.
    pub(super) fn redact(&self, message: &str) -> String {
        let copies = self.scope_with(Reach::ALL, "", Literals::default()).copies_in_text(message);
        copies.redact(message, 0..message.len()).into_owned()
    }

    fn scope_with<'a>(&'a self, reach: Reach, address: &str, literals: Literals<'a>) -> Scope<'a> {
        let own = self.own.get(address).map_or(&[][..], Vec::as_slice);
        Scope::new(&self.catalogue, own, reach, literals)
    }
}
