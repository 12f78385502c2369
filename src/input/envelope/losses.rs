//! Tells from the rest of a plan that changes are missing from it, as after `jq 'del(...)'`.
//!
//! A plan may well list nothing for its objects: if it is refresh-only, is targeted or has failed,
//! or if its no-ops were filtered out. So each test asks for a contradiction.

use foldhash::HashSet;

use super::{Envelope, List, is_empty};
use crate::input::configuration::{Configuration, ModuleId};
use crate::input::entry::Entry;
use crate::input::state::StoredObject;
use crate::input::value::{Document, Value};
use crate::limits::MAX_DEPTH;

impl Envelope {
    pub(in crate::input) fn has_lost_changes(&self, text: &str) -> bool {
        if !is_empty(&self.resource_changes) {
            return self.drops_an_object_unlisted(text);
        }
        let lists_nothing = is_empty(&self.resource_drift) && is_empty(&self.deferred_changes);
        self.has_stray_changes
            || lists_nothing
                && (self.plans_resources(text) || self.applies_more_than_it_lists(text))
    }

    /// Producers derive the planned values from the changes. An empty list may have had no-ops
    /// alone, but not if there is something to apply and nothing is stored.
    fn plans_resources(&self, text: &str) -> bool {
        let must_create = self.applyable == Some(true) && self.stored(text).next().is_none();
        (self.resource_changes.is_none() || must_create)
            && self.planned_json(text).contains("\"provider_name\"")
    }

    fn applies_more_than_it_lists(&self, text: &str) -> bool {
        if self.applyable != Some(true) || !is_empty(&self.action_invocations) {
            return false;
        }
        let outputs = || entries(&self.output_changes);
        // Only `-destroy` deletes an output that is still declared.
        let is_destroy = || {
            let configuration = Configuration::parse(text, self.configuration?)?;
            let declared = &configuration.module(ModuleId::ROOT)?.outputs;
            let is_deleted = |output: &Entry| output.actions == ["delete"];
            Some(outputs().all(is_deleted) && outputs().any(|it| declared.contains_key(&it.name)))
        };
        self.stored(text).next().is_some()
            && (outputs().all(|output| output.actions == ["no-op"])
                || self.complete == Some(true) && is_destroy() == Some(true))
    }

    /// In a complete plan, a stored object has an entry, or at least is still planned.
    fn drops_an_object_unlisted(&self, text: &str) -> bool {
        let listed = || entries(&self.resource_changes);
        let has_old_side = |entry: &&Entry| entry.trees.before.is_some() && !entry.is_data_source();
        if self.complete != Some(true)
            || self.errored == Some(true)
            || self.planned_values.is_none()
            // An entry that cannot be read is reported as that.
            || self.resource_changes.iter().flatten().any(Result::is_err)
            || self.stored(text).count() <= listed().filter(has_old_side).count()
        {
            return false;
        }
        let Ok(planned) = Document::json(self.planned_json(text), 3 * MAX_DEPTH) else {
            return false;
        };
        let addresses = listed().flat_map(|it| it.previous_address.iter().chain([&it.address]));
        let mut known: HashSet<_> = addresses.map(String::as_str).collect();
        let mut modules = vec![planned.root()];
        while let Some(module) = modules.pop() {
            let list = |key| module.get(key).into_iter().flat_map(Value::children);
            known.extend(list("resources").filter_map(|it| it.get("address")?.as_str()));
            modules.extend(list("child_modules"));
        }
        self.stored(text)
            .map(|it| it.address(text))
            .any(|it| !it.is_empty() && !known.contains(&*it))
    }

    fn stored(&self, text: &str) -> impl Iterator<Item = &StoredObject> {
        self.prior_state.objects.iter().filter(move |object| !object.is_data_source(text))
    }

    fn planned_json<'t>(&self, text: &'t str) -> &'t str {
        let module = self.planned_values.as_ref().and_then(|planned| planned.root_module);
        module.map_or("{}", |module| module.of(text))
    }
}

fn entries(list: &List) -> impl Iterator<Item = &Entry> {
    list.iter().flatten().flatten()
}
