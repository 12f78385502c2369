//! Hides in an element what the other side of its list marks in the element that it may be.
//!
//! In `["s3cret"] -> ["a", "b"]` only the new side may have a mask, `[true, false]`. The old element
//! may be the old value of `"a"`, so it is hidden, however the two lists are paired. An element
//! that is equal to one on the other side, or has its name, can be no other.

use super::{Cursor, Element, Elements};
use crate::differ::pairing::Pair;
use crate::input::value::Value;
use crate::tree::Shape;

/// The elements of a set that have more different masks than this hide all that they may be.
const MOST_MASKS: usize = 8;

#[derive(Default)]
pub(in crate::differ) struct Exposure<'a> {
    before: Vec<Facing<'a>>,
    after: Vec<Facing<'a>>,
}

/// The masks of the elements that an element may be, where they mark more of it than its own.
#[derive(Clone, Copy, Default)]
enum Facing<'a> {
    #[default]
    Nothing,
    One(Value<'a>),
    Several,
}

impl<'a> Elements<'a> {
    /// `reviewed` gives the pairs of the review, which knows best which element is which.
    pub(in crate::differ) fn exposure(
        &self,
        list: &Cursor<'_>,
        shape: Shape,
        reviewed: impl FnOnce() -> Vec<Pair>,
    ) -> Exposure<'a> {
        let has_masks = list.before_mask.or(list.after_mask).is_some();
        if !has_masks || self.before.is_empty() || self.after.is_empty() {
            return Exposure::default();
        }
        let pairs = reviewed();
        let old = pairs.iter().map(|pair| (pair.before, pair.after, pair.is_certain));
        let new = pairs.iter().map(|pair| (pair.after, pair.before, pair.is_certain));
        Exposure {
            before: facing(&self.before, &self.after, old, shape),
            after: facing(&self.after, &self.before, new, shape),
        }
    }
}

/// `pairs` has an element's position, its partner's, and whether the two are certainly one.
fn facing<'a>(
    side: &[Element<'a>],
    other: &[Element<'a>],
    pairs: impl Iterator<Item = (Option<usize>, Option<usize>, bool)> + Clone,
    shape: Shape,
) -> Vec<Facing<'a>> {
    let mask_at = |at: usize| other.get(at)?.mask;
    let mut unsettled = vec![None; other.len()];
    for at in pairs.clone().filter(|pair| !pair.2).filter_map(|pair| pair.1) {
        unsettled.get_mut(at).into_iter().for_each(|slot| *slot = mask_at(at));
    }
    let mut in_set = Vec::new();
    for &mask in unsettled.iter().flatten().filter(|_| shape == Shape::Set) {
        if in_set.len() <= MOST_MASKS && !in_set.contains(&mask) {
            in_set.push(mask);
        }
    }
    let mut found = vec![Facing::Nothing; side.len()];
    for (at, partner, is_certain) in pairs {
        let Some((at, element)) = at.and_then(|at| Some((at, side.get(at)?))) else { continue };
        let Some((value, slot)) = element.value.zip(found.get_mut(at)) else { continue };
        let opposite = unsettled.get(at).copied().flatten().filter(|_| shape != Shape::Set);
        let guessed = in_set.iter().copied().chain(opposite).filter(|_| !is_certain);
        let mut masks = partner.and_then(mask_at).into_iter().chain(guessed).filter(|&mask| {
            reaches(mask, value) && !element.mask.is_some_and(|own| covers(own, mask, value))
        });
        *slot = match masks.next() {
            _ if in_set.len() > MOST_MASKS && !is_certain => Facing::Several,
            None => Facing::Nothing,
            Some(first) if masks.all(|mask| covers(first, mask, value)) => Facing::One(first),
            Some(_) => Facing::Several,
        };
    }
    found
}

impl<'a> Exposure<'a> {
    /// Returns the cursor of `pair`, with the masks that its elements face.
    pub(in crate::differ) fn cover(&self, mut cursor: Cursor<'a>, pair: Pair) -> Cursor<'a> {
        let of = |side: &[Facing<'a>], at: Option<usize>| side.get(at?).copied();
        let Cursor { before, after, before_mask, after_mask, role, .. } = &mut cursor;
        let is_one_sided = pair.before.and(pair.after).is_none();
        for (facing, value, other_mask) in [
            (of(&self.before, pair.before), before, after_mask),
            (of(&self.after, pair.after), after, before_mask),
        ] {
            match (facing.unwrap_or_default(), *other_mask, *value) {
                (Facing::Nothing, ..) => {}
                (Facing::One(mask), Some(other), Some(value)) if covers(other, mask, value) => {}
                // A mask over nothing hides the same places on the other side.
                (Facing::One(mask), None, _) if is_one_sided => *other_mask = Some(mask),
                _ => role.is_sensitive = true,
            }
        }
        cursor
    }
}

/// Returns whether `mask` marks any part that `value` has.
fn reaches(mask: Value<'_>, value: Value<'_>) -> bool {
    let inner = |(at, child)| alongside(mask, at, child).is_some_and(|mask| reaches(mask, child));
    mask.has_marks()
        && !value.is_null()
        && (!mask.is_collection() || value.children().enumerate().any(inner))
}

/// Returns whether `own` marks every part of `value` that `other` does.
fn covers(own: Value<'_>, other: Value<'_>, value: Value<'_>) -> bool {
    if !own.is_collection() || !other.is_collection() {
        return !own.is_collection() && own.has_marks() || !reaches(other, value);
    }
    value.children().enumerate().all(|(at, child)| {
        match (alongside(own, at, child), alongside(other, at, child)) {
            (_, None) => true,
            (None, Some(other)) => !reaches(other, child),
            (Some(own), Some(other)) => covers(own, other, child),
        }
    })
}

fn alongside<'a>(mask: Value<'a>, position: usize, child: Value<'_>) -> Option<Value<'a>> {
    mask.at(position).or_else(|| mask.get(child.key()))
}
