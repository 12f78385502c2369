//! What a node can hold.

use std::fmt;

use super::Node;
use crate::escape;

/// What happens to a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Nothing, here or beneath.
    Keep,
    /// It is new.
    Create,
    /// It changes, or something beneath it does.
    Update,
    /// It goes away.
    Delete,
}

/// What a node holds. Whatever lies beneath is in [`Node::children`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Content<'a> {
    /// A string, a number, a bool or null. The two sides may differ in kind.
    Scalar(Sides<Scalar<'a>>),
    /// A multi-line string that changes. The children are its lines, as strings.
    Lines(Sides<Text<'a>>),
    /// A string that holds a document or encodes a text.
    Embedded {
        /// How the string was read.
        encoding: Encoding,
        /// The strings themselves.
        text: Sides<Text<'a>>,
        /// The diff of what they hold. It is kept where only the layout or the
        /// [comments](Encoding::Comments) change.
        inner: Node<'a>,
    },
    /// An object, a map, a list or a set. The children are its members.
    Collection(Shape),
    /// A value that gives way to one of another kind.
    Retyped {
        /// The old value, as deleted.
        before: Node<'a>,
        /// The new value, as created.
        after: Node<'a>,
    },
    /// A value that is known only after apply.
    Unknown {
        /// The old value, as deleted, if there was one.
        before: Option<Node<'a>>,
    },
    /// A secret.
    Hidden(Hidden),
    /// A write-only attribute, whose value no plan records.
    WriteOnly,
}

/// The old and the new form of something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sides<T> {
    /// The same on both sides.
    Kept(T),
    /// Only on the new side.
    Created(T),
    /// Old, then new. They look alike if only a hidden part of them differs.
    Changed(T, T),
    /// Only on the old side.
    Deleted(T),
}

impl<T> Sides<T> {
    /// Returns the old form.
    pub fn before(self) -> Option<T> {
        match self {
            Self::Kept(old) | Self::Changed(old, _) | Self::Deleted(old) => Some(old),
            Self::Created(_) => None,
        }
    }

    /// Returns the new form.
    pub fn after(self) -> Option<T> {
        match self {
            Self::Kept(new) | Self::Changed(_, new) | Self::Created(new) => Some(new),
            Self::Deleted(_) => None,
        }
    }

    /// Returns the new form or, if there is none, the old one.
    pub fn latest(self) -> T {
        match self {
            Self::Kept(x) | Self::Changed(_, x) | Self::Created(x) | Self::Deleted(x) => x,
        }
    }

    /// Converts each form.
    #[inline]
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        match self {
            Self::Kept(both) => Sides::Kept(convert(both)),
            Self::Created(new) => Sides::Created(convert(new)),
            Self::Changed(old, new) => Sides::Changed(convert(old), convert(new)),
            Self::Deleted(old) => Sides::Deleted(convert(old)),
        }
    }

    /// Borrows each form.
    pub fn as_ref(&self) -> Sides<&T> {
        match self {
            Self::Kept(both) => Sides::Kept(both),
            Self::Created(new) => Sides::Created(new),
            Self::Changed(old, new) => Sides::Changed(old, new),
            Self::Deleted(old) => Sides::Deleted(old),
        }
    }

    pub(crate) fn edit(&self) -> Edit {
        match self {
            Self::Kept(_) => Edit::Keep,
            Self::Created(_) => Edit::Create,
            Self::Changed(..) => Edit::Update,
            Self::Deleted(_) => Edit::Delete,
        }
    }
}

impl<T> Sides<Option<T>> {
    /// Returns the sides if none is missing.
    pub(crate) fn transpose(self) -> Option<Sides<T>> {
        Some(match self {
            Self::Kept(both) => Sides::Kept(both?),
            Self::Created(new) => Sides::Created(new?),
            Self::Changed(old, new) => Sides::Changed(old?, new?),
            Self::Deleted(old) => Sides::Deleted(old?),
        })
    }
}

/// A value without members. It displays as in Terraform's language, safe to print.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar<'a> {
    /// Null.
    Null,
    /// True or false.
    Bool(bool),
    /// A number, digit for digit.
    Number(&'a str),
    /// A string.
    String(Text<'a>),
    /// An unquoted YAML scalar that would mean something else in quotes: `yes`, `0755`.
    Bare(&'a str),
}

impl Scalar<'_> {
    /// Appends what [`Display`](fmt::Display) would print.
    pub fn push_to(self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(true) => out.push_str("true"),
            Self::Bool(false) => out.push_str("false"),
            Self::Number(spelling) | Self::Bare(spelling) => out.push_str(spelling),
            Self::String(text) => escape::push_quoted(out, text.as_str()),
        }
    }
}

impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.pad(&text)
    }
}

/// A string from the plan, in which [`Text::PLACEHOLDER`] stands for any copy of a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text<'a> {
    pub(super) text: &'a str,
    pub(super) is_redacted: bool,
}

impl<'a> Text<'a> {
    /// What stands where a secret did.
    pub const PLACEHOLDER: &'static str = "(sensitive value)";
    /// How the number of one of a text's [parts](Encoding::Parts) starts.
    pub(crate) const PART: &'static str = "(part ";

    /// Returns the text. It may hold control characters: see [`escape`].
    pub fn as_str(self) -> &'a str {
        self.text
    }

    /// Returns whether a secret was taken out.
    pub fn is_redacted(self) -> bool {
        self.is_redacted
    }
}

/// All that the tree knows of a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub struct Hidden {
    /// Whether the value changes, and not only its sensitivity.
    pub changed: bool,
    /// Whether the new value, or a part of it, is known only after apply.
    pub unknown: bool,
    /// Whether the plan or the schema marks the old value. A copy is marked on neither side.
    pub marked_before: bool,
    /// Whether the plan or the schema marks the new value.
    pub marked_after: bool,
}

/// The kind of a collection. Without a schema, there are only objects and lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Named attributes.
    Object,
    /// Values under keys that the user chose.
    Map,
    /// Elements in an order that matters.
    List,
    /// Elements in no order.
    Set,
}

impl Shape {
    /// Returns whether the members have keys, not positions.
    pub fn is_keyed(self) -> bool {
        matches!(self, Self::Object | Self::Map)
    }
}

/// How a value is written in a configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// An ordinary value.
    Value,
    /// A nested attribute, or one of its elements.
    NestedAttribute,
    /// A block, or all the blocks of one type.
    Block,
}

/// How a string holds something else.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// A JSON object or array.
    Json,
    /// YAML. Several documents make a list.
    Yaml,
    /// The comments of YAML, as an object whose keys say where they stand: `above image.tag`.
    /// Where they change, they are a second child of the string, after what it holds.
    Comments,
    /// Text in base64.
    Base64,
    /// Text, gzipped and then in base64.
    Base64Gzip,
    /// A text with base64 inside it, such as a data URL, as a list. The first element is the text,
    /// with `(part 1)` and so on for each run of base64 that changes. The runs have those positions.
    Parts,
}

impl Encoding {
    pub(super) const ALL: [Self; 6] =
        [Self::Json, Self::Yaml, Self::Comments, Self::Base64, Self::Base64Gzip, Self::Parts];

    /// Returns `json`, `yaml`, `comments`, `base64`, `base64gzip` or `parts`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Comments => "comments",
            Self::Base64 => "base64",
            Self::Base64Gzip => "base64gzip",
            Self::Parts => "parts",
        }
    }
}

/// How the form of a string changes, apart from what it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Recoding {
    /// It was JSON and no longer is, though it may be YAML.
    FromJson,
    /// It becomes JSON.
    ToJson,
    /// It was gzipped and no longer is.
    FromGzip,
    /// It becomes gzipped.
    ToGzip,
    /// Its base64 gets another alphabet, other padding or other line breaks.
    Base64Style,
    /// The keys of a YAML mapping change places, which matters to a reader that goes by lines.
    KeyOrder,
}
