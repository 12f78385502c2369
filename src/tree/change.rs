//! What a plan does to one resource or output.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::store::Tree;
use super::{Action, Deferral, Event, Node, Reason};
use crate::escape;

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
    /// The `count` or `for_each` key.
    pub index: Option<InstanceKey>,
    /// What is done.
    pub action: Action,
    /// Why, if the plan says.
    pub reason: Option<Reason>,
    /// How the object is imported first, if it is.
    pub import: Option<Import>,
    /// Why the change is put off to a later plan, if it is.
    pub deferred: Option<Deferral>,
    /// What sets off an action, unless the user invoked it.
    pub trigger: Option<Trigger>,
    /// Whether the change is its own or follows from others. Only a resource's is worked out.
    pub cause: crate::causes::Cause,
    /// The address of the resource that an action is called from, if the user invoked it.
    pub caller: Option<String>,
    /// The provisioners that creating or destroying the object may run, in order.
    pub provisioners: Vec<Provisioner>,
    /// Where its entry stands in its list in the plan.
    pub(crate) position: usize,
    pub(crate) tree: Arc<Tree>,
}

impl Change {
    /// Returns the diff of the whole value. A forgotten object's is kept: it is not touched.
    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Returns whether applying the plan makes this change. It does not if the change is
    /// deferred, or only opens an ephemeral resource.
    pub fn is_applied(&self) -> bool {
        self.deferred.is_none() && self.action != Action::Open
    }
}

/// What tells the instances of a resource apart. It displays as in an address, safe to print.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    /// An index of `count`.
    Count(usize),
    /// A key of `for_each`.
    Each(String),
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(index) => index.fmt(f),
            Self::Each(key) => {
                let mut quoted = String::new();
                escape::push_quoted(&mut quoted, key);
                f.pad(&quoted)
            }
        }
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
    /// When the action runs.
    pub event: Event,
    /// What the apply does if the action fails, in the plan's word, from Terraform 1.16.
    pub on_failure: Option<String>,
}

/// A command or a copy that goes with creating or destroying an object. Its arguments may hold
/// secrets that nothing marks, so they are left out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Provisioner {
    /// The type, such as `local-exec`.
    pub type_name: String,
    /// Whether it is sure to run. A plan does not record `when`, so most only may.
    pub is_certain: bool,
}
