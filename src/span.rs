//! A compact range into text or into an arena.

use std::ops::Range;

/// Offsets have 32 bits, which the limit on input size makes enough.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: narrow(range.start), end: narrow(range.end) }
    }

    /// Returns where `part` lies in `whole`, if it was sliced from it.
    pub(crate) fn locate(part: &str, whole: &str) -> Option<Self> {
        let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
        let end = start + part.len();
        (end <= whole.len()).then(|| Self::new(start..end))
    }

    /// Appends `text` to `pool` and returns its place there.
    pub(crate) fn append(text: &str, pool: &mut String) -> Self {
        let start = pool.len();
        pool.push_str(text);
        Self::new(start..pool.len())
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

/// Shortens an offset or a count to 32 bits.
pub(crate) fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}
