//! What a plan does to one resource or output.

use std::borrow::Cow;
use std::sync::Arc;

use super::Node;
use super::store::Tree;

/// A change to a resource or an output, or the invocation of an action.
///
/// Its text comes from the plan unchanged: see [`escape`](crate::escape) before printing it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change {
    /// The full address: `module.net.aws_vpc.main[0]`, or `output.NAME`.
    pub address: String,
    /// The key of a deposed object, which shares its address with the current one.
    pub deposed: Option<String>,
    /// The address before a move.
    pub previous_address: Option<String>,
    /// The address of the module, unless it is the root.
    pub module: Option<String>,
    /// What sort of thing changes.
    pub mode: Mode,
    /// The type, such as `aws_vpc`. An output has none.
    pub type_name: String,
    /// The provider's name, as the plan spells it. An output has none.
    pub provider: String,
    /// The name in the configuration.
    pub name: String,
    /// The `count` or `for_each` key, as JSON.
    pub index: Option<String>,
    /// What is done.
    pub action: Action,
    /// The plan's `action_reason`, such as `replace_because_tainted`.
    pub reason: Option<String>,
    /// How the object is imported first, if it is.
    pub import: Option<Import>,
    /// Why the change is put off to a later plan, if it is.
    pub deferred: Option<String>,
    /// What sets off an action, unless the user invoked it.
    pub trigger: Option<Trigger>,
    pub(crate) tree: Arc<Tree>,
}

impl Change {
    /// Returns the diff of the whole value. A forgotten object's is kept: it is not touched.
    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }
}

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
    /// An action that this release does not know, by its name.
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

    /// Returns whether a new object takes the place of an old one.
    pub fn replaces(&self) -> bool {
        matches!(self, Self::DeleteThenCreate | Self::CreateThenDelete | Self::CreateAndForget)
    }

    /// Returns whether an object is destroyed, as it is in most replacements.
    pub fn destroys(&self) -> bool {
        matches!(self, Self::Delete | Self::DeleteThenCreate | Self::CreateThenDelete)
    }

    /// Returns whether an object is created, as it is in every replacement.
    pub fn creates(&self) -> bool {
        *self == Self::Create || self.replaces()
    }

    /// Returns whether an object leaves the state without being destroyed.
    pub fn forgets(&self) -> bool {
        matches!(self, Self::Forget | Self::CreateAndForget)
    }
}

/// What sort of thing a [`Change`] is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// A resource.
    Managed,
    /// A data source.
    Data,
    /// An ephemeral resource.
    Ephemeral,
    /// An action.
    Action,
    /// An output of the root module.
    Output,
    /// A mode that this release does not know, by its name.
    Other(String),
}

impl Mode {
    /// Returns the name in the `json` format.
    pub fn name(&self) -> &str {
        match self {
            Self::Managed => "managed",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Action => "action",
            Self::Output => "output",
            Self::Other(name) => name,
        }
    }
}

/// How an existing object comes into the state.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Import {
    /// Whether its configuration will be generated.
    pub generates_config: bool,
    pub(crate) tree: Arc<Tree>,
}

impl Import {
    /// Returns the id that the object is imported by. It may be a secret, and so hidden.
    pub fn id(&self) -> Option<Node<'_>> {
        self.tree.root().get("id")
    }

    /// Returns the identity that the object is imported by, where there is no id.
    pub fn identity(&self) -> Option<Node<'_>> {
        self.tree.root().get("identity")
    }

    /// Returns the id in quotes, safe to print, or a placeholder if it is hidden.
    pub fn quoted_id(&self) -> Option<Cow<'static, str>> {
        Some(match self.id()?.content() {
            super::Content::Scalar(sides) => sides.latest().to_string().into(),
            _ => super::Text::PLACEHOLDER.into(),
        })
    }
}

/// The change that sets off an action.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Trigger {
    /// The address of the resource.
    pub resource: String,
    /// The event, such as `BeforeUpdate`.
    pub event: String,
}
