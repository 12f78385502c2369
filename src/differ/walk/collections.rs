//! The walk's step into objects and arrays.

use super::{Outcome, Walk};
use crate::differ::cursor::{Cursor, Elements, Fit, Relevance};
use crate::differ::dialect::Dialect;
use crate::differ::pairing::names::{self, Labelled};
use crate::differ::pairing::{Pair, Pairing};
use crate::differ::paths::Paths;
use crate::input::value::Kind;
use crate::tree::store::{Body, Flags, Slot};
use crate::tree::{Edit, Label, Node, Shape};

impl Walk<'_> {
    pub(super) fn object(&mut self, cursor: &Cursor<'_>) -> Outcome {
        for mut member in cursor.members() {
            self.member(cursor, &mut member);
        }
        (cursor.presence(), Body::Collection(cursor.expects.shape(Kind::Object)))
    }

    pub(super) fn array(&mut self, cursor: &mut Cursor<'_>, fit: &mut Fit) -> Outcome {
        let shape = cursor.expects.shape(Kind::Array);
        let (elements, Pairing { pairs, key }) = self.pair(cursor);
        let exposure = elements.exposure(cursor, shape, || match self.dialect {
            Dialect::Review => pairs.clone(),
            Dialect::Terraform(_) => Dialect::Review.pair_elements(cursor, &elements).pairs,
        });
        let (mut named, mut slots) = (0, Vec::with_capacity(pairs.len()));
        for (at, &pair) in pairs.iter().enumerate() {
            let mut element = exposure.cover(elements.cursor(cursor, pair), pair);
            if !element.causes.is_empty()
                && pair.before != pair.after
                && self.is_bystander(&element, &pairs, at)
            {
                element.causes = Paths::default();
            }
            named += usize::from(!element.causes.is_empty());
            let is_frozen = matches!(element.relevance, Relevance::Nothing);
            if !is_frozen || pair.before.is_some() || self.dialect.lists_irrelevant_elements() {
                let flags = Flags::NONE.with(Flags::MOVED, pair.is_moved && !is_frozen);
                slots.push(self.node_in(self.dialect.afresh(), pair.step(), &mut element, flags));
            }
        }
        self.label(&slots, shape, key);
        fit.is_cause |= named == 0 && !cursor.causes.is_empty();
        (cursor.presence(), Body::Collection(shape))
    }

    /// Stores what each element is called, unless none changes or all go by their positions.
    fn label(&mut self, slots: &[Slot], shape: Shape, key: Option<&str>) {
        let elements = slots.iter().map(|&slot| self.tree.node(slot));
        let is_plain = |it: Node<'_>| it.shape().is_none() && it.edit() != Edit::Delete;
        if !elements.clone().any(Node::is_noteworthy)
            || shape == Shape::List && elements.clone().all(is_plain)
        {
            return;
        }
        let elements: Vec<_> = elements.collect();
        for (&slot, label) in slots.iter().zip(names::labels(&elements, shape, key)) {
            match label {
                Labelled::Name(name) => self.tree.label(slot, Label::Name(&name)),
                Labelled::Other(label) => self.tree.label(slot, label),
            }
        }
    }

    /// Returns whether a shifted element is no cause, though a path names its old position.
    fn is_bystander(&self, element: &Cursor<'_>, pairs: &[Pair], at: usize) -> bool {
        let neighbours =
            pairs.get(at.saturating_sub(1)..pairs.len().min(at + 2)).unwrap_or_default();
        element.before == element.after
            && element.unknown.is_none()
            && !self.dialect.blames_shifted(neighbours)
    }

    fn pair<'a>(&self, list: &mut Cursor<'a>) -> (Elements<'a>, Pairing<'a>) {
        if !self.dialect.follows_positions(list) && matches!(list.relevance, Relevance::Along(_)) {
            list.relevance = Relevance::All;
        }
        let elements = Elements::of(list);
        let pairing = self.dialect.pair_elements(list, &elements);
        (elements, pairing)
    }
}
