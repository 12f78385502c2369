//! Finds an edit that many elements of one collection have, so that it is said once.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::line::Shown;
use super::piece::Fate;
use super::{Claim, Line, Remark, Sign, edits};
use crate::tree::{Content, Encoding, Label, Scalar, Sides, Step, Value};

/// An edit that fewer elements have is told for each.
const LEAST_ELEMENTS: usize = 4;
/// Elements without names lose the context that tells them apart, which takes this many of them,
/// or half of their list.
const LEAST_UNNAMED: usize = 8;
/// The most sets of one collection's elements that are told together.
const MOST_SETS: usize = 64;

/// Edits that several elements or members of a collection each have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Each<'a> {
    /// The steps to them, [as they are spelled](Step::as_spelled).
    pub steps: Vec<Step<'a>>,
    /// Whether the collection has no others.
    pub is_all: bool,
    /// The line of the first of them, with only those edits.
    pub line: Line<'a>,
}

/// What two edits have in common if they are told as one.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'l, 'a> {
    Equal((Sign, &'l Claim<'a>, Shown<'a>), Option<[Option<Value<'a>>; 2]>),
    Shift(i64),
}

/// Takes what many elements share out of each collection in `lines`, and puts it after that.
pub(super) fn fold(lines: &mut Vec<Line<'_>>) {
    let mut found = Vec::new();
    for (at, line) in lines.iter_mut().enumerate().filter(|(_, it)| it.sign == Sign::Update) {
        let (node, is_cause) = (line.node, line.is_cause);
        let Claim::Inside { lines: inside, .. } = &mut line.claim else { continue };
        let inside = inside.to_mut();
        fold(inside);
        if inside.iter().filter(|it| it.sign == Sign::Update).nth(LEAST_ELEMENTS - 1).is_none()
            || node.shape().is_none()
            || node.step() == Step::Document(Encoding::Parts)
            || !may_share_an_edit(inside)
        {
            continue;
        }
        let total = node.all_children().count();
        for likeness in [equal, shift] {
            found.extend(extract(inside, total, likeness).into_iter().map(|each| {
                (at, Line { is_cause, ..Line::remarking(node, Sign::Update, Remark::Each(each)) })
            }));
        }
    }
    if found.is_empty() {
        return;
    }
    let mut found = found.into_iter().peekable();
    for (at, line) in std::mem::take(lines).into_iter().enumerate() {
        let is_emptied = found.peek().is_some_and(|it| it.0 == at) && line.inside().is_empty();
        lines.extend((!is_emptied).then_some(line));
        lines.extend(std::iter::from_fn(|| Some(found.next_if(|it| it.0 == at)?.1)));
    }
}

/// Turns most collections away by the last step and the size of each edit, before any is hashed.
fn may_share_an_edit(lines: &[Line<'_>]) -> bool {
    let mut marks = Vec::new();
    edits::visit(lines, |edit| {
        let (line, last) = (edit.line, (edit.depth() > 0).then(|| edit.line.step().as_spelled()));
        let size = line.node.text().map_or(line.inside().len(), |it| it.latest().as_str().len());
        let is_in_edited = edit.depth() > 0 || line.sign == Sign::Update;
        marks.extend(
            is_in_edited.then(|| FixedState::default().hash_one((edit.depth(), last, size))),
        );
    });
    marks.sort_unstable();
    marks.chunk_by(u64::eq).any(|alike| alike.len() >= LEAST_ELEMENTS)
}

fn equal<'l, 'a>(line: &'l Line<'a>) -> Option<Likeness<'l, 'a>> {
    let node = line.node;
    let sides = match line.remark() {
        Some(Remark::Each(_)) => None,
        Some(_) => return None,
        // Equal lines are not enough: those of a removed value leave out its empty members.
        None if node.contains_secret() || node.contains_unknown() || node.contains_ignored() => {
            return None;
        }
        None => Some([node.before(), node.after()]),
    };
    (!node.contains_cause()).then(|| Likeness::Equal(line.substance(), sides))
}

fn shift<'l, 'a>(line: &'l Line<'a>) -> Option<Likeness<'l, 'a>> {
    let (old, new) = integers(line)?;
    new.checked_sub(old).filter(|&by| by != 0 && !line.is_cause).map(Likeness::Shift)
}

fn integers(line: &Line<'_>) -> Option<(i64, i64)> {
    match (&line.claim, line.node.content()) {
        (
            Claim::Value,
            Content::Scalar(Sides::Changed(Scalar::Number(old), Scalar::Number(new))),
        ) => old.parse().ok().zip(new.parse().ok()),
        _ => None,
    }
}

/// One edit, wherever it is found.
#[derive(Default)]
struct Found {
    /// The positions of the elements' lines.
    elements: Vec<usize>,
    /// Its number in each, among the edits of all the elements.
    numbers: Vec<usize>,
    /// The number of the first element's first edit.
    origin: usize,
    shift: Option<i64>,
    shifted_to: Vec<i64>,
}

/// Takes the edits that are alike in enough of the `total` elements out of their lines.
fn extract<'a>(
    lines: &mut Vec<Line<'a>>,
    total: usize,
    likeness: for<'l> fn(&'l Line<'a>) -> Option<Likeness<'l, 'a>>,
) -> Vec<Each<'a>> {
    let mut found = find(lines, likeness);
    found.retain(|it| {
        let has_name = |&at: &usize| {
            let step = lines.get(at).map(Line::step);
            !matches!(step, Some(Step::Index { label: Label::Position, .. }))
        };
        let count = it.elements.len();
        count >= LEAST_UNNAMED.min(total.div_ceil(2)) || it.elements.iter().all(has_name)
    });
    found.sort_by(|a, b| (&a.elements, &a.numbers).cmp(&(&b.elements, &b.numbers)));
    // Each set of elements costs a copy of one of them.
    let sets = found.chunk_by(|a, b| a.elements == b.elements).take(MOST_SETS);
    found.truncate(sets.map(<[_]>::len).sum());
    if found.is_empty() {
        return Vec::new();
    }
    let shared = found.chunk_by(|a, b| a.elements == b.elements);
    let shared = shared.filter_map(|edits| each(lines, edits, total)).collect();

    let mut taken: Vec<_> = found.into_iter().flat_map(|it| it.numbers).collect();
    taken.sort_unstable();
    let (mut taken, mut numbers) = (taken.into_iter().peekable(), 0..);
    edits::sift(lines, |_| {
        Fate::goes_if(numbers.next().is_some_and(|it| taken.next_if_eq(&it).is_some()))
    });
    shared
}

fn find<'a>(
    lines: &[Line<'a>],
    likeness: for<'l> fn(&'l Line<'a>) -> Option<Likeness<'l, 'a>>,
) -> Vec<Found> {
    let (mut all, mut number) = (HashMap::<_, Found>::default(), 0);
    for (at, element) in lines.iter().enumerate() {
        let origin = number;
        edits::visit(std::slice::from_ref(element), |edit| {
            let line = edit.line;
            let likeness = (element.sign == Sign::Update).then(|| likeness(line)).flatten();
            if let Some(likeness) = likeness {
                let inside: Vec<_> = edit.steps().skip(1).collect();
                let shift = if let Likeness::Shift(by) = likeness { Some(by) } else { None };
                let first = || Found { origin, shift, ..Found::default() };
                let found = all.entry((inside, likeness)).or_insert_with(first);
                // A set's scalars have one path, and a plan may list one of them twice.
                if found.elements.last() != Some(&at) {
                    found.elements.push(at);
                    found.numbers.push(number);
                    found.shifted_to.extend(shift.and(integers(line)).map(|(_, new)| new));
                }
            }
            number += 1;
        });
    }
    all.into_values().filter(|it| it.elements.len() >= LEAST_ELEMENTS).collect()
}

/// Joins edits that the same elements have, which are in the order of their numbers.
fn each<'a>(lines: &[Line<'a>], shared: &[Found], total: usize) -> Option<Each<'a>> {
    let Found { elements, origin, .. } = shared.first()?;
    let mut first = vec![lines.get(*elements.first()?)?.clone()];
    let (mut shared, mut numbers) = (shared.iter().peekable(), *origin..);
    edits::sift(&mut first, |line| {
        let number = numbers.next();
        match shared.next_if(|it| it.numbers.first().copied() == number) {
            Some(Found { shift: Some(by), shifted_to, .. }) => {
                let remark = Remark::Shifted { by: *by, to: shifted_to.clone() };
                Fate::Becomes(Line::remarking(line.node, line.sign, remark))
            }
            edit => Fate::goes_if(edit.is_none()),
        }
    });
    let mut line = first.pop()?;
    drop_context(&mut line);
    let steps = elements.iter().filter_map(|&at| Some(lines.get(at)?.step().as_spelled()));
    Some(Each { steps: steps.collect(), is_all: elements.len() == total, line })
}

/// What the first element keeps, the others may not have.
fn drop_context(line: &mut Line<'_>) {
    if let Claim::Inside { lines, .. } = &mut line.claim {
        let lines = lines.to_mut();
        lines.retain(|line| line.sign != Sign::Context || line.node.shape().is_none());
        lines.iter_mut().for_each(drop_context);
    }
}
