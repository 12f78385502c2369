//! Picks out of a tree what is worth a line, and folds the rest into counts.

use std::collections::HashMap;

use super::inline::PARTLY_UNKNOWN;
use super::label::{Label, spell};
use super::nature::{
    have_comments_changed, is_no_blocks, is_noise, is_padding, is_scalar, is_telling,
};
use crate::tree::{Content, Edit, Encoding, Node, Shape, Step};

/// More moves than this in one list are told as one reordering.
const MOST_MOVES: usize = 3;
/// More folded values than this under one attribute are counted, not named.
pub(super) const MOST_NAMED: usize = 4;
const LONGEST_NAME: usize = 60;

pub(super) struct Item<'a> {
    pub(super) label: Label<'a>,
    pub(super) node: Node<'a>,
    pub(super) kind: Kind<'a>,
    pub(super) is_cause: bool,
}

pub(super) enum Kind<'a> {
    /// A value that is told in one go: a scalar, a text, a secret.
    Leaf,
    /// A collection or a document, with what there is to tell inside.
    Branch(Vec<Item<'a>>),
    /// A collection that is gone, or a value that gives way to another kind.
    Removed,
    Moved,
    Reordered(usize),
    /// What an edited element keeps, which tells which one it is.
    Context,
    Remark(String),
}

/// Folded values, by the attribute that they are under.
#[derive(Default)]
pub(super) struct Folded<'a>(pub(super) Vec<Under<'a>>);

pub(super) struct Under<'a> {
    pub(super) attribute: Label<'a>,
    pub(super) count: usize,
    /// The first few.
    pub(super) paths: Vec<String>,
}

impl<'a> Folded<'a> {
    fn add(&mut self, path: &[Label<'a>]) {
        let attribute = path.iter().find(|label| **label != Label::NONE).unwrap_or(&Label::NONE);
        if self.0.last().is_none_or(|under| under.attribute != *attribute) {
            self.0.push(Under { attribute: attribute.clone(), count: 0, paths: Vec::new() });
        }
        let Some(under) = self.0.last_mut() else { return };
        under.count += 1;
        if under.count <= MOST_NAMED {
            under.paths.push(spell(path));
        }
    }
}

#[derive(Default)]
pub(super) struct Selector<'a> {
    is_expanded: bool,
    /// In a document, null and empty are what the author wrote, and no provider's noise.
    documents: usize,
    /// Inside a cause of replacement, any change may be the one that causes it.
    causes: usize,
    /// Whether unknown values are folded under the current attribute.
    folds_unknown: bool,
    path: Vec<Label<'a>>,
    pub(super) unknown: Folded<'a>,
    pub(super) blank: Folded<'a>,
}

impl<'a> Selector<'a> {
    pub(super) fn new(is_expanded: bool) -> Self {
        Self { is_expanded, ..Self::default() }
    }

    /// Adds the items of `node`. `is_in_new` says that its parent is wholly new.
    pub(super) fn select(
        &mut self,
        label: Label<'a>,
        node: Node<'a>,
        is_in_new: bool,
        out: &mut Vec<Item<'a>>,
    ) {
        if node.edit() == Edit::Keep && !node.contains_cause() {
            return;
        }
        self.path.push(label);
        let first = out.len();
        let is_cause = node.forces_replacement();
        self.causes += usize::from(is_cause);
        let kind = if self.folds(node, is_in_new) { None } else { self.kind(node, out) };
        self.causes -= usize::from(is_cause);
        let label = self.path.pop().unwrap_or(Label::NONE);
        // The halves of a change of kind go by its label.
        for half in out.iter_mut().skip(first) {
            (half.label, half.is_cause) = (label.clone(), half.is_cause || is_cause);
        }
        let is_told_in_halves = out.len() > first;
        out.extend(
            kind.or((is_cause && !is_told_in_halves).then_some(Kind::Leaf)).map(|kind| Item {
                label,
                node,
                kind,
                is_cause,
            }),
        );
    }

    fn folds(&mut self, node: Node<'a>, is_in_new: bool) -> bool {
        // A root has no name to be listed by, and half of a change would pass for all of it.
        let step = node.step();
        if self.is_expanded || self.documents > 0 || step == Step::Whole {
            return false;
        }
        if self.path.len() == 2 {
            self.folds_unknown = !has_few_unknowns_inside(node);
        }
        if node.contains_cause() || self.causes > 0 && !is_in_new {
            return false;
        }
        let is_unknown = node.contains_unknown()
            && match node.content() {
                Content::Unknown { .. } => true,
                Content::Hidden(_) => is_in_new,
                _ => false,
            };
        if is_unknown && self.folds_unknown {
            self.unknown.add(&self.path);
        } else if step.index().is_some() {
            return false;
        } else if is_padding(node) && node.edit() != Edit::Update || !is_in_new && is_noise(node) {
            self.blank.add(&self.path);
        } else {
            return is_in_new && (node.is_null() || is_no_blocks(node));
        }
        true
    }

    fn kind(&mut self, node: Node<'a>, out: &mut Vec<Item<'a>>) -> Option<Kind<'a>> {
        match node.content() {
            Content::Collection(_) if node.edit() == Edit::Delete && !self.is_expanded => {
                Some(Kind::Removed)
            }
            Content::Collection(shape) => self.members(node, shape),
            Content::Embedded { encoding, inner, .. } => Some(self.document(node, encoding, inner)),
            Content::Retyped { before, after } => self.retyped(before, after, out),
            Content::Unknown { before: Some(before) } if self.is_expanded && !is_scalar(before) => {
                self.select(Label::NONE, before, false, out);
                Some(Kind::Leaf)
            }
            _ => Some(Kind::Leaf),
        }
    }

    fn retyped(
        &mut self,
        before: Node<'a>,
        after: Node<'a>,
        out: &mut Vec<Item<'a>>,
    ) -> Option<Kind<'a>> {
        let is_one_line = |half: Node<'_>| {
            is_scalar(half) && half.text().is_none_or(|text| !text.latest().as_str().contains('\n'))
        };
        if is_one_line(before) && is_one_line(after) {
            return Some(Kind::Leaf);
        }
        for half in [before, after].into_iter().filter(|&half| !half.is_null()) {
            self.select(Label::NONE, half, false, out);
        }
        None
    }

    fn document(&mut self, node: Node<'a>, encoding: Encoding, inner: Node<'a>) -> Kind<'a> {
        let mut items = Vec::new();
        self.documents += 1;
        self.select(Label::NONE, inner, false, &mut items);
        self.documents -= 1;
        let remark = match encoding {
            Encoding::Json if items.is_empty() => {
                Some("only white space, key order or escapes change")
            }
            Encoding::Yaml if items.is_empty() => Some("only layout, key order or comments change"),
            _ if items.is_empty() => Some("only the encoding changes"),
            Encoding::Yaml if have_comments_changed(node, inner) => Some("comments change too"),
            _ => None,
        };
        items.extend(remark.map(|remark| Item::remark(node, remark.to_owned())));
        Kind::Branch(items)
    }

    fn members(&mut self, node: Node<'a>, shape: Shape) -> Option<Kind<'a>> {
        let mut items = Vec::new();
        let is_new = node.edit() == Edit::Create;
        if shape.is_keyed() {
            for member in node.children() {
                self.select(Label::Step(member.step()), member, is_new, &mut items);
            }
        } else if node.children().any(Node::is_noteworthy) {
            self.elements(node, shape, &mut items);
        }
        if node.is_partly_unknown() {
            items.push(Item::remark(node, PARTLY_UNKNOWN.to_owned()));
        }
        let is_only_unknown = is_new && node.contains_unknown();
        match node.edit() {
            _ if !items.is_empty() => Some(Kind::Branch(items)),
            Edit::Create | Edit::Delete if !is_only_unknown => Some(Kind::Leaf),
            _ => None,
        }
    }

    fn elements(&mut self, list: Node<'a>, shape: Shape, items: &mut Vec<Item<'a>>) {
        let is_new = list.edit() == Edit::Create;
        let names: Vec<_> = list.children().map(|it| it.step().name().map(str::to_owned)).collect();
        let mut uses = HashMap::<&str, usize>::new();
        for name in names.iter().flatten() {
            *uses.entry(name).or_default() += 1;
        }
        let moves = list.children().filter(|element| element.is_moved()).count();
        let folds_moves = moves > MOST_MOVES && !self.is_expanded;
        if folds_moves {
            items.push(Item {
                label: Label::NONE,
                node: list,
                kind: Kind::Reordered(moves),
                is_cause: false,
            });
        }
        for (element, name) in list.children().zip(&names).filter(|(e, _)| e.is_noteworthy()) {
            let name = name
                .as_deref()
                .filter(|name| name.len() <= LONGEST_NAME && uses.get(name) == Some(&1));
            let label = match name {
                Some(name) => Label::Name(name.to_owned()),
                None if shape == Shape::Set && is_scalar(element) => Label::Any,
                None => Label::Step(element.step()),
            };
            if element.is_moved() && !folds_moves {
                items.push(Item {
                    label: label.clone(),
                    node: element,
                    kind: Kind::Moved,
                    is_cause: false,
                });
            }
            let first = items.len();
            self.select(label, element, is_new, items);
            let needs_context = name.is_none() && names.len() > 1 && element.edit() == Edit::Update;
            if let Some(Item { kind: Kind::Branch(inside), .. }) = items.get_mut(first)
                && needs_context
                && element
                    .children()
                    .any(|member| member.edit() == Edit::Keep && is_telling(member))
            {
                inside.insert(
                    0,
                    Item {
                        label: Label::NONE,
                        node: element,
                        kind: Kind::Context,
                        is_cause: false,
                    },
                );
            }
        }
    }
}

impl<'a> Item<'a> {
    pub(super) fn remark(node: Node<'a>, remark: String) -> Self {
        Self { label: Label::NONE, node, kind: Kind::Remark(remark), is_cause: false }
    }
}

/// A few unknown values inside an attribute are the author's references, and are told in place.
/// Many are a provider's defaults.
fn has_few_unknowns_inside(attribute: Node<'_>) -> bool {
    let mut unknowns = 0;
    attribute.visit(|_, node| {
        unknowns += usize::from(matches!(node.content(), Content::Unknown { .. }));
        node.contains_unknown() && unknowns <= MOST_NAMED
    });
    attribute.shape().is_some() && unknowns <= MOST_NAMED
}
