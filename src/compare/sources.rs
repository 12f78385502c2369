//! Compares what the values of a plan cannot show: the expressions behind unknown values,
//! provisioners and providers, and all that those refer to.
//!
//! Literals are compared and never shown, as any of them may be a secret.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::trace::{Purpose, Scope, Tracer};
use super::{Both, Item};
use crate::address::Address;
use crate::input::configuration::{Configuration, Expression, ModuleId};
use crate::input::entry::Entry;
use crate::tree::{
    Action, Aspect, Content, Difference, Mode, Node, Path, Shape, Step, Syntax, Value,
};
use crate::{Plan, provisioners};

type Expressions<'a> = Both<Option<&'a Expression>>;

pub(super) struct Sources<'a> {
    plans: Both<&'a Plan>,
    tracer: Tracer<'a>,
    /// By the keys of the two `provider` blocks.
    providers: HashMap<Both<&'a str>, Option<Difference>>,
    /// For objects whose block is gone, by the names that their provider may go by.
    likely_providers: HashMap<[&'a str; 2], Option<Difference>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(plans: Both<&'a Plan>) -> Self {
        Self {
            plans,
            tracer: Tracer::new(plans),
            providers: HashMap::default(),
            likely_providers: HashMap::default(),
        }
    }

    pub(super) fn differences(&mut self, pair: Both<Item<'a>>) -> Vec<Difference> {
        let [old, new] = pair;
        // With another action, or none, what goes with it is beside the point.
        if old.shown.action != new.shown.action || new.shown.action == Action::NoOp {
            return Vec::new();
        }
        match new.shown.mode {
            Mode::Output => self.output(new).into_iter().collect(),
            _ => self.resource(new),
        }
    }

    fn output(&mut self, item: Item<'a>) -> Option<Difference> {
        item.open.root().contains_unknown().then_some(())?;
        let values = self.plans.map(|plan| {
            Some(
                &plan.configuration()?.module(ModuleId::ROOT)?.outputs.get(&item.entry.name)?.value,
            )
        });
        Some(self.tracer.compare(Scope::ROOT, values, Purpose::Value)?.tell(Aspect::Source))
    }

    fn resource(&mut self, item: Item<'a>) -> Vec<Difference> {
        let address = Address::parse(&item.entry.address);
        let configurations = self.plans.map(Plan::configuration);
        let resources = configurations.map(|all| all?.resource(&address));
        let scope = Scope {
            modules: configurations.map(|all| all?.module_of(&address)),
            repetition: resources.map(|it| it?.block.repetition.as_ref()),
            key: item.json(item.entry.index),
        };
        let mut found = Vec::new();
        if let Some(after) = item.open.root().after().filter(|_| item.open.action != Action::Forget)
        {
            let arguments = resources.map(|it| Some(&it?.block.arguments));
            for (name, node, expressions) in members(after.node(), arguments) {
                let mut parts = Vec::new();
                opaque_parts(node, expressions, &mut parts);
                let cause =
                    parts.into_iter().find_map(|it| self.tracer.compare(scope, it, Purpose::Value));
                found.extend(
                    cause.map(|it| it.tell(Aspect::Source).at(Path::new(&[Step::Key(name)]))),
                );
            }
        }
        found.extend(self.provisioners(item, scope));
        if let [Some(old), Some(new)] = resources {
            found.extend(self.provider([&old.provider, &new.provider]));
            found.extend(dependencies(configurations, &address));
        } else {
            found.extend(self.likely_provider(item.entry));
        }
        found
    }

    fn provisioners(&mut self, item: Item<'a>, scope: Scope<'a>) -> Option<Difference> {
        let (address, action) = (&item.entry.address, &item.shown.action);
        let lists = self
            .plans
            .map(|plan| provisioners::candidates(plan, address, action).collect::<Vec<_>>());
        let [old_types, new_types] = lists.each_ref().map(|list| {
            let types: Vec<_> = list.iter().map(|(name, _)| name.as_str()).collect();
            if types.is_empty() { "none".to_owned() } else { types.join(" then ") }
        });
        if old_types != new_types {
            return Some(Difference::new(Aspect::Provisioners).between(&old_types, &new_types));
        }
        let [old, new] = lists;
        let cause = old.into_iter().zip(new).find_map(|((_, old), (_, new))| {
            self.tracer.compare(scope, [Some(old), Some(new)], Purpose::Value)
        });
        Some(cause?.tell(Aspect::Provisioners))
    }

    /// A plan does not say which `provider` block destroys an object whose own block is gone. So
    /// all count that have the provider's usual name or, if none has, all that there are.
    fn likely_provider(&mut self, entry: &'a Entry) -> Option<Difference> {
        let names = [entry.provider.rsplit('/').next()?, entry.type_name.split('_').next()?];
        if let Some(known) = self.likely_providers.get(&names) {
            return known.clone();
        }
        let configurations = self.plans.into_iter().filter_map(Plan::configuration);
        let blocks: Vec<_> = configurations.flat_map(|all| &all.providers).collect();
        // A key is such as `module.net:aws.west`.
        let is_named = |key: &str| {
            let name = key.rsplit(':').next().and_then(|name| name.split('.').next());
            name.is_some_and(|name| names.contains(&name))
        };
        let any_will_do = !blocks.iter().any(|(key, _)| is_named(key));
        let difference = (blocks.into_iter())
            .filter(|(_, block)| !matches!(block, Expression::Members(it) if it.is_empty()))
            .filter(|(key, _)| any_will_do || is_named(key))
            .find_map(|(key, _)| self.provider([key, key]));
        self.likely_providers.insert(names, difference.clone());
        difference
    }

    fn provider(&mut self, keys @ [old, new]: Both<&'a str>) -> Option<Difference> {
        let compare = || {
            if old != new {
                return Some(Difference::new(Aspect::Provider).between(old, new));
            }
            let configurations = self.plans.map(Plan::configuration);
            // A block in a module has a key such as `module.net:aws.west`.
            let within =
                new.rsplit_once(':').map(|(module, _)| format!("{module}.")).unwrap_or_default();
            let modules = configurations.map(|all| all?.module_of(&Address::parse(&within)));
            let arguments = configurations.map(|all| all?.providers.get(new));
            let scope = Scope { modules, ..Scope::ROOT };
            Some(self.tracer.compare(scope, arguments, Purpose::Provider)?.tell(Aspect::Provider))
        };
        self.providers.entry(keys).or_insert_with(compare).clone()
    }
}

/// Returns each argument that either block has, with the node that it gives a value to.
fn members<'a, 'n>(
    block: Node<'n>,
    expressions: Expressions<'a>,
) -> impl Iterator<Item = (&'a str, Option<Node<'n>>, Expressions<'a>)> {
    let nodes: BTreeMap<_, _> =
        block.children().filter_map(|it| Some((it.step().key()?, it))).collect();
    let names = expressions.into_iter().filter_map(|expression| match expression {
        Some(Expression::Members(members)) => Some(members.keys().map(String::as_str)),
        _ => None,
    });
    names.flatten().collect::<BTreeSet<_>>().into_iter().map(move |name| {
        let node = if block.shape().is_some() { nodes.get(name).copied() } else { Some(block) };
        (name, node, expressions.map(|it| it?.get(name)))
    })
}

/// Collects the expressions whose values the plan does not hold. A known value speaks for itself,
/// however it is written.
fn opaque_parts<'a>(
    node: Option<Node<'_>>,
    expressions: Expressions<'a>,
    parts: &mut Vec<Expressions<'a>>,
) {
    use Expression::{Elements, Members};

    let Some(node) = node.filter(|node| !node.is_null()) else {
        // Without a schema, a write-only attribute is just a null that has an expression.
        parts.push(expressions);
        return;
    };
    match (node.shape().filter(|_| !node.is_partly_unknown()), expressions) {
        (Some(Shape::Object | Shape::Map), [Some(Members(_)), Some(Members(_))]) => {
            members(node, expressions).for_each(|(_, node, it)| opaque_parts(node, it, parts));
        }
        (Some(Shape::List), [Some(Elements(old)), Some(Elements(new))])
            if lines_up(node, [old, new]) =>
        {
            let elements = node.after().into_iter().flat_map(Value::members);
            for ((_, element), (old, new)) in elements.zip(old.iter().zip(new)) {
                opaque_parts(Some(element.node()), [Some(old), Some(new)], parts);
            }
        }
        _ if node.contains_unknown() || matches!(node.content(), Content::WriteOnly) => {
            parts.push(expressions);
        }
        _ => {}
    }
}

/// Returns whether each element is sure to come from the block in its position. Without a schema
/// a set looks like a list, and `dynamic` blocks add elements that have no expression.
fn lines_up(list: Node<'_>, blocks: Both<&Vec<Expression>>) -> bool {
    let length = list.after().map_or(0, |list| list.members().count());
    blocks.iter().all(|blocks| blocks.len() == length)
        && (length == 1 || list.syntax() == Syntax::Block)
}

/// Compares the `depends_on` of a resource and of the modules that it lies in.
fn dependencies(
    configurations: Both<Option<&Configuration>>,
    address: &Address<'_>,
) -> Option<Difference> {
    let [old, new] = configurations.map(|all| {
        let all = all?;
        let calls = std::iter::successors(
            all.module(all.module_of(address)?)?.call.as_ref(),
            |(parent, _)| all.module(*parent)?.call.as_ref(),
        );
        let blocks = calls.map(|(_, block)| block).chain([&all.resource(address)?.block]);
        Some(
            blocks.flat_map(|block| &block.depends_on).map(String::as_str).collect::<BTreeSet<_>>(),
        )
    });
    let (old, new) = (old?, new?);
    let name = old.symmetric_difference(&new).next()?;
    let [old, new] = [&old, &new]
        .map(|it| format!("{}after {name}", if it.contains(name) { "" } else { "not " }));
    Some(Difference::new(Aspect::Order).between(&old, &new))
}
