//! Finds where an ordinary secret is seen without its mark, and so can be passed on unmarked.

use foldhash::HashSet;

use super::catalogue::Id;
use super::flow::{Origin, Outlet, Reach};
use super::learn::Rank;
use super::literals::Literals;
use super::{Holder, Scope, Secrets, Surveyed};
use crate::differ::context::{Context, Listed, Section};
use crate::differ::cursor::Cursor;
use crate::input::configuration::ModuleId;
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::parallel;

/// The secrets that each place in one plan marks.
pub(super) type Held<'a> = Vec<(&'a Holder, Vec<(Id, Rank)>)>;

/// Returns, for each plan, the places that ordinary secrets spread from.
pub(super) fn find(
    plans: &[Surveyed<'_>],
    held: &[Held<'_>],
    secrets: &Secrets,
) -> Vec<Vec<Origin>> {
    let values = |held: &Held<'_>, is_wanted: fn(&Holder) -> bool| -> HashSet<Id> {
        let ids = held.iter().filter(|(holder, _)| is_wanted(holder)).flat_map(|(_, ids)| ids);
        ids.map(|held| held.0).filter(|&id| secrets.catalogue.rank(id) == Rank::Value).collect()
    };
    let is_output = |it: &Holder| matches!(it, Holder::Output(_));
    let exported: HashSet<_> = held.iter().flat_map(|held| values(held, is_output)).collect();
    let marked: Vec<_> = held.iter().map(|held| values(held, |_| true)).collect();
    let has_values = marked.iter().any(|ids| !ids.is_empty());
    let origins = |((plan, held), marked): ((&Surveyed<'_>, _), &HashSet<Id>)| {
        let mut origins = declared(held, secrets);
        origins.extend(in_entries(plan, secrets, has_values));
        if !exported.is_subset(marked) {
            let is_imported = |id| exported.contains(&id) && !marked.contains(&id);
            origins.extend(in_variables(plan.context, secrets, is_imported));
        }
        origins
    };
    plans.iter().zip(held).zip(&marked).map(origins).collect()
}

/// Terraform passes on the marks of variables and outputs, unless `nonsensitive` is used.
fn declared(held: &Held<'_>, secrets: &Secrets) -> Vec<Origin> {
    let origin = |(holder, ids): &(&Holder, Vec<(Id, Rank)>)| {
        let Holder::Declared(outlets) = holder else { return None };
        // The fields of an object are mostly settings, which others may have by chance.
        let rank = |rank| if ids.len() == 1 { rank } else { Rank::Part };
        let ordinary = ids.iter().filter(|(id, _)| secrets.catalogue.is_ordinary(*id));
        Origin::new(outlets.clone(), true, ordinary.map(|&(id, own)| (id, rank(own))).collect())
    };
    held.iter().filter_map(origin).collect()
}

/// A provider copies a resource's own secrets, and a data source may read anybody's.
fn in_entries(surveyed: &Surveyed<'_>, secrets: &Secrets, has_values: bool) -> Vec<Origin> {
    if secrets.own.is_empty() && !has_values {
        return Vec::new();
    }
    let (plan, mut entries) = (surveyed.context, surveyed.entries());
    entries.retain(|(section, _)| *section != Section::Outputs);
    let origin = |&listed: &Listed<'_>| {
        let address = &listed.1.address;
        let own = secrets.own.get(address).map_or(&[][..], Vec::as_slice);
        let is_data = listed.1.is_data_source() && has_values;
        let parsed = (is_data || !own.is_empty()).then(|| plan.parse(listed).ok())??;
        let reach = if is_data { Reach::EVERY_VALUE } else { Reach::default() };
        let scope = secrets.scope_with(reach, address, Literals::of(plan.plan, &parsed));
        let rank = |id| match own.binary_search_by_key(&id, |own| own.0).map(|at| own.get(at)) {
            Ok(Some(&(_, rank))) if !is_data => rank,
            _ => secrets.catalogue.rank(id),
        };
        let seen = unmarked(parsed.cursor(), &scope).into_iter();
        let seen = seen.filter(|&id| secrets.catalogue.is_ordinary(id)).map(|id| (id, rank(id)));
        Origin::new(vec![Outlet::Resource(address.clone())], false, seen.collect())
    };
    parallel::map(plan.options.parallel, &entries, origin).into_iter().flatten().collect()
}

/// Terragrunt hands one plan's sensitive output to the next as a plain variable.
fn in_variables(
    plan: &Context<'_>,
    secrets: &Secrets,
    is_imported: impl Fn(Id) -> bool,
) -> Vec<Origin> {
    let scope = secrets.scope_with(Reach::EVERY_VALUE, "", Literals::default());
    let origin = |(name, value): &(String, crate::span::Span)| {
        let value = Document::json(value.of(&plan.plan.text), MAX_DEPTH).ok()?;
        let seen = unmarked(Cursor::new(None, Some(value.root())), &scope).into_iter();
        let seen = seen.filter(|&id| is_imported(id)).map(|id| (id, Rank::Value)).collect();
        Origin::new(vec![Outlet::Variable(ModuleId::ROOT, name.clone())], false, seen)
    };
    plan.plan.variables.iter().filter_map(origin).collect()
}

/// Returns the secrets that stand on either side without a mark of that side's.
fn unmarked(root: Cursor<'_>, scope: &Scope<'_>) -> HashSet<Id> {
    let old = Cursor { after: None, after_mask: None, unknown: None, ..root };
    let new = Cursor { before: None, before_mask: None, ..root };
    let differs = root.before != root.after || root.before_mask != root.after_mask;
    let mut seen = HashSet::default();
    for side in [old].into_iter().chain(differs.then_some(new)) {
        side.survey(&mut |cursor, is_marked| {
            for value in cursor.values().filter(|_| !is_marked) {
                seen.extend(scope.copies_in(value, cursor.key).secrets());
                if !cursor.expects.names_all_of(value) {
                    seen.extend(scope.secrets_in_keys(value));
                }
            }
            true
        });
    }
    seen
}
