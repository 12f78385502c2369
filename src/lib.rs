//! Turns Terraform and OpenTofu plan JSON into a diff that people can trust and read.
//!
//! It takes three calls: read, diff, render.
//!
//! ```
//! use plandiff::{Options, Plan, render};
//!
//! let plan = Plan::parse(r#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "demo_vm.web", "type": "demo_vm", "name": "web",
//!     "change": {
//!         "actions": ["update"],
//!         "before": {"size": 2, "token": "old-secret"},
//!         "after": {"size": 4, "token": "new-secret"},
//!         "after_sensitive": {"token": true}
//!     }
//! }]}"#)?;
//! let diff = plandiff::diff(&plan, &Options::default())?;
//!
//! let mut out = Vec::new();
//! render::terraform(&diff, render::Color::Off, &mut out)?;
//! let text = String::from_utf8(out)?;
//! assert!(text.contains("~ size  = 2 -> 4"));
//! assert!(!text.contains("secret"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To write a renderer or a policy check, start at [`tree`]. The library does not print, exit,
//! panic or read the environment, and starts no threads unless [`Options::parallel`] asks.

mod address;
pub mod causes;
mod compare;
mod differ;
pub mod digest;
mod error;
pub mod escape;
mod filter;
mod formats;
mod glob;
mod input;
mod labels;
mod limits;
mod parallel;
mod plural;
mod provisioners;
pub mod render;
mod request;
pub mod rules;
mod sequence;
mod span;
pub mod tree;

pub use compare::compare;
pub use differ::{Options, Policy, diff, diff_all};
pub use error::{Error, ErrorKind};
pub use filter::{Filter, Unmatched};
pub use formats::{Format, Printer, review};
pub use input::{Plan, Schemas};
pub use labels::labels;
pub use limits::MAX_INPUT_BYTES;
pub use request::{Refusal, Request};
pub use tree::action::ActionKind;

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
