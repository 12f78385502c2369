//! What the schema says at the cursor's place.

use crate::input::types::{Declared, Member, Type};
use crate::input::value::{Kind, Value};
use crate::tree::{Shape, Syntax};

#[derive(Clone, Copy)]
pub(super) enum Expectation<'a> {
    /// A resource that has no schema. Its members are attributes all the same.
    Resource,
    /// The value supplies its own shape.
    Dynamic,
    Typed(&'a Type),
    /// The value, or one around it, does not fit this type. Only the type's secrets still count.
    Contradicted(&'a Type),
}

/// What the schema says of an object's member.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "independent flags of the schema")]
pub(super) struct Role {
    /// An attribute that is null is not set, whereas a map's null is a value.
    pub(super) is_attribute: bool,
    pub(super) is_sensitive: bool,
    pub(super) is_write_only: bool,
    pub(super) is_undeclared: bool,
}

impl Role {
    pub(super) const VALUE: Self = Self {
        is_attribute: false,
        is_sensitive: false,
        is_write_only: false,
        is_undeclared: false,
    };
    pub(super) const ATTRIBUTE: Self = Self { is_attribute: true, ..Self::VALUE };
}

impl<'a> Expectation<'a> {
    pub(super) fn of(expected: &'a Type) -> Self {
        if matches!(expected, Type::Dynamic) { Self::Dynamic } else { Self::Typed(expected) }
    }

    pub(super) fn member(self, key: &str) -> (Self, Role) {
        match self {
            Self::Resource => (Self::Dynamic, Role::ATTRIBUTE),
            Self::Typed(Type::Object(object)) => {
                if let Some(Member { of, sensitive, write_only, .. }) = object.member(key) {
                    let (is_sensitive, is_write_only) = (*sensitive, *write_only);
                    (Self::of(of), Role { is_sensitive, is_write_only, ..Role::ATTRIBUTE })
                } else {
                    let (expects, role) = self.contradicted().member(key);
                    (expects, Role { is_undeclared: true, is_attribute: true, ..role })
                }
            }
            Self::Typed(Type::Map(element, _)) => (Self::of(element), Role::VALUE),
            Self::Contradicted(expected) => {
                let object = expected.innermost_object();
                let is_sensitive = object.is_some_and(|object| object.has_secret_named(key));
                (self, Role { is_sensitive, ..Role::VALUE })
            }
            Self::Typed(_) | Self::Dynamic => (Self::Dynamic, Role::VALUE),
        }
    }

    /// `position` is `None` for an element that has two, to which a tuple's types do not apply.
    pub(super) fn element(self, position: Option<usize>) -> Self {
        match self {
            Self::Typed(Type::List(element, _) | Type::Set(element, _)) => Self::of(element),
            Self::Typed(Type::Tuple(elements)) => {
                position.and_then(|at| elements.get(at)).map_or(Self::Dynamic, Self::of)
            }
            Self::Contradicted(_) => self,
            Self::Typed(_) | Self::Resource | Self::Dynamic => Self::Dynamic,
        }
    }

    pub(super) fn contradicted(self) -> Self {
        match self {
            Self::Typed(expected) | Self::Contradicted(expected) if expected.has_secrets() => {
                Self::Contradicted(expected)
            }
            _ => Self::Dynamic,
        }
    }

    /// Returns whether the keys of `object` are the provider's names, and so no secret.
    pub(super) fn names_all_of(self, object: Value<'_>) -> bool {
        match self {
            Self::Typed(Type::Object(declared)) => {
                object.children().all(|member| declared.member(member.key()).is_some())
            }
            Self::Resource => object.children().all(|member| is_attribute_name(member.key())),
            _ => false,
        }
    }

    pub(super) fn is_typed(self) -> bool {
        matches!(self, Self::Typed(_))
    }

    pub(super) fn shape(self, kind: Kind) -> Shape {
        match (self, kind) {
            (Self::Typed(Type::Set(..)), _) => Shape::Set,
            (Self::Typed(Type::Map(..)), _) => Shape::Map,
            (_, Kind::Array) => Shape::List,
            _ => Shape::Object,
        }
    }

    /// Returns the shape that the schema declares, if it declares a collection.
    pub(super) fn collection_shape(self) -> Option<Shape> {
        let Self::Typed(expected) = self else { return None };
        let kind = expected.kind().filter(|kind| matches!(kind, Kind::Array | Kind::Object))?;
        Some(self.shape(kind))
    }

    pub(super) fn syntax(self) -> Syntax {
        match self {
            Self::Resource => Syntax::Block,
            Self::Dynamic | Self::Contradicted(_) => Syntax::Value,
            Self::Typed(expected) => match expected.declared() {
                Declared::Type => Syntax::Value,
                Declared::NestedAttribute => Syntax::NestedAttribute,
                Declared::Block => Syntax::Block,
            },
        }
    }

    /// Returns whether Terraform compares this list position by position.
    pub(super) fn is_positional(self) -> bool {
        matches!(self, Self::Typed(Type::Tuple(_))) || self.syntax() != Syntax::Value
    }

    /// Returns whether this is a block that the legacy SDK could not have declared.
    pub(super) fn is_modern_block(self) -> bool {
        match self {
            Self::Typed(Type::Object(object)) => object.is_modern,
            _ => false,
        }
    }
}

fn is_attribute_name(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}
