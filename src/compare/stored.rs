//! Compares the objects that neither plan changes, such as data sources that were read while
//! planning. They are in no list of changes, but an unknown value may be made from them.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::trace::Purpose;
use super::{Both, parse};
use crate::Plan;
use crate::address::{Address, segments};
use crate::input::configuration::ModuleId;
use crate::input::state::StoredObject;
use crate::input::value::{Document, Value};

/// By module and resource, then by instance key, then by address: a module has instances too.
type Index = HashMap<(ModuleId, String), BTreeMap<String, Instances>>;
type Instances = BTreeMap<String, StoredObject>;

pub(super) struct Stored<'a> {
    plans: Both<&'a Plan>,
    indexes: OnceCell<Both<Index>>,
}

impl<'a> Stored<'a> {
    pub(super) fn new(plans: Both<&'a Plan>) -> Self {
        Self { plans, indexes: OnceCell::new() }
    }

    /// Returns whether `reference` names a stored object or attribute that differs.
    pub(super) fn differs(
        &self,
        modules: Both<Option<ModuleId>>,
        reference: &str,
        purpose: Purpose,
    ) -> bool {
        let parts: Vec<_> = segments(reference).take(4).collect();
        let length = if reference.starts_with("data.") { 3 } else { 2 };
        let Some((names, rest)) = parts.split_at_checked(length) else { return false };
        let resource = names.iter().map(|part| part.name).collect::<Vec<_>>().join(".");
        let (key, attribute) =
            (names.last().map_or("", |it| it.keys), rest.first().map(|it| it.name));

        let ([old_index, new_index], [old_module, new_module]) = (self.indexes(), modules);
        let [old, new] =
            [(old_index, old_module), (new_index, new_module)].map(|(index, module)| {
                let by_key = module.and_then(|module| index.get(&(module, resource.clone())));
                match by_key.and_then(|all| all.get(key)) {
                    Some(instances) => instances.iter().collect::<Vec<_>>(),
                    None => by_key.into_iter().flat_map(BTreeMap::values).flatten().collect(),
                }
            });
        old.len() != new.len()
            || old.into_iter().zip(new).any(|(old, new)| {
                old.0 != new.0 || !self.are_alike([old.1, new.1], attribute, purpose)
            })
    }

    fn are_alike(
        &self,
        [old, new]: Both<&StoredObject>,
        attribute: Option<&str>,
        purpose: Purpose,
    ) -> bool {
        let [old_text, new_text] = self.plans.map(|plan| plan.text.as_str());
        let texts @ [old_json, new_json] =
            [old.values.map(|it| it.of(old_text)), new.values.map(|it| it.of(new_text))];
        if old_json == new_json {
            return true;
        }
        let [Some(old_values), Some(new_values)] = texts.map(|json| parse(json?)) else {
            return false;
        };
        let credentials = new.sensitive_values.filter(|_| purpose == Purpose::Provider);
        let credentials = credentials.and_then(|mask| parse(mask.of(new_text)));
        let counts = |name: &&str| {
            let mark = credentials.as_ref().map(Document::root).and_then(|mask| mask.get(name));
            attribute.is_none_or(|it| it == *name) && !mark.is_some_and(Value::has_marks)
        };
        let (old, new) = (old_values.root(), new_values.root());
        let mut names = old.children().chain(new.children()).map(Value::key).filter(counts);
        names.all(|name| old.get(name) == new.get(name))
    }

    fn indexes(&self) -> &Both<Index> {
        self.indexes.get_or_init(|| {
            let entries = self.plans.into_iter().flat_map(|plan| &plan.resources);
            let changing: HashSet<_> = entries
                .filter(|it| it.actions != ["no-op"])
                .map(|it| it.address.as_str())
                .collect();
            self.plans.map(|plan| {
                let mut index = Index::default();
                for &object in &plan.state.objects {
                    let text = object.address(&plan.text);
                    let address = Address::parse(&text);
                    let module = plan.configuration().and_then(|all| all.module_of(&address));
                    if let Some(module) = module.filter(|_| !changing.contains(&*text)) {
                        let by_key =
                            index.entry((module, address.resource.to_owned())).or_default();
                        by_key
                            .entry(address.key.to_owned())
                            .or_default()
                            .insert(text.to_string(), object);
                    }
                }
                index
            })
        })
    }
}
