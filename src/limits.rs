//! The stated limits on input. Past one, the answer is a refusal that names it.

/// The most bytes that one input may hold: 2 GiB.
pub const MAX_INPUT_BYTES: u64 = 2 << 30;

/// The most levels that an attribute's value may nest, embedded documents included. Modules
/// in a state may nest as many.
pub(crate) const MAX_DEPTH: usize = 256;
