//! Bytes to plans, schemas and values. Knows versions and producers, nothing of diffs.

mod checks;
pub(crate) mod configuration;
pub(crate) mod embedded;
pub(crate) mod entry;
mod envelope;
mod fault;
mod lookalike;
mod plan;
mod reader;
mod schemas;
pub(crate) mod state;
mod stream;
mod text;
pub(crate) mod types;
pub(crate) mod value;

pub(crate) use fault::line_at;
pub use plan::Plan;
pub(crate) use schemas::Category;
pub use schemas::Schemas;
pub(crate) use text::decode;
