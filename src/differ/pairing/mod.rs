//! Decides which old element becomes which new one.

mod blocks;
mod key;
pub(super) mod names;
pub(super) mod review;
mod similarity;
pub(super) mod terraform;

use super::cursor::{Cursor, Element, Elements};
use crate::input::value::Value;
use crate::sequence::{Match, Tokens, gaps};
use crate::tree::{Label, Shape, Step};

/// An old element, a new one or both. Each element is in exactly one pair.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    pub(super) is_moved: bool,
    /// Whether the two are equal or have the same identity, and not merely alike or opposite.
    pub(super) is_certain: bool,
}

impl Pair {
    fn new(before: Option<usize>, after: Option<usize>) -> Self {
        Self { before, after, is_moved: false, is_certain: false }
    }

    fn deleted(at: usize) -> Self {
        Self::new(Some(at), None)
    }

    fn created(at: usize) -> Self {
        Self::new(None, Some(at))
    }

    fn guessed((old, new): Match) -> Self {
        Self::new(Some(old), Some(new))
    }

    fn certain(found: Match) -> Self {
        Self { is_certain: true, ..Self::guessed(found) }
    }

    pub(super) fn step(self) -> Step<'static> {
        Step::Index { before: self.before, after: self.after, label: Label::Position }
    }
}

/// The pairs of one list, in their new order.
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<Pair>,
    /// The field that they were found by, if it says more than their positions.
    pub(super) key: Option<&'a str>,
}

/// Returns the pairs of a list that leaves no choice.
pub(super) fn trivial<'a>(
    list: &Cursor<'_>,
    elements: &Elements<'a>,
    shape: Shape,
) -> Option<Pairing<'a>> {
    let (old, new) = elements.lengths();
    let are_identical = list.unknown.is_none()
        && list.before.zip(list.after).is_some_and(|(old, new)| old.is_spelled_like(new));
    let pairs = if are_identical {
        (0..old).map(|at| Pair::certain((at, at))).collect()
    } else if old == 0 || new == 0 || (old, new, shape) == (1, 1, Shape::List) {
        by_position((old, new)).collect()
    } else {
        return None;
    };
    Some(Pairing { pairs, key: None })
}

fn by_position((old, new): (usize, usize)) -> impl Iterator<Item = Pair> {
    (0..old.max(new)).map(move |at| Pair::new((at < old).then_some(at), (at < new).then_some(at)))
}

/// Lists the `matches` with what lies between them, where `joins` may pair two leading items.
fn aligned(matches: Vec<Match>, tokens: &Tokens, joins: impl Fn(Match) -> bool) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for mut gap in gaps(matches, (tokens.before.len(), tokens.after.len())) {
        for old in gap.old {
            let is_joined = !gap.new.is_empty() && joins((old, gap.new.start));
            pairs.push(Pair::new(Some(old), if is_joined { gap.new.next() } else { None }));
        }
        pairs.extend(gap.new.map(Pair::created).chain(gap.then.map(Pair::certain)));
    }
    pairs
}

/// An element's content, or its position if it is not known and so equals nothing.
#[derive(PartialEq, Eq, Hash)]
enum Token<T> {
    Known(T),
    Alone { is_new: bool, at: usize },
}

/// Interns the elements by `key`. Those without one match nothing.
fn tokens<'a, T: std::hash::Hash + Eq>(
    elements: &Elements<'a>,
    key: impl Fn(bool, usize, &Element<'a>) -> Option<T>,
) -> Tokens {
    let token = |is_new, (at, element)| {
        key(is_new, at, element).map_or(Token::Alone { is_new, at }, Token::Known)
    };
    Tokens::new(
        elements.before.iter().enumerate().map(|element| token(false, element)),
        elements.after.iter().enumerate().map(|element| token(true, element)),
    )
}

fn by_content(elements: &Elements<'_>) -> Tokens {
    tokens(elements, |_, _, element| element.known())
}

/// Matches equal tokens in any order, first with first, among the positions given.
fn equal_anywhere(
    tokens: &Tokens,
    old: impl DoubleEndedIterator<Item = usize>,
    new: impl Iterator<Item = usize>,
) -> Vec<Match> {
    // A linked list of the old positions for each token.
    let mut first = vec![None; tokens.count];
    let mut next = vec![None; tokens.before.len()];
    for at in old.rev() {
        let head = tokens.before.get(at).and_then(|&token| first.get_mut(token as usize));
        if let Some((head, next)) = head.zip(next.get_mut(at)) {
            *next = head.replace(at);
        }
    }
    let take = |at: usize| {
        let head = first.get_mut(*tokens.after.get(at)? as usize)?;
        let old = (*head)?;
        *head = *next.get(old)?;
        Some((old, at))
    };
    new.filter_map(take).collect()
}

fn values<'a>(elements: &Elements<'a>, (old, new): Match) -> Option<(Value<'a>, Value<'a>)> {
    elements.before.get(old)?.value.zip(elements.after.get(new)?.value)
}
