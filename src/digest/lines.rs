//! The lines inside a line, which cost nothing to clone.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::Line;

/// A slice of lines. Values that are copies of one another share theirs.
#[derive(Clone, Default)]
pub struct Lines<'a>(Option<Arc<Vec<Line<'a>>>>);

impl<'a> Lines<'a> {
    pub(super) fn to_mut(&mut self) -> &mut Vec<Line<'a>> {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl<'a> From<Vec<Line<'a>>> for Lines<'a> {
    fn from(lines: Vec<Line<'a>>) -> Self {
        Self((!lines.is_empty()).then(|| Arc::new(lines)))
    }
}

impl<'a> Deref for Lines<'a> {
    type Target = [Line<'a>];

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().map_or(&[], Vec::as_slice)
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
        (**self).hash(state);
    }
}

impl fmt::Debug for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
