//! Finds attributes that repeat the change of another, as `object` does that of `manifest`.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::item::{Item, Kind};
use super::label::{Label, spell};
use super::nature::is_telling;
use crate::plural::count;
use crate::tree::{Content, Edit, Node, Step};

/// How many leaves of an attribute are used to find its original.
const SAMPLES: usize = 32;
/// An echo shares at least this many leaves with its original for each one that it lacks.
const SHARED_PER_MISSED: usize = 4;
const MOST_EXCEPTIONS: usize = 2;
/// A shorter value is quicker to read again than to look up.
const LONG_VALUE: usize = 80;

/// Replaces what each attribute repeats of an earlier one by a remark.
pub(super) fn fold(attributes: &mut [Item<'_>]) {
    let mut originals = HashMap::<u64, usize>::default();
    for at in 0..attributes.len() {
        let Some((earlier, [item, ..])) = attributes.split_at_mut_checked(at) else { return };
        let mut samples = Vec::new();
        if matches!(item.kind, Kind::Branch(_)) || is_long(item.node) {
            sample(item, 0, &mut samples);
        }
        let original = samples.iter().find_map(|leaf| earlier.get(*originals.get(leaf)?));
        // A cause of replacement is left to another attribute only if that is a cause too.
        let original = original.filter(|o| o.node.contains_cause() || !item.node.contains_cause());
        if !original.is_some_and(|original| subtract_if_echo(item, original)) {
            for leaf in samples {
                originals.insert(leaf, at);
            }
        }
    }
}

fn is_long(node: Node<'_>) -> bool {
    node.text().is_some_and(|text| text.latest().as_str().len() > LONG_VALUE)
}

fn sample(item: &Item<'_>, path: u64, samples: &mut Vec<u64>) {
    let Kind::Branch(children) = &item.kind else {
        // What is removed is told apart by its first value.
        let first = std::iter::successors(Some(item.node), |node| {
            node.children().find(|&child| !child.is_null())
        });
        let node = if matches!(item.kind, Kind::Removed) {
            first.last().unwrap_or(item.node)
        } else {
            item.node
        };
        let value = match node.content() {
            Content::Scalar(sides) => Some(sides),
            _ => None,
        };
        return samples.push(FixedState::default().hash_one((
            path,
            node.edit(),
            value,
            node.text(),
        )));
    };
    for child in children {
        if samples.len() < SAMPLES {
            sample(child, FixedState::default().hash_one((path, &child.label)), samples);
        }
    }
}

fn subtract_if_echo<'a>(item: &mut Item<'a>, original: &Item<'a>) -> bool {
    let mut overlap = Overlap { budget: SHARED_PER_MISSED * leaves(item), ..Overlap::default() };
    overlap.measure(item, original);
    if overlap.budget == 0
        || overlap.shared == 0
        || overlap.shared < SHARED_PER_MISSED * overlap.missed
    {
        return false;
    }
    let mut remark = format!("the same change as {}", spell(std::slice::from_ref(&original.label)));
    match overlap.missed {
        0 => {}
        1..=MOST_EXCEPTIONS => remark.extend([", except at ", &overlap.exceptions.join(" and ")]),
        missed => remark.extend([", except in ", &count(missed, "place")]),
    }
    let remark = Item::remark(item.node, remark);
    let has_more = subtract(item, original);
    match &mut item.kind {
        Kind::Branch(rest) if has_more => rest.insert(0, remark),
        kind => *kind = remark.kind,
    }
    true
}

fn leaves(item: &Item<'_>) -> usize {
    match &item.kind {
        Kind::Branch(children) => 1 + children.iter().map(leaves).sum::<usize>(),
        _ => 1,
    }
}

#[derive(Default)]
struct Overlap<'a> {
    shared: usize,
    /// The places where the original has a change that the echo lacks.
    missed: usize,
    exceptions: Vec<String>,
    path: Vec<Label<'a>>,
    /// The steps left, so that many small attributes cannot each walk one large one.
    budget: usize,
}

impl<'a> Overlap<'a> {
    fn measure(&mut self, echo: &Item<'a>, original: &Item<'a>) {
        let (Kind::Branch(echoes), Kind::Branch(originals)) = (&echo.kind, &original.kind) else {
            if !is_same_leaf(echo, original) {
                return self.miss();
            }
            // Secrets and reorderings look alike whatever they are, so they prove nothing.
            let is_value = matches!(echo.kind, Kind::Leaf | Kind::Removed);
            let is_hidden = matches!(echo.node.content(), Content::Hidden(_));
            self.shared += usize::from(is_value && !is_hidden);
            return;
        };
        if are_other_elements(echo, original) {
            return self.miss();
        }
        let mut finder = Finder::new(echoes);
        for original in originals {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            self.path.push(original.label.clone());
            match finder.find(original) {
                Some(echo) => self.measure(echo, original),
                None if matches!(original.kind, Kind::Context) => {}
                None => self.miss(),
            }
            self.path.pop();
        }
    }

    fn miss(&mut self) {
        self.missed += 1;
        if self.missed <= MOST_EXCEPTIONS {
            self.exceptions.push(spell(&self.path));
        }
    }
}

/// Takes out of `echo` what `original` has too, and returns whether anything is left.
fn subtract<'a>(echo: &mut Item<'a>, original: &Item<'a>) -> bool {
    if echo.is_cause && !original.is_cause || are_other_elements(echo, original) {
        return true;
    }
    let (Kind::Branch(echoes), Kind::Branch(originals)) = (&mut echo.kind, &original.kind) else {
        return !is_same_leaf(echo, original);
    };
    let mut finder = Finder::new(originals);
    echoes.retain_mut(|echo| {
        matches!(echo.kind, Kind::Context)
            || finder.find(echo).is_none_or(|original| subtract(echo, original))
    });
    echoes.iter().any(|echo| !matches!(echo.kind, Kind::Context))
}

/// Returns whether two edited elements only share a position, as their kept members show.
fn are_other_elements(echo: &Item<'_>, original: &Item<'_>) -> bool {
    let is_unnamed_edit = matches!(original.label, Label::Step(Step::Index { .. }))
        && original.node.edit() == Edit::Update;
    let mut members = echo.node.children();
    let mut telling = original.node.children().filter(|&m| m.edit() == Edit::Keep && is_telling(m));
    is_unnamed_edit
        && !telling.all(|wanted| {
            let found = members.find(|member| member.step() == wanted.step());
            found.is_some_and(|found| found.contains_unknown() || holds_all_of(found, wanted))
        })
}

fn is_same_leaf(a: &Item<'_>, b: &Item<'_>) -> bool {
    (a.node.edit(), a.is_cause) == (b.node.edit(), b.is_cause)
        && match (&a.kind, &b.kind) {
            (Kind::Leaf, Kind::Leaf) => is_same_value(a.node, b.node),
            (Kind::Removed, Kind::Removed) => holds_all_of(a.node, b.node),
            (Kind::Context, Kind::Context) => true,
            (Kind::Moved, Kind::Moved) => a.node.step() == b.node.step(),
            (Kind::Reordered(a), Kind::Reordered(b)) => a == b,
            (Kind::Remark(a), Kind::Remark(b)) => a == b,
            _ => false,
        }
}

/// Returns whether one removed value held all that another did. It may have had defaults besides.
fn holds_all_of(echo: Node<'_>, original: Node<'_>) -> bool {
    let mut members = echo.children();
    match (echo.content(), original.content()) {
        (Content::Collection(_), Content::Collection(_)) => {
            original.children().filter(|&member| !member.is_null()).all(|wanted| {
                let found = members.find(|member| member.step() == wanted.step());
                found.is_some_and(|found| holds_all_of(found, wanted))
            })
        }
        _ => is_same_value(echo, original),
    }
}

fn is_same_value(a: Node<'_>, b: Node<'_>) -> bool {
    match (a.content(), b.content()) {
        (Content::Scalar(a), Content::Scalar(b)) => a == b,
        (Content::Lines(a), Content::Lines(b)) => a == b,
        (Content::Hidden(a), Content::Hidden(b)) => a.changed == b.changed,
        (Content::Collection(a), Content::Collection(b)) => a.is_keyed() == b.is_keyed(),
        (Content::Retyped { .. }, Content::Retyped { .. }) => {
            a.children().zip(b.children()).all(|(a, b)| is_same_value(a, b))
        }
        (Content::Unknown { .. }, Content::Unknown { .. }) => true,
        _ => false,
    }
}

/// Looks up the counterparts of items, which mostly come in the same order.
struct Finder<'i, 'a> {
    items: &'i [Item<'a>],
    next: usize,
    index: Option<HashMap<Place<'a>, usize>>,
}

/// Several items may share a label: a move and an edit, or the halves of a change of kind.
type Place<'a> = (Label<'a>, Edit, std::mem::Discriminant<Kind<'a>>);

fn place<'a>(item: &Item<'a>) -> Place<'a> {
    (item.label.clone(), item.node.edit(), std::mem::discriminant(&item.kind))
}

impl<'i, 'a> Finder<'i, 'a> {
    fn new(items: &'i [Item<'a>]) -> Self {
        Self { items, next: 0, index: None }
    }

    fn find(&mut self, wanted: &Item<'a>) -> Option<&'i Item<'a>> {
        let wanted = place(wanted);
        if self.items.get(self.next).is_none_or(|item| place(item) != wanted) {
            let index =
                self.index.get_or_insert_with(|| self.items.iter().map(place).zip(0..).collect());
            self.next = *index.get(&wanted)?;
        }
        self.next += 1;
        self.items.get(self.next - 1)
    }
}
