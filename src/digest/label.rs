//! The steps of a path as a reviewer reads it, with elements called by their names.

use crate::escape;
use crate::tree::Step;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Label<'a> {
    Step(Step<'a>),
    Name(String),
    /// An element of a set that has nothing to be called by.
    Any,
}

impl Label<'_> {
    pub(super) const NONE: Self = Self::Step(Step::Whole);

    pub(super) fn push_to(&self, path: &mut String) {
        // After a document's marker, a path starts afresh.
        let starts_afresh = path.ends_with(' ');
        match self {
            Self::Step(Step::Key(key)) if starts_afresh => escape::push_key(path, key),
            Self::Step(step) => step.push_to(path),
            Self::Any => path.push_str("[]"),
            Self::Name(name) => {
                path.push('[');
                escape::push_quoted(path, name);
                path.push(']');
            }
        }
    }
}

pub(super) fn spell(labels: &[Label<'_>]) -> String {
    let mut path = String::new();
    for label in labels {
        label.push_to(&mut path);
    }
    path
}
