//! The formats. Each uses only what an outside crate could use.
//!
//! Every renderer writes in large pieces, so its output needs no buffer of its own.

mod json;
mod output;
mod review;
mod terraform;

pub use json::{comparison_json, json};
pub use output::Color;
pub use review::review;
pub use terraform::terraform;
