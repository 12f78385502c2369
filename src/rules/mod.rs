//! A team's own rules, and the gates that decide whether a plan may be applied.
//!
//! ```
//! use plandiff::rules::{Config, Gates, Status};
//!
//! let config = Config::parse(".plandiff.toml", r#"
//!     [[fail]]
//!     type = "demo_db"
//!     action = "destroy"
//!     message = "databases are not destroyed from CI"
//! "#)?;
//! let plan = plandiff::Plan::parse(r#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "demo_db.main", "type": "demo_db", "change": {"actions": ["delete"]}
//! }]}"#)?;
//! let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
//!
//! let verdict = Gates::default().rules(&config).judge(&diff);
//! assert_eq!(verdict.status, Status::Forbidden);
//! assert_eq!(verdict.findings[0].to_string(), "demo_db.main: delete");
//! # Ok::<(), plandiff::Error>(())
//! ```

mod config;
mod documents;
mod gates;
mod halves;
mod names;
mod reach;
mod rule;
mod search;

pub use config::Config;
pub use gates::{Gates, Status, Verdict};
