//! The generators and properties of `tests/properties`, for libFuzzer.

#[path = "../tests/properties/check/mod.rs"]
mod check;
#[path = "../tests/properties/generate/mod.rs"]
mod generate;
#[path = "../tests/properties/stretch.rs"]
mod stretch;
#[path = "../tests/properties/targets.rs"]
mod targets;

pub use targets::*;
