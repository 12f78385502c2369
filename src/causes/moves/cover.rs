//! Chooses the `moved` block for each rename: one for a whole module or resource, where Terraform
//! would accept it and it would move nothing else.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::Move;
use super::matching::Pair;
use crate::address::Address;
use crate::input::Plan;
use crate::tree::Reason;

pub(super) fn blocks(plan: &Plan, pairs: &[Pair<'_, '_>]) -> Vec<Move> {
    let addresses = || pairs.iter().map(|it| (&*it.old.change.address, &*it.new.change.address));
    let options: Vec<_> = addresses().map(|(from, to)| wholes(from, to)).collect();
    let covered = count(options.iter().flatten().copied());
    let arriving = count(addresses().flat_map(|(_, to)| scopes(to)));
    let stored =
        if covered.values().any(|&count| count > 1) { stored(plan) } else { HashSet::default() };
    let occupants = count(stored.iter().flat_map(|address| scopes(address)));
    let gone: HashSet<_> = (pairs.iter().map(|pair| pair.old.change))
        .filter(|change| change.reason == Some(Reason::NoModule))
        .filter_map(|change| change.module.as_deref())
        .collect();

    let is_fit = |&(from, to): &(&str, &str)| {
        let count = covered.get(&(from, to));
        count.is_some_and(|&count| count > 1)
            && occupants.get(from) == count
            && arriving.get(to) == count
            && !occupants.contains_key(to)
            && !scopes(to).contains(&from)
            && (gone.contains(from) || is_undeclared(plan, from))
    };
    (addresses().zip(&options))
        .map(|(own, options)| options.iter().rev().copied().find(is_fit).unwrap_or(own))
        .map(|(from, to)| Move { from: from.to_owned(), to: to.to_owned() })
        .collect()
}

/// Returns what encloses an address, from the inside out. For `module.a[0].b.c[1]` that is
/// `module.a[0].b.c`, `module.a[0]` and `module.a`.
fn scopes(address: &str) -> Vec<&str> {
    let parsed = Address::parse(address);
    let mut ends = Vec::new();
    for call in &parsed.modules {
        let name_end = ends.last().map_or(0, |end| end + 1) + "module.".len() + call.name.len();
        ends.extend([name_end, name_end + call.keys.len()]);
    }
    ends.push(address.len() - parsed.key.len());
    ends.dedup();
    ends.iter().rev().filter_map(|&end| address.get(..end)).collect()
}

/// Returns the pairs of scopes whose move takes `from` to `to`, from the inside out.
fn wholes<'a>(from: &'a str, to: &'a str) -> Vec<(&'a str, &'a str)> {
    let theirs = scopes(to);
    let counterpart = |scope: &'a str| {
        let other = to.strip_suffix(from.strip_prefix(scope)?)?;
        theirs.contains(&other).then_some((scope, other))
    };
    scopes(from).into_iter().filter_map(counterpart).collect()
}

/// Returns the address of every object that exists. A plan with `-target` lists only some.
fn stored(plan: &Plan) -> HashSet<Cow<'_, str>> {
    let listed = plan.resources.iter().filter(|entry| entry.trees.before.is_some());
    let listed = listed.flat_map(|entry| entry.previous_address.iter().chain([&entry.address]));
    let all = plan.state.objects.iter().map(|object| object.address(&plan.text));
    let all = all.chain(listed.map(|address| Cow::from(address.as_str())));
    all.filter(|address| !Address::parse(address).resource.starts_with("data.")).collect()
}

/// Terraform refuses to move from something that the configuration still has.
fn is_undeclared(plan: &Plan, scope: &str) -> bool {
    let Some(configuration) = plan.configuration() else { return false };
    // With a dot after it, the scope of a module reads as an address without a resource.
    let inside = format!("{scope}.");
    match Address::parse(&inside) {
        module if module.resource.is_empty() => configuration.module_of(&module).is_none(),
        _ => configuration.resource(&Address::parse(scope)).is_none(),
    }
}

fn count<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
