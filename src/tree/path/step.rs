//! One step of a path, and how it is spelled.

use std::fmt::Write;

use crate::escape;
use crate::tree::Encoding;

/// How a node is reached from its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step<'a> {
    /// The node stands for its parent's value: a root, or one half of a change of kind.
    Whole,
    /// An attribute, a block or a key of a map.
    Key(&'a str),
    /// An element of a list or a set, or a line of a text. In a tree it has at least one position.
    Index {
        /// The position in the old value, unless the element is new.
        before: Option<usize>,
        /// The position in the new value, unless the element is gone.
        after: Option<usize>,
        /// What the element is called.
        label: Label<'a>,
    },
    /// What a string holds, once it is decoded.
    Document(Encoding),
}

/// What a path calls an element. No two changed objects of one list have the same label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Label<'a> {
    /// `[0]`: its new position or, if it is gone, its old one.
    Position,
    /// `[was 0]`: its old position, which another changed element now has.
    FormerPosition,
    /// `["web"]`: a name that it alone has.
    Name(&'a str),
    /// `[]`: nothing, as a scalar in a set is known by its value.
    Nameless,
}

impl<'a> Step<'a> {
    /// Returns the step to an element that has one position on both sides.
    pub fn at(position: usize) -> Self {
        Self::Index { before: Some(position), after: Some(position), label: Label::Position }
    }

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
            Self::Index { before, after, .. } => after.or(before),
            _ => None,
        }
    }

    /// Returns the name that an element goes by, such as its `name` or its `Kind/name`.
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Index { label: Label::Name(name), .. } => Some(name),
            _ => None,
        }
    }

    /// Returns the step to the same element by another name.
    pub(crate) fn named(self, name: &'a str) -> Self {
        let Self::Index { before, after, .. } = self else { return self };
        Self::Index { before, after, label: Label::Name(name) }
    }

    /// Returns the step without what its spelling does not show, so that two steps that read
    /// alike are equal.
    #[must_use]
    pub fn as_spelled(self) -> Self {
        let Self::Index { label, .. } = self else { return self };
        let is_numbered = matches!(label, Label::Position | Label::FormerPosition);
        Self::Index { before: None, after: self.index().filter(|_| is_numbered), label }
    }

    /// Appends this step to a path such as `disk[0].tags["a b"]`, safe to print.
    pub fn push_to(self, path: &mut String) {
        // No other step ends in a parenthesis. After a document, a path starts afresh.
        let follows_document = path.ends_with(')');
        let starts_afresh = path.is_empty() || follows_document;
        let needs_space = match self {
            Self::Whole => false,
            Self::Document(_) => !path.is_empty(),
            Self::Key(_) | Self::Index { .. } => follows_document,
        };
        path.push_str(if needs_space { " " } else { "" });
        match self {
            Self::Whole => {}
            Self::Key(key) if starts_afresh => escape::push_key(path, key),
            Self::Key(key) if escape::is_identifier(key) => path.extend([".", key]),
            Self::Key(name) | Self::Index { label: Label::Name(name), .. } => {
                push_bracketed(path, name);
            }
            Self::Index { label: Label::Nameless, .. } => path.push_str("[]"),
            Self::Index { label, .. } => {
                let was = if label == Label::FormerPosition { "was " } else { "" };
                // Writing to a `String` cannot fail.
                let _ = write!(path, "[{was}{}]", self.index().unwrap_or_default());
            }
            Self::Document(encoding) => path.extend(["(", encoding.name(), ")"]),
        }
    }
}

pub(super) fn push_bracketed(path: &mut String, name: &str) {
    path.push('[');
    escape::push_quoted(path, name);
    path.push(']');
}
