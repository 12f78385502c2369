//! Lists the values of sensitive variables and outputs, in every module.

use foldhash::HashMap;

use super::learn::{self, Secret};
use super::{Holder, Holding};
use crate::address::segments;
use crate::differ::context::Context;
use crate::input::Plan;
use crate::input::configuration::{Configuration, Expression, ModuleId};
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::span::Span;

pub(super) fn of(context: &Context<'_>) -> Vec<Holding> {
    let plan = context.plan;
    let mut found: Vec<(Holder, Span)> = Vec::new();
    for (name, value) in &plan.state.sensitive_outputs {
        found.extend(value.map(|value| (Holder::Address(format!("output.{name}")), value)));
    }
    // Most plans declare nothing sensitive, and so need no parsed configuration.
    if plan.configuration_mentions("sensitive\"") {
        if let Some(configuration) = plan.configuration() {
            declared(plan, configuration, &mut found);
        } else {
            // Something is sensitive, and the plan does not say what.
            let holder = |name: &String| Holder::Variable(ModuleId::ROOT, name.clone());
            found.extend(plan.variables.iter().map(|(name, value)| (holder(name), *value)));
        }
    }
    let holding =
        |(holder, value): (_, Span)| Holding { holder, secrets: read(value.of(&plan.text)) };
    found.into_iter().map(holding).filter(|holding| !holding.secrets.is_empty()).collect()
}

fn declared(plan: &Plan, configuration: &Configuration, found: &mut Vec<(Holder, Span)>) {
    // A caller comes before what it calls, so its variables are known by then.
    let mut values: HashMap<_, _> = plan
        .variables
        .iter()
        .map(|(name, value)| ((ModuleId::ROOT, name.as_str()), *value))
        .collect();
    for (id, module) in configuration.modules() {
        for (name, variable) in &module.variables {
            let argument = module
                .call
                .as_ref()
                .and_then(|(caller, call)| Some((*caller, call.arguments.get(name)?)));
            let value = match argument {
                Some((caller, argument)) => value_of(argument, caller, &values),
                None => values.get(&(id, name.as_str())).copied().or(variable.default),
            };
            values.extend(value.map(|value| ((id, name.as_str()), value)));
            if variable.is_sensitive {
                // A default that is overridden now may be what the state was made with.
                let all = value.into_iter().chain(variable.default.filter(|&it| Some(it) != value));
                found.extend(all.map(|value| (Holder::Variable(id, name.clone()), value)));
            }
        }
        for (name, output) in module.outputs.iter().filter(|(_, output)| output.is_sensitive) {
            let holder = match module.call {
                Some(_) => Holder::Output(id),
                None => Holder::Address(format!("output.{name}")),
            };
            found.extend(value_of(&output.value, id, &values).map(|value| (holder, value)));
        }
    }
}

/// Returns the value of a literal, or of the one variable that an expression refers to.
fn value_of(
    expression: &Expression,
    module: ModuleId,
    variables: &HashMap<(ModuleId, &str), Span>,
) -> Option<Span> {
    match expression {
        Expression::Constant(value) => Some(*value),
        Expression::References(references) => {
            let [reference] = references.as_slice() else { return None };
            let name = segments(reference.strip_prefix("var.")?).next()?.name;
            variables.get(&(module, name)).copied()
        }
        Expression::Members(_) | Expression::Elements(_) => None,
    }
}

fn read(json: &str) -> Vec<Secret> {
    match Document::json(json, MAX_DEPTH) {
        Ok(value) => learn::value(value.root(), ""),
        Err(_) => learn::text(json),
    }
}
