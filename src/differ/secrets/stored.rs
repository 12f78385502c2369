//! Picks the objects of `prior_state` that say more about secrets than the entries do.

use foldhash::HashMap;

use super::marks::may_be_marked;
use crate::differ::context::{Context, Section};
use crate::differ::parsed::may_mark;
use crate::input::entry::{Entry, Trees};
use crate::input::state::StoredObject;
use crate::parallel;

/// Returns the data sources that were read while planning, and the marked objects that are not
/// the old side of an entry, byte for byte, as most are.
pub(super) fn entries(plan: &Context<'_>) -> Vec<Entry> {
    let text = plan.plan.text.as_str();
    let old_side =
        |trees: &Trees| [trees.before, trees.before_sensitive].map(|it| it.map(|it| it.of(text)));
    let marked = parallel::map(plan.options.parallel, &plan.plan.state.objects, |object| {
        let is_wanted = |object: &StoredObject| {
            !plan.schemas.is_empty()
                || object.sensitive_values.is_some_and(|mask| may_mark(mask.of(text)))
                || object.is_data_source(text)
        };
        let entry = is_wanted(object).then(|| object.to_entry(text))?;
        (entry.is_data_source() || may_be_marked(plan, (Section::Resources, &entry)))
            .then_some(entry)
    });
    let mut marked: Vec<_> = marked.into_iter().flatten().collect();
    if !marked.is_empty() {
        let listed: HashMap<_, _> =
            plan.plan.resources.iter().map(|it| (&it.address, &it.trees)).collect();
        marked.retain(|stored| {
            listed
                .get(&stored.address)
                .is_none_or(|trees| old_side(trees) != old_side(&stored.trees))
        });
    }
    marked
}
