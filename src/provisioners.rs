//! Which of a resource's provisioners a change may run.
//!
//! A plan lists them all, and does not record which have `when = destroy`.

use crate::address::{Address, segments};
use crate::input::Plan;
use crate::input::configuration::Expression;
use crate::input::entry::Entry;
use crate::tree::{Action, Provisioner, Reason};

/// All that a provisioner with `when = destroy` may refer to.
const KNOWN_AT_DESTROY: [&str; 5] = ["self", "count", "each", "path", "terraform"];

pub(crate) fn of(plan: &Plan, entry: &Entry, action: &Action) -> Vec<Provisioner> {
    // A tainted object, and one that outlives the creation of its successor, goes without any.
    let runs_both_kinds = *action == Action::DeleteThenCreate
        && entry.reason.as_deref().map(Reason::from_name) != Some(Reason::Tainted);
    let describe = |(type_name, arguments): &(String, Expression)| Provisioner {
        type_name: type_name.clone(),
        is_certain: runs_both_kinds || is_for_create(arguments),
    };
    candidates(plan, &entry.address, action).map(describe).collect()
}

/// Returns the type and the arguments of each provisioner that `action` may run.
pub(crate) fn candidates<'p>(
    plan: &'p Plan,
    address: &str,
    action: &Action,
) -> impl Iterator<Item = &'p (String, Expression)> + use<'p> {
    let creates = action.creates();
    let may_run = (creates || action.destroys()) && plan.may_have_provisioners();
    let resource = may_run.then(|| plan.configuration()?.resource(&Address::parse(address)));
    (resource.flatten().into_iter().flat_map(|resource| &resource.provisioners))
        .filter(move |(_, arguments)| creates || !is_for_create(arguments))
}

fn is_for_create(arguments: &Expression) -> bool {
    let mut roots = arguments.references().into_iter().filter_map(|it| segments(it).next());
    roots.any(|root| !KNOWN_AT_DESTROY.contains(&root.name))
}
