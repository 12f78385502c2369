//! Pairs elements as a reader would: the equal ones, then by name, by key and by likeness.

use super::names::{self, Source};
use super::{
    Pair, Pairing, aligned, blocks, by_content, equal_anywhere, key, similarity, tokens, values,
};
use crate::differ::cursor::Elements;
use crate::input::value::Value;
use crate::sequence::{Match, Tokens, ascending, gaps};
use crate::tree::Shape;

/// Pairs equal lines, and leaves every other line alone.
pub(in crate::differ) fn lines(old: &[&str], new: &[&str]) -> Vec<Pair> {
    let tokens = Tokens::new(old, new);
    let mut matches = tokens.common();
    blocks::settle(&mut matches, old, new);
    aligned(matches, &tokens, |_| false)
}

pub(in crate::differ) fn pair<'a>(elements: &Elements<'a>, shape: Shape) -> Pairing<'a> {
    let (old, new) = elements.lengths();
    let mut found = Found { taken: vec![false; old], partners: vec![None; new] };
    let content = by_content(elements);
    if shape == Shape::List {
        found.add(content.common(), Pair::certain);
    }
    found.add(equal_anywhere(&content, found.free_old(), found.free_new()), Pair::certain);

    let mut label_key = None;
    let has_objects = |side: &mut dyn Iterator<Item = Option<Value<'_>>>| {
        side.flatten().any(Value::is_collection)
    };
    if has_objects(&mut found.free_old().map(|at| elements.before.get(at)?.value))
        && has_objects(&mut found.free_new().map(|at| elements.after.get(at)?.value))
    {
        for source in names::GIVEN {
            found.add_named(elements, source);
        }
        let key = found.free_new().next().and_then(|_| key::best(elements, shape));
        if let Some(key) = key.filter(|key| Source::Field(key.field) != names::ID) {
            label_key = (shape == Shape::List && key.shifts()).then_some(key.field);
            let is_free = |&(old, new): &Match| found.is_free_old(old) && found.is_free_new(new);
            found.add(key.matches.into_iter().filter(is_free).collect(), Pair::guessed);
        }
        // Ids that the key contradicts stay with their positions, and say nothing of the rest.
        if label_key.is_none() {
            found.add_named(elements, names::ID);
        }
        found.add(similarity::matches(elements, found.free_old(), found.free_new()), Pair::guessed);
    }
    Pairing { pairs: found.in_order(elements, shape), key: label_key }
}

struct Found {
    taken: Vec<bool>,
    /// The pair that each new element is in.
    partners: Vec<Option<Pair>>,
}

impl Found {
    fn add(&mut self, matches: Vec<Match>, pair: fn(Match) -> Pair) {
        for (old, new) in matches {
            if let Some((taken, partner)) = self.taken.get_mut(old).zip(self.partners.get_mut(new))
            {
                (*taken, *partner) = (true, Some(pair((old, new))));
            }
        }
    }

    /// Pairs the free elements whose name is theirs alone on both sides.
    fn add_named(&mut self, elements: &Elements<'_>, source: Source<'_>) {
        let name = |object| source.read::<Value<'_>>(object);
        if !self.free_new().any(|at| elements.after.get(at).and_then(|e| name(e.value?)).is_some())
        {
            return;
        }
        let names = tokens(elements, |is_new, at, element| {
            let is_free = if is_new { self.is_free_new(at) } else { self.is_free_old(at) };
            name(element.value.filter(|_| is_free)?)
        });
        self.add(names.unique(), Pair::certain);
    }

    fn is_free_old(&self, at: usize) -> bool {
        self.taken.get(at) == Some(&false)
    }

    fn is_free_new(&self, at: usize) -> bool {
        self.partners.get(at).is_some_and(Option::is_none)
    }

    fn free_old(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.taken.len()).filter(|&at| self.is_free_old(at))
    }

    fn free_new(&self) -> impl Iterator<Item = usize> {
        (0..self.partners.len()).filter(|&at| self.is_free_new(at))
    }

    /// Lists the pairs in their new order. The longest run that keeps its order stays, and the
    /// other pairs have moved.
    fn in_order(mut self, elements: &Elements<'_>, shape: Shape) -> Vec<Pair> {
        let is_list = shape == Shape::List;
        if !is_list {
            let (old, new): (Vec<_>, Vec<_>) =
                (self.free_old().collect(), self.free_new().collect());
            if let ([old], [new]) = (old.as_slice(), new.as_slice())
                && can_be_edit(elements, (*old, *new), shape)
            {
                self.add(vec![(*old, *new)], Pair::guessed);
            }
        }
        let matches: Vec<Match> =
            self.partners.iter().flatten().filter_map(|pair| pair.before.zip(pair.after)).collect();
        let mut pairs = Vec::with_capacity(self.partners.len());
        for gap in gaps(ascending(&matches), elements.lengths()) {
            let free_old = || gap.old.clone().filter(|&at| self.is_free_old(at));
            let free_new = || gap.new.clone().filter(|&at| self.is_free_new(at));
            // What is replaced one for one in the same place is edited.
            let are_edits = is_list
                && free_old().count() == free_new().count()
                && free_old().zip(free_new()).all(|facing| can_be_edit(elements, facing, shape));
            let mut replaced = free_old();
            if !are_edits {
                pairs.extend(replaced.by_ref().map(Pair::deleted));
            }
            pairs.extend(gap.new.clone().map(|at| match self.partners.get(at) {
                Some(Some(pair)) => Pair { is_moved: is_list, ..*pair },
                _ => Pair::new(replaced.next(), Some(at)),
            }));
            pairs.extend(gap.then.and_then(|(_, at)| *self.partners.get(at)?));
        }
        pairs
    }
}

/// Returns whether two elements with nothing in common may still be read as one that changed.
fn can_be_edit(elements: &Elements<'_>, facing: Match, shape: Shape) -> bool {
    match values(elements, facing) {
        Some((old, new)) if old.is_collection() && new.is_collection() => {
            old.kind() == new.kind() && !names::differ(old, new)
        }
        _ => shape == Shape::List,
    }
}
