//! A handle to one value in a change.

use std::fmt;
use std::iter::FusedIterator;

use super::store::{Body, Flags, Record, Stored};
use super::{Content, Edit, Scalar, Shape, Sides, Step, Syntax, Text, ValueKind};

/// The fields that name an element of a list or a set, best first.
pub(crate) const IDENTIFYING_FIELDS: [&str; 5] = ["name", "key", "id", "Sid", "Name"];

/// One attribute, block, element or line, with both its sides. Cheap to copy.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// This node's record, then those of its descendants.
    records: &'a [Record],
    text: &'a str,
}

impl<'a> Node<'a> {
    /// Returns how this node is reached from its parent.
    pub fn step(self) -> Step<'a> {
        self.record().step(self.text)
    }

    /// Returns what happens to this value.
    pub fn edit(self) -> Edit {
        self.record().edit
    }

    /// Returns what this node holds.
    #[inline]
    pub fn content(self) -> Content<'a> {
        let texts = |sides: Sides<Stored>| sides.map(|side| self.stored_text(side));
        let mut children = self.children();
        let mut child = || children.next().unwrap_or(Self { records: &[], text: "" });
        match self.record().body {
            Body::Scalar(sides) => Content::Scalar(sides.map(|side| self.scalar(side))),
            Body::Lines(sides) => Content::Lines(texts(sides)),
            Body::Embedded(encoding, sides) => {
                Content::Embedded { encoding, text: texts(sides), inner: child() }
            }
            Body::Collection(shape) => Content::Collection(shape),
            Body::Retyped => Content::Retyped { before: child(), after: child() },
            Body::Unknown => Content::Unknown { before: self.children().next() },
            Body::Hidden(hidden) => Content::Hidden(hidden),
            Body::WriteOnly => Content::WriteOnly,
        }
    }

    /// Returns the shape, if this is a collection.
    pub fn shape(self) -> Option<Shape> {
        match self.record().body {
            Body::Collection(shape) => Some(shape),
            _ => None,
        }
    }

    /// Returns whether every side that this value has is null.
    pub fn is_null(self) -> bool {
        let Body::Scalar(sides) = self.record().body else { return false };
        sides.before().into_iter().chain(sides.after()).all(|side| side.kind == ValueKind::Null)
    }

    /// Returns the sides if each is a string, however it is diffed.
    pub fn text(self) -> Option<Sides<Text<'a>>> {
        match self.record().body {
            Body::Scalar(sides) | Body::Lines(sides) | Body::Embedded(_, sides) => sides
                .map(|side| (side.kind == ValueKind::String).then(|| self.stored_text(side)))
                .transpose(),
            _ => None,
        }
    }

    /// Returns the nodes directly beneath, kept ones included: members by key, and elements
    /// and lines in their new order with the deleted ones where they stood.
    pub fn children(self) -> Children<'a> {
        Children { rest: Self { records: self.records.get(1..).unwrap_or_default(), ..self } }
    }

    /// Returns the member with this key.
    pub fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.step().key() == Some(key))
    }

    /// Calls `visitor` with the path to this node and to each beneath it, parents first.
    /// It returns whether to go into the node's children.
    pub fn visit(self, mut visitor: impl FnMut(&[Step<'a>], Self) -> bool) {
        let mut path = Vec::new();
        let mut open = Vec::new();
        if visitor(&path, self) {
            open.push((self.children(), 0));
        }
        while let Some((children, depth)) = open.last_mut() {
            path.truncate(*depth);
            let Some(child) = children.next() else {
                open.pop();
                continue;
            };
            path.extend(Some(child.step()).filter(|step| *step != Step::Whole));
            if visitor(&path, child) {
                open.push((child.children(), path.len()));
            }
        }
    }

    /// Returns how this value is written in a configuration, if a schema says.
    pub fn syntax(self) -> Syntax {
        self.record().syntax
    }

    /// Returns whether this element changed places with others in its list. One that only
    /// shifts, as others come or go, has not moved. A moved element may itself be kept.
    pub fn is_moved(self) -> bool {
        self.has(Flags::MOVED)
    }

    /// Returns whether this is an attribute, for which null means "not set", so that it is
    /// created or deleted as it comes from or goes to null. Under a map's key, null is a value.
    pub fn is_attribute(self) -> bool {
        self.has(Flags::ATTRIBUTE)
    }

    /// Returns whether this is an attribute that is null on both sides, and so was never set.
    pub fn is_unset(self) -> bool {
        self.has(Flags::UNSET)
    }

    /// Returns whether the plan calls some part of this value unknown, but not which.
    pub fn is_partly_unknown(self) -> bool {
        self.has(Flags::PARTLY_UNKNOWN)
    }

    /// Returns whether this value causes its resource to be replaced. It may look kept, as
    /// when a list becomes a set.
    pub fn forces_replacement(self) -> bool {
        self.has(Flags::CAUSE)
    }

    /// Returns whether this node or one beneath it forces replacement.
    pub fn contains_cause(self) -> bool {
        self.has(Flags::HAS_CAUSE)
    }

    /// Returns whether anything here or beneath is unknown.
    pub fn contains_unknown(self) -> bool {
        self.has(Flags::HAS_UNKNOWN)
    }

    /// Returns whether anything here or beneath is hidden or redacted.
    pub fn contains_secret(self) -> bool {
        self.has(Flags::HAS_SECRET)
    }

    /// Returns whether there is anything to tell: an edit, a move or a cause of replacement.
    pub fn is_noteworthy(self) -> bool {
        self.edit() != Edit::Keep || self.is_moved() || self.contains_cause()
    }

    /// Returns the name that this object goes by in a list: its Kubernetes `Kind/name`, or
    /// else its `name`, `key`, `id` or `Sid`.
    pub fn identity(self) -> Option<String> {
        let field = |node: Self, key| match node.get(key)?.content() {
            Content::Scalar(sides) => match sides.latest() {
                Scalar::String(Text { text, is_redacted: false }) => {
                    Some(text).filter(|text| !text.is_empty())
                }
                _ => None,
            },
            _ => None,
        };
        match field(self, "kind").zip(self.get("metadata").and_then(|m| field(m, "name"))) {
            Some((kind, name)) => Some(format!("{kind}/{name}")),
            None => IDENTIFYING_FIELDS.iter().find_map(|key| field(self, key)).map(str::to_owned),
        }
    }

    pub(super) fn first_of(records: &'a [Record], text: &'a str) -> Self {
        let size = records.first().map_or(0, |record| record.size as usize);
        Self { records: records.get(..size).unwrap_or_default(), text }
    }

    pub(super) fn record(self) -> &'a Record {
        self.records.first().unwrap_or(&Record::EMPTY)
    }

    fn has(self, flag: Flags) -> bool {
        self.record().flags.has(flag)
    }

    fn stored_text(self, stored: Stored) -> Text<'a> {
        Text { text: stored.span.of(self.text), is_redacted: stored.is_redacted }
    }

    fn scalar(self, stored: Stored) -> Scalar<'a> {
        let text = self.stored_text(stored);
        match stored.kind {
            ValueKind::Null => Scalar::Null,
            ValueKind::Bool => Scalar::Bool(text.text == "true"),
            ValueKind::Number => Scalar::Number(text.text),
            ValueKind::Bare => Scalar::Bare(text.text),
            ValueKind::String | ValueKind::Array | ValueKind::Object => Scalar::String(text),
        }
    }
}

/// Lists the nodes flat, so that a deep tree cannot exhaust the stack.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        self.visit(|path, node| {
            let head = (path.len(), node.step(), node.edit());
            match node.content() {
                Content::Embedded { encoding, text, .. } => list.entry(&(head, encoding, text)),
                Content::Retyped { .. } => list.entry(&(head, "retyped")),
                Content::Unknown { .. } => list.entry(&(head, "unknown")),
                flat => list.entry(&(head, flat)),
            };
            true
        });
        list.finish()
    }
}

/// The nodes directly beneath a [`Node`].
#[derive(Clone)]
pub struct Children<'a> {
    rest: Node<'a>,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let size = self.rest.records.first()?.size as usize;
        let (records, rest) = self.rest.records.split_at_checked(size)?;
        self.rest.records = rest;
        Some(Node { records, ..self.rest })
    }
}

impl FusedIterator for Children<'_> {}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
