//! Finds attributes that repeat the change of another, as `object` does that of `manifest`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::context::telling;
use super::edits::drop_idle_context;
use super::size::fits_a_row;
use super::{Claim, Doubts, Line, Passage, Remark, Repeat, Sign};
use crate::limits::LONG_PATH_BYTES;
use crate::tree::{Content, Edit, Label, Node, Path, Shape, Step, Value};

/// How many lines of an attribute are used to find its original.
const SAMPLES: usize = 32;
/// A repeat shares at least this many lines with its original for each one that it lacks.
const SHARED_PER_MISSED: usize = 4;
/// A shorter value is quicker to read again than to look up.
const LONG_VALUE: usize = 80;
/// An element with this many more members than another is not the same one.
const MOST_EXTRA_MEMBERS: usize = 64;

/// Replaces what each attribute repeats of an earlier one by a remark. Those in `folded` have
/// values without a line.
pub(super) fn fold<'a>(attributes: &mut Vec<Line<'a>>, folded: &HashSet<Step<'a>>) {
    if attributes.iter().filter(|line| is_worth_folding(line)).nth(1).is_none() {
        return;
    }
    let mut originals = HashMap::<u64, usize>::default();
    for line in std::mem::take(attributes) {
        let mut samples = Vec::new();
        if is_worth_folding(&line) {
            sample(&line, 0, &mut samples);
        }
        let original = samples.iter().find_map(|it| attributes.get(..=*originals.get(it)?));
        let original = original.and_then(<[_]>::split_last).filter(|(original, before)| {
            // A cause of replacement is left to another attribute only if that is a cause too.
            (original.node.contains_cause() || !line.node.contains_cause())
                && remarks(original, before).eq(remarks(&line, attributes))
        });
        if let Some((repeat, rest)) = original.and_then(|it| as_repeat(&line, it.0, folded)) {
            let remark = Line::remarking(line.node, line.sign, Remark::Repeat(repeat));
            attributes.push(Line { is_cause: line.is_cause, ..remark });
            attributes.extend(rest);
        } else {
            originals.extend(samples.into_iter().map(|sample| (sample, attributes.len())));
            attributes.push(line);
        }
    }
}

/// Returns the remarks on an attribute as a whole, which are the last of the lines `before` its own.
fn remarks<'l, 'a>(line: &Line<'a>, before: &'l [Line<'a>]) -> impl Iterator<Item = &'l Claim<'a>> {
    before.iter().rev().take_while(|it| it.step() == line.step()).map(|it| &it.claim)
}

fn is_worth_folding(line: &Line<'_>) -> bool {
    let is_long = line.node.text().is_some_and(|text| text.latest().as_str().len() > LONG_VALUE);
    line.step().key().is_some() && line.remark().is_none() && (is_long || !line.inside().is_empty())
}

/// Adds a hash of each of the first lines, with its path inside the attribute.
fn sample(line: &Line<'_>, path: u64, samples: &mut Vec<u64>) {
    if line.sign == Sign::Delete && line.node.shape().is_some() {
        // It may be shown in one attribute and only measured in the other.
        let leaves = std::iter::successors(line.node.before(), |it| {
            it.members().map(|(_, member)| member).find(|member| !member.node().is_null())
        });
        samples.push(FixedState::default().hash_one((path, leaves.last())));
    } else if line.inside().is_empty() {
        samples.push(FixedState::default().hash_one((path, line.substance())));
    } else {
        for line in line.inside().iter().filter(|line| line.sign != Sign::Context) {
            if samples.len() < SAMPLES {
                let path = FixedState::default().hash_one((path, line.step().as_spelled()));
                sample(line, path, samples);
            }
        }
    }
}

/// Returns how `line` repeats `original` and what it has besides, if they have enough in common.
fn as_repeat<'a>(
    line: &Line<'a>,
    original: &Line<'a>,
    folded: &HashSet<Step<'a>>,
) -> Option<(Repeat<'a>, Option<Line<'a>>)> {
    let mut overlap =
        Overlap { budget: SHARED_PER_MISSED * (1 + extent(line).lines), ..Overlap::default() };
    let rest = overlap.subtract(line, original);
    let Overlap { shared, mut exceptions, mut doubts, budget, .. } = overlap;
    // What is counted or ignored has no line to compare.
    for node in [line.node, original.node] {
        doubts.unknown |= node.contains_unknown();
        doubts.folded |= node.contains_ignored() || folded.contains(&node.step());
    }
    let is_repeat = budget > 0
        && shared > 0
        && shared >= SHARED_PER_MISSED * exceptions.len()
        && exceptions.iter().all(|path| !path.as_str().is_empty());
    is_repeat.then_some(())?;
    exceptions.dedup();
    let rest = rest.of(line);
    // The remark takes a row, and what follows it another.
    let is_longer = rest.is_some() && line.sign == Sign::Create && fits_a_row(line.node);
    let original = original.step().key().filter(|_| !is_longer)?;
    Some((Repeat { original, exceptions, has_more: rest.is_some(), doubts }, rest))
}

/// How much is inside a line.
#[derive(Default)]
struct Extent {
    lines: usize,
    /// The lines that give a value.
    values: usize,
}

fn extent(line: &Line<'_>) -> Extent {
    line.inside().iter().fold(Extent::default(), |total, line| {
        let Extent { lines, values } = extent(line);
        let is_value = lines == 0 && line.remark().is_none();
        Extent {
            lines: total.lines + 1 + lines,
            values: total.values + values + usize::from(is_value),
        }
    })
}

/// How a line of the repeat stands to the original's line in the same place.
enum Relation {
    Same,
    /// A removed value that is only measured held all that the original's did, and perhaps more.
    Covers,
    /// Both have lines inside, which decide.
    Nested,
    Different,
}

fn relate(repeat: &Line<'_>, original: &Line<'_>) -> Relation {
    let is_large = |line: &Line<'_>| matches!(line.remark(), Some(Remark::Large { .. }));
    let are_nested = !repeat.inside().is_empty() && !original.inside().is_empty();
    // The lines of a removed value leave out its empty members, which may be all that differs.
    let covers = || {
        let sides = repeat.node.before().zip(original.node.before());
        sides.is_some_and(|(repeat, original)| holds_all_of(repeat, original))
    };
    if repeat.sign != original.sign || repeat.sign == Sign::Delete && !covers() {
        Relation::Different
    } else if is_large(repeat) {
        Relation::Covers
    } else if are_nested {
        let is_keyed = |line: &Line<'_>| line.node.shape().map(Shape::is_keyed);
        let is_same_thing = is_keyed(repeat) == is_keyed(original)
            && !are_other_elements(repeat.node, original.node);
        if is_same_thing { Relation::Nested } else { Relation::Different }
    } else if repeat.substance() == original.substance() && !hides_other_lines(repeat, original) {
        Relation::Same
    } else {
        Relation::Different
    }
}

/// Returns whether two new values share their lines, which then need no comparing.
fn is_plain_copy(repeat: &Line<'_>, original: &Line<'_>) -> bool {
    std::ptr::eq(repeat.inside(), original.inside())
        && repeat.sign == Sign::Create
        && !repeat.node.contains_secret()
}

/// Returns whether a change of white space is told alike for two different texts.
fn hides_other_lines(repeat: &Line<'_>, original: &Line<'_>) -> bool {
    let is_respaced = match &repeat.claim {
        Claim::Text(passages) => passages.iter().any(|it| matches!(it, Passage::Respaced(_))),
        _ => matches!(repeat.remark(), Some(Remark::Respaced(_))),
    };
    is_respaced && repeat.node.text() != original.node.text()
}

#[derive(Default)]
struct Overlap<'a> {
    /// How many visible values the two have in common.
    shared: usize,
    exceptions: Vec<Path>,
    doubts: Doubts,
    path: Vec<Step<'a>>,
    /// The steps left, so that many small attributes cannot each walk one large one.
    budget: usize,
}

/// What is left of a line without all that the original says too.
#[derive(Clone)]
enum Rest<'a> {
    Nothing,
    Some(Vec<Line<'a>>),
    All,
    /// All, and the original says something else in its place.
    Contradiction,
}

impl<'a> Rest<'a> {
    fn of(self, line: &Line<'a>) -> Option<Line<'a>> {
        match self {
            Self::Nothing => None,
            Self::Some(lines) => Some(line.around(lines)),
            Self::All | Self::Contradiction => Some(line.clone()),
        }
    }
}

impl<'a> Overlap<'a> {
    fn subtract(&mut self, repeat: &Line<'a>, original: &Line<'a>) -> Rest<'a> {
        let mut rest = Rest::Nothing;
        match relate(repeat, original) {
            Relation::Different => return self.except(),
            Relation::Nested if is_plain_copy(repeat, original) => {
                let Extent { lines, values } = extent(repeat);
                self.budget = self.budget.saturating_sub(lines);
                self.shared += values;
            }
            Relation::Nested => rest = self.subtract_inside(repeat.inside(), original.inside()),
            Relation::Covers => {
                self.doubts.add(repeat.node);
                self.doubts.folded |= repeat.node.before() != original.node.before();
                self.shared += 1;
            }
            // Moves and secrets look alike whatever they are, so they prove nothing.
            Relation::Same if repeat.remark().is_some() => {
                let is_move =
                    matches!(repeat.remark(), Some(Remark::Moved(_) | Remark::Reordered(_)));
                let sides = repeat.node.after().zip(original.node.after()).filter(|_| is_move);
                self.doubts.folded |= sides.is_some_and(|(a, b)| !holds_all_of(a, b));
            }
            Relation::Same => {
                self.doubts.add(repeat.node);
                let is_hidden = || matches!(repeat.node.content(), Content::Hidden(_));
                self.shared += usize::from(!(repeat.node.contains_secret() && is_hidden()));
            }
        }
        if repeat.is_cause && !original.is_cause { Rest::All } else { rest }
    }

    fn subtract_inside(&mut self, repeats: &[Line<'a>], originals: &[Line<'a>]) -> Rest<'a> {
        let mut rests: SmallVec<[_; 8]> = smallvec![Rest::All; repeats.len()];
        let mut excepted = Vec::new();
        let mut finder = Finder::new(repeats);
        for original in originals.iter().filter(|line| line.sign != Sign::Context) {
            let Some(budget) = self.budget.checked_sub(1) else { return Rest::Nothing };
            self.budget = budget;
            let seat = seat(original);
            self.path.push(seat.0);
            let found = finder.find(&seat).and_then(|at| repeats.get(at).zip(rests.get_mut(at)));
            let is_lacking = if let Some((repeat, rest)) = found {
                *rest = self.subtract(repeat, original);
                matches!(rest, Rest::Contradiction)
            } else {
                self.except();
                true
            };
            excepted.extend(is_lacking.then_some(seat.0));
            self.path.pop();
        }
        // `except at rule[0]` withdraws all that is said of it: its move, and its edit too.
        let excepted: Option<HashSet<_>> =
            (!excepted.is_empty()).then(|| excepted.into_iter().collect());
        let left = |(line, rest): (&Line<'a>, Rest<'a>)| {
            let is_excepted =
                excepted.as_ref().is_some_and(|it| it.contains(&line.step().as_spelled()));
            if is_excepted { Rest::All } else { rest }.of(line)
        };
        let mut lines = repeats.iter().zip(rests).filter_map(left).collect();
        drop_idle_context(&mut lines);
        if lines.is_empty() { Rest::Nothing } else { Rest::Some(lines) }
    }

    fn except(&mut self) -> Rest<'a> {
        if Path::weigh(&self.path) > LONG_PATH_BYTES {
            // Each exception would spell the long key again, where the lines spell it once.
            self.budget = 0;
        } else {
            self.exceptions.push(Path::new(&self.path));
        }
        Rest::Contradiction
    }
}

/// Returns whether two edited elements only share a position, as their kept members show.
fn are_other_elements(repeat: Node<'_>, original: Node<'_>) -> bool {
    let is_unnamed = original.step().index().is_some() && original.step().name().is_none();
    let mut members = repeat.children();
    let is_in_repeat = |(wanted, _): (Node<'_>, _)| {
        let Some(found) = members.find(|it| it.step() == wanted.step()) else { return false };
        let sides = found.after().zip(wanted.after());
        found.contains_unknown() || sides.is_some_and(|(found, wanted)| holds_all_of(found, wanted))
    };
    // Many narrow elements must not each search one wide one.
    let is_far_wider =
        || original.children().nth(MOST_EXTRA_MEMBERS + repeat.children().count()).is_some();
    is_unnamed
        && original.edit() == Edit::Update
        && (is_far_wider() || !telling(original).all(is_in_repeat))
}

/// Returns whether one value holds all that another does. It may have defaults besides.
fn holds_all_of(repeat: Value<'_>, original: Value<'_>) -> bool {
    let Some(shapes) = repeat.node().shape().zip(original.node().shape()) else {
        return repeat == original;
    };
    let mut members = repeat.members();
    shapes.0.is_keyed() == shapes.1.is_keyed()
        && original.members().filter(|(step, it)| step.key().is_none() || !it.node().is_null()).all(
            |(step, wanted)| {
                let found = members.find(|(found, _)| found.key() == step.key());
                found.is_some_and(|(_, found)| holds_all_of(found, wanted))
            },
        )
}

/// Looks up the counterparts of lines, which mostly come in the same order.
struct Finder<'l, 'a> {
    lines: &'l [Line<'a>],
    next: usize,
    index: Option<HashMap<Seat<'a>, usize>>,
}

/// What counterparts have in common. One node may have a remark beside its change, and the
/// scalars of a set differ only in their values.
type Seat<'a> = (Step<'a>, Sign, Option<std::mem::Discriminant<Remark<'a>>>, Option<Value<'a>>);

fn seat<'a>(line: &Line<'a>) -> Seat<'a> {
    let step = line.step().as_spelled();
    let remark = line.remark().filter(|remark| !matches!(remark, Remark::Large { .. }));
    let is_nameless = matches!(step, Step::Index { label: Label::Nameless, .. });
    let value = is_nameless.then(|| line.node.after().or(line.node.before())).flatten();
    (step, line.sign, remark.map(std::mem::discriminant), value)
}

impl<'l, 'a> Finder<'l, 'a> {
    fn new(lines: &'l [Line<'a>]) -> Self {
        Self { lines, next: 0, index: None }
    }

    /// Returns the position of the line that has this seat.
    fn find(&mut self, wanted: &Seat<'a>) -> Option<usize> {
        // A repeat has a few lines of its own in between, which cost less to pass than an index.
        const FEW: usize = 16;

        let is_wanted = |line: &Line<'a>| seat(line) == *wanted;
        let ahead = self.lines.iter().skip(self.next).take(FEW).position(is_wanted);
        let at = if let Some(distance) = ahead {
            self.next + distance
        } else {
            let index = || self.lines.iter().map(seat).zip(0..).collect();
            *self.index.get_or_insert_with(index).get(wanted)?
        };
        self.next = at + 1;
        Some(at)
    }
}
