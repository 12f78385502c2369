//! One side of a node, put together again as the JSON that the plan had.

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::tree::{Content, Edit, Node, Scalar, Sides, Step, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

impl Side {
    fn of<T>(self, sides: Sides<T>) -> Option<T> {
        match self {
            Self::Before => sides.before(),
            Self::After => sides.after(),
        }
    }

    pub(super) fn has(self, node: Node<'_>) -> bool {
        node.edit() != if self == Self::Before { Edit::Create } else { Edit::Delete }
    }

    /// Returns an element's position on this side or, if it has none there, on the other.
    pub(super) fn position(self, step: Step<'_>) -> Option<usize> {
        match (self, step) {
            (Self::Before, Step::Index { before: Some(before), .. }) => Some(before),
            _ => step.index(),
        }
    }
}

/// A hidden part is written as the placeholder, and an unknown one as null.
#[derive(Clone, Copy)]
pub(super) struct SideOf<'a>(pub(super) Node<'a>, pub(super) Side);

impl Serialize for SideOf<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(node, side) = *self;
        match (node.content(), side) {
            (Content::Scalar(sides), _) => scalar(side.of(sides).unwrap_or(Scalar::Null), out),
            (Content::Lines(text) | Content::Embedded { text, .. }, _) => {
                side.of(text).map(Text::as_str).serialize(out)
            }
            (Content::Collection(shape), _) if shape.is_keyed() => self.object(out),
            (Content::Collection(_), _) => self.array(out),
            (
                Content::Retyped { before: half, .. } | Content::Unknown { before: Some(half) },
                Side::Before,
            )
            | (Content::Retyped { after: half, .. }, Side::After) => {
                Self(half, side).serialize(out)
            }
            (Content::Hidden(_), _) => out.serialize_str(Text::PLACEHOLDER),
            _ => out.serialize_none(),
        }
    }
}

impl SideOf<'_> {
    fn object<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(node, side) = *self;
        let mut object = out.serialize_map(None)?;
        for member in node.children().filter(|&member| side.has(member)) {
            object.serialize_entry(member.step().key().unwrap_or_default(), &Self(member, side))?;
        }
        object.end()
    }

    fn array<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(node, side) = *self;
        let mut elements: Vec<_> = node.children().filter(|&element| side.has(element)).collect();
        elements.sort_by_key(|element| side.position(element.step()));
        let mut array = out.serialize_seq(None)?;
        for element in elements {
            array.serialize_element(&Self(element, side))?;
        }
        array.end()
    }
}

fn scalar<S: Serializer>(scalar: Scalar<'_>, out: S) -> Result<S::Ok, S::Error> {
    match scalar {
        Scalar::Bool(value) => out.serialize_bool(value),
        Scalar::String(text) => out.serialize_str(text.as_str()),
        Scalar::Bare(spelling) => out.serialize_str(spelling),
        // As raw text, since any numeric type would round.
        Scalar::Number(digits) => serde_json::from_str::<&RawValue>(digits)
            .map_err(serde::ser::Error::custom)?
            .serialize(out),
        _ => out.serialize_none(),
    }
}
