//! The result of a diff: plain data, and the only thing that a renderer sees.
//!
//! A [`Diff`] lists [`Change`]s. Each has a tree of [`Node`]s, one for every attribute, block
//! and element on either side. A secret is never in it: [`Content::Hidden`] has no field for a
//! value.
//!
//! ```
//! use plandiff::tree::{Content, Edit, Node, Path, Sides};
//!
//! fn list(node: Node<'_>, lines: &mut Vec<String>) {
//!     node.visit(|path, node| {
//!         let path = Path::new(path);
//!         match node.content() {
//!             _ if node.edit() == Edit::Keep => return false,
//!             Content::Scalar(Sides::Changed(old, new)) => {
//!                 lines.push(format!("{path}: {old} to {new}"));
//!             }
//!             Content::Hidden(_) => lines.push(format!("{path} is hidden")),
//!             _ => {}
//!         }
//!         true
//!     });
//! }
//!
//! let plan = plandiff::Plan::parse(r#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "demo_db.main",
//!     "change": {
//!         "actions": ["update"],
//!         "before": {"disks": [8], "password": "old-secret"},
//!         "after": {"disks": [16], "password": "new-secret"},
//!         "after_sensitive": {"password": true}
//!     }
//! }]}"#)?;
//! let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
//!
//! let mut lines = Vec::new();
//! list(diff.resources[0].root(), &mut lines);
//! assert_eq!(lines, ["disks[0]: 8 to 16", "password is hidden"]);
//! # Ok::<(), plandiff::Error>(())
//! ```

pub(crate) mod action;
mod anomaly;
mod change;
mod comparison;
mod content;
mod diff;
mod finding;
mod ignore;
mod node;
mod path;
mod serialize;
pub(crate) mod store;
mod value;
mod words;

pub use action::Action;
pub use anomaly::{Anomaly, AnomalyKind, ValueKind};
pub use change::*;
pub use comparison::*;
pub use content::{Content, Edit, Encoding, Hidden, Recoding, Scalar, Shape, Sides, Syntax, Text};
pub use diff::{Diff, FailedCheck, Omitted, Summary};
pub use finding::*;
pub use node::{Children, Node};
pub(crate) use path::Progress;
pub use path::{InvalidPath, Label, Path, Pattern, Step};
pub(crate) use serialize::AsJson;
pub use value::{Data, Side, Value};
pub use words::{Deferral, Event, Reason};
