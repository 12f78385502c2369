//! Where the values of two changes, or their marks, differ.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Both, Item, parse};
use crate::input::entry::Trees;
use crate::input::value::{Document, Value as Mask};
use crate::span::Span;
use crate::tree::{
    Action, Aspect, Data, Difference, Glimpse, Mode, Path, Shape, Side, Step, Value,
};

pub(super) fn differences(pair: Both<Item<'_>>) -> Vec<Difference> {
    let is_spelled_alike = |tree: fn(&Trees) -> Option<Span>| {
        let [old, new] = pair.map(|it| it.json(tree(&it.entry.trees)));
        old == new
    };
    let search = |side, aspect, excused| {
        let mut search = Search { aspect, excused, steps: Vec::new(), found: Vec::new() };
        search.value(pair.map(|it| {
            Some(Twin { open: it.open.root().side(side)?, shown: it.shown.root().side(side)? })
        }));
        search.found
    };
    let (mut before, mut after) = (Vec::new(), Vec::new());
    if !is_spelled_alike(|trees| trees.before) {
        before = search(Side::Before, Aspect::Before, recomputed(pair));
    }
    if !is_spelled_alike(|trees| trees.after) || !is_spelled_alike(|trees| trees.after_unknown) {
        after = search(Side::After, Aspect::After, HashSet::default());
    }
    // A value that both changes keep would be told twice.
    let told: HashSet<_> = before.iter().map(|it| (&it.path, &it.sides)).collect();
    after.retain(|it| !told.contains(&(&it.path, &it.sides)) || it.sides.is_none());
    before.extend(after);
    before
}

/// Returns the attributes whose old values do not count: those that an update leaves to the
/// provider, such as an `etag`. An `id` says which object is updated.
fn recomputed(pair: Both<Item<'_>>) -> HashSet<&str> {
    let [old, new] = pair.map(|it| {
        let is_updated = it.open.action == Action::Update && it.open.mode != Mode::Output;
        let members =
            it.open.root().after().filter(|_| is_updated).into_iter().flat_map(Value::members);
        let unknown = members.filter(|(_, value)| value.data() == Data::Unknown);
        unknown.filter_map(|(step, _)| step.key()).collect::<HashSet<_>>()
    });
    old.intersection(&new).copied().filter(|&key| key != "id").collect()
}

/// A value with its secrets, which decides, and without them, which is what may be told.
#[derive(Clone, Copy)]
struct Twin<'a> {
    open: Value<'a>,
    shown: Value<'a>,
}

type Members<'a> = BTreeMap<(usize, Option<&'a str>), Both<Option<Twin<'a>>>>;

struct Search<'a> {
    aspect: Aspect,
    excused: HashSet<&'a str>,
    steps: Vec<Step<'a>>,
    found: Vec<Difference>,
}

impl<'a> Search<'a> {
    fn value(&mut self, twins: Both<Option<Twin<'a>>>) {
        if let Some(members) = members(twins) {
            for ((position, key), twins) in members {
                if !(self.steps.is_empty() && key.is_some_and(|key| self.excused.contains(key))) {
                    self.steps.push(key.map_or(Step::at(position), Step::Key));
                    self.value(twins);
                    self.steps.pop();
                }
            }
            return;
        }
        let [old, new] = twins.map(|twin| twin.map(|twin| twin.open));
        if old != new {
            let [old, new] = twins.map(|twin| twin.map(|twin| Glimpse::of(twin.shown)));
            let difference = Difference::new(self.aspect).at(Path::new(&self.steps));
            self.found.push(difference.between_values(old.as_ref(), new.as_ref()));
        }
    }
}

/// Lines up the members of two objects or lists, unless a key or the length is a secret.
fn members(twins: Both<Option<Twin<'_>>>) -> Option<Members<'_>> {
    let is_keyed = |twin: Option<Twin<'_>>| match twin?.shown.data() {
        Data::Collection(shape)
            if shape != Shape::Set && !twin?.shown.node().is_partly_unknown() =>
        {
            Some(shape.is_keyed())
        }
        _ => None,
    };
    let [old, new] = twins.map(is_keyed);
    (old? == new?).then_some(())?;
    let mut members = Members::new();
    for (side, twin) in twins.into_iter().enumerate() {
        let [open, shown] = [twin?.open, twin?.shown].map(|it| it.members().collect::<Vec<_>>());
        (open.len() == shown.len()).then_some(())?;
        for (at, ((step, open), (shown_step, shown))) in open.into_iter().zip(shown).enumerate() {
            (step.key() == shown_step.key()).then_some(())?;
            let place = step.key().map_or((at, None), |key| (0, Some(key)));
            *members.entry(place).or_default().get_mut(side)? = Some(Twin { open, shown });
        }
    }
    Some(members)
}

/// Returns the first attribute that the two changes mark differently.
pub(super) fn marks(pair: Both<Item<'_>>) -> Option<Difference> {
    let masks: [fn(&Trees) -> _; 2] = [|it| it.after_sensitive, |it| it.before_sensitive];
    masks.into_iter().find_map(|mask| {
        let texts = pair.map(|it| it.json(mask(&it.entry.trees)));
        let [old, new] = texts;
        (old != new).then_some(())?;
        let documents = texts.map(|text| parse(text?));
        let roots = documents.each_ref().map(|it| it.as_ref().map(Document::root));
        (!mark_alike(roots)).then_some(())?;

        // A mask's keys may be secrets, so only one that the diff shows is named.
        let attribute = (beneath(roots).find(|&(_, masks)| !mark_alike(masks)))
            .filter(|(key, _)| pair.iter().all(|it| it.shown.root().get(key).is_some()));
        let path = Path::new(attribute.map(|(key, _)| Step::Key(key)).as_slice());
        let [old, new] =
            attribute.map_or(roots, |(_, masks)| masks).map(|mask| match marking(mask) {
                Some(mask) if mask.is_collection() => "partly sensitive",
                mask => sensitivity(mask.is_some()),
            });
        Some(Difference::new(Aspect::Marks).at(path).between(old, new))
    })
}

pub(super) fn sensitivity(is_sensitive: bool) -> &'static str {
    if is_sensitive { "sensitive" } else { "not sensitive" }
}

fn marking(mask: Option<Mask<'_>>) -> Option<Mask<'_>> {
    mask.filter(|mask| mask.has_marks())
}

/// Producers differ in how much of the unmarked structure they spell out.
fn mark_alike(masks: Both<Option<Mask<'_>>>) -> bool {
    match masks.map(marking) {
        [Some(old), Some(new)] if old.is_collection() && old.kind() == new.kind() => {
            beneath(masks).all(|(_, masks)| mark_alike(masks))
        }
        [old, new] => old == new,
    }
}

/// Returns each member of either mask, by its key, with what both have there.
fn beneath(masks: Both<Option<Mask<'_>>>) -> impl Iterator<Item = (&str, Both<Option<Mask<'_>>>)> {
    let [old, new] = masks;
    let only_new = new.into_iter().flat_map(move |new| {
        let is_only_new = move |&(at, it): &(usize, Mask<'_>)| counterpart(old, at, it).is_none();
        new.children().enumerate().filter(is_only_new).map(|(_, it)| (it.key(), [None, Some(it)]))
    });
    let in_old = old.into_iter().flat_map(|old| old.children().enumerate());
    in_old.map(move |(at, it)| (it.key(), [Some(it), counterpart(new, at, it)])).chain(only_new)
}

fn counterpart<'a>(other: Option<Mask<'a>>, at: usize, member: Mask<'_>) -> Option<Mask<'a>> {
    other?.get(member.key()).or_else(|| other?.at(at))
}
