//! What a schema says about a value. Blocks, nested attributes and types share one model.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::value::{Document, Kind, Value};
use crate::limits::MAX_DEPTH;

pub(crate) enum Type {
    Dynamic,
    /// A string, a number or a bool.
    Primitive(Kind),
    List(Box<Type>, Declared),
    Set(Box<Type>, Declared),
    Map(Box<Type>, Declared),
    Tuple(Vec<Type>),
    Object(Object),
    /// A type expression or nesting mode that we do not know, with what it holds.
    Unrecognised(Option<Box<Type>>),
}

/// How the provider declared a structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Declared {
    Type,
    NestedAttribute,
    Block,
}

pub(crate) struct Object {
    pub(crate) declared: Declared,
    /// Sorted by name.
    pub(crate) members: Vec<Member>,
    /// Whether a member is one that the legacy SDK, where `""` is null, could not declare.
    pub(crate) is_modern: bool,
    /// Whether this is a block that is never null.
    is_group: bool,
    pub(crate) has_secrets: bool,
    secret_names: OnceLock<BTreeSet<String>>,
}

pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) of: Type,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
    /// False only if the schema says that the configuration alone can give it.
    pub(crate) is_computable: bool,
}

impl Type {
    /// Reads a resource's schema: `{"version": 0, "block": {...}}`.
    pub(super) fn of_resource(json: &str) -> Option<Self> {
        // A block takes three levels of JSON.
        let document = Document::json(json, 3 * MAX_DEPTH + 8).ok()?;
        Some(Self::Object(Self::structure(document.root().get("block")?, Declared::Block)))
    }

    /// Returns the object that this type is, or is a collection of.
    pub(crate) fn innermost_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            Self::List(inner, _)
            | Self::Set(inner, _)
            | Self::Map(inner, _)
            | Self::Unrecognised(Some(inner)) => inner.innermost_object(),
            _ => None,
        }
    }

    /// Returns whether anything beneath is sensitive.
    pub(crate) fn has_secrets(&self) -> bool {
        self.innermost_object().is_some_and(|object| object.has_secrets)
    }

    pub(crate) fn declared(&self) -> Declared {
        match self {
            Self::List(_, declared) | Self::Set(_, declared) | Self::Map(_, declared) => *declared,
            Self::Object(object) => object.declared,
            _ => Declared::Type,
        }
    }

    /// Returns the kind of JSON that a value of this type has.
    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Dynamic | Self::Unrecognised(_) => None,
            Self::Primitive(kind) => Some(*kind),
            Self::List(..) | Self::Set(..) | Self::Tuple(_) => Some(Kind::Array),
            Self::Map(..) | Self::Object(_) => Some(Kind::Object),
        }
    }

    fn structure(body: Value<'_>, declared: Declared) -> Object {
        let listed = |key| body.get(key).into_iter().flat_map(Value::children);
        let mut members = Vec::new();
        for attribute in listed("attributes") {
            members.push(Member::attribute(attribute));
        }
        for block in listed("block_types") {
            let of = Self::nested(block, block.get("block").unwrap_or(block), Declared::Block);
            members.push(Member::plain(block.key(), of));
        }
        Object::new(declared, members)
    }

    fn nested(header: Value<'_>, body: Value<'_>, declared: Declared) -> Self {
        let mode = header.get("nesting_mode").and_then(Value::as_str);
        let is_group = mode == Some("group");
        let inner = Self::Object(Object { is_group, ..Self::structure(body, declared) });
        match mode {
            Some("single" | "group") => inner,
            Some("list") => Self::List(Box::new(inner), declared),
            Some("set") => Self::Set(Box::new(inner), declared),
            Some("map") => Self::Map(Box::new(inner), declared),
            _ => Self::Unrecognised(Some(Box::new(inner))),
        }
    }

    fn expression(value: Value<'_>) -> Self {
        let constructor = value.at(0).and_then(Value::as_str).zip(value.at(1));
        let element = |argument| Box::new(Self::expression(argument));
        match (value.as_str(), constructor) {
            (Some("string"), _) => Self::Primitive(Kind::String),
            (Some("number"), _) => Self::Primitive(Kind::Number),
            (Some("bool"), _) => Self::Primitive(Kind::Bool),
            (Some("dynamic"), _) => Self::Dynamic,
            (_, Some(("list", of))) => Self::List(element(of), Declared::Type),
            (_, Some(("set", of))) => Self::Set(element(of), Declared::Type),
            (_, Some(("map", of))) => Self::Map(element(of), Declared::Type),
            (_, Some(("tuple", of))) => Self::Tuple(of.children().map(Self::expression).collect()),
            (_, Some(("object", of))) => {
                let member = |of: Value<'_>| Member::plain(of.key(), Self::expression(of));
                Self::Object(Object::new(Declared::Type, of.children().map(member).collect()))
            }
            _ => Self::Unrecognised(None),
        }
    }

    /// Returns whether Terraform 1.15 takes this for a type that the legacy SDK could declare.
    fn fits_legacy_sdk(&self) -> bool {
        match self {
            Self::Object(object) => object.declared == Declared::Block && !object.is_group,
            Self::Primitive(_) | Self::List(_, Declared::Block) | Self::Set(_, Declared::Block) => {
                true
            }
            _ if self.declared() != Declared::Type || self.has_dynamic() => false,
            _ => self.element().is_some_and(|element| {
                element.element().is_none_or(|inner| matches!(inner, Self::Primitive(_)))
            }),
        }
    }

    fn element(&self) -> Option<&Self> {
        match self {
            Self::List(inner, _) | Self::Set(inner, _) | Self::Map(inner, _) => Some(inner),
            _ => None,
        }
    }

    fn has_dynamic(&self) -> bool {
        match self {
            Self::Dynamic | Self::Unrecognised(_) => true,
            Self::Tuple(elements) => elements.iter().any(Self::has_dynamic),
            Self::Object(object) => object.members.iter().any(|member| member.of.has_dynamic()),
            _ => self.element().is_some_and(Self::has_dynamic),
        }
    }
}

impl Object {
    fn new(declared: Declared, mut members: Vec<Member>) -> Self {
        members.sort_by(|a, b| a.name.cmp(&b.name).then(b.sensitive.cmp(&a.sensitive)));
        members.dedup_by(|a, b| a.name == b.name);
        Self {
            declared,
            is_group: false,
            is_modern: declared == Declared::Block
                && members.iter().any(|member| !member.of.fits_legacy_sdk()),
            has_secrets: members.iter().any(|member| member.is_secret() || member.of.has_secrets()),
            members,
            secret_names: OnceLock::new(),
        }
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Member> {
        let position = self.members.binary_search_by(|member| member.name.as_str().cmp(name));
        self.members.get(position.ok()?)
    }

    /// Returns whether a sensitive attribute at any depth is called `name`.
    pub(crate) fn has_secret_named(&self, name: &str) -> bool {
        let names = self.secret_names.get_or_init(|| {
            let mut names = BTreeSet::new();
            let mut pending = vec![self];
            while let Some(object) = pending.pop() {
                let secrets = object.members.iter().filter(|member| member.is_secret());
                names.extend(secrets.map(|member| member.name.clone()));
                pending.extend(object.members.iter().filter_map(|m| m.of.innermost_object()));
            }
            names
        });
        names.contains(name)
    }
}

impl Member {
    fn plain(name: &str, of: Type) -> Self {
        Self { name: name.to_owned(), of, sensitive: false, write_only: false, is_computable: true }
    }

    fn attribute(attribute: Value<'_>) -> Self {
        let of = match (attribute.get("nested_type"), attribute.get("type")) {
            (Some(nested), _) if !nested.is_null() => {
                Type::nested(nested, nested, Declared::NestedAttribute)
            }
            (_, Some(expression)) => Type::expression(expression),
            _ => Type::Unrecognised(None),
        };
        let flag = |name| attribute.get(name).is_some_and(Value::has_marks);
        Self {
            sensitive: flag("sensitive"),
            write_only: flag("write_only"),
            is_computable: flag("computed") || !flag("optional") && !flag("required"),
            ..Self::plain(attribute.key(), of)
        }
    }

    fn is_secret(&self) -> bool {
        self.sensitive || self.write_only
    }
}
