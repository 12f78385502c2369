//! Finds attributes that repeat the change of another, as `object` does that of `manifest`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::context::telling;
use super::{Claim, Doubts, Line, Remark, Repeat, Sign};
use crate::tree::{Content, Edit, Label, Node, Path, Shape, Step, Value};

/// How many lines of an attribute are used to find its original.
const SAMPLES: usize = 32;
/// A repeat shares at least this many lines with its original for each one that it lacks.
const SHARED_PER_MISSED: usize = 4;
/// A shorter value is quicker to read again than to look up.
const LONG_VALUE: usize = 80;

/// Replaces what each attribute repeats of an earlier one by a remark.
pub(super) fn fold(attributes: &mut Vec<Line<'_>>) {
    if attributes.iter().filter(|line| is_worth_folding(line)).nth(1).is_none() {
        return;
    }
    let mut originals = HashMap::<u64, usize>::default();
    for mut line in std::mem::take(attributes) {
        let mut samples = Vec::new();
        if is_worth_folding(&line) {
            sample(&line, 0, &mut samples);
        }
        let original = samples.iter().find_map(|sample| attributes.get(*originals.get(sample)?));
        // A cause of replacement is left to another attribute only if that is a cause too.
        let original =
            original.filter(|it| it.node.contains_cause() || !line.node.contains_cause());
        if let Some(repeat) = original.and_then(|original| subtract_if_repeat(&mut line, original))
        {
            let has_more = repeat.has_more;
            let remark = Line::remarking(line.node, line.sign, Remark::Repeat(repeat));
            attributes.push(Line { is_cause: line.is_cause, ..remark });
            attributes.extend(has_more.then_some(line));
        } else {
            originals.extend(samples.into_iter().map(|sample| (sample, attributes.len())));
            attributes.push(line);
        }
    }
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

fn subtract_if_repeat<'a>(line: &mut Line<'a>, original: &Line<'a>) -> Option<Repeat<'a>> {
    let mut size = 0;
    line.visit(|_, _| size += 1);
    let mut overlap = Overlap { budget: SHARED_PER_MISSED * size, ..Overlap::default() };
    overlap.measure(line, original);
    let Overlap { shared, mut exceptions, doubts, budget, .. } = overlap;
    (budget > 0 && shared > 0 && shared >= SHARED_PER_MISSED * exceptions.len()).then_some(())?;
    exceptions.iter().all(|path| !path.as_str().is_empty()).then_some(())?;
    exceptions.dedup();
    let key = original.step().key()?;
    Some(Repeat { original: key, exceptions, has_more: subtract(line, original), doubts })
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
    } else if repeat.substance() == original.substance() {
        Relation::Same
    } else {
        Relation::Different
    }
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

impl<'a> Overlap<'a> {
    fn measure(&mut self, repeat: &Line<'a>, original: &Line<'a>) {
        match relate(repeat, original) {
            Relation::Different => self.exceptions.push(Path::new(&self.path)),
            Relation::Nested => self.measure_inside(repeat, original),
            Relation::Covers => {
                self.doubts.add(repeat.node);
                self.doubts.folded |= repeat.node.before() != original.node.before();
                self.shared += 1;
            }
            // Secrets and moves look alike whatever they are, so they prove nothing.
            Relation::Same if repeat.remark().is_some() => {
                self.doubts.unknown |= repeat.sign == Sign::Unknown;
            }
            Relation::Same => {
                self.doubts.add(repeat.node);
                self.shared += usize::from(!matches!(repeat.node.content(), Content::Hidden(_)));
            }
        }
    }

    fn measure_inside(&mut self, repeat: &Line<'a>, original: &Line<'a>) {
        let mut finder = Finder::new(repeat.inside());
        for original in original.inside().iter().filter(|line| line.sign != Sign::Context) {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            self.path.push(original.step());
            match finder.find(original) {
                Some(repeat) => self.measure(repeat, original),
                None => self.exceptions.push(Path::new(&self.path)),
            }
            self.path.pop();
        }
    }
}

/// Takes out of `repeat` what `original` says too, and returns whether anything is left.
fn subtract<'a>(repeat: &mut Line<'a>, original: &Line<'a>) -> bool {
    if repeat.is_cause && !original.is_cause {
        return true;
    }
    match (relate(repeat, original), &mut repeat.claim) {
        (Relation::Same | Relation::Covers, _) => false,
        (Relation::Nested, Claim::Inside { lines, is_whole }) => {
            // `except at rule[0]` withdraws all that is said of it: its move, and its edit too.
            let excepted = lacking_steps(lines, original.inside());
            let mut finder = Finder::new(original.inside());
            lines.retain_mut(|line| {
                line.sign == Sign::Context
                    || excepted.contains(&line.step().as_spelled())
                    || finder.find(line).is_none_or(|original| subtract(line, original))
            });
            *is_whole = false;
            drop_idle_context(lines);
            !lines.is_empty()
        }
        _ => true,
    }
}

/// Returns the step of each line of the original that the repeat lacks.
fn lacking_steps<'a>(repeat: &[Line<'a>], original: &[Line<'a>]) -> HashSet<Step<'a>> {
    let mut finder = Finder::new(repeat);
    let is_lacking = |line: &&Line<'a>| {
        line.sign != Sign::Context
            && finder
                .find(line)
                .is_none_or(|repeat| matches!(relate(repeat, line), Relation::Different))
    };
    original.iter().filter(is_lacking).map(|line| line.step().as_spelled()).collect()
}

/// Drops the context of each element that has no other line left.
fn drop_idle_context(lines: &mut Vec<Line<'_>>) {
    let mut next_steps = lines.iter().skip(1).map(Line::step).collect::<Vec<_>>().into_iter();
    lines.retain(|line| next_steps.next() == Some(line.step()) || line.sign != Sign::Context);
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
    is_unnamed && original.edit() == Edit::Update && !telling(original).all(is_in_repeat)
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

    fn find(&mut self, wanted: &Line<'a>) -> Option<&'l Line<'a>> {
        let wanted = seat(wanted);
        if self.lines.get(self.next).is_none_or(|line| seat(line) != wanted) {
            let index =
                self.index.get_or_insert_with(|| self.lines.iter().map(seat).zip(0..).collect());
            self.next = *index.get(&wanted)?;
        }
        self.next += 1;
        self.lines.get(self.next - 1)
    }
}
