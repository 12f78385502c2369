//! An instance of a module, in which references are read.

use crate::address::Segment;
use crate::causes::changes::{Changes, Item, bare_key, block_name};
use crate::input::configuration::{Block, Configuration, Module};

/// Where an expression stands.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) configuration: &'a Configuration,
    pub(super) module: &'a Module,
    /// The name of each module call that leads here, and its key if that is known.
    pub(super) calls: Vec<(&'a str, Option<&'a str>)>,
    pub(super) shared_keys: usize,
    /// The block whose `each.value` is meant.
    pub(super) block: Option<&'a Block>,
    /// Whether all of the expression's value is used, and not only some part.
    pub(super) is_whole: bool,
}

impl<'a> Place<'a> {
    pub(super) fn of(changes: &Changes<'a>, item: Item<'_, 'a>) -> Option<Self> {
        let configuration = changes.plan.configuration()?;
        let module = configuration.module_of(&item.address)?;
        let calls = item.address.modules.iter().map(|call| (call.name, Some(bare_key(call.keys))));
        Some(Self {
            configuration,
            module: configuration.module(module)?,
            calls: calls.collect(),
            shared_keys: item.address.modules.len(),
            block: item.resource.map(|resource| &resource.block),
            is_whole: true,
        })
    }

    /// Returns `item`'s own block, then the `module` blocks around it.
    pub(super) fn around(
        changes: &Changes<'a>,
        item: Item<'_, 'a>,
    ) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Self::of(changes, item), Self::caller)
    }

    pub(super) fn caller(&self) -> Option<Self> {
        let (parent, call) = self.module.call.as_ref()?;
        let calls = self.calls.split_last()?.1.to_vec();
        Some(Self {
            module: self.configuration.module(*parent)?,
            shared_keys: self.shared_keys.min(calls.len()),
            calls,
            block: Some(call),
            ..*self
        })
    }

    pub(super) fn callee(&self, call: Segment<'a>) -> Option<Self> {
        let module = self.configuration.module(*self.module.children.get(call.name)?)?;
        let mut calls = self.calls.clone();
        calls.push((call.name, first_key(call)));
        Some(Self { module, calls, block: None, ..*self })
    }

    pub(super) fn using(mut self, is_whole: bool) -> Self {
        self.is_whole &= is_whole;
        self
    }

    pub(super) fn name_of(&self, rest: &str) -> String {
        block_name(self.calls.iter().map(|call| call.0), rest)
    }
}

pub(super) fn first_key(segment: Segment<'_>) -> Option<&str> {
    Some(bare_key(segment.keys)).filter(|_| !segment.keys.is_empty())
}
