//! Follows the configuration, to tell which entries an ordinary secret can have got to.

use std::ops::BitOr;

use foldhash::HashMap;

use super::catalogue::{Catalogue, Facts, Id};
use super::learn::Rank;
use crate::address::{Address, segments};
use crate::differ::context::{Listed, Section};
use crate::differ::parsed::ParsedEntry;
use crate::input::Plan;
use crate::input::configuration::{Block, Configuration, Expression, ModuleId};
use crate::input::value::{Kind, Value};

/// Some ordinary secrets, and the places that they spread from.
pub(super) struct Origin {
    outlets: Vec<Outlet>,
    /// Whether they leave with their mark, which a resource or a local then keeps.
    is_marked: bool,
    secrets: Vec<(Id, Rank)>,
}

#[derive(Clone)]
pub(super) enum Outlet {
    Resource(String),
    Variable(ModuleId, String),
    Outputs(ModuleId),
}

impl Origin {
    pub(super) fn new(
        outlets: Vec<Outlet>,
        is_marked: bool,
        secrets: Vec<(Id, Rank)>,
    ) -> Option<Self> {
        (!secrets.is_empty()).then_some(Self { outlets, is_marked, secrets })
    }
}

/// A set of origins, one bit each. Past 64 of a sort they share bits, which only hides more and
/// keeps the work linear.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sources {
    marked: u64,
    unmarked: u64,
}

impl Sources {
    const NONE: Self = Self { marked: 0, unmarked: 0 };
    const ALL: Self = Self { marked: u64::MAX, unmarked: u64::MAX };

    fn meets(self, other: Self) -> bool {
        (self.marked & other.marked) | (self.unmarked & other.unmarked) != 0
    }

    fn only_unmarked(self) -> Self {
        Self { marked: 0, ..self }
    }
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { marked: self.marked | other.marked, unmarked: self.unmarked | other.unmarked }
    }
}

/// The origins whose secrets can have got to a place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reach {
    /// Those that it refers to, directly or not.
    referred: Sources,
    /// Those, and the ones that it may refer to where the plan does not say, as in a local.
    suspected: Sources,
    /// Whether any marked value can have got there, wherever it comes from.
    has_every_value: bool,
}

impl Reach {
    pub(super) const ALL: Self =
        Self { referred: Sources::ALL, suspected: Sources::ALL, has_every_value: true };
    pub(super) const EVERY_VALUE: Self =
        Self { referred: Sources::NONE, suspected: Sources::NONE, has_every_value: true };

    pub(super) fn has(self, secret: &Facts) -> bool {
        self.referred.meets(secret.referred)
            || self.suspected.meets(secret.suspected)
            || self.has_every_value && secret.rank == Rank::Value
    }

    fn suspecting(suspected: Sources) -> Self {
        Self { suspected, ..Self::default() }
    }

    fn join(self, other: Self) -> Self {
        let (referred, suspected) =
            (self.referred | other.referred, self.suspected | other.suspected);
        Self { referred, suspected, ..self }
    }
}

/// Something that an expression can refer to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Resource(ModuleId, String),
    Variable(ModuleId, String),
    /// All the outputs of a module.
    Outputs(ModuleId),
    /// The locals and `dynamic` blocks of a module, which may refer to anything in it.
    Unrecorded(ModuleId),
}

impl Node {
    fn resource(configuration: &Configuration, address: &str) -> Option<Self> {
        let address = Address::parse(address);
        Some(Self::Resource(configuration.module_of(&address)?, address.resource.to_owned()))
    }

    /// Returns what something that refers to this node gets of `reach`.
    fn hands_on(&self, reach: Reach) -> Reach {
        let Reach { referred, suspected, .. } = reach;
        match self {
            Self::Variable(..) | Self::Outputs(_) => reach,
            Self::Resource(..) => Reach {
                referred: referred.only_unmarked(),
                suspected: suspected.only_unmarked(),
                ..reach
            },
            Self::Unrecorded(_) => Reach::suspecting(suspected.only_unmarked()),
        }
    }
}

/// Where the secrets of one plan's origins go.
#[derive(Default)]
pub(super) struct Flow {
    reached: HashMap<Node, Reach>,
    origins: Sources,
    /// The position of each address among the stored objects.
    stored: HashMap<String, usize>,
    /// Before Terraform 0.15, no mark followed a reference.
    loses_every_mark: bool,
}

/// Gives each origin its bit, in its secrets too, and returns the flow of each plan.
pub(super) fn follow<'a>(
    plans: impl Iterator<Item = &'a Plan>,
    origins: &'a [Vec<Origin>],
    catalogue: &mut Catalogue,
) -> Vec<Flow> {
    // By name, so that the instances of a resource share one bit, in all the plans.
    let mut bits = HashMap::<&str, u64>::default();
    let flow = |(plan, origins): (_, &'a Vec<Origin>)| {
        let mut seeds = Vec::new();
        for origin in origins {
            let name = match origin.outlets.first() {
                Some(Outlet::Resource(address)) => Address::parse(address).resource,
                Some(Outlet::Variable(_, name)) => name,
                Some(Outlet::Outputs(_)) | None => "",
            };
            let next = 1 << (bits.len() % 64);
            let bit = *bits.entry(name).or_insert(next);
            let (marked, unmarked) = if origin.is_marked { (bit, 0) } else { (0, bit) };
            let source = Sources { marked, unmarked };
            for &(id, rank) in &origin.secrets {
                catalogue.update(id, |facts| {
                    facts.referred = facts.referred | source;
                    if rank > Rank::Part {
                        facts.suspected = facts.suspected | source;
                    }
                });
            }
            seeds.extend(origin.outlets.iter().map(|outlet| (outlet, source)));
        }
        Flow::new(plan, &seeds)
    };
    plans.zip(origins).map(flow).collect()
}

impl Flow {
    fn new(plan: &Plan, seeds: &[(&Outlet, Sources)]) -> Self {
        let mut flow = Self {
            origins: seeds.iter().fold(Sources::NONE, |all, seed| all | seed.1),
            loses_every_mark: plan.resources.iter().any(|entry| entry.trees.lacks_masks()),
            ..Self::default()
        };
        let Some(configuration) = (!seeds.is_empty()).then(|| plan.configuration()).flatten()
        else {
            return flow;
        };
        let addresses = plan.state.objects.iter().map(|it| it.address(&plan.text).into_owned());
        flow.stored = addresses.zip(0..).collect();
        let users = users(configuration);
        let seed = |&(outlet, source): &(&Outlet, Sources)| {
            let node = match outlet {
                Outlet::Resource(address) => Node::resource(configuration, address)?,
                Outlet::Variable(module, name) => Node::Variable(*module, name.clone()),
                Outlet::Outputs(module) => Node::Outputs(*module),
            };
            Some((node, Reach { referred: source, ..Reach::suspecting(source) }))
        };
        let mut pending: Vec<_> = seeds.iter().filter_map(seed).collect();
        // An origin that the configuration does not declare may be anywhere in it.
        let is_declared = |outlet: &Outlet| match outlet {
            Outlet::Resource(address) => configuration.resource(&Address::parse(address)).is_some(),
            Outlet::Variable(..) | Outlet::Outputs(_) => true,
        };
        let undeclared = seeds.iter().filter(|seed| !is_declared(seed.0));
        let anywhere = Reach::suspecting(undeclared.fold(Sources::NONE, |all, seed| all | seed.1));
        pending.extend(configuration.modules().map(|(id, _)| (Node::Unrecorded(id), anywhere)));
        while let Some((node, arrived)) = pending.pop() {
            let known = flow.at(&node);
            let reach = known.join(arrived);
            if reach != known {
                let handed_on = node.hands_on(reach);
                pending.extend(
                    users.get(&node).into_iter().flatten().map(|it| (it.clone(), handed_on)),
                );
                flow.reached.insert(node, reach);
            }
        }
        flow
    }

    pub(super) fn reach(&self, plan: &Plan, listed: Listed<'_>, parsed: &ParsedEntry<'_>) -> Reach {
        let own = Reach { has_every_value: self.loses_every_mark, ..Reach::default() };
        if self.origins == Sources::NONE {
            return own;
        }
        let (section, entry) = listed;
        let address = Address::parse(&entry.address);
        let configuration = plan.configuration();
        let declared = configuration.and_then(|all| {
            let module = all.module_of(&address)?;
            Some((module, &all.module(module)?.resources.get(address.resource)?.block))
        });
        let reach = match declared {
            Some((module, block)) => {
                let unrecorded = Node::Unrecorded(module);
                let is_dynamic =
                    parsed.cursor().values().any(|it| may_have_dynamic_blocks(it, block));
                let dynamic = is_dynamic.then(|| unrecorded.hands_on(self.at(&unrecorded)));
                self.at(&Node::Resource(module, address.resource.to_owned()))
                    .join(dynamic.unwrap_or_default())
            }
            // An output's old value may come from any expression.
            None if section == Section::Outputs => (self.at(&Node::Outputs(ModuleId::ROOT)))
                .join(Reach::suspecting(self.origins.only_unmarked())),
            // Nothing says where the values of a resource that is gone came from.
            None => Reach::suspecting(self.origins),
        };
        // The state sees through locals, and knows what the old values referred to.
        let stored = self.stored.get(&entry.address).and_then(|&at| plan.state.objects.get(at));
        let dependencies = stored.map(|it| it.depends_on(&plan.text)).unwrap_or_default();
        let nodes = dependencies.iter().filter_map(|it| Node::resource(configuration?, it));
        nodes.map(|node| node.hands_on(self.at(&node))).fold(own.join(reach), Reach::join)
    }

    fn at(&self, node: &Node) -> Reach {
        self.reached.get(node).copied().unwrap_or_default()
    }
}

/// A `dynamic` block leaves no trace but its values, so any list of objects may be one.
fn may_have_dynamic_blocks(object: Value<'_>, block: &Block) -> bool {
    object.children().any(|member| {
        member.at(0).is_some_and(|first| first.kind() == Kind::Object)
            && matches!(block.arguments.get(member.key()), None | Some(Expression::Elements(_)))
    })
}

/// Returns, for each node, those that refer to it.
fn users(configuration: &Configuration) -> HashMap<Node, Vec<Node>> {
    let mut users = HashMap::<Node, Vec<Node>>::default();
    let mut declare =
        |user: Node, seen_in: ModuleId, written_in: ModuleId, from: &[Option<&Expression>]| {
            let references = from.iter().flatten().flat_map(|expression| expression.references());
            for used in references.filter_map(|it| resolve(configuration, written_in, it)) {
                users.entry(used).or_default().push(user.clone());
            }
            users.entry(user).or_default().push(Node::Unrecorded(seen_in));
        };
    for (id, module) in configuration.modules() {
        for (name, resource) in &module.resources {
            let Block { arguments, repetition, .. } = &resource.block;
            declare(
                Node::Resource(id, name.clone()),
                id,
                id,
                &[Some(arguments), repetition.as_ref()],
            );
        }
        let (caller, call) = module.call.as_ref().map_or((id, None), |it| (it.0, Some(&it.1)));
        for name in module.variables.keys() {
            let from = call.map(|call| [call.arguments.get(name), call.repetition.as_ref()]);
            declare(Node::Variable(id, name.clone()), id, caller, &from.unwrap_or_default());
        }
        let outputs: Vec<_> = module.outputs.values().map(|output| Some(&output.value)).collect();
        declare(Node::Outputs(id), caller, id, &outputs);
    }
    users
}

fn resolve(configuration: &Configuration, module: ModuleId, reference: &str) -> Option<Node> {
    let mut names = segments(reference).map(|segment| segment.name);
    Some(match (names.next()?, names.next()?) {
        ("var", name) => Node::Variable(module, name.to_owned()),
        ("local", _) => Node::Unrecorded(module),
        ("module", name) => Node::Outputs(*configuration.module(module)?.children.get(name)?),
        ("data", kind) => Node::Resource(module, format!("data.{kind}.{}", names.next()?)),
        (kind, name) => Node::Resource(module, format!("{kind}.{name}")),
    })
}
