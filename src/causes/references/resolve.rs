//! Follows references through variables and outputs, to the changed resources that they name.

use super::place::{Place, first_key};
use super::{Precision, Target};
use crate::address::{Segment, segments, without_prefixes};
use crate::causes::changes::Changes;
use crate::input::configuration::Expression;

/// How many variables and outputs one argument is followed through. They can fan out
/// exponentially, and in a damaged plan they can form a cycle.
const MAX_HOPS: usize = 256;

/// What an argument's value can come from.
#[derive(Default)]
pub(in crate::causes) struct Inputs<'a> {
    /// The changed resources among them, once for each reference.
    pub(in crate::causes) targets: Vec<Target<'a>>,
    /// The blocks that are referred to, changed or not.
    pub(super) names: Vec<String>,
    /// How many references name a resource, changed or not.
    pub(in crate::causes) resources: usize,
    /// How many name a setting, such as a variable of the root module.
    pub(in crate::causes) settings: usize,
    /// How many end where the plan does not say what comes next, as at a local.
    pub(in crate::causes) dead_ends: usize,
}

pub(super) fn resolve<'a>(
    changes: &Changes<'a>,
    mut pending: Vec<(Place<'a>, Vec<&'a str>)>,
) -> Inputs<'a> {
    let (mut inputs, mut hops) = (Inputs::default(), 0);
    while let Some((place, references)) = pending.pop() {
        changes.budget.spend(references.len());
        for reference in references {
            let segments: Vec<_> = segments(reference).collect();
            let Some((next, expressions)) = hop(&place, &segments) else {
                inputs.add(changes, &place, &segments);
                continue;
            };
            for expression in expressions {
                hops += 1;
                if hops > MAX_HOPS {
                    inputs.dead_ends += MAX_HOPS;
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
            if let Some(name) = rest.first()
                && let Some(output) = outputs.get(name.name)
            {
                let is_whole = rest.len() == 1 && name.keys.is_empty();
                return Some((callee.using(is_whole), vec![&output.value]));
            }
            let all = outputs.values().take(MAX_HOPS + 1).map(|output| &output.value);
            Some((callee.using(false), all.collect()))
        }
        _ => None,
    }
}

impl<'a> Inputs<'a> {
    /// Returns whether there are enough of them for `var.a ? b.c.d : e.f.g`. A plan lists both arms.
    pub(in crate::causes) fn may_be_choice(&self) -> bool {
        let conditions = self.settings + self.dead_ends;
        conditions > 0 && conditions + self.resources >= 3
    }

    /// Adds a reference that leads no further.
    pub(super) fn add(
        &mut self,
        changes: &Changes<'a>,
        place: &Place<'a>,
        reference: &[Segment<'a>],
    ) {
        let kind = reference.first().map_or("", |segment| segment.name);

        let (resource, rest) = match kind {
            "count" | "each" | "self" => return,
            "var" | "path" | "terraform" | "tofu" => return self.settings += 1,
            "data" | "ephemeral" => reference.split_at_checked(3),
            _ => reference.split_at_checked(2),
        }
        .unwrap_or_default();
        let name = resource.iter().map(|segment| segment.name).collect::<Vec<_>>().join(".");
        let is_resource = !matches!(kind, "local" | "module" | "data" | "ephemeral");
        self.resources += usize::from(is_resource);
        let name = place.name_of(&name);
        let block = changes.block(&name);
        self.names.push(name);
        let Some(block) = block else {
            // A data source that was read while planning passes changes on unseen, as a local does.
            self.dead_ends += usize::from(!is_resource);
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
