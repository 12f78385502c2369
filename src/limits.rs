//! The stated limits on input. Past one, the answer is a refusal that names it.

/// The most bytes that one input may hold: 2 GiB.
pub const MAX_INPUT_BYTES: u64 = 2 << 30;

/// The most levels that an attribute's value may nest, embedded documents included. Modules
/// in a state may nest as many.
pub(crate) const MAX_DEPTH: usize = 256;

/// An address or a path of more bytes than this is long. It stands once in a plan, but output
/// repeats it for all that lies beneath it.
pub(crate) const LONG_PATH_BYTES: usize = 1 << 10;

/// The most bytes past [`LONG_PATH_BYTES`] that the paths of one `json` document may have in all.
pub(crate) const MAX_LONG_PATHS_BYTES: usize = 64 << 20;

/// The most drift entries of one address that are each narrowed to its relevant paths. Only
/// deposed objects share an address.
pub(crate) const MAX_NARROWED_DRIFT: usize = 64;

/// The most anomalies of one entry whose address and path are long. Each holds a copy of both.
pub(crate) const MAX_LONG_ANOMALIES: usize = 100;
