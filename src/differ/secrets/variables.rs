//! Lists the values of sensitive variables and outputs, in every module.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;
use indexmap::IndexMap;

use super::flow::Outlet;
use super::learn::{self, Rank, Secret};
use super::{Holder, Holding};
use crate::address::segments;
use crate::differ::context::Context;
use crate::input::Plan;
use crate::input::configuration::{Configuration, Expression, ModuleId};
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::span::Span;

/// What the plan has of the value of a variable or an output.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Given {
    Itself(Span),
    /// The one variable that it refers to. A plan records `var.host` and `"db://${var.host}"` alike.
    Mentioned(Span),
}

impl Given {
    fn span(self) -> Span {
        let (Self::Itself(span) | Self::Mentioned(span)) = self;
        span
    }
}

impl Hash for Given {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.span().range().hash(state);
    }
}

/// Each value, with all that is sensitive and has it. One map may be passed to many modules.
type Marked = IndexMap<Given, Vec<Outlet>>;

pub(super) fn of(context: &Context<'_>) -> Vec<Holding> {
    let plan = context.plan;
    let stored = plan.state.sensitive_outputs.iter();
    let mut outputs: Vec<_> = stored.filter_map(|(name, value)| Some((name, (*value)?))).collect();
    let mut marked = Marked::default();
    // Most plans declare nothing sensitive, and so need no parsed configuration.
    if plan.configuration_mentions("sensitive\"") {
        if let Some(configuration) = plan.configuration() {
            declared(plan, configuration, &mut marked, &mut outputs);
        } else {
            // Something is sensitive, and the plan does not say what.
            marked.extend(plan.variables.iter().map(|(name, value)| {
                (Given::Itself(*value), vec![Outlet::Variable(ModuleId::ROOT, name.clone())])
            }));
        }
    }
    let outputs = outputs.into_iter().map(|(name, value)| Holding {
        holder: Holder::Output(format!("output.{name}")),
        secrets: read(plan, Given::Itself(value)),
    });
    let declared = marked.into_iter().map(|(value, outlets)| {
        let mut secrets = read(plan, value);
        secrets.retain(|secret| secret.rank == Rank::Distinctive || !outlets.is_empty());
        Holding { holder: Holder::Declared(outlets), secrets }
    });
    outputs.chain(declared).filter(|holding| !holding.secrets.is_empty()).collect()
}

fn declared<'a>(
    plan: &Plan,
    configuration: &'a Configuration,
    marked: &mut Marked,
    root_outputs: &mut Vec<(&'a String, Span)>,
) {
    // A caller comes before what it calls, so its variables are known by then.
    let mut values: HashMap<_, _> = (plan.variables.iter())
        .map(|(name, value)| ((ModuleId::ROOT, name.as_str()), Given::Itself(*value)))
        .collect();
    for (id, module) in configuration.modules() {
        for (name, variable) in &module.variables {
            let default = variable.default.map(Given::Itself);
            let argument = module
                .call
                .as_ref()
                .and_then(|(caller, call)| Some((*caller, call.arguments.get(name)?)));
            let value = match argument {
                Some((caller, argument)) => value_of(argument, caller, &values),
                None => values.get(&(id, name.as_str())).copied().or(default),
            };
            values.extend(value.map(|value| ((id, name.as_str()), value)));
            if variable.is_sensitive {
                // A default that is overridden now may be what the state was made with.
                for value in value.into_iter().chain(default.filter(|&it| Some(it) != value)) {
                    marked.entry(value).or_default().push(Outlet::Variable(id, name.clone()));
                }
            }
        }
        for (name, output) in module.outputs.iter().filter(|(_, output)| output.is_sensitive) {
            match (value_of(&output.value, id, &values), &module.call) {
                (Some(value), Some(_)) => {
                    marked.entry(value).or_default().push(Outlet::Outputs(id));
                }
                (Some(Given::Itself(value)), None) => root_outputs.push((name, value)),
                // Its entry has the true value, so an ordinary word that it mentions is no secret.
                (Some(mentioned), None) => _ = marked.entry(mentioned).or_default(),
                (None, _) => {}
            }
        }
    }
}

fn value_of(
    expression: &Expression,
    module: ModuleId,
    variables: &HashMap<(ModuleId, &str), Given>,
) -> Option<Given> {
    match expression {
        Expression::Constant(value) => Some(Given::Itself(*value)),
        Expression::References(references) => {
            let [reference] = references.as_slice() else { return None };
            let name = segments(reference.strip_prefix("var.")?).next()?.name;
            Some(Given::Mentioned(variables.get(&(module, name))?.span()))
        }
        Expression::Members(_) | Expression::Elements(_) => None,
    }
}

fn read(plan: &Plan, given: Given) -> Vec<Secret> {
    let json = given.span().of(&plan.text);
    match (Document::json(json, MAX_DEPTH), given) {
        (Ok(value), Given::Itself(_)) => learn::value(value.root(), ""),
        (Ok(value), Given::Mentioned(_)) => learn::mentioned(value.root()),
        (Err(_), _) => learn::text(json),
    }
}
