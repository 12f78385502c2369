//! Many globs at once, in which `*` stands for any text and `?` for one character.
//!
//! They form a trie that is run as an automaton. Globs that start alike share their places, so a
//! text meets only those that it could still match: `*.web[1]` to `*.web[9999]` cost about as
//! much as one of them.

use smallvec::SmallVec;

use crate::address::{segments, with_quoting};

/// A set of globs.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Globs {
    prefixes: Vec<Prefix>,
}

/// A place in [`Globs`]. Equal globs end at the same one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(usize);

/// One character of a glob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Symbol {
    AnyText,
    /// Any text too. With the dot after it, it may also be left out.
    AnyModule,
    AnyCharacter,
    Literal(char),
}

/// The start of one or more globs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct Prefix {
    /// The symbols that follow it in some glob, sorted.
    next: SmallVec<[(Symbol, Place); 1]>,
    ends_in_star: bool,
    is_whole: bool,
}

/// The places that the text so far can lead to.
#[derive(Clone)]
pub(crate) struct Reached<'g> {
    globs: &'g Globs,
    /// Sorted.
    places: SmallVec<[Place; 4]>,
}

impl Place {
    const START: Self = Self(0);
}

impl Symbol {
    fn of(c: char) -> Self {
        match c {
            '*' => Self::AnyText,
            '?' => Self::AnyCharacter,
            _ => Self::Literal(c),
        }
    }
}

impl Default for Globs {
    fn default() -> Self {
        Self { prefixes: vec![Prefix::default()] }
    }
}

impl Globs {
    pub(crate) fn of(glob: &str) -> Self {
        let mut globs = Self::default();
        globs.add(glob);
        globs
    }

    /// Adds a glob, and returns the place at which it ends.
    pub(crate) fn add(&mut self, glob: &str) -> Place {
        self.add_symbols(glob.chars().map(Symbol::of))
    }

    /// Like [`Self::add`], but all that is in quotes is literal. So the printed path
    /// `routes["/api/*"]` means that key and not `"/api/admin"` beside it.
    pub(crate) fn add_path(&mut self, glob: &str) -> Place {
        let symbol = |(_, c, is_quoted)| if is_quoted { Symbol::Literal(c) } else { Symbol::of(c) };
        self.add_symbols(with_quoting(glob).map(symbol))
    }

    /// Like [`Self::add`], but the `*.` of `*.TYPE.NAME` stands for the root module too. That of
    /// `*.NAME` does not, or a name would be taken for a type.
    pub(crate) fn add_address(&mut self, glob: &str) -> Place {
        let has_two_parts = |rest: &&str| segments(rest).nth(1).is_some();
        let Some(rest) = glob.strip_prefix("*.").filter(has_two_parts) else {
            return self.add(glob);
        };
        let module = [Symbol::AnyModule, Symbol::Literal('.')];
        self.add_symbols(module.into_iter().chain(rest.chars().map(Symbol::of)))
    }

    /// Returns whether any glob matches the whole of `text`.
    pub(crate) fn matches(&self, text: &str) -> bool {
        let mut reached = self.start();
        text.chars().for_each(|c| reached.read(c));
        reached.matches().next().is_some()
    }

    /// Returns where the empty text leads.
    pub(crate) fn start(&self) -> Reached<'_> {
        let mut reached = Reached { globs: self, places: SmallVec::new() };
        reached.reach(Place::START);
        let follow = |place, symbol| self.get(place)?.followed_by(symbol);
        if let Some(module) = follow(Place::START, Symbol::AnyModule) {
            let root = follow(module, Symbol::Literal('.'));
            root.into_iter().chain([module]).for_each(|place| reached.reach(place));
        }
        reached
    }

    fn add_symbols(&mut self, symbols: impl Iterator<Item = Symbol>) -> Place {
        let end = symbols.fold(Place::START, |place, symbol| self.extend(place, symbol));
        if let Some(prefix) = self.prefixes.get_mut(end.0) {
            prefix.is_whole = true;
        }
        end
    }

    /// Returns the place that `symbol` leads to from `place`, and makes it if it is new.
    fn extend(&mut self, place: Place, symbol: Symbol) -> Place {
        let new = Place(self.prefixes.len());
        let is_star = matches!(symbol, Symbol::AnyText | Symbol::AnyModule);
        // Two stars mean no more than one.
        let prefix = self.prefixes.get_mut(place.0).filter(|it| !(it.ends_in_star && is_star));
        let Some(prefix) = prefix else { return place };
        if let Some(known) = prefix.followed_by(symbol) {
            return known;
        }
        prefix.next.insert(prefix.next.partition_point(|next| next.0 < symbol), (symbol, new));
        self.prefixes.push(Prefix { ends_in_star: is_star, ..Prefix::default() });
        new
    }

    fn get(&self, place: Place) -> Option<&Prefix> {
        self.prefixes.get(place.0)
    }
}

impl Prefix {
    fn followed_by(&self, symbol: Symbol) -> Option<Place> {
        let at = self.next.binary_search_by_key(&symbol, |next| next.0).ok()?;
        self.next.get(at).map(|next| next.1)
    }
}

impl Reached<'_> {
    /// Returns the ends of the globs that match the text so far.
    pub(crate) fn matches(&self) -> impl Iterator<Item = Place> {
        self.places.iter().copied().filter(|&it| self.globs.get(it).is_some_and(|it| it.is_whole))
    }

    /// Returns whether no longer text can match.
    pub(crate) fn is_stuck(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn read(&mut self, c: char) {
        for place in std::mem::take(&mut self.places) {
            let Some(prefix) = self.globs.get(place) else { continue };
            let stays = prefix.ends_in_star.then_some(place);
            let next = [Symbol::Literal(c), Symbol::AnyCharacter].map(|it| prefix.followed_by(it));
            next.into_iter().chain([stays]).flatten().for_each(|place| self.reach(place));
        }
    }

    /// Returns this with no place reached, as a start for [`Reached::join`].
    pub(crate) fn emptied(&self) -> Self {
        Self { globs: self.globs, places: SmallVec::new() }
    }

    /// Adds the places that another text leads to.
    pub(crate) fn join(&mut self, other: Self) {
        other.places.into_iter().for_each(|place| self.reach(place));
    }

    fn reach(&mut self, place: Place) {
        let Err(at) = self.places.binary_search(&place) else { return };
        self.places.insert(at, place);
        // A star may stand for nothing.
        if let Some(star) = self.globs.get(place).and_then(|it| it.followed_by(Symbol::AnyText)) {
            self.reach(star);
        }
    }
}

impl PartialEq for Reached<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.globs, other.globs) && self.places == other.places
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use wildmatch::WildMatch;

    use super::*;

    #[test]
    fn globs_match_together_as_each_does_alone() {
        let mut rng = Rng::with_seed(0);
        let mut word = || -> String {
            (0..rng.usize(..6)).map(|_| rng.choice(['a', 'é', '*', '?']).unwrap()).collect()
        };
        let mut globs = Globs::default();
        let all: Vec<_> =
            (0..200).map(|_| word()).map(|it| (globs.add(&it), WildMatch::new(&it))).collect();
        for text in (0..200).map(|_| word()) {
            let mut reached = globs.start();
            text.chars().for_each(|c| reached.read(c));
            for (end, glob) in &all {
                let is_match = reached.matches().any(|it| it == *end);
                assert_eq!(is_match, glob.matches(&text), "{glob} on {text}");
            }
        }
    }

    #[test]
    fn a_text_meets_few_of_many_globs_that_start_with_a_star() {
        let mut globs = Globs::default();
        let ends: Vec<_> = (0..10_000).map(|at| globs.add(&format!("*.*.web[{at}]"))).collect();
        let mut reached = globs.start();
        for c in "module.a.demo.web[1234]".chars() {
            reached.read(c);
            assert!(reached.places.len() <= 4, "{:?}", reached.places);
        }
        assert!(reached.matches().eq([ends[1234]]));
    }
}
