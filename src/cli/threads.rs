//! Threads, where there is enough work to pay for starting them.

use std::sync::OnceLock;

use crate::parallel;

/// Input below this size is done with before a pool would have helped.
const WORTHWHILE_BYTES: u64 = 512 << 10;

/// Each thread has its own few megabytes of scratch memory, so their number follows the input.
const BYTES_PER_THREAD: u64 = 24 << 20;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Whether rayon's pool is running and may be used.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Threads(bool);

impl Threads {
    /// Starts the pool if the input is large. Where the system refuses, one thread does it all.
    pub(crate) fn for_input(bytes: u64) -> Self {
        static STARTED: OnceLock<bool> = OnceLock::new();
        let start = || {
            let cores = cores();
            let affordable = usize::try_from(2 + bytes / BYTES_PER_THREAD).unwrap_or(cores);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.min(affordable));
            pool.use_current_thread().build_global().is_ok()
        };
        Self(bytes >= WORTHWHILE_BYTES && *STARTED.get_or_init(start))
    }

    pub(crate) fn are_running(self) -> bool {
        self.0
    }

    /// Returns `work` of each item, in the items' order.
    pub(crate) fn map<'a, T: Sync, U: Send>(
        self,
        items: &'a [T],
        work: impl Fn(&'a T) -> U + Sync + Send,
    ) -> Vec<U> {
        parallel::map(self.0, items, work)
    }

    pub(crate) fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.0 { rayon::join(first, second) } else { (first(), second()) }
    }
}
