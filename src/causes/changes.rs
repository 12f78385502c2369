//! A diff's changes, found by the blocks that declare them, and what each depends on.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::budget::Budget;
use crate::address::Address;
use crate::input::Plan;
use crate::input::configuration::Resource;
use crate::input::state::StoredObject;
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::span::Span;
use crate::tree::{Action, Change, Diff};

/// A change or a drift, by its position among [`Changes::all`].
#[derive(Clone, Copy)]
pub(super) struct Item<'c, 'a> {
    pub(super) id: usize,
    facts: &'c Instance<'a>,
}

/// What is known of a change before its values are looked at.
pub(super) struct Instance<'a> {
    pub(super) change: &'a Change,
    pub(super) address: Address<'a>,
    /// The [bare](bare_key) key of each module call that leads to it, then its own.
    pub(super) keys: Vec<&'a str>,
    /// The block that declares it.
    pub(super) resource: Option<&'a Resource>,
    pub(super) is_drift: bool,
}

impl<'a> std::ops::Deref for Item<'_, 'a> {
    type Target = Instance<'a>;

    fn deref(&self) -> &Instance<'a> {
        self.facts
    }
}

/// A `resource` or `data` block of which some instance changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BlockId(usize);

/// What a resource depends on, directly or not.
#[derive(Clone)]
pub(super) struct Dependencies {
    /// Only those that change.
    pub(super) blocks: Vec<BlockId>,
    /// Whether there is also a data source that was read while planning.
    pub(super) has_data: bool,
}

pub(super) struct Changes<'a> {
    pub(super) plan: &'a Plan,
    /// For following references. Once it is spent, no more is claimed.
    pub(super) budget: Budget,
    /// The resources in the diff's order, then the drift.
    instances: Vec<Instance<'a>>,
    /// By address without keys, as `prior_state` spells a dependency.
    blocks: BTreeMap<String, BlockId>,
    /// The instances of each block that others can see change, sorted by their keys.
    members: Vec<Vec<usize>>,
    stored: OnceCell<HashMap<Cow<'a, str>, &'a StoredObject>>,
    /// One stored object of each block, by the block's name.
    samples: OnceCell<HashMap<String, &'a StoredObject>>,
    read_dependencies: OnceCell<HashMap<BlockId, Dependencies>>,
    /// The attributes of each block that changing resources refer to. `None` stands for all.
    relevant: OnceCell<HashMap<BlockId, HashSet<Option<String>>>>,
}

impl<'a> Changes<'a> {
    pub(super) fn new(plan: &'a Plan, diff: &'a Diff) -> Self {
        let instance = |change: &'a Change, is_drift| {
            let address = Address::parse(&change.address);
            let keys = address.modules.iter().map(|call| call.keys).chain([address.key]);
            let keys = keys.map(bare_key).collect();
            let resource = plan.configuration().and_then(|all| all.resource(&address));
            Instance { change, address, keys, resource, is_drift }
        };
        let resources = diff.resources.iter().map(|change| instance(change, false));
        let instances: Vec<_> =
            resources.chain(diff.drift.iter().map(|change| instance(change, true))).collect();

        let mut by_block = BTreeMap::<_, Vec<_>>::new();
        for (id, instance) in instances.iter().enumerate().filter(|it| it.1.is_visible()) {
            by_block.entry(instance.block_name()).or_default().push(id);
        }
        let (mut blocks, mut members) = (BTreeMap::new(), Vec::new());
        for (name, mut ids) in by_block {
            ids.sort_by_key(|&id| instances.get(id).map(|instance| &instance.keys));
            blocks.insert(name, BlockId(members.len()));
            members.push(ids);
        }
        let (stored, samples, read_dependencies, relevant) = Default::default();
        Self {
            plan,
            budget: Budget::of(plan),
            instances,
            blocks,
            members,
            stored,
            samples,
            read_dependencies,
            relevant,
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Item<'_, 'a>> + Clone {
        self.instances.iter().enumerate().map(|(id, facts)| Item { id, facts })
    }

    pub(super) fn get(&self, id: usize) -> Option<Item<'_, 'a>> {
        Some(Item { id, facts: self.instances.get(id)? })
    }

    pub(super) fn block(&self, name: &str) -> Option<BlockId> {
        self.blocks.get(name).copied()
    }

    /// Names the blocks in a module and beneath it, given a prefix such as `module.net.`.
    pub(super) fn blocks_in(&self, prefix: &str) -> impl Iterator<Item = &String> {
        let from_there = self.blocks.range(prefix.to_owned()..);
        from_there.take_while(move |(name, _)| name.starts_with(prefix)).map(|(name, _)| name)
    }

    /// Returns the changes of a block whose keys start with these.
    pub(super) fn instances(
        &self,
        block: BlockId,
        keys: &[&str],
    ) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let ids = self.members.get(block.0).map_or(&[][..], Vec::as_slice);
        let leading = |&id: &usize| self.instances.get(id)?.keys.get(..keys.len());
        let start = ids.partition_point(|id| leading(id) < Some(keys));
        let end = ids.partition_point(|id| leading(id) <= Some(keys));
        ids.get(start..end).unwrap_or_default().iter().copied()
    }

    /// Returns any one change of a block.
    pub(super) fn sample(&self, block: BlockId) -> Option<Item<'_, 'a>> {
        self.get(*self.members.get(block.0)?.first()?)
    }

    /// Returns what `item` depends on, if the plan says.
    pub(super) fn dependencies(&self, item: Item<'_, 'a>) -> Option<Dependencies> {
        if item.change.action == Action::Read {
            let known = self.read_dependencies.get_or_init(|| self.bound_reads());
            return known.get(&self.block(&item.block_name())?).cloned();
        }
        let (text, objects) = (&self.plan.text, &self.plan.state.objects);
        let stored =
            self.stored.get_or_init(|| objects.iter().map(|it| (it.address(text), it)).collect());
        let names = stored.get(item.change.address.as_str())?.depends_on(text);
        let is_data = |name: &String| Address::parse(name).resource.starts_with("data.");
        Some(Dependencies {
            blocks: names.iter().filter_map(|name| self.block(name)).collect(),
            has_data: names.iter().any(|name| is_data(name) && self.block(name).is_none()),
        })
    }

    /// Returns the changed blocks that come with a dependency on a block, changed or not.
    pub(super) fn reached_through(&self, name: &str) -> Vec<BlockId> {
        let (text, objects) = (&self.plan.text, &self.plan.state.objects);
        let samples = self.samples.get_or_init(|| {
            objects.iter().map(|it| (name_of(&Address::parse(&it.address(text))), it)).collect()
        });
        let own = self.block(name);
        let beyond = match samples.get(name) {
            Some(it) => it.depends_on(text).iter().filter_map(|name| self.block(name)).collect(),
            None => own
                .and_then(|block| self.dependencies(self.sample(block)?))
                .map_or_else(Vec::new, |it| it.blocks),
        };
        own.into_iter().chain(beyond).collect()
    }

    /// Returns false if the plan's `relevant_attributes`, which see through locals, have other
    /// attributes of a block and not this one.
    pub(super) fn may_be_read(&self, block: BlockId, attribute: Option<&str>) -> bool {
        let relevant = self.relevant.get_or_init(|| {
            let mut relevant = HashMap::<_, HashSet<_>>::default();
            for (address, paths) in self.plan.relevant.iter().flatten() {
                let name = name_of(&Address::parse(address));
                let first_name = |path: &Span| {
                    let path = Document::json(path.of(&self.plan.text), MAX_DEPTH).ok()?;
                    path.root().at(0)?.as_str().map(str::to_owned)
                };
                if let Some(block) = self.block(&name) {
                    relevant.entry(block).or_default().extend(paths.iter().map(first_name));
                }
            }
            relevant
        });
        relevant.get(&block).is_none_or(|names| {
            names.contains(&None) || names.contains(&attribute.map(str::to_owned))
        })
    }

    /// A read during apply is not in the state. But dependencies are transitive, so it can depend
    /// only on what its users do, and the user with the fewest tells the most.
    fn bound_reads(&self) -> HashMap<BlockId, Dependencies> {
        let is_read = |item: Item<'_, '_>| item.change.action == Action::Read;
        let users = self.all().filter(|&item| !is_read(item) && !item.is_drift);
        let mut lists: Vec<_> = users.filter_map(|user| self.dependencies(user)).collect();
        lists.sort_by_key(|list| list.blocks.len());
        let (mut bounds, mut seen) = (HashMap::default(), HashSet::default());
        for list in &lists {
            let reads =
                list.blocks.iter().filter(|&&block| self.sample(block).is_some_and(is_read));
            for &read in reads.filter(|&&read| seen.insert(read)).take(MAX_READS_PER_USER) {
                let blocks = list.blocks.iter().copied().filter(|&it| it != read).collect();
                bounds.insert(read, Dependencies { blocks, ..*list });
            }
        }
        bounds
    }
}

/// Each read takes a copy of its user's dependencies, so a limit keeps the work linear.
const MAX_READS_PER_USER: usize = 32;

impl Instance<'_> {
    /// Returns its address without keys.
    pub(super) fn block_name(&self) -> String {
        name_of(&self.address)
    }

    /// Returns whether its address has an object both before and after.
    pub(super) fn stays(&self) -> bool {
        self.change.action.updates() || self.change.action.replaces()
    }

    /// Returns whether the configuration leaves a top-level attribute to the provider.
    pub(super) fn leaves_unset(&self, attribute: &str) -> bool {
        self.resource.is_none_or(|resource| resource.block.arguments.get(attribute).is_none())
    }

    /// Returns whether a reference can meet this change. An object that vanished is met as the
    /// creation that brings it back.
    fn is_visible(&self) -> bool {
        let Change { action, deposed, .. } = self.change;
        self.change.is_applied()
            && deposed.is_none()
            && *action != Action::NoOp
            && (!self.is_drift || *action == Action::Update)
    }
}

fn name_of(address: &Address<'_>) -> String {
    block_name(address.modules.iter().map(|call| call.name), address.resource)
}

/// Returns `module.a.module.b.REST`.
pub(super) fn block_name<'n>(modules: impl Iterator<Item = &'n str>, rest: &'n str) -> String {
    modules.flat_map(|name| ["module.", name, "."]).chain([rest]).collect()
}

/// Returns a key without its brackets and quotes, as `x[0]` and `x["0"]` name one instance.
pub(super) fn bare_key(key: &str) -> &str {
    key.trim_matches(['[', ']', '"'])
}
