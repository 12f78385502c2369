//! Runs independent work in order, or on rayon's pool where the caller has asked for threads.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Returns `work` of each item, in the items' order.
pub(crate) fn map<'a, T: Sync, U: Send>(
    parallel: bool,
    items: &'a [T],
    work: impl Fn(&'a T) -> U + Sync + Send,
) -> Vec<U> {
    if parallel {
        #[cfg(feature = "rayon")]
        // Items differ greatly in size, so no thread takes several at once.
        return items.par_iter().with_max_len(1).map(work).collect();
    }
    items.iter().map(work).collect()
}
