//! One side of a node, as a value.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::store::Body;
use super::{Content, Edit, Node, Scalar, Shape, Sides, Step};

/// The old or the new side of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The old side.
    Before,
    /// The new side.
    After,
}

impl Side {
    /// Returns an element's position on this side or, if it has none there, on the other.
    pub fn position(self, step: Step<'_>) -> Option<usize> {
        match (self, step) {
            (Self::Before, Step::Index { before: Some(before), .. }) => Some(before),
            _ => step.index(),
        }
    }

    fn of<T>(self, sides: Sides<T>) -> Option<T> {
        match self {
            Self::Before => sides.before(),
            Self::After => sides.after(),
        }
    }
}

/// What one side of a [`Node`] holds, whatever a [`Filter`](crate::Filter) ignores. Cheap to copy.
///
/// Values are equal if they look alike: sets in any order, and numbers digit for digit. So one
/// secret equals another, and one unknown value another, unless you ask [`Value::is_certain`].
///
/// With the `serde` feature it serializes as the plan's JSON, with a secret as its placeholder
/// and an unknown value as null.
///
/// ```
/// let plan = plandiff::Plan::parse(r#"{"format_version": "1.2", "output_changes": {"ports": {
///     "actions": ["update"], "after_sensitive": false,
///     "before": {"open": [22], "was": [80]}, "after": {"open": [80], "was": [22]}
/// }}}"#)?;
/// let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
///
/// let root = diff.outputs[0].root();
/// assert_ne!(root.before(), root.after());
/// assert_eq!(root.before().and_then(|old| old.get("open")), root.after().and_then(|new| new.get("was")));
/// # Ok::<(), plandiff::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Value<'a> {
    node: Node<'a>,
    side: Side,
}

/// What a [`Value`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Data<'a> {
    /// A string, a number, a bool or null. A document is its string.
    Scalar(Scalar<'a>),
    /// Something with [members](Value::members).
    Collection(Shape),
    /// It is known only after apply.
    Unknown,
    /// A secret.
    Hidden,
    /// A write-only attribute, whose value no plan records.
    WriteOnly,
}

impl<'a> Value<'a> {
    pub(super) fn new(node: Node<'a>, side: Side) -> Option<Self> {
        let half = match (node.record().body, node.edit(), side) {
            (_, Edit::Create, Side::Before) | (_, Edit::Delete, Side::After) => return None,
            (Body::Retyped, _, Side::After) => node.all_children().nth(1),
            (Body::Retyped | Body::Unknown, _, Side::Before) => node.all_children().next(),
            _ => None,
        };
        Some(Self { node: half.unwrap_or(node), side })
    }

    /// Returns what this value is.
    pub fn data(self) -> Data<'a> {
        let scalar = |scalar: Option<_>| Data::Scalar(scalar.unwrap_or(Scalar::Null));
        match self.node.content() {
            Content::Scalar(sides) => scalar(self.side.of(sides)),
            Content::Lines(text) | Content::Embedded { text, .. } => {
                scalar(self.side.of(text).map(Scalar::String))
            }
            Content::Collection(shape) => Data::Collection(shape),
            Content::Unknown { .. } if self.side == Side::After => Data::Unknown,
            Content::Unknown { .. } | Content::Retyped { .. } => scalar(None),
            Content::Hidden(_) => Data::Hidden,
            Content::WriteOnly => Data::WriteOnly,
        }
    }

    /// Returns the scalar, if this is one.
    pub fn scalar(self) -> Option<Scalar<'a>> {
        match self.data() {
            Data::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// Returns the string, if this is one. It may be [redacted](super::Text::is_redacted).
    pub fn as_str(self) -> Option<&'a str> {
        match self.scalar()? {
            Scalar::String(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// Returns a collection's members, each with its step: by key, or in this side's order.
    /// Attributes that are not set are left out.
    pub fn members(self) -> impl Iterator<Item = (Step<'a>, Self)> + use<'a> {
        self.members_and_unset().filter(|(_, member)| !member.node.is_unset())
    }

    /// Returns the member with this key.
    pub fn get(self, key: &str) -> Option<Self> {
        let mut members = self.node.all_children();
        let member = members.find(|member| member.step().key() == Some(key))?;
        Self::new(member, self.side).filter(|_| !member.is_unset())
    }

    /// Returns whether all of the value is here: nothing in it is hidden, redacted or unknown.
    pub fn is_certain(self) -> bool {
        if !self.node.contains_secret() && !self.node.contains_unknown() {
            return true;
        }
        match self.data() {
            Data::Scalar(Scalar::String(text)) => !text.is_redacted(),
            Data::Unknown | Data::Hidden => false,
            _ => !self.is_partly_unknown() && self.members().all(|(_, it)| it.is_certain()),
        }
    }

    /// Returns the node that holds this value.
    pub fn node(self) -> Node<'a> {
        self.node
    }

    /// Returns the members as they are stored, which for an object is in order.
    pub(super) fn stored_members(self) -> impl Iterator<Item = (Step<'a>, Self)> {
        let children = self.node.all_children();
        children.filter_map(move |child| Some((child.step(), Self::new(child, self.side)?)))
    }

    pub(super) fn members_and_unset(self) -> impl Iterator<Item = (Step<'a>, Self)> + use<'a> {
        let mut stored = self.node.shape().map(|_| self.stored_members());
        // Elements are stored in their new order.
        let is_shuffled = self.side == Side::Before
            && self.node.edit() != Edit::Delete
            && self.node.shape().is_some_and(|shape| !shape.is_keyed());
        let mut sorted: Vec<_> = stored.take_if(|_| is_shuffled).into_iter().flatten().collect();
        sorted.sort_by_key(|&(step, _)| self.side.position(step));
        stored.into_iter().flatten().chain(sorted)
    }

    fn is_partly_unknown(self) -> bool {
        self.side == Side::After && self.node.is_partly_unknown()
    }

    /// Returns what is compared besides the members. Only a schema tells a map from an object.
    fn head(self) -> (Data<'a>, bool) {
        let data = match self.data() {
            Data::Collection(Shape::Map) => Data::Collection(Shape::Object),
            data => data,
        };
        (data, self.is_partly_unknown())
    }

    /// Returns the members with their keys, in an order that equal values share.
    fn compared_members(self) -> Vec<(Option<&'a str>, Self)> {
        let mut members: Vec<_> = self.members().map(|(step, value)| (step.key(), value)).collect();
        if self.node.shape() == Some(Shape::Set) {
            members.sort_by_cached_key(|member| FixedState::default().hash_one(member));
        }
        members
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.head() == other.head()
            && (self.node.shape().is_none() || self.compared_members() == other.compared_members())
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.head().hash(state);
        // A sum owes nothing to the order of a set, and hashes each member only once.
        let is_list = self.node.shape() == Some(Shape::List);
        let hashes = self.members().enumerate().map(|(at, (step, value))| {
            FixedState::default().hash_one((step.key(), is_list.then_some(at), value))
        });
        state.write_u64(hashes.fold(0, u64::wrapping_add));
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.data() {
            Data::Collection(shape) if shape.is_keyed() => {
                let members = self.members().filter_map(|(step, it)| Some((step.key()?, it)));
                f.debug_map().entries(members).finish()
            }
            Data::Collection(_) => f.debug_list().entries(self.members().map(|it| it.1)).finish(),
            Data::Scalar(scalar) => write!(f, "{scalar}"),
            other => write!(f, "{other:?}"),
        }
    }
}
