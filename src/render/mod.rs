//! The formats.
//!
//! Every renderer writes in large pieces, so its output needs no buffer of its own.

mod html;
mod json;
mod markdown;
mod moved;
mod output;
pub mod report;
mod review;
mod terraform;
mod totals;

pub use html::html;
pub use json::{comparison_json, json};
pub use markdown::markdown;
pub use moved::moved;
pub use output::Color;
pub use review::review;
pub(crate) use review::review_within;
pub use terraform::terraform;
