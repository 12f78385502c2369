//! Lists the values of sensitive variables and outputs, in every module.

use std::hash::{Hash, Hasher};
use std::iter::successors;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::flow::Outlet;
use super::learn::{self, Rank, Secret};
use super::{Holder, Holding};
use crate::address::{Segment, leads_to, segments};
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
    /// All that it refers to. A plan records `var.db.host` and `"db://${var.db.host}"` alike.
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
    let variables = (plan.variables.iter())
        .map(|(name, value)| ((ModuleId::ROOT, name.as_str()), Given::Itself(*value)))
        .collect();
    let mut values = Values { text: &plan.text, variables, parsed: HashMap::default() };
    for (id, module) in configuration.modules() {
        for (name, variable) in &module.variables {
            let default = variable.default.map(Given::Itself);
            let argument = module
                .call
                .as_ref()
                .and_then(|(caller, call)| Some((*caller, call.arguments.get(name)?)));
            let value = match argument {
                Some((caller, argument)) => values.of(argument, caller),
                None => values.variables.get(&(id, name.as_str())).copied().or(default),
            };
            values.variables.extend(value.map(|value| ((id, name.as_str()), value)));
            if variable.is_sensitive {
                // A default that is overridden now may be what the state was made with.
                for value in value.into_iter().chain(default.filter(|&it| Some(it) != value)) {
                    marked.entry(value).or_default().push(Outlet::Variable(id, name.clone()));
                }
            }
        }
        for (name, output) in module.outputs.iter().filter(|(_, output)| output.is_sensitive) {
            match (values.of(&output.value, id), &module.call) {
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

/// The values of the variables that are known so far.
struct Values<'a> {
    text: &'a str,
    variables: HashMap<(ModuleId, &'a str), Given>,
    /// By where each starts, as many references may lead into one large value.
    parsed: HashMap<usize, Option<Document<'a>>>,
}

impl Values<'_> {
    fn of(&mut self, expression: &Expression, module: ModuleId) -> Option<Given> {
        if let Expression::Constant(value) = expression {
            return Some(Given::Itself(*value));
        }
        let Expression::References(all) = expression else { return None };
        let only = all.iter().max_by_key(|reference| reference.len())?;
        all.iter().all(|it| it == only || leads_to(it, only)).then_some(())?;
        let mut steps = segments(only.strip_prefix("var.")?).flat_map(Segment::steps).peekable();
        let whole = self.variables.get(&(module, steps.next()?))?.span();
        let part = steps.peek().is_some().then(|| self.part(whole, steps)).flatten();
        Some(Given::Mentioned(part.unwrap_or(whole)))
    }

    /// Follows `steps` into a value, as far as they fit it.
    fn part<'s>(&mut self, whole: Span, mut steps: impl Iterator<Item = &'s str>) -> Option<Span> {
        let (start, json) = (whole.range().start, whole.of(self.text));
        let parsed =
            self.parsed.entry(start).or_insert_with(|| Document::json(json, MAX_DEPTH).ok());
        let values = successors(Some(parsed.as_ref()?.root()), |value| {
            steps.next().and_then(|step| value.get(step).or_else(|| value.at(step.parse().ok()?)))
        });
        let part = values.last()?.source_range();
        Some(Span::new(start + part.start..start + part.end))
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
