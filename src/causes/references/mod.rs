//! Which changed resources a resource refers to or depends on.

mod place;
mod resolve;
mod target;

use foldhash::HashSet;

pub(super) use resolve::Inputs;
pub(super) use target::{Precision, Target};

use super::changes::{BlockId, Changes, Dependencies, Item};
use crate::address::{segments, without_prefixes};
use crate::input::configuration::{Block, Expression};
use place::Place;
use resolve::resolve;

/// How many of a module's changed blocks a `depends_on` is followed to. Every read beneath it asks.
const MAX_BLOCKS_PER_MODULE: usize = 256;

/// Returns the changed blocks that `item` depends on, if the plan says.
pub(super) fn dependencies<'a>(
    changes: &Changes<'a>,
    item: Item<'_, 'a>,
) -> Option<Vec<Target<'a>>> {
    let Dependencies { blocks, has_data } = changes.dependencies(item)?;
    // `relevant_attributes` stop at a data source, though changes pass through it.
    let precision = if has_data { Precision::Dependency } else { Precision::ListedDependency };
    let target = |block| Target { precision, ..Target::dependency(changes, item, block) };
    Some(blocks.into_iter().map(target).collect())
}

/// Returns the inputs of some expressions in `item`'s own block.
pub(super) fn inputs<'a>(
    changes: &Changes<'a>,
    item: Item<'_, 'a>,
    expressions: &[&'a Expression],
) -> Inputs<'a> {
    if changes.budget.is_spent() {
        return Inputs { dead_ends: 1, ..Inputs::default() };
    }
    let references = expressions.iter().flat_map(|it| without_prefixes(it.references()));
    let start = Place::of(changes, item).map(|place| (place, references.collect()));
    resolve(changes, start.into_iter().collect())
}

/// Returns the inputs of `item`'s `count` or `for_each`, and of those of the modules around it.
pub(super) fn repetition<'a>(changes: &Changes<'a>, item: Item<'_, 'a>) -> Inputs<'a> {
    let references = |block: &'a Block| {
        block.repetition.iter().flat_map(|it| without_prefixes(it.references())).collect()
    };
    let places = Place::around(changes, item);
    resolve(changes, places.filter_map(|it| Some((it.clone(), references(it.block?)))).collect())
}

/// Returns all that the `depends_on` of `item`, and of the modules around it, names.
pub(super) fn depends_on<'a>(changes: &Changes<'a>, item: Item<'_, 'a>) -> Vec<Target<'a>> {
    let blocks = awaited(changes, item).into_iter().filter_map(|name| changes.block(&name));
    blocks.map(|block| Target::dependency(changes, item, block)).collect()
}

/// Returns the names of the blocks in [`depends_on`]. A module stands for those that change.
fn awaited<'a>(changes: &Changes<'a>, item: Item<'_, 'a>) -> Vec<String> {
    let mut blocks = Vec::new();
    for place in Place::around(changes, item) {
        for reference in place.block.iter().flat_map(|block| &block.depends_on) {
            let names: Vec<_> = segments(reference).map(|segment| segment.name).collect();
            match names.as_slice() {
                ["module", name] => {
                    let prefix = place.name_of(&format!("module.{name}."));
                    blocks.extend(changes.blocks_in(&prefix).take(MAX_BLOCKS_PER_MODULE).cloned());
                }
                _ => blocks.push(place.name_of(&names.join("."))),
            }
        }
    }
    blocks
}

/// The dependencies of a block that its configuration shows a reason for.
pub(super) struct Reasons {
    /// What its references and `depends_on` bring in, directly or not.
    pub(super) blocks: HashSet<BlockId>,
    /// How many of its references give out, and so may bring in anything.
    pub(super) dead_ends: usize,
}

pub(super) fn reasons<'a>(changes: &Changes<'a>, item: Item<'_, 'a>) -> Reasons {
    let arguments = item.resource.map(|resource| &resource.block.arguments);
    let (inputs, repetition) =
        (inputs(changes, item, arguments.as_slice()), repetition(changes, item));
    let names: HashSet<_> =
        [inputs.names, repetition.names, awaited(changes, item)].into_iter().flatten().collect();
    Reasons {
        blocks: names.iter().flat_map(|name| changes.reached_through(name)).collect(),
        dead_ends: inputs.dead_ends,
    }
}

/// Returns all of each resource that `item` refers to itself, and not through a module.
pub(super) fn resources<'a>(changes: &Changes<'a>, item: Item<'_, 'a>) -> Vec<Target<'a>> {
    let Some((place, resource)) = Place::of(changes, item).zip(item.resource) else {
        return Vec::new();
    };
    let mut inputs = Inputs::default();
    for reference in without_prefixes(resource.block.arguments.references()) {
        inputs.add(changes, &place, &segments(reference).collect::<Vec<_>>());
    }
    inputs.targets.iter().map(|target| Target::dependency(changes, item, target.block)).collect()
}
