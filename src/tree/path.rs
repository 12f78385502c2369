//! Where a node lies.

use std::fmt::{self, Write};

use crate::escape;

/// How a node is reached from its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step<'a> {
    /// The node stands for its parent's value: a root, or a view such as a decoded document.
    Whole,
    /// An attribute, a block or a key of a map.
    Key(&'a str),
    /// An element of a list or a set, or a line of a text. At least one position is given.
    Index {
        /// The position in the old value, unless the element is new.
        before: Option<usize>,
        /// The position in the new value, unless the element is gone.
        after: Option<usize>,
    },
}

impl<'a> Step<'a> {
    /// Returns the key, if this step is one.
    pub fn key(self) -> Option<&'a str> {
        match self {
            Self::Key(key) => Some(key),
            _ => None,
        }
    }

    /// Returns an element's new position or, if it is gone, its old one.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Index { before, after } => after.or(before),
            _ => None,
        }
    }

    /// Appends this step to a path such as `disk[0].tags["a b"]`, safe to print.
    pub fn push_to(self, path: &mut String) {
        if let Some(index) = self.index() {
            // Writing to a `String` cannot fail.
            let _ = write!(path, "[{index}]");
        } else if let Some(key) = self.key() {
            if escape::is_identifier(key) {
                path.push_str(if path.is_empty() { "" } else { "." });
                path.push_str(key);
            } else if path.is_empty() {
                escape::push_quoted(path, key);
            } else {
                path.push('[');
                escape::push_quoted(path, key);
                path.push(']');
            }
        }
    }
}

/// Displays steps as `disk[0].tags["a b"]`, safe to print.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Path<'a>(&'a [Step<'a>]);

impl<'a> Path<'a> {
    /// Wraps the steps from a root to a node.
    pub fn new(steps: &'a [Step<'a>]) -> Self {
        Self(steps)
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path = String::new();
        self.0.iter().for_each(|step| step.push_to(&mut path));
        f.pad(&path)
    }
}
