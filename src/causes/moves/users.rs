//! Who used which old object, by its id, and who will use which new one, by reference.

use foldhash::HashMap;

use super::object::Object;
use crate::causes::changes::{Changes, Item};
use crate::causes::finder::Finder;
use crate::causes::likeness::is_distinctive;
use crate::causes::references::{self, Target};
use crate::input::configuration::Expression;

/// How many objects may have one id, as a bucket and its settings do.
const MAX_OWNERS: usize = 16;

/// How many instances one reference is taken to name.
const MAX_INSTANCES: usize = 64;

pub(super) struct Users<'c, 'a> {
    changes: &'c Changes<'a>,
    finder: Finder<'a>,
    /// The old objects, by identifier.
    owners: HashMap<&'a str, Vec<usize>>,
    /// The new objects, by [`Item::id`].
    new: HashMap<usize, usize>,
}

/// What an unknown value comes from.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(super) struct Referents {
    /// Whether the configuration sets the value from references. Otherwise it is computed.
    pub(super) is_set: bool,
    /// Whether any of them is a resource.
    pub(super) has_resources: bool,
    /// Whether any of them is a resource that changes.
    pub(super) has_changes: bool,
    /// Whether the plan does not say where some of them lead.
    pub(super) has_dead_end: bool,
    /// The new objects among them.
    pub(super) objects: Vec<usize>,
}

impl<'c, 'a> Users<'c, 'a> {
    pub(super) fn new(
        changes: &'c Changes<'a>,
        old: &[Object<'_, 'a>],
        new: &[Object<'_, 'a>],
    ) -> Self {
        let mut owners = HashMap::<_, Vec<_>>::default();
        for (id, object) in old.iter().enumerate() {
            object.identifiers.iter().for_each(|&text| owners.entry(text).or_default().push(id));
        }
        owners.values_mut().for_each(Vec::dedup);
        let finder = Finder::new(old.iter().flat_map(|it| &it.identifiers).copied());
        let new = new.iter().enumerate().map(|(id, object)| (object.item.id, id)).collect();
        Self { changes, finder, owners, new }
    }

    /// Returns each identifier that stands in `text`, with the old objects that have it.
    pub(super) fn held_in(&self, text: &str) -> impl Iterator<Item = (&'a str, &[usize])> {
        let found = self.finder.find(text).into_iter().map(|(_, id)| id);
        let found = found.filter(move |id| is_distinctive(id) || *id == text);
        let owners = found.filter_map(|id| Some((id, self.owners.get(id)?.as_slice())));
        owners.filter(|(_, owners)| owners.len() <= MAX_OWNERS)
    }

    /// Returns what `user` refers to in the argument that these names lead into.
    pub(super) fn referents(&self, user: Item<'_, 'a>, keys: &[&str]) -> Referents {
        let Some(resource) = user.resource.filter(|_| !self.changes.budget.is_spent()) else {
            return Referents { has_dead_end: true, ..Referents::default() };
        };
        let expressions = expressions_at(&resource.block.arguments, keys);
        let inputs = references::inputs(self.changes, user, &expressions);
        let named = inputs.targets.iter().flat_map(|target| self.named(user, target));
        Referents {
            is_set: expressions.iter().any(|it| !it.references().is_empty()),
            has_resources: inputs.resources > 0,
            has_changes: !inputs.targets.is_empty(),
            has_dead_end: inputs.dead_ends > 0,
            objects: named.collect(),
        }
    }

    /// A plan gives `a.b[each.key]` as `a.b`. It is taken to mean the instance with the user's
    /// own key if there is one, and otherwise all of them.
    fn named(&self, user: Item<'_, 'a>, target: &Target<'a>) -> Vec<usize> {
        let among = |target: &Target<'a>| -> Vec<usize> {
            let ids = self.changes.instances(target.block, &target.leading_keys());
            let items = ids.take(MAX_INSTANCES).filter_map(|id| self.changes.get(id));
            let covered = items.filter(|&item| target.covers(item));
            covered.filter_map(|item| self.new.get(&item.id).copied()).collect()
        };
        let own_key = user.keys.iter().rev().find(|key| !key.is_empty()).copied();
        let sample = self.changes.sample(target.block);
        let mut twin = target.clone();
        for (key, theirs) in twin.keys.iter_mut().zip(sample.iter().flat_map(|it| &it.keys)) {
            *key = key.or(if theirs.is_empty() { Some("") } else { own_key });
        }
        Some(among(&twin)).filter(|found| !found.is_empty()).unwrap_or_else(|| among(target))
    }
}

fn expressions_at<'a>(arguments: &'a Expression, keys: &[&str]) -> Vec<&'a Expression> {
    keys.iter().fold(vec![arguments], |expressions, key| {
        let mut next = Vec::new();
        for expression in expressions {
            match expression {
                Expression::Members(_) => next.extend(expression.get(key)),
                Expression::Elements(blocks) => {
                    next.extend(blocks.iter().filter_map(|it| it.get(key)));
                }
                Expression::Constant(_) | Expression::References(_) => next.push(expression),
            }
        }
        next
    })
}
