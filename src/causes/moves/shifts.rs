//! Counted lists in which an element left or joined, so that the rest change places.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::Move;
use super::comparison::mismatches;
use super::matching::{self, Pair};
use super::object::{Group, Object, is_name_at};
use crate::causes::changes::{Changes, Item};
use crate::causes::likeness::{is_identifier, looks_unset, text_of};
use crate::tree::{Action, Edit, Node, Side};

/// A counted list whose elements change places. Terraform sees each position change instead, and
/// replaces or rewrites the object there. No `moved` block can repair that.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shift {
    /// The address of its elements, with `[*]` for their position.
    pub list: String,
    /// The elements that the list no longer has, at their old addresses.
    pub left: Vec<Element>,
    /// The elements that are new to it, at their new addresses.
    pub joined: Vec<Element>,
    /// The elements that stay but get another position, in order. Never empty.
    pub moves: Vec<Move>,
}

/// An element that leaves or joins a list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Element {
    /// Its address.
    pub address: String,
    /// The value that tells it from the others, such as `ben`, unless that is hidden or unknown.
    /// See [`escape`](crate::escape) before printing it.
    pub name: Option<String>,
}

pub(super) fn find<'a>(changes: &Changes<'a>, movable: &[Item<'_, 'a>]) -> Vec<Shift> {
    let mut lists = IndexMap::<_, Vec<_>>::new();
    for &item in movable.iter().filter(|item| item.change.previous_address.is_none()) {
        if let Some((before, _, after)) = split_at_position(item) {
            lists.entry((before, after)).or_default().push(item);
        }
    }
    let (names, groups): (Vec<_>, Vec<_>) =
        lists.iter().filter_map(|(name, items)| Some((name, group(items)?))).unzip();
    // Where the length changes, elements that are merely equal are evidence enough.
    let is_resized = |at: usize| groups.get(at).is_some_and(|it| it.old.len() != it.new.len());
    let mut pairs = HashMap::<_, Vec<_>>::default();
    for pair in matching::pairs(changes, &groups, is_resized) {
        pairs.entry(pair.group).or_default().push(pair);
    }
    let lists = names.iter().zip(&groups).enumerate();
    lists
        .filter_map(|(at, ((before, after), group))| {
            describe(format!("{before}[*]{after}"), group, pairs.remove(&at)?)
        })
        .collect()
}

/// Splits an address around its last position: `module.a`, 2 and `.b.c` for `module.a[2].b.c`.
fn split_at_position<'a>(item: Item<'_, 'a>) -> Option<(&'a str, usize, &'a str)> {
    let address = item.change.address.as_str();
    let keys = item.address.modules.iter().map(|call| call.keys).chain([item.address.key]);
    keys.rev().find_map(|key| {
        let position = key.strip_prefix('[')?.strip_suffix(']')?.parse().ok()?;
        let start = key.as_ptr().addr().checked_sub(address.as_ptr().addr())?;
        Some((address.get(..start)?, position, address.get(start + key.len()..)?))
    })
}

fn position(item: Item<'_, '_>) -> Option<usize> {
    split_at_position(item).map(|(_, position, _)| position)
}

/// Returns the sides of a list's changes, if they may be a shift.
fn group<'c, 'a>(items: &[Item<'c, 'a>]) -> Option<Group<'c, 'a>> {
    let having = |only: Action| {
        let has = |item: &&Item<'_, '_>| item.stays() || item.change.action == only;
        items.iter().filter(has).copied().collect::<Vec<_>>()
    };
    // An update keeps the old id, so only what the configuration changes is compared.
    let (mut attributes, mut has_name) = (HashSet::default(), false);
    for item in items.iter().filter(|item| items.len() > 1 && item.stays()) {
        for attribute in item.change.root().children().filter(|it| is_edited(*it)) {
            let key = attribute.step().key()?;
            let is_set = match item.resource {
                Some(_) => !item.leaves_unset(key),
                None => !attribute.contains_unknown(),
            };
            if is_set {
                attributes.insert(key);
                has_name = has_name || renames(key, attribute);
            }
        }
    }
    let group =
        Group { old: having(Action::Delete), new: having(Action::Create), attributes: None };
    (!attributes.is_empty() && (has_name || group.old.len() != group.new.len()))
        .then_some(Group { attributes: Some(attributes), ..group })
}

fn is_edited(attribute: Node<'_>) -> bool {
    attribute.edit() != Edit::Keep
        && !attribute.before().into_iter().chain(attribute.after()).all(looks_unset)
}

/// Returns whether a name within an attribute changes to another that is known.
fn renames(key: &str, attribute: Node<'_>) -> bool {
    let mut found = false;
    attribute.visit(|steps, node| {
        let keys: Vec<_> =
            [key].into_iter().chain(steps.iter().filter_map(|it| it.key())).collect();
        found |= node.edit() == Edit::Update && node.text().is_some() && is_name_at(&keys);
        node.edit() == Edit::Update && keys.len() < 3
    });
    found
}

fn describe(list: String, group: &Group<'_, '_>, mut pairs: Vec<Pair<'_, '_>>) -> Option<Shift> {
    pairs.sort_by_key(|pair| position(pair.old));
    let keeps_order = pairs.is_sorted_by_key(|pair| position(pair.new));
    let unpaired = |items: &[Item<'_, '_>], paired: HashSet<usize>| -> HashSet<usize> {
        items.iter().map(|item| item.id).filter(|id| !paired.contains(id)).collect()
    };
    let old = unpaired(&group.old, pairs.iter().map(|pair| pair.old.id).collect());
    let new = unpaired(&group.new, pairs.iter().map(|pair| pair.new.id).collect());
    // An element of which neither side is paired is merely edited.
    let elements = |items: &[Item<'_, '_>], side, (ours, theirs): (&HashSet<_>, &HashSet<_>)| {
        let mut items: Vec<_> =
            items.iter().filter(|it| ours.contains(&it.id) && !theirs.contains(&it.id)).collect();
        items.sort_by_key(|&&item| position(item));
        items.into_iter().map(|&item| element(item, side, group)).collect::<Vec<_>>()
    };
    let moved = pairs.iter().filter(|pair| pair.old.id != pair.new.id);
    let address = |item: Item<'_, '_>| item.change.address.clone();
    let shift = Shift {
        list,
        left: elements(&group.old, Side::Before, (&old, &new)),
        joined: elements(&group.new, Side::After, (&new, &old)),
        moves: moved.map(|pair| Move { from: address(pair.old), to: address(pair.new) }).collect(),
    };
    // An element cannot move further than the number of those that leave or join.
    let reach = shift.left.len().max(shift.joined.len());
    let is_within_reach = |pair: &Pair<'_, '_>| {
        position(pair.old)
            .zip(position(pair.new))
            .is_some_and(|(old, new)| old.abs_diff(new) <= reach)
    };
    let is_shift = keeps_order
        && !shift.moves.is_empty()
        && pairs.iter().all(is_within_reach)
        && agree_in_the_rest(group, &pairs);
    is_shift.then_some(shift)
}

/// Returns whether pairs also agree in what stays the same at each position. That is no evidence
/// for a pair, as all elements may share it, but it can speak against one.
fn agree_in_the_rest(group: &Group<'_, '_>, pairs: &[Pair<'_, '_>]) -> bool {
    let kept = group.old.iter().filter(|item| item.stays()).flat_map(|&item| {
        let kept = item.change.root().children().filter(|it| it.edit() == Edit::Keep);
        kept.filter(move |it| !may_be_left_over(item, *it)).filter_map(|it| it.step().key())
    });
    let rest = Group { attributes: Some(kept.collect()), ..Group::default() };
    pairs.iter().all(|pair| {
        // A named element is still itself if it gets, say, the port of its new position.
        let is_named = || Object::new(pair.old, Side::Before, (0, group)).own_names().count() > 0;
        let old = Object::new(pair.old, Side::Before, (0, &rest));
        let mut places = mismatches(&old, &Object::new(pair.new, Side::After, (0, &rest)));
        places.retain(|place| !place.is_hidden() && !place.is_unknown());
        places.is_empty() || is_named() && !places.iter().any(|place| place.tells_apart(&old))
    })
}

/// Returns whether an attribute may be the provider's, which an update leaves at its position.
fn may_be_left_over(item: Item<'_, '_>, attribute: Node<'_>) -> bool {
    let key = attribute.step().key().unwrap_or_default();
    let is_id = |text| key == "id" || is_identifier(key, text);
    item.change.action.updates()
        && item.leaves_unset(key)
        && (item.resource.is_some() || attribute.before().and_then(text_of).is_some_and(is_id))
}

fn element(item: Item<'_, '_>, side: Side, group: &Group<'_, '_>) -> Element {
    let object = Object::new(item, side, (0, group));
    let only = object.facts.first().filter(|_| object.facts.len() == 1);
    let name =
        object.facts.iter().filter(|it| it.is_name()).min_by_key(|it| it.keys.len()).or(only);
    Element { address: item.change.address.clone(), name: name.map(|it| it.text.to_owned()) }
}
