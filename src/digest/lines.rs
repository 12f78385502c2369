//! The lines inside a line, which cost nothing to clone.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::Line;

/// A slice of lines. Values that are copies of one another share theirs.
#[derive(Clone, Default)]
pub struct Lines<'a>(Option<Arc<Shared<'a>>>);

#[derive(Clone, Default)]
struct Shared<'a> {
    lines: Vec<Line<'a>>,
    /// Worked out once for all the copies.
    hash: OnceLock<u64>,
}

impl<'a> Lines<'a> {
    pub(super) fn to_mut(&mut self) -> &mut Vec<Line<'a>> {
        let shared = Arc::make_mut(self.0.get_or_insert_default());
        shared.hash.take();
        &mut shared.lines
    }
}

impl<'a> From<Vec<Line<'a>>> for Lines<'a> {
    fn from(lines: Vec<Line<'a>>) -> Self {
        Self((!lines.is_empty()).then(|| Arc::new(Shared { lines, hash: OnceLock::new() })))
    }
}

impl<'a> Deref for Lines<'a> {
    type Target = [Line<'a>];

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().map_or(&[], |shared| &shared.lines)
    }
}

impl PartialEq for Lines<'_> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Lines<'_> {}

impl Hash for Lines<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let shared = self.0.as_deref().filter(|it| !it.lines.is_empty());
        shared
            .map(|it| it.hash.get_or_init(|| FixedState::default().hash_one(&it.lines)))
            .hash(state);
    }
}

impl fmt::Debug for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
