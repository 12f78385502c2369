//! The pairings that Terraform's output shows.

use super::{Pair, Pairing, aligned, by_content, by_position, equal_anywhere, tokens, values};
use crate::differ::cursor::Elements;
use crate::differ::expectation::Expectation;
use crate::input::value::{Kind, Value};
use crate::sequence::{Match, Tokens, gaps};
use crate::tree::Shape;

pub(in crate::differ) fn pair<'a>(
    elements: &Elements<'a>,
    expects: Expectation<'_>,
) -> Pairing<'a> {
    let pairs = match expects.shape(Kind::Array) {
        Shape::Set => set(elements),
        _ if expects.is_positional() => positions(elements),
        _ => list(elements, expects.element(None).shape(Kind::Object)),
    };
    Pairing { pairs, key: None }
}

/// Equal elements are kept. Any other is deleted or created, never edited.
fn set(elements: &Elements<'_>) -> Vec<Pair> {
    let (old, new) = elements.lengths();
    let tokens = tokens(elements, |_, _, element| element.known());
    let mut pairs: Vec<Pair> = (0..old).map(Pair::deleted).collect();
    let mut created: Vec<Option<Pair>> = (0..new).map(|at| Some(Pair::created(at))).collect();
    for (old, new) in equal_anywhere(&tokens, 0..old, 0..new) {
        if let Some((pair, created)) = pairs.get_mut(old).zip(created.get_mut(new)) {
            (*pair, *created) = (Pair::certain((old, new)), None);
        }
    }
    pairs.extend(created.into_iter().flatten());
    pairs
}

fn positions(elements: &Elements<'_>) -> Vec<Pair> {
    by_position(elements.lengths()).collect()
}

/// Between equal elements, objects that face each other are edits. Maps are not: `keyed` says
/// which of the two the elements are.
fn list(elements: &Elements<'_>, keyed: Shape) -> Vec<Pair> {
    let tokens = by_content(elements);
    if is_edited_in_place(&tokens) {
        return positions(elements);
    }
    let is_object = |value: Value<'_>| value.kind() == Kind::Object && keyed == Shape::Object;
    aligned(earliest_common(&tokens), &tokens, |facing| {
        values(elements, facing).is_some_and(|(old, new)| is_object(old) && is_object(new))
    })
}

pub(in crate::differ) fn lines(old: &[&str], new: &[&str]) -> Vec<Pair> {
    let tokens = &Tokens::new(old, new);
    if !is_edited_in_place(tokens) {
        return aligned(earliest_common(tokens), tokens, |_| false);
    }
    let facing = tokens.before.iter().zip(&tokens.after).enumerate();
    let equal = facing.filter(|(_, (old, new))| old == new).map(|(at, _)| (at, at));
    let mut pairs = Vec::new();
    for gap in gaps(equal.collect(), (tokens.before.len(), tokens.after.len())) {
        pairs.extend(gap.old.flat_map(|at| [Pair::deleted(at), Pair::created(at)]));
        pairs.extend(gap.then.map(Pair::certain));
    }
    pairs
}

/// Returns whether the length is the same and the change is more than a reordering.
fn is_edited_in_place(tokens: &Tokens) -> bool {
    let mut is_in_after = vec![false; tokens.count];
    for &token in &tokens.after {
        if let Some(seen) = is_in_after.get_mut(token as usize) {
            *seen = true;
        }
    }
    tokens.before.len() == tokens.after.len()
        && tokens.before.iter().any(|&token| is_in_after.get(token as usize) == Some(&false))
}

/// Returns a common subsequence with each item at the first place where it can stand.
fn earliest_common(tokens: &Tokens) -> Vec<Match> {
    let (mut old, mut new) = (tokens.before.iter().enumerate(), tokens.after.iter().enumerate());
    let earliest = |(at, _): Match| {
        let token = tokens.before.get(at)?;
        Some((old.find(|item| item.1 == token)?.0, new.find(|item| item.1 == token)?.0))
    };
    tokens.common().into_iter().filter_map(earliest).collect()
}
