//! Picks the objects of `prior_state` that say more about secrets than the entries do.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::marks::may_be_marked;
use crate::differ::context::{Context, Section};
use crate::differ::parsed::may_mark;
use crate::input::entry::{Entry, Trees};
use crate::input::state::StoredObject;
use crate::parallel;
use crate::span::Span;

/// Returns the data sources that were read while planning, and the marked objects that are not
/// the old side of an entry, byte for byte, as most are.
pub(super) fn entries(plan: &Context<'_>) -> Vec<Entry> {
    let text = plan.plan.text.as_str();
    let listed = OnceLock::<HashMap<&str, &Trees>>::new();
    let is_listed = |object: &StoredObject| {
        let all = || plan.plan.resources.iter().map(|it| (&*it.address, &it.trees)).collect();
        let spelled = |trees: [Option<Span>; 2]| trees.map(|it| it.map(|it| it.of(text)));
        listed.get_or_init(all).get(&*object.address(text)).is_some_and(|trees| {
            spelled([trees.before, trees.before_sensitive])
                == spelled([object.values, object.sensitive_values])
        })
    };
    let marked = parallel::map(plan.options.parallel, &plan.plan.state.objects, |object| {
        let is_wanted = !plan.schemas.is_empty()
            || object.sensitive_values.is_some_and(|mask| may_mark(mask.of(text)))
            || object.is_data_source(text);
        let entry = (is_wanted && !is_listed(object)).then(|| Box::new(object.to_entry(text)))?;
        (entry.is_data_source() || may_be_marked(plan, (Section::Resources, &entry)))
            .then_some(entry)
    });
    marked.into_iter().flatten().map(|entry| *entry).collect()
}
