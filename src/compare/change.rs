//! What differs between two changes to one address.

use super::sources::Sources;
use super::{Both, Item, is_same_json, plans, values};
use crate::input::entry::Trees;
use crate::span::Span;
use crate::tree::{Action, Aspect, Change, Difference, Import, Mode};

/// A fact about a change that holds no secret, in words. Two that differ must read differently.
type Fact = fn(&Item<'_>) -> String;

const FACTS: [(Aspect, Fact); 6] = [
    (Aspect::Action, |it| action(it.shown)),
    (Aspect::Object, |it| format!("{} {}", it.shown.mode.name(), it.shown.type_name)),
    (Aspect::Object, |it| match &it.shown.previous_address {
        Some(address) => format!("moved from {address}"),
        None => "not moved".to_owned(),
    }),
    (Aspect::Provider, |it| it.shown.provider.clone()),
    (Aspect::Trigger, |it| trigger(it.shown)),
    (Aspect::Order, |it| format!("number {}", it.rank + 1)),
];

pub(super) fn differences<'a>(pair: Both<Item<'a>>, sources: &mut Sources<'a>) -> Vec<Difference> {
    let mut found = Vec::new();
    for (aspect, fact) in FACTS {
        let [old, new] = pair.each_ref().map(fact);
        found.extend((old != new).then(|| Difference::new(aspect).between(&old, &new)));
    }
    let differs = |tree: fn(&Trees) -> Option<Span>| {
        !is_same_json(pair.map(|it| it.json(tree(&it.entry.trees))))
    };
    if differs(|trees| trees.importing) {
        let [old, new] = pair.map(|it| import(it.shown));
        found.push(Difference::new(Aspect::Object).between(&old, &new));
    }
    // An identity has no mask, so it is not shown.
    if differs(|trees| trees.before_identity) || differs(|trees| trees.after_identity) {
        found.push(Difference::new(Aspect::Object).between("one identity", "another"));
    }
    found.extend(values::differences(pair));

    let [_, new] = pair;
    let declared = (new.shown.mode == Mode::Output)
        .then(|| plans::output_marks(pair.map(|it| it.plan), &new.entry.name))
        .flatten();
    found.extend(declared.or_else(|| values::marks(pair)));
    found.extend(sources.differences(pair));
    found
}

fn action(change: &Change) -> String {
    let order = if change.action == Action::CreateThenDelete { ", creating first" } else { "" };
    let deferral = change.deferred.as_ref().map(|why| format!(", deferred for {why}"));
    format!("{}{order}{}", change.action.name(), deferral.unwrap_or_default())
}

fn trigger(change: &Change) -> String {
    let caller = change.caller.as_ref().map(|caller| format!("called from {caller}"));
    let trigger = change.trigger.iter().flat_map(|trigger| {
        let on_failure = trigger.on_failure.as_ref().map(|it| format!("on failure {it}"));
        [format!("{} of {}", trigger.event, trigger.resource)].into_iter().chain(on_failure)
    });
    let parts: Vec<_> = trigger.chain(caller).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

fn import(change: &Change) -> String {
    match change.import.as_ref().map(Import::quoted_id) {
        Some(Some(id)) => format!("imported from {id}"),
        Some(None) => "imported by its identity".to_owned(),
        None => "not imported".to_owned(),
    }
}
