//! The walk's step into objects and arrays.

use super::{Outcome, Walk};
use crate::differ::Policy;
use crate::differ::cursor::Elements;
use crate::differ::cursor::{Cursor, Fit, Relevance};
use crate::differ::pairing::names::{self, Labelled};
use crate::differ::pairing::{self, Pair, Pairing};
use crate::differ::paths::Paths;
use crate::input::value::Kind;
use crate::tree::store::{Body, Flags, Slot};
use crate::tree::{Edit, Label, Node, Shape, Step};

impl Walk<'_> {
    pub(super) fn object(&mut self, cursor: &Cursor<'_>) -> Outcome {
        for mut member in cursor.members() {
            self.node(Step::Key(member.key), &mut member, Flags::NONE);
        }
        (cursor.presence(), Body::Collection(cursor.guide.shape(Kind::Object)))
    }

    pub(super) fn array(&mut self, cursor: &mut Cursor<'_>, fit: &mut Fit) -> Outcome {
        let shape = cursor.guide.shape(Kind::Array);
        let (elements, Pairing { pairs, key }) = self.pair(cursor, shape);
        let exposure = elements.exposure(cursor, shape, || match self.policy {
            Policy::Review => pairs.clone(),
            Policy::Terraform => pairing::elements(Policy::Review, shape, cursor, &elements).pairs,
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
            if !is_frozen || pair.before.is_some() || self.policy == Policy::Terraform {
                let flags = Flags::NONE.with(Flags::MOVED, pair.is_moved && !is_frozen);
                slots.push(self.node(pair.step(), &mut element, flags));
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
    /// Terraform labels it all the same where it prints it, which is next to a change.
    fn is_bystander(&self, element: &Cursor<'_>, pairs: &[Pair], at: usize) -> bool {
        let mut neighbours = pairs.iter().skip(at.saturating_sub(1)).take(at.min(1) + 2);
        element.before == element.after
            && element.unknown.is_none()
            && (self.policy == Policy::Review || neighbours.all(|pair| pair.is_certain))
    }

    fn pair<'a>(&self, cursor: &mut Cursor<'a>, shape: Shape) -> (Elements<'a>, Pairing<'a>) {
        let has_positions =
            shape == Shape::List && (self.policy == Policy::Review || cursor.guide.is_positional());
        if !has_positions && matches!(cursor.relevance, Relevance::Along(_)) {
            cursor.relevance = Relevance::All;
        }
        let elements = Elements::of(cursor);
        let pairing = pairing::elements(self.policy, shape, cursor, &elements);
        (elements, pairing)
    }
}
