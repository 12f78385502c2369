//! The storage behind [`Node`]: records in pre-order, and one pool of text.
//!
//! A tree is two allocations, whatever its size, and drops without recursion.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::{Edit, Encoding, Hidden, Label, Node, Recoding, Shape, Sides, Step, Syntax, ValueKind};
use crate::span::{Span, narrow};

#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub(super) records: Vec<Record>,
    pub(super) text: String,
    /// The long strings so far, by hash. Providers repeat whole manifests, so most recur.
    shared: HashMap<u64, Span>,
}

/// A shorter string is cheaper to store again than to look up.
const SHARED_FROM: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Record {
    link: Link,
    /// The number of records in this subtree, so the distance to the next sibling.
    pub(super) size: u32,
    pub(super) body: Body,
    pub(super) edit: Edit,
    pub(super) syntax: Syntax,
    pub(super) recoding: Option<Recoding>,
    pub(super) flags: Flags,
}

/// A [`Step`] in the pool.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Whole,
    Key(Span),
    Index { before: u32, after: u32 },
    Document(Encoding),
}

const NO_INDEX: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Body {
    Scalar(Sides<Stored>),
    Lines(Sides<Stored>),
    Embedded(Encoding, Sides<Stored>),
    Collection(Shape),
    /// A collection that is an element, with the name that it goes by.
    Named(Shape, Span),
    Retyped,
    Unknown,
    Hidden(Hidden),
    WriteOnly,
}

/// A scalar in the pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stored {
    pub(super) span: Span,
    pub(super) kind: ValueKind,
    pub(super) is_redacted: bool,
}

impl Stored {
    pub(crate) fn blank_as_null(self) -> Self {
        Self {
            kind: if self.span.range().is_empty() { ValueKind::Null } else { self.kind },
            ..self
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

impl Flags {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const MOVED: Self = Self(1);
    pub(crate) const CAUSE: Self = Self(1 << 1);
    pub(crate) const UNSET: Self = Self(1 << 2);
    pub(crate) const PARTLY_UNKNOWN: Self = Self(1 << 3);
    pub(super) const HAS_CAUSE: Self = Self(1 << 4);
    pub(super) const HAS_UNKNOWN: Self = Self(1 << 5);
    pub(super) const HAS_SECRET: Self = Self(1 << 6);
    pub(crate) const ATTRIBUTE: Self = Self(1 << 7);
    const DISPLACED: Self = Self(1 << 8);
    const NAMELESS: Self = Self(1 << 9);
    pub(super) const IGNORED: Self = Self(1 << 10);
    pub(super) const HAS_IGNORED: Self = Self(1 << 11);
    pub(crate) const CONFIGURED: Self = Self(1 << 12);
    pub(crate) const UNCONFIGURED: Self = Self(1 << 13);
    pub(super) const COPIED: Self = Self(1 << 14);
    const INHERITED: u16 = Self::HAS_CAUSE.0 | Self::HAS_UNKNOWN.0 | Self::HAS_SECRET.0;

    #[must_use]
    pub(crate) fn with(self, flag: Self, on: bool) -> Self {
        Self(if on { self.0 | flag.0 } else { self.0 })
    }

    pub(crate) fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

/// A node that is being built. Nodes opened before it is closed are its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(usize);

impl Slot {
    pub(crate) const ROOT: Self = Self(0);
}

impl Tree {
    pub(crate) fn root(&self) -> Node<'_> {
        Node::first_of(&self.records, &self.text)
    }

    /// Returns whether the text has outgrown its 32-bit offsets.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.text.len() >= u32::MAX as usize
    }

    pub(crate) fn reserve(&mut self, records: usize) {
        self.records.reserve(records.next_power_of_two());
        self.text.reserve((16 * records).next_power_of_two());
    }

    pub(crate) fn store(&mut self, kind: ValueKind, text: &str, is_redacted: bool) -> Stored {
        if text.len() < SHARED_FROM {
            return Stored { span: Span::append(text, &mut self.text), kind, is_redacted };
        }
        let span = self.shared.entry(FixedState::default().hash_one(text)).or_default();
        if span.of(&self.text) != text {
            *span = Span::append(text, &mut self.text);
        }
        Stored { span: *span, kind, is_redacted }
    }

    /// Returns a copy without the spare room, or anything else that only building needs.
    pub(crate) fn finish(&self) -> Arc<Self> {
        let (records, text) = (self.records.clone(), self.text.clone());
        Arc::new(Self { records, text, shared: HashMap::default() })
    }

    pub(crate) fn open(&mut self, step: Step<'_>, syntax: Syntax) -> Slot {
        let position = |index: Option<usize>| index.map_or(NO_INDEX, narrow);
        let link = match step {
            Step::Whole => Link::Whole,
            Step::Key(key) => Link::Key(Span::append(key, &mut self.text)),
            Step::Document(encoding) => Link::Document(encoding),
            Step::Index { before, after, .. } => {
                Link::Index { before: position(before), after: position(after) }
            }
        };
        self.records.push(Record { link, syntax, ..Record::EMPTY });
        Slot(self.records.len() - 1)
    }

    /// Finishes a node. A kept node whose children change becomes an update.
    pub(crate) fn close(&mut self, slot: Slot, edit: Edit, body: Body, flags: Flags) {
        let Some((record, beneath)) =
            self.records.get_mut(slot.0..).and_then(<[_]>::split_first_mut)
        else {
            return;
        };
        let redacted = |sides: Sides<Stored>| {
            sides.before().into_iter().chain(sides.after()).any(|side| side.is_redacted)
        };
        let (unknown, secret) = match body {
            Body::Scalar(sides) | Body::Lines(sides) | Body::Embedded(_, sides) => {
                (false, redacted(sides))
            }
            Body::Hidden(hidden) => (hidden.unknown, true),
            Body::Unknown => (true, false),
            Body::Collection(_) | Body::Named(..) | Body::Retyped | Body::WriteOnly => {
                (false, false)
            }
        };
        let flags = flags
            .with(Flags::HAS_CAUSE, flags.has(Flags::CAUSE))
            .with(Flags::HAS_UNKNOWN, unknown || flags.has(Flags::PARTLY_UNKNOWN))
            .with(Flags::HAS_SECRET, secret);
        *record = Record { size: narrow(beneath.len() + 1), body, edit, flags, ..*record };
        let mut next = 0;
        while let Some(child) = beneath.get(next) {
            record.flags.0 |= child.flags.0 & Flags::INHERITED;
            let changes = child.edit != Edit::Keep || child.flags.has(Flags::MOVED);
            if changes && record.edit == Edit::Keep {
                record.edit = Edit::Update;
            }
            next += child.size as usize;
        }
    }

    /// Adds a copy of a node that has been closed, with all that is beneath it.
    pub(crate) fn repeat(&mut self, slot: Slot) {
        self.flag(slot, Flags::COPIED);
        let size = self.node(slot).record().size as usize;
        self.records.extend_from_within(slot.0..slot.0 + size);
    }

    /// Returns a node that has been closed.
    pub(crate) fn node(&self, slot: Slot) -> Node<'_> {
        Node::first_of(self.records.get(slot.0..).unwrap_or_default(), &self.text)
    }

    /// Returns where one of this tree's nodes is.
    pub(crate) fn slot_of(&self, node: Node<'_>) -> Slot {
        let offset =
            std::ptr::from_ref(node.record()).addr().wrapping_sub(self.records.as_ptr().addr());
        Slot(offset / size_of::<Record>())
    }

    /// Returns the children of a node that has been closed.
    pub(crate) fn children(&self, slot: Slot) -> Vec<Slot> {
        let mut next = slot.0 + 1;
        let place = |child: Node<'_>| {
            let after = next + child.record().size as usize;
            Slot(std::mem::replace(&mut next, after))
        };
        self.node(slot).all_children().map(place).collect()
    }

    /// Says what an element that has been closed is called. Only a collection can have a name.
    pub(crate) fn label(&mut self, element: Slot, label: Label<'_>) {
        let Some(record) = self.records.get_mut(element.0) else { return };
        match (label, record.body) {
            (Label::Name(name), Body::Collection(shape)) => {
                record.body = Body::Named(shape, Span::append(name, &mut self.text));
            }
            (Label::FormerPosition, _) => self.flag(element, Flags::DISPLACED),
            (Label::Nameless, _) => self.flag(element, Flags::NAMELESS),
            (Label::Position | Label::Name(_), _) => {}
        }
    }

    /// Says how the form of a string changes.
    pub(crate) fn recode(&mut self, slot: Slot, recoding: Option<Recoding>) {
        if let Some(record) = self.record_mut(slot) {
            record.recoding = recoding;
        }
    }

    /// Sets flags on a node that has been closed.
    pub(crate) fn flag(&mut self, slot: Slot, flags: Flags) {
        if let Some(record) = self.record_mut(slot) {
            record.flags.0 |= flags.0;
        }
    }

    pub(super) fn record_mut(&mut self, slot: Slot) -> Option<&mut Record> {
        self.records.get_mut(slot.0)
    }
}

impl Record {
    pub(super) const EMPTY: Self = Self {
        link: Link::Whole,
        size: 1,
        body: Body::Collection(Shape::Object),
        edit: Edit::Keep,
        syntax: Syntax::Block,
        recoding: None,
        flags: Flags::NONE,
    };

    pub(super) fn step<'a>(&self, text: &'a str) -> Step<'a> {
        let position = |index: u32| (index != NO_INDEX).then_some(index as usize);
        match self.link {
            Link::Document(encoding) => Step::Document(encoding),
            Link::Whole => Step::Whole,
            Link::Key(key) => Step::Key(key.of(text)),
            Link::Index { before, after } => {
                let label = match self.body {
                    Body::Named(_, name) => Label::Name(name.of(text)),
                    _ if self.flags.has(Flags::DISPLACED) => Label::FormerPosition,
                    _ if self.flags.has(Flags::NAMELESS) => Label::Nameless,
                    _ => Label::Position,
                };
                Step::Index { before: position(before), after: position(after), label }
            }
        }
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.root().fmt(f)
    }
}
