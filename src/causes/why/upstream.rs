//! Gathers the changes that lie upstream of an argument, within a budget of work.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::leaves::{Leaf, leaves};
use super::pool::{Candidate, Pool};
use super::roots::{Graph, Origin};
use crate::causes::budget::Budget;
use crate::causes::changes::{Changes, Item};
use crate::causes::references::{self, Precision, Reasons, Target};
use crate::tree::Action;

pub(super) struct Upstream<'c, 'a> {
    pub(super) changes: &'c Changes<'a>,
    pub(super) graph: Graph,
    leaves: HashMap<usize, Rc<[Leaf<'a>]>>,
    pools: HashMap<Vec<Target<'a>>, Rc<Pool<'a>>>,
    /// By the block's name, as its instances share their references.
    reasons: HashMap<String, Rc<Reasons>>,
    /// For leaves. Once it is spent, whatever has something upstream is undecided.
    budget: Budget,
}

impl<'c, 'a> Upstream<'c, 'a> {
    pub(super) fn new(changes: &'c Changes<'a>) -> Self {
        let (graph, leaves, pools, reasons) = Default::default();
        Self { changes, graph, leaves, pools, reasons, budget: Budget::of(changes.plan) }
    }

    pub(super) fn leaves(&mut self, item: Item<'_, 'a>) -> Rc<[Leaf<'a>]> {
        Rc::clone(self.leaves.entry(item.id).or_insert_with(|| leaves(item).into()))
    }

    pub(super) fn reasons(&mut self, item: Item<'_, 'a>) -> Rc<Reasons> {
        let reasons = || Rc::new(references::reasons(self.changes, item));
        Rc::clone(self.reasons.entry(item.block_name()).or_insert_with(reasons))
    }

    /// Returns the changes that a target covers, unless the budget is spent.
    pub(super) fn items(&mut self, target: &Target<'a>) -> Option<Vec<Item<'c, 'a>>> {
        let changes = self.changes;
        let ids = changes.instances(target.block, &target.leading_keys());
        self.budget.spend(ids.len())?;
        Some(ids.filter_map(|id| changes.get(id)).filter(|&item| target.covers(item)).collect())
    }

    /// Returns what the targets offer, unless the budget is spent.
    pub(super) fn pools(&mut self, targets: Vec<Target<'a>>) -> Option<Vec<Rc<Pool<'a>>>> {
        // The instances of a module share what lies outside it, but not what lies inside.
        let mut by_scope = BTreeMap::<_, Vec<_>>::new();
        for target in targets {
            by_scope.entry(target.shared_keys).or_default().push(target);
        }
        by_scope.into_values().map(|targets| self.pool(targets)).collect()
    }

    fn pool(&mut self, targets: Vec<Target<'a>>) -> Option<Rc<Pool<'a>>> {
        if let Some(pool) = self.pools.get(&targets) {
            return Some(Rc::clone(pool));
        }
        let mut reached = Vec::new();
        for target in &targets {
            for item in self.items(target)? {
                let leaves = self.leaves(item);
                self.budget.spend(
                    leaves.iter().map(|leaf| 1 + leaf.old.len()).take(self.budget.left() + 1).sum(),
                )?;
                reached.push((target, item, leaves));
            }
        }
        let mut candidates = Vec::new();
        for (target, item, leaves) in &reached {
            let action = &item.change.action;
            // The arguments of a read are not known to change.
            let is_change =
                |leaf: &Leaf<'_>| leaf.is_unknown() || !leaf.is_noise && *action != Action::Read;
            let is_used = |leaf: &Leaf<'_>| {
                leaf.keys().zip(&target.path).all(|(a, b)| a == *b)
                    && (target.precision != Precision::ListedDependency
                        || self.changes.may_be_read(target.block, leaf.keys().next()))
            };
            let used = leaves.iter().enumerate().filter(|(_, it)| is_change(it) && is_used(it));
            candidates.extend(used.map(|(at, leaf)| Candidate {
                leaf,
                origin: Origin::leaf(item.id, at),
                precision: target.precision,
                persists: item.stays(),
            }));
        }
        let pool = Rc::new(Pool::new(&mut self.graph, candidates));
        drop(reached);
        self.pools.insert(targets, Rc::clone(&pool));
        Some(pool)
    }
}
