//! Chooses the `moved` blocks for each rename: one for a whole module or resource, where Terraform
//! would accept it and it would move nothing else.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::Move;
use super::matching::Pair;
use super::scopes::{resource_of, scopes, wholes};
use crate::address::Address;
use crate::input::Plan;
use crate::tree::Reason;

/// A key that an object has only between two blocks.
const SPARE_KEY: &str = r#"["plandiff-in-transit"]"#;

/// Returns the blocks that each pair needs. The last brings the object to its new address.
pub(super) fn blocks(plan: &Plan, pairs: &[Pair<'_, '_>]) -> Vec<Vec<Move>> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let addresses = || pairs.iter().map(|it| (&*it.old.change.address, &*it.new.change.address));
    let options: Vec<_> = addresses().map(|(from, to)| wholes(from, to)).collect();
    let covered = count(options.iter().flatten().copied());
    let arriving = count(addresses().flat_map(|(_, to)| scopes(to)));
    let stored = stored(plan);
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
            && (gone.contains(from) && names_instances(from, to) || is_undeclared(plan, from))
    };
    let implied = implied(plan);
    let block = |from: &str, to: &str| Move { from: from.to_owned(), to: to.to_owned() };
    let blocks = |(pair, options): (&Pair<'_, '_>, &Vec<_>)| {
        if let Some((from, to)) = options.iter().rev().copied().find(is_fit) {
            return vec![block(from, to)];
        }
        let (from, to) = (&*pair.old.change.address, &*pair.new.change.address);
        let implied = [from, to].into_iter().filter_map(|it| implied.get(resource_of(it)));
        let mut blocks: Vec<_> = implied.map(|(from, to)| block(from, to)).collect();
        // A whole resource cannot leave a block that is still declared, nor join other instances.
        let is_declared = pair.old.change.reason == Some(Reason::WrongRepetition);
        if !names_instances(from, to) && (is_declared || occupants.contains_key(to)) {
            let spare = format!("{from}{SPARE_KEY}");
            blocks.extend([block(from, &spare), block(&spare, to)]);
        } else {
            blocks.push(block(from, to));
        }
        blocks
    };
    pairs.iter().zip(&options).map(blocks).collect()
}

/// Without a key at the end of either address, a block moves a whole resource or module call.
fn names_instances(from: &str, to: &str) -> bool {
    from.ends_with(']') || to.ends_with(']')
}

/// Returns the moves between `a.b` and `a.b[0]`, by resource. Terraform makes them unasked, but
/// only while no block names the resource. It accepts a repeat of one that was asked for.
fn implied(plan: &Plan) -> HashMap<&str, (&str, &str)> {
    let entries = plan.resources.iter();
    let moves = entries.filter_map(|it| Some((it.previous_address.as_deref()?, &*it.address)));
    let is_first_of = |instance: &str, resource| instance.strip_suffix("[0]") == Some(resource);
    moves
        .filter(|&(from, to)| is_first_of(from, to) || is_first_of(to, from))
        .map(|(from, to)| (resource_of(to), (from, to)))
        .collect()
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
