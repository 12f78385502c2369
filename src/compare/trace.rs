//! Follows references through the configurations of two plans, side by side, to the first place
//! where they part.

use foldhash::{HashMap, HashSet};

use super::Both;
use super::literals::Literals;
use super::stored::Stored;
use crate::Plan;
use crate::address::{segments, without_prefixes};
use crate::input::configuration::{Expression, Module, ModuleId};
use crate::span::Span;
use crate::tree::{Aspect, Difference};

/// Stands for all the locals of a module, since a plan does not say what any of them refers to.
const LOCALS: &str = "local";

/// What the old and the new plan have where they part, in words that quote no literal.
#[derive(Clone)]
pub(super) struct Cause {
    old: String,
    new: String,
    is_behind_local: bool,
}

impl Cause {
    fn new(old: String, new: String) -> Self {
        Self { old, new, is_behind_local: false }
    }

    fn value_of(name: &str) -> Self {
        Self::new(format!("one value of {name}"), "another".to_owned())
    }

    pub(super) fn tell(&self, aspect: Aspect) -> Difference {
        let doubt = if self.is_behind_local { ", which a local may use," } else { "" };
        Difference::new(aspect).between(&format!("{}{doubt}", self.old), &self.new)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Value,
    /// A provider's credentials are often new for every run, so sensitive values do not count.
    Provider,
}

/// Where two expressions stand.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) modules: Both<Option<ModuleId>>,
    /// The `for_each` of their block.
    pub(super) repetition: Both<Option<&'a Expression>>,
    /// Which instance of it they are for, as JSON, if they are for one alone.
    pub(super) key: Option<&'a str>,
}

impl Scope<'_> {
    pub(super) const ROOT: Self =
        Self { modules: [Some(ModuleId::ROOT); 2], repetition: [None; 2], key: None };
}

/// A reference that both plans make.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reference<'a> {
    modules: Both<Option<ModuleId>>,
    text: &'a str,
    purpose: Purpose,
}

/// The references that are still to be followed, unless the plans have parted already.
type Leads<'a> = Result<Vec<Reference<'a>>, Cause>;

pub(super) struct Tracer<'a> {
    plans: Both<&'a Plan>,
    variables: Both<HashMap<&'a str, Span>>,
    /// What `provider` blocks refer to.
    given_to_providers: HashSet<&'a str>,
    literals: Literals<'a>,
    stored: Stored<'a>,
    /// Each reference is followed once, however many values lead to it.
    followed: HashMap<Reference<'a>, Option<Cause>>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(plans: Both<&'a Plan>) -> Self {
        let variables = plans.map(|plan| {
            plan.variables.iter().map(|(name, value)| (name.as_str(), *value)).collect()
        });
        let configurations = plans.into_iter().filter_map(Plan::configuration);
        let providers = configurations.flat_map(|all| all.providers.values());
        Self {
            plans,
            variables,
            given_to_providers: providers.flat_map(Expression::references).collect(),
            literals: Literals::new(plans),
            stored: Stored::new(plans),
            followed: HashMap::default(),
        }
    }

    pub(super) fn compare(
        &mut self,
        scope: Scope<'a>,
        expressions: Both<Option<&'a Expression>>,
        purpose: Purpose,
    ) -> Option<Cause> {
        match self.leads(scope, expressions, purpose) {
            Ok(leads) => leads.into_iter().find_map(|lead| self.follow(lead)),
            Err(cause) => Some(cause),
        }
    }

    /// Searches depth first, with a stack of its own since a chain of modules may be long.
    fn follow(&mut self, start: Reference<'a>) -> Option<Cause> {
        let (mut chain, mut next) = (Vec::<(_, Vec<_>)>::new(), start);
        let mut cause = loop {
            match self.followed.get(&next) {
                Some(Some(cause)) => break cause.clone(),
                Some(None) => {}
                None => {
                    self.followed.insert(next, None);
                    let leads = self.resolve(next);
                    chain.push((next, leads.clone().unwrap_or_default()));
                    if let Err(cause) = leads {
                        break cause;
                    }
                }
            }
            next = loop {
                match chain.last_mut()?.1.pop() {
                    Some(lead) => break lead,
                    None => drop(chain.pop()),
                }
            };
        };
        for (link, _) in chain.into_iter().rev() {
            cause.is_behind_local |= link.text == LOCALS;
            self.followed.insert(link, Some(cause.clone()));
        }
        Some(cause)
    }

    /// Compares two expressions as they are written.
    fn leads(
        &mut self,
        scope: Scope<'a>,
        expressions: Both<Option<&'a Expression>>,
        purpose: Purpose,
    ) -> Leads<'a> {
        use Expression::{Constant, Elements, Members, References};

        let (mut leads, mut pending) = (Vec::new(), vec![("", expressions)]);
        let mut repetition = Some(scope.repetition);
        let value_of =
            |name: &str| Cause::value_of(if name.is_empty() { "a literal" } else { name });
        while let Some((name, expressions)) = pending.pop() {
            match expressions {
                [None, None] => {}
                [Some(Constant(old)), Some(Constant(new))] => {
                    if self.literals.differ([Some(*old), Some(*new)], None) {
                        return Err(value_of(name));
                    }
                }
                // To set an argument to null is to leave it out.
                [Some(Constant(old)), None] if !self.literals.differ([Some(*old), None], None) => {}
                [None, Some(Constant(new))] if !self.literals.differ([None, Some(*new)], None) => {}
                [Some(References(old)), Some(References(new))] if old == new => {
                    for text in without_prefixes(new.iter().map(String::as_str)) {
                        match repetition.take_if(|_| text.starts_with("each.value")) {
                            Some([Some(Constant(old)), Some(Constant(new))]) => {
                                let key: Option<String> =
                                    scope.key.and_then(|json| serde_json::from_str(json).ok());
                                if self.literals.differ([Some(*old), Some(*new)], key.as_deref()) {
                                    return Err(value_of("for_each"));
                                }
                            }
                            other => pending.extend(other.map(|it| ("for_each", it))),
                        }
                        leads.push(Reference { modules: scope.modules, text, purpose });
                    }
                }
                [Some(Members(old)), Some(Members(new))] => {
                    let names =
                        old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
                    pending
                        .extend(names.map(|name| (name.as_str(), [old.get(name), new.get(name)])));
                }
                [Some(Elements(old)), Some(Elements(new))] if old.len() == new.len() => {
                    pending.extend(
                        old.iter().zip(new).map(|(old, new)| (name, [Some(old), Some(new)])),
                    );
                }
                [old, new] => return Err(Cause::new(describe(name, old), describe(name, new))),
            }
        }
        Ok(leads)
    }

    /// Compares what a reference names.
    fn resolve(&mut self, reference: Reference<'a>) -> Leads<'a> {
        let mut names = segments(reference.text).map(|segment| segment.name);
        match (names.next(), names.next()) {
            (Some("var"), Some(name)) => self.variable(reference, name),
            (Some(LOCALS), Some(_)) => Ok(vec![Reference { text: LOCALS, ..reference }]),
            (Some(LOCALS), None) => self.locals(reference),
            (Some("module"), Some(call)) => self.outputs(reference, call, names.next()),
            _ if self.stored.differs(reference.modules, reference.text, reference.purpose) => {
                Err(Cause::value_of(reference.text))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Compares the variables that a module's locals may use: all but a provider's credentials.
    fn locals(&mut self, reference: Reference<'a>) -> Leads<'a> {
        let [Some(old), Some(new)] = self.modules(reference.modules) else { return Ok(Vec::new()) };
        let mut leads = Vec::new();
        for (name, variable) in &new.variables {
            let is_credential =
                variable.is_sensitive && self.given_to_providers.contains(&*format!("var.{name}"));
            if old.variables.contains_key(name) && !is_credential {
                leads.extend(self.variable(reference, name)?);
            }
        }
        Ok(leads)
    }

    fn variable(&mut self, reference: Reference<'a>, name: &str) -> Leads<'a> {
        let modules = self.modules(reference.modules);
        let declared = modules.map(|module| module?.variables.get(name));
        match declared.map(|it| it.is_some_and(|it| it.is_sensitive)) {
            [true, true] if reference.purpose == Purpose::Provider => return Ok(Vec::new()),
            flags @ [old, new] if old != new => {
                let [old, new] = flags.map(super::values::sensitivity);
                return Err(Cause::new(format!("var.{name} {old}"), new.to_owned()));
            }
            _ => {}
        }
        let calls = modules.map(|module| module?.call.as_ref());
        let arguments = calls.map(|call| call?.1.arguments.get(name));
        if arguments.iter().any(Option::is_some) {
            let modules = calls.map(|call| Some(call?.0));
            let repetition = calls.map(|call| call?.1.repetition.as_ref());
            return self.leads(
                Scope { modules, repetition, key: None },
                arguments,
                reference.purpose,
            );
        }
        let is_in_root = calls.iter().all(Option::is_none);
        let [old, new] =
            self.variables.each_ref().map(|all| all.get(name).copied().filter(|_| is_in_root));
        let [old_default, new_default] = declared.map(|it| it?.default);
        // A plan lists the root's variables with their defaults filled in.
        let values = if is_in_root { [old, new] } else { [old_default, new_default] };
        if self.literals.differ(values, None) {
            return Err(Cause::value_of(&format!("var.{name}")));
        }
        Ok(Vec::new())
    }

    /// Compares one output of a module, or all of them.
    fn outputs(&mut self, reference: Reference<'a>, call: &str, name: Option<&str>) -> Leads<'a> {
        let children =
            self.modules(reference.modules).map(|module| module?.children.get(call).copied());
        let modules = self.modules(children);
        let names: Vec<_> = match name {
            Some(name) => vec![name],
            None => modules
                .iter()
                .flatten()
                .flat_map(|it| it.outputs.keys())
                .map(String::as_str)
                .collect(),
        };
        let mut leads = Vec::new();
        for name in names {
            let values = modules.map(|module| Some(&module?.outputs.get(name)?.value));
            leads.extend(self.leads(
                Scope { modules: children, ..Scope::ROOT },
                values,
                reference.purpose,
            )?);
        }
        Ok(leads)
    }

    fn modules(&self, [old_id, new_id]: Both<Option<ModuleId>>) -> Both<Option<&'a Module>> {
        let [old, new] = self.plans;
        [(old, old_id), (new, new_id)].map(|(plan, id)| plan.configuration()?.module(id?))
    }
}

fn describe(name: &str, expression: Option<&Expression>) -> String {
    let what = match expression {
        None => "nothing".to_owned(),
        Some(Expression::Constant(_)) => "a literal".to_owned(),
        Some(Expression::References(all)) if !all.is_empty() => {
            without_prefixes(all.iter().map(String::as_str)).collect::<Vec<_>>().join(" and ")
        }
        Some(Expression::References(_)) => "no reference".to_owned(),
        Some(Expression::Members(_)) => "a block".to_owned(),
        Some(Expression::Elements(blocks)) => crate::plural::count(blocks.len(), "block"),
    };
    if name.is_empty() { what } else { format!("{what} as {name}") }
}
