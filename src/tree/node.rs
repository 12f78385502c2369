//! A handle to one value in a change.

use std::fmt;
use std::iter::FusedIterator;

use super::store::{Body, Flags, Record, Stored};
use super::{
    Content, Edit, Recoding, Scalar, Shape, Side, Sides, Step, Syntax, Text, Value, ValueKind,
};

/// One attribute, block, element or line, with both its sides. Cheap to copy.
///
/// Two nodes are equal if they have equal [values](Value) on each side, and the same marks.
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
        let mut children = self.all_children();
        let mut child = || children.next().unwrap_or(Self { records: &[], text: "" });
        match self.record().body {
            Body::Scalar(sides) => Content::Scalar(sides.map(|side| self.scalar(side))),
            Body::Lines(sides) => Content::Lines(texts(sides)),
            Body::Embedded(encoding, sides) => {
                Content::Embedded { encoding, text: texts(sides), inner: child() }
            }
            Body::Collection(shape) | Body::Named(shape, _) => Content::Collection(shape),
            Body::Retyped => Content::Retyped { before: child(), after: child() },
            Body::Unknown => Content::Unknown { before: self.children().next() },
            Body::Hidden(hidden) => Content::Hidden(hidden),
            Body::WriteOnly => Content::WriteOnly,
        }
    }

    /// Returns the old value, unless there is none.
    pub fn before(self) -> Option<Value<'a>> {
        self.side(Side::Before)
    }

    /// Returns the new value, unless there is none.
    pub fn after(self) -> Option<Value<'a>> {
        self.side(Side::After)
    }

    /// Returns the value on one side, unless there is none.
    pub fn side(self, side: Side) -> Option<Value<'a>> {
        Value::new(self, side)
    }

    /// Returns the shape, if this is a collection.
    pub fn shape(self) -> Option<Shape> {
        match self.record().body {
            Body::Collection(shape) | Body::Named(shape, _) => Some(shape),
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
    /// and lines in their new order with the deleted ones where they stood. Those that a
    /// [`Filter`](crate::Filter) ignores are left out.
    pub fn children(self) -> Children<'a> {
        let records = self.records.get(1..).unwrap_or_default();
        Children { rest: Self { records, ..self }, skips_ignored: true }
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

    /// Returns whether this value becomes unknown through what the configuration gives for it,
    /// and not because the provider computes it. It takes a `configuration` or a schema to tell.
    pub fn is_configured_unknown(self) -> bool {
        self.has(Flags::CONFIGURED)
    }

    /// Returns whether this member of a new object is `false`, `0`, empty or unknown, or this
    /// attribute of a replaced one loses a `false` or a `0`, and the plan's `configuration` shows
    /// that nothing sets it.
    pub fn is_unconfigured(self) -> bool {
        self.has(Flags::UNCONFIGURED)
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

    /// Returns how the form of this string changes, if more changes than what it holds.
    pub fn recoding(self) -> Option<Recoding> {
        self.record().recoding.filter(|_| self.text().is_some())
    }

    /// Returns whether a [`Filter`](crate::Filter) ignores something beneath. Then the
    /// [children](Self::children) are not all of the value.
    pub fn contains_ignored(self) -> bool {
        self.has(Flags::HAS_IGNORED)
    }

    pub(super) fn is_ignored(self) -> bool {
        self.has(Flags::IGNORED)
    }

    /// Returns whether this member is a copy of another, or another is of it.
    pub(crate) fn is_copied(self) -> bool {
        self.has(Flags::COPIED)
    }

    /// Returns whether it is still just like `original`. A filter may have marked only one.
    pub(crate) fn is_copy_of(self, original: Self) -> bool {
        std::ptr::eq(self.text, original.text) && self.records == original.records
    }

    pub(crate) fn all_children(self) -> Children<'a> {
        Children { skips_ignored: false, ..self.children() }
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

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        let marks = |node: Self| {
            let mut marks = Vec::new();
            node.visit(|path, node| {
                let hidden = if let Content::Hidden(it) = node.content() { Some(it) } else { None };
                if hidden.is_some() || node.forces_replacement() {
                    marks.push((path.to_vec(), hidden, node.forces_replacement()));
                }
                node.contains_secret() || node.contains_cause()
            });
            marks
        };
        (self.before(), self.after()) == (other.before(), other.after())
            && marks(*self) == marks(*other)
    }
}

impl Eq for Node<'_> {}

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
    skips_ignored: bool,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        loop {
            let size = self.rest.records.first()?.size as usize;
            let (records, rest) = self.rest.records.split_at_checked(size)?;
            self.rest.records = rest;
            let node = Node { records, ..self.rest };
            if !(self.skips_ignored && node.is_ignored()) {
                return Some(node);
            }
        }
    }
}

impl FusedIterator for Children<'_> {}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
