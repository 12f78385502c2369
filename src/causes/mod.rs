//! Why things change: root causes, renames that lack a `moved` block, and index shifts.
//!
//! [`diff`](crate::diff) fills in [`Change::cause`](crate::tree::Change::cause),
//! [`Diff::renames`] and [`Diff::shifts`]. A false claim is worse than none, so whatever the plan
//! leaves open is left out or called undecided.
//!
//! Values are read only from the diff's own trees, which hold no secrets. Of `configuration` and
//! `prior_state`, only references and dependencies are read.
//!
//! ```
//! use plandiff::causes::{self, Verdict};
//!
//! let plan = plandiff::Plan::parse(r#"{"format_version": "1.2",
//!     "resource_changes": [
//!         {"address": "demo_vm.web", "change": {"actions": ["update"], "after_sensitive": {},
//!          "before": {"net": "net-4f7a21c9"}, "after": {}, "after_unknown": {"net": true}}},
//!         {"address": "demo_net.main", "change": {"actions": ["delete", "create"],
//!          "before": {"id": "net-4f7a21c9", "zone": "a"}, "after": {"zone": "b"},
//!          "after_unknown": {"id": true}, "after_sensitive": {}, "replace_paths": [["zone"]]}}],
//!     "configuration": {"root_module": {"resources": [
//!         {"address": "demo_net.main", "expressions": {"zone": {"constant_value": "b"}}},
//!         {"address": "demo_vm.web", "expressions": {"net": {"references": ["demo_net.main.id"]}}}
//!     ]}}}"#)?;
//! let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
//!
//! let [(0, root), (1, follower)] = causes::cascade(&diff)[..] else { panic!() };
//! assert_eq!(root.address, "demo_net.main");
//! assert_eq!(follower.cause.verdict, Verdict::Follows);
//! assert_eq!(follower.cause.links[0].path.as_str(), "net");
//! # Ok::<(), plandiff::Error>(())
//! ```

mod budget;
mod cascade;
mod cause;
mod changes;
mod finder;
mod likeness;
mod moves;
mod references;
mod why;

pub use cascade::cascade;
pub use cause::{Cause, Link, Source, Verdict};
pub use moves::{Difference, Element, Move, Rename, Shift};

use crate::input::Plan;
use crate::tree::{Action, Diff};
use changes::Changes;

/// Adds causes, renames and shifts to a plan's diff.
pub(crate) fn explain(plan: &Plan, diff: &mut Diff) {
    match diff.resources.as_mut_slice() {
        _ if !diff.drift.is_empty() => {}
        [only] if only.is_applied() && only.action != Action::Read => {
            return only.cause = Cause::own();
        }
        // Nobody asks why things are created in a plan that does nothing else.
        all if all.iter().all(|change| change.action == Action::Create) => return,
        _ => {}
    }
    let changes = Changes::new(plan, diff);
    let causes = why::find(&changes);
    (diff.renames, diff.shifts) = moves::find(&changes);
    for (change, cause) in diff.resources.iter_mut().zip(causes) {
        change.cause = cause;
    }
}
