//! What a reference or a dependency leads to.

use crate::causes::changes::{BlockId, Changes, Item};

/// Some instances of a block, and the part of them that is used.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::causes) struct Target<'a> {
    pub(in crate::causes) block: BlockId,
    /// The leading keys that an instance must have. `None` stands for any.
    pub(in crate::causes) keys: Vec<Option<&'a str>>,
    /// How many of the keys are those of the referring resource's own modules.
    pub(in crate::causes) shared_keys: usize,
    /// The names that lead to the attribute. Empty for the whole object.
    pub(in crate::causes) path: Vec<&'a str>,
    pub(in crate::causes) precision: Precision,
}

/// How much the plan says of a [`Target`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::causes) enum Precision {
    /// It is among the dependencies, perhaps indirectly or only for order.
    Dependency,
    /// The same, and any attribute of it that is used is among the plan's `relevant_attributes`.
    ListedDependency,
    /// It is referred to, but as in `a.b[*].id`, where the instance or the attribute is lost.
    Resource,
    /// One attribute of one instance is referred to.
    Attribute,
}

impl Precision {
    pub(in crate::causes) fn is_reference(self) -> bool {
        self >= Self::Resource
    }
}

impl<'a> Target<'a> {
    /// Stands for all of a block that `item` depends on. Where both lie in one module, only the
    /// same instance of that module can be meant.
    pub(in crate::causes) fn dependency(
        changes: &Changes<'a>,
        item: Item<'_, 'a>,
        block: BlockId,
    ) -> Self {
        let shared_keys = changes.sample(block).map_or(0, |other| {
            let calls = item.address.modules.iter().zip(&other.address.modules);
            calls.take_while(|(ours, theirs)| ours.name == theirs.name).count()
        });
        let keys = item.keys.iter().take(shared_keys).copied().map(Some).collect();
        Self { block, keys, shared_keys, path: Vec::new(), precision: Precision::Dependency }
    }

    /// Returns this dependency with all its attributes, whether or not any expression uses them.
    pub(in crate::causes) fn in_full(&self) -> Self {
        Self { precision: Precision::Dependency, ..self.clone() }
    }

    /// Returns the keys that are fixed, up to the first that is not.
    pub(in crate::causes) fn leading_keys(&self) -> Vec<&'a str> {
        self.keys.iter().map_while(|key| *key).collect()
    }

    pub(in crate::causes) fn covers(&self, item: Item<'_, '_>) -> bool {
        self.keys.iter().zip(&item.keys).all(|(wanted, key)| wanted.is_none_or(|it| it == *key))
    }
}
