//! What a plan can do to an object.

use std::fmt;
use std::str::FromStr;

use super::Change;
use crate::error::{Cause, Error};
use crate::escape;

/// Stands between the words of an [`Action::Other`].
const SEPARATOR: &str = ", ";

/// What a plan does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Nothing, though the resource may be moved or imported.
    NoOp,
    /// A new object.
    Create,
    /// A data source is read during apply.
    Read,
    /// A change in place.
    Update,
    /// The object is destroyed, then created again.
    DeleteThenCreate,
    /// A new object is created, then the old one destroyed.
    CreateThenDelete,
    /// The object is destroyed.
    Delete,
    /// The object leaves the state and is not destroyed.
    Forget,
    /// A new object is created, and the old one forgotten.
    CreateAndForget,
    /// An action is run.
    Invoke,
    /// An ephemeral resource is opened, as OpenTofu 1.11 lists. It changes nothing.
    Open,
    /// An action that this release does not know, by its list of words: `delete, archive`.
    Other(String),
}

impl Action {
    /// Returns the name in the `json` format. Both orders of replacement are `replace`.
    pub fn name(&self) -> &str {
        match self {
            Self::NoOp => "no-op",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::DeleteThenCreate | Self::CreateThenDelete => "replace",
            Self::Delete => "delete",
            Self::Forget => "forget",
            Self::CreateAndForget => "create-and-forget",
            Self::Invoke => "invoke",
            Self::Open => "open",
            Self::Other(name) => name,
        }
    }

    /// Returns Terraform's symbol, such as `~` or `-/+`.
    pub fn symbol(&self) -> &'static str {
        match self {
            Self::Create => "+",
            Self::Read => "<=",
            Self::Update => "~",
            Self::Delete => "-",
            Self::DeleteThenCreate => "-/+",
            Self::CreateThenDelete => "+/-",
            Self::CreateAndForget => "+/.",
            Self::Forget => ".",
            Self::Invoke => ">",
            Self::NoOp | Self::Open => "=",
            Self::Other(_) => "?",
        }
    }

    /// Returns whether a new object takes the place of an old one.
    pub fn replaces(&self) -> bool {
        self.creates() && (self.destroys() || self.forgets())
    }

    /// Returns whether an object is destroyed, as it is in most replacements.
    pub fn destroys(&self) -> bool {
        matches!(self, Self::Delete | Self::DeleteThenCreate | Self::CreateThenDelete)
            || self.unknown_list().any(|word| word == "delete")
    }

    /// Returns whether an object is created, as it is in every replacement.
    pub fn creates(&self) -> bool {
        use Action::{Create, CreateAndForget, CreateThenDelete, DeleteThenCreate};
        matches!(self, Create | DeleteThenCreate | CreateThenDelete | CreateAndForget)
            || self.unknown_list().any(|word| word == "create")
    }

    /// Returns whether an object leaves the state without being destroyed.
    pub fn forgets(&self) -> bool {
        matches!(self, Self::Forget | Self::CreateAndForget)
            || self.unknown_list().any(|word| word == "forget")
    }

    /// Returns whether an object changes in place, or in a way that this release does not know.
    pub fn updates(&self) -> bool {
        *self == Self::Update
            || self.unknown_list().any(|word| !["create", "delete", "forget"].contains(&word))
    }

    /// Returns whether an object is destroyed or replaced.
    pub fn is_destructive(&self) -> bool {
        self.destroys() || self.replaces()
    }

    pub(crate) fn from_list(words: &[String]) -> Self {
        let word = |at: usize| words.get(at).map(String::as_str);
        match (word(0), word(1), word(2)) {
            (None, ..) => Self::Other("none".to_owned()),
            (Some("no-op"), None, _) => Self::NoOp,
            (Some("open"), None, _) => Self::Open,
            (Some("create"), None, _) => Self::Create,
            (Some("read"), None, _) => Self::Read,
            (Some("update"), None, _) => Self::Update,
            (Some("delete"), None, _) => Self::Delete,
            (Some("forget"), None, _) => Self::Forget,
            (Some("delete"), Some("create"), None) => Self::DeleteThenCreate,
            (Some("create"), Some("delete"), None) => Self::CreateThenDelete,
            (Some("create"), Some("forget"), None) | (Some("forget"), Some("create"), None) => {
                Self::CreateAndForget
            }
            _ => Self::Other(words.join(SEPARATOR)),
        }
    }

    /// Producers may add combinations, and tell readers to look for `delete` in the list.
    fn unknown_list(&self) -> impl Iterator<Item = &str> {
        let list = if let Self::Other(list) = self { Some(list) } else { None };
        list.into_iter().flat_map(|list| list.split(SEPARATOR))
    }
}

/// Displays as [`Action::name`], safe to print.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape::line(self.name()))
    }
}

/// A kind of thing that can happen to a resource. One change may be of several kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ActionKind {
    /// An object is created, replacements included.
    Create,
    /// An object changes in place, or by an action that this release does not know.
    Update,
    /// An object is replaced.
    Replace,
    /// An object is destroyed, replacements included.
    Destroy,
    /// A data source is read during apply.
    Read,
    /// An object is imported.
    Import,
    /// An object moves to another address.
    Move,
    /// An object leaves the state without being destroyed.
    Forget,
    /// An action is run.
    Invoke,
}

impl ActionKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Create,
        Self::Update,
        Self::Replace,
        Self::Destroy,
        Self::Read,
        Self::Import,
        Self::Move,
        Self::Forget,
        Self::Invoke,
    ];

    /// Returns the name that flags and rules use, such as `destroy`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Destroy => "destroy",
            Self::Read => "read",
            Self::Import => "import",
            Self::Move => "move",
            Self::Forget => "forget",
            Self::Invoke => "invoke",
        }
    }

    /// Returns whether `change` is of this kind.
    pub fn matches(self, change: &Change) -> bool {
        let action = &change.action;
        match self {
            Self::Create => action.creates(),
            Self::Update => action.updates(),
            Self::Replace => action.replaces(),
            Self::Destroy => action.destroys(),
            Self::Read => *action == Action::Read,
            Self::Import => change.import.is_some(),
            Self::Move => change.previous_address.is_some(),
            Self::Forget => action.forgets(),
            Self::Invoke => *action == Action::Invoke,
        }
    }
}

impl fmt::Display for ActionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a [name](ActionKind::name). Plans say `delete` for `destroy`, so that is taken too.
impl FromStr for ActionKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = if name == "delete" { "destroy" } else { name };
        let kind = Self::ALL.iter().find(|kind| kind.name() == name);
        kind.copied().ok_or_else(|| Cause::UnknownActionKind.into())
    }
}
