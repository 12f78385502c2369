//! A plan's `configuration`: the modules, and what their expressions refer to.
//!
//! Literals stay ranges of the plan's text. Any of them may be a secret, so none is ever printed.

use std::collections::BTreeMap;

use super::value::{Document, Kind, Value};
use crate::address::Address;
use crate::limits::MAX_DEPTH;
use crate::span::Span;

/// Room for a literal of the greatest depth, inside blocks, inside modules.
const MAX_LEVELS: usize = 3 * MAX_DEPTH;

/// The new configuration. It says nothing of locals, `dynamic` blocks or `lifecycle`.
#[derive(Clone)]
pub(crate) struct Configuration {
    /// The root first, and every module before those that it calls.
    modules: Vec<Module>,
    /// The arguments of each `provider` block, by [`Resource::provider`].
    pub(crate) providers: BTreeMap<String, Expression>,
}

/// Names one of a [`Configuration`]'s modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(usize);

impl ModuleId {
    pub(crate) const ROOT: Self = Self(0);
}

/// One `module` block and what it holds, however many instances it has.
#[derive(Clone, Default)]
pub(crate) struct Module {
    /// The calling module, and its `module` block. The root has none.
    pub(crate) call: Option<(ModuleId, Block)>,
    /// By [`Address::resource`].
    pub(crate) resources: BTreeMap<String, Resource>,
    pub(crate) variables: BTreeMap<String, Variable>,
    pub(crate) outputs: BTreeMap<String, Output>,
    pub(crate) children: BTreeMap<String, ModuleId>,
}

/// What `resource`, `data` and `module` blocks have in common.
#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) arguments: Expression,
    /// The `count` or the `for_each`.
    pub(crate) repetition: Option<Expression>,
    pub(crate) depends_on: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Resource {
    pub(crate) block: Block,
    pub(crate) provider: String,
    /// The type and the arguments of each, in order.
    pub(crate) provisioners: Vec<(String, Expression)>,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) is_sensitive: bool,
    pub(crate) default: Option<Span>,
}

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) is_sensitive: bool,
    pub(crate) value: Expression,
}

#[derive(Clone)]
pub(crate) enum Expression {
    /// A literal, as JSON in the plan's text.
    Constant(Span),
    /// What is referred to, with every prefix: `a.b.id`, then `a.b`. A function call such as
    /// `timestamp()` has none, and an empty block looks the same.
    References(Vec<String>),
    /// A block's arguments and nested blocks, by name.
    Members(BTreeMap<String, Expression>),
    /// Nested blocks of one type.
    Elements(Vec<Expression>),
}

impl Configuration {
    /// Reads the configuration that lies at `span` of a plan's text, if it is one.
    pub(super) fn parse(text: &str, span: Span) -> Option<Self> {
        let document = Document::json(span.of(text), MAX_LEVELS).ok()?;
        let (root, reader) = (document.root(), Reader { origin: span.range().start });
        let mut modules = Vec::<Module>::new();
        let mut pending =
            vec![(None, root.get("root_module").filter(|m| m.kind() == Kind::Object)?)];
        while let Some((call, body)) = pending.pop() {
            let id = ModuleId(modules.len());
            let call = call.map(|(ModuleId(parent), call): (_, Value<'_>)| {
                if let Some(parent) = modules.get_mut(parent) {
                    parent.children.insert(call.key().to_owned(), id);
                }
                (ModuleId(parent), reader.block(call))
            });
            modules.push(Module { call, ..reader.module(body) });
            let calls = listed(body, "module_calls");
            pending.extend(calls.filter_map(|call| Some((Some((id, call)), call.get("module")?))));
        }
        let arguments = |provider: Value<'_>| reader.members(provider.get("expressions"));
        Some(Self { modules, providers: by_key(listed(root, "provider_config"), arguments) })
    }

    pub(crate) fn modules(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.modules.iter().enumerate().map(|(at, module)| (ModuleId(at), module))
    }

    pub(crate) fn module(&self, id: ModuleId) -> Option<&Module> {
        self.modules.get(id.0)
    }

    /// Returns the module that an address lies in.
    pub(crate) fn module_of(&self, address: &Address<'_>) -> Option<ModuleId> {
        let child = |parent, name| self.module(parent)?.children.get(name).copied();
        address.modules.iter().try_fold(ModuleId::ROOT, |parent, call| child(parent, call.name))
    }

    /// Returns the block that declares an address. One that was removed has none.
    pub(crate) fn resource(&self, address: &Address<'_>) -> Option<&Resource> {
        self.module(self.module_of(address)?)?.resources.get(address.resource)
    }
}

impl Expression {
    /// Returns a block's argument, or its nested blocks of one type.
    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Members(members) => members.get(name),
            _ => None,
        }
    }

    /// Returns every reference here and beneath.
    pub(crate) fn references(&self) -> Vec<&str> {
        let (mut references, mut pending) = (Vec::new(), vec![self]);
        while let Some(expression) = pending.pop() {
            match expression {
                Self::Constant(_) => {}
                Self::References(own) => references.extend(own.iter().map(String::as_str)),
                Self::Members(members) => pending.extend(members.values()),
                Self::Elements(elements) => pending.extend(elements),
            }
        }
        references
    }
}

/// Passes over whatever is of the wrong kind.
#[derive(Clone, Copy)]
struct Reader {
    /// Where the configuration starts in the plan's text.
    origin: usize,
}

impl Reader {
    fn module(self, body: Value<'_>) -> Module {
        let is_sensitive = |value: Value<'_>| value.get("sensitive").is_some_and(Value::has_marks);
        let resource = |resource: Value<'_>| {
            Some((resource.get("address")?.as_str()?.to_owned(), self.resource(resource)))
        };
        Module {
            resources: listed(body, "resources").filter_map(resource).collect(),
            variables: by_key(listed(body, "variables"), |variable| Variable {
                is_sensitive: is_sensitive(variable),
                default: variable.get("default").map(|default| self.span(default)),
            }),
            outputs: by_key(listed(body, "outputs"), |output| Output {
                is_sensitive: is_sensitive(output),
                value: self.expression(output.get("expression").unwrap_or(output)),
            }),
            ..Module::default()
        }
    }

    fn resource(self, resource: Value<'_>) -> Resource {
        let text = |value: Value<'_>, key| value.get(key).map_or("", Value::text).to_owned();
        let provisioner = |it: Value<'_>| (text(it, "type"), self.members(it.get("expressions")));
        Resource {
            block: self.block(resource),
            provider: text(resource, "provider_config_key"),
            provisioners: listed(resource, "provisioners").map(provisioner).collect(),
        }
    }

    fn block(self, block: Value<'_>) -> Block {
        let repetition = block.get("count_expression").or_else(|| block.get("for_each_expression"));
        Block {
            arguments: self.members(block.get("expressions")),
            repetition: repetition.map(|expression| self.expression(expression)),
            depends_on: strings(listed(block, "depends_on")),
        }
    }

    fn members(self, block: Option<Value<'_>>) -> Expression {
        let members = block.into_iter().flat_map(Value::children);
        Expression::Members(by_key(members, |member| self.expression(member)))
    }

    fn expression(self, value: Value<'_>) -> Expression {
        // A block may have an argument called `references`, but that is no list of strings.
        let references = strings(listed(value, "references").filter(|it| it.key().is_empty()));
        match value.get("constant_value") {
            Some(constant) if references.is_empty() => Expression::Constant(self.span(constant)),
            _ if value.kind() == Kind::Array => {
                Expression::Elements(value.children().map(|block| self.expression(block)).collect())
            }
            _ if references.is_empty() && value.len() > 0 => self.members(Some(value)),
            _ => Expression::References(references),
        }
    }

    fn span(self, value: Value<'_>) -> Span {
        let range = value.source_range();
        Span::new(self.origin + range.start..self.origin + range.end)
    }
}

fn listed<'a>(object: Value<'a>, key: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
    object.get(key).into_iter().flat_map(Value::children)
}

fn by_key<'a, T>(
    members: impl Iterator<Item = Value<'a>>,
    read: impl Fn(Value<'a>) -> T,
) -> BTreeMap<String, T> {
    members.map(|member| (member.key().to_owned(), read(member))).collect()
}

fn strings<'a>(values: impl Iterator<Item = Value<'a>>) -> Vec<String> {
    values.filter_map(Value::as_str).map(str::to_owned).collect()
}
