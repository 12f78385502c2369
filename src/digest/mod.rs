//! What a reviewer reads.

mod notice;

pub use notice::{Notice, Severity, notices};
