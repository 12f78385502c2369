//! Follows an expression's references through modules, to the changed resources that they name.

use super::changes::{BlockId, Changes, Item, bare_key, block_name};
use crate::address::{Segment, segments};
use crate::input::configuration::{Block, Configuration, Expression, Module};

/// How many variables and outputs one argument is followed through. They can fan out
/// exponentially, and in a damaged plan they can form a cycle.
const MAX_HOPS: usize = 256;

/// What an argument's value can come from.
#[derive(Default)]
pub(super) struct Inputs<'a> {
    /// The changed resources among them, once for each reference.
    pub(super) targets: Vec<Target<'a>>,
    /// How many references can bring a new value, whether or not the plan shows one.
    pub(super) count: usize,
    /// Whether one ends where the plan does not say what comes next, as at a local.
    pub(super) has_dead_end: bool,
}

/// Some instances of a block, and the part of them that is used.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Target<'a> {
    pub(super) block: BlockId,
    /// The leading keys that an instance must have. `None` stands for any.
    pub(super) keys: Vec<Option<&'a str>>,
    /// How many of the keys are those of the referring resource's own modules.
    pub(super) shared_keys: usize,
    /// The names that lead to the attribute. Empty for the whole object.
    pub(super) path: Vec<&'a str>,
    pub(super) precision: Precision,
}

/// How much the plan says of a [`Target`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Precision {
    /// It is among the dependencies, perhaps indirectly or only for order.
    Dependency,
    /// It is referred to, but as in `a.b[*].id`, where the instance or the attribute is lost.
    Resource,
    /// One attribute of one instance is referred to.
    Attribute,
}

impl<'a> Target<'a> {
    /// Stands for all of a block that `item` depends on. Where both lie in one module, only the
    /// same instance of that module can be meant.
    pub(super) fn dependency(changes: &Changes<'a>, item: Item<'_, 'a>, block: BlockId) -> Self {
        let shared_keys = changes.sample(block).map_or(0, |other| {
            let calls = item.address.modules.iter().zip(&other.address.modules);
            calls.take_while(|(ours, theirs)| ours.name == theirs.name).count()
        });
        let keys = item.keys.iter().take(shared_keys).copied().map(Some).collect();
        Self { block, keys, shared_keys, path: Vec::new(), precision: Precision::Dependency }
    }

    /// Returns the keys that are fixed, up to the first that is not.
    pub(super) fn leading_keys(&self) -> Vec<&'a str> {
        self.keys.iter().map_while(|key| *key).collect()
    }

    pub(super) fn covers(&self, item: Item<'_, '_>) -> bool {
        self.keys.iter().zip(&item.keys).all(|(wanted, key)| wanted.is_none_or(|it| it == *key))
    }
}

/// Returns the inputs of some expressions in `item`'s own block.
pub(super) fn inputs<'a>(
    changes: &Changes<'a>,
    item: Item<'_, 'a>,
    expressions: &[&'a Expression],
) -> Inputs<'a> {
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
    let mut blocks = Vec::new();
    for place in Place::around(changes, item) {
        for reference in place.block.iter().flat_map(|block| &block.depends_on) {
            let names: Vec<_> = segments(reference).map(|segment| segment.name).collect();
            match names.as_slice() {
                ["module", name] => {
                    blocks.extend(changes.blocks_in(&place.name_of(&format!("module.{name}."))));
                }
                _ => blocks.extend(changes.block(&place.name_of(&names.join(".")))),
            }
        }
    }
    blocks.into_iter().map(|block| Target::dependency(changes, item, block)).collect()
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

/// A plan lists `a.b[0].id` as itself, `a.b[0]` and `a.b`.
fn without_prefixes(references: Vec<&str>) -> impl Iterator<Item = &str> {
    let mut previous = "";
    references.into_iter().filter(move |&reference| {
        let rest = std::mem::replace(&mut previous, reference).strip_prefix(reference);
        !rest.is_some_and(|rest| rest.starts_with(['.', '[']))
    })
}

/// Where an expression stands.
#[derive(Clone)]
struct Place<'a> {
    configuration: &'a Configuration,
    module: &'a Module,
    /// The name of each module call that leads here, and its key if that is known.
    calls: Vec<(&'a str, Option<&'a str>)>,
    shared_keys: usize,
    /// The block whose `each.value` is meant.
    block: Option<&'a Block>,
    /// Whether all of the expression's value is used, and not only some part.
    is_whole: bool,
}

impl<'a> Place<'a> {
    fn of(changes: &Changes<'a>, item: Item<'_, 'a>) -> Option<Self> {
        let configuration = changes.plan.configuration()?;
        let module = configuration.module_of(&item.address)?;
        let calls = item.address.modules.iter().map(|call| (call.name, Some(bare_key(call.keys))));
        Some(Self {
            configuration,
            module: configuration.module(module)?,
            calls: calls.collect(),
            shared_keys: item.address.modules.len(),
            block: item.resource.map(|resource| &resource.block),
            is_whole: true,
        })
    }

    /// Returns `item`'s own block, then the `module` blocks around it.
    fn around(changes: &Changes<'a>, item: Item<'_, 'a>) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Self::of(changes, item), Self::caller)
    }

    fn caller(&self) -> Option<Self> {
        let (parent, call) = self.module.call.as_ref()?;
        let calls = self.calls.split_last()?.1.to_vec();
        Some(Self {
            module: self.configuration.module(*parent)?,
            shared_keys: self.shared_keys.min(calls.len()),
            calls,
            block: Some(call),
            ..*self
        })
    }

    fn callee(&self, call: Segment<'a>) -> Option<Self> {
        let module = self.configuration.module(*self.module.children.get(call.name)?)?;
        let mut calls = self.calls.clone();
        calls.push((call.name, first_key(call)));
        Some(Self { module, calls, block: None, ..*self })
    }

    fn using(mut self, is_whole: bool) -> Self {
        self.is_whole &= is_whole;
        self
    }

    fn name_of(&self, rest: &str) -> String {
        block_name(self.calls.iter().map(|call| call.0), rest)
    }
}

fn first_key(segment: Segment<'_>) -> Option<&str> {
    Some(bare_key(segment.keys)).filter(|_| !segment.keys.is_empty())
}

fn resolve<'a>(changes: &Changes<'a>, mut pending: Vec<(Place<'a>, Vec<&'a str>)>) -> Inputs<'a> {
    let (mut inputs, mut hops) = (Inputs::default(), 0);
    while let Some((place, references)) = pending.pop() {
        for reference in references {
            let segments: Vec<_> = segments(reference).collect();
            let Some((next, expressions)) = hop(&place, &segments) else {
                inputs.add(changes, &place, &segments);
                continue;
            };
            for expression in expressions {
                hops += 1;
                if hops > MAX_HOPS {
                    inputs.count += 1;
                    inputs.has_dead_end = true;
                    break;
                }
                pending.push((next.clone(), without_prefixes(expression.references()).collect()));
            }
        }
    }
    inputs
}

/// Returns the expressions that a variable, an output or `each.value` stands for.
fn hop<'a>(
    place: &Place<'a>,
    reference: &[Segment<'a>],
) -> Option<(Place<'a>, Vec<&'a Expression>)> {
    let [kind, name, rest @ ..] = reference else { return None };
    match (kind.name, name.name) {
        ("var", variable) => {
            let caller = place.caller()?.using(rest.is_empty() && name.keys.is_empty());
            let argument = caller.block?.arguments.get(variable);
            Some((caller, argument.into_iter().collect()))
        }
        ("each", "value") => {
            let collection = place.block?.repetition.iter().collect();
            Some((Place { block: None, ..place.clone().using(false) }, collection))
        }
        ("module", _) => {
            let callee = place.callee(*name)?;
            let outputs = &callee.module.outputs;
            Some(match rest.first().and_then(|output| Some((output, outputs.get(output.name)?))) {
                Some((name, output)) => {
                    (callee.using(rest.len() == 1 && name.keys.is_empty()), vec![&output.value])
                }
                None => {
                    let all = outputs.values().take(MAX_HOPS + 1).map(|output| &output.value);
                    (callee.using(false), all.collect())
                }
            })
        }
        _ => None,
    }
}

impl<'a> Inputs<'a> {
    /// Adds a reference that leads no further.
    fn add(&mut self, changes: &Changes<'a>, place: &Place<'a>, reference: &[Segment<'a>]) {
        let kind = reference.first().map_or("", |segment| segment.name);
        self.count += usize::from(!matches!(kind, "count" | "each"));
        let (resource, rest) = match kind {
            "count" | "each" | "var" | "path" | "terraform" | "tofu" | "self" => return,
            "data" | "ephemeral" => reference.split_at_checked(3),
            _ => reference.split_at_checked(2),
        }
        .unwrap_or_default();
        let name = resource.iter().map(|segment| segment.name).collect::<Vec<_>>().join(".");
        let Some(block) = changes.block(&place.name_of(&name)) else {
            // A data source that was read while planning passes changes on unseen, as a local does.
            self.has_dead_end |= matches!(kind, "local" | "module" | "data" | "ephemeral");
            return;
        };
        let mut path: Vec<_> = rest.iter().flat_map(|segment| names(*segment)).collect();
        let mut key = resource.last().and_then(|segment| first_key(*segment));
        let is_repeated = changes.sample(block).is_some_and(|it| !it.address.key.is_empty());
        if is_repeated && key.is_none() && !path.is_empty() {
            // `a.b.web.id` is `a.b["web"].id`.
            key = Some(path.remove(0));
        }
        let is_exact = place.is_whole && !path.is_empty();
        self.targets.push(Target {
            block,
            keys: place.calls.iter().map(|call| call.1).chain([key]).collect(),
            shared_keys: place.shared_keys,
            path,
            precision: if is_exact { Precision::Attribute } else { Precision::Resource },
        });
    }
}

/// Returns `tags` and `Team` for `tags["Team"]`. Positions are left out, as elements shift.
fn names(segment: Segment<'_>) -> impl Iterator<Item = &str> {
    let key = segment.keys.strip_prefix("[\"").and_then(|rest| rest.strip_suffix("\"]"));
    let is_plain = |key: &&str| !key.contains(['"', '\\', '{']) && key.parse::<usize>().is_err();
    [segment.name].into_iter().chain(key.filter(is_plain))
}
