//! Globs over paths.
//!
//! A step has several spellings, so a path has too many to try one by one. Instead the glob is
//! run as an automaton: each step takes the places reached so far to those that any of its
//! spellings reaches.

use std::fmt;

use super::step::push_bracketed;
use super::{Label, Step};
use crate::escape;
use crate::glob::{Globs, Place, Reached};

/// A glob for paths, in which `*` stands for any text and `?` for one character, except in
/// quotes.
///
/// Every printed path matches its own node. Besides, an element may be given by its name, by its
/// position or not at all, a document's marker may be left out, and any key may follow a dot.
///
/// ```
/// use plandiff::tree::{Path, Pattern};
///
/// let path: Path = r#"values (yaml) env["BUILD"].tags["a/b"]"#.parse()?;
/// for glob in [path.as_str(), "values.env[*].tags.a/b", "values.env.tags.*", "*BUILD*"] {
///     assert!(Pattern::new(glob).matches(&path.steps()), "{glob}");
/// }
/// assert!(!Pattern::new("values.env").matches(&path.steps()));
/// # Ok::<(), plandiff::tree::InvalidPath>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    glob: String,
    automaton: Globs,
}

/// How far one or more globs have got along a path.
#[derive(Clone, PartialEq)]
pub(crate) struct Progress<'p> {
    reached: Reached<'p>,
    /// Those that have not just left out an element, and so may give the position of the next.
    /// Otherwise `m[0]` would match `m[1][0]`.
    in_step: Reached<'p>,
    follows: Follows,
}

/// What comes before a step, which decides how a key is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Follows {
    Nothing,
    Document,
    Member,
}

impl Pattern {
    /// Takes any text for a glob.
    pub fn new(glob: &str) -> Self {
        let mut automaton = Globs::default();
        automaton.add_path(glob);
        Self { glob: glob.to_owned(), automaton }
    }

    /// Returns the glob as it was given.
    pub fn as_str(&self) -> &str {
        &self.glob
    }

    /// Returns whether the glob matches the whole of a path.
    pub fn matches(&self, steps: &[Step<'_>]) -> bool {
        let start = Progress::start(&self.automaton);
        steps.iter().fold(start, |progress, &step| progress.after(step)).is_match()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.glob).finish()
    }
}

/// Displays the glob, safe to print.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape::line(&self.glob))
    }
}

impl<'p> Progress<'p> {
    pub(crate) fn start(globs: &'p Globs) -> Self {
        Self { reached: globs.start(), in_step: globs.start(), follows: Follows::Nothing }
    }

    /// Returns the ends of the globs that match the path so far.
    pub(crate) fn matches(&self) -> impl Iterator<Item = Place> {
        self.reached.matches()
    }

    pub(crate) fn is_match(&self) -> bool {
        self.matches().next().is_some()
    }

    /// Returns whether no longer path can match.
    pub(crate) fn is_stuck(&self) -> bool {
        self.reached.is_stuck()
    }

    pub(crate) fn after(&self, step: Step<'_>) -> Self {
        self.after_named(step, &[])
    }

    /// Like [`Self::after`], for an element that also goes by `names`.
    pub(crate) fn after_named(&self, step: Step<'_>, names: &[&str]) -> Self {
        if step == Step::Whole || self.is_stuck() {
            return self.clone();
        }
        let mut in_step = self.reached.emptied();
        let mut read = |from: &Reached<'p>, pieces: &[&str]| {
            let mut spelled = from.clone();
            pieces.iter().flat_map(|piece| piece.chars()).for_each(|c| spelled.read(c));
            in_step.join(spelled);
        };
        let aliases = names.iter().map(|name| step.named(name)).filter(|alias| *alias != step);
        for step in aliases.chain([step]) {
            let is_position = step.index().is_some() && step.name().is_none();
            let from = if is_position { &self.in_step } else { &self.reached };
            spellings(step, self.follows, |pieces| read(from, pieces));
        }
        if let Step::Index { label, .. } = step {
            read(&self.in_step, &["[]"]);
            // `rule[0]` is the element that stands there now, and not `rule[was 0]` as well.
            if let Some(index) = step.index().filter(|_| label != Label::FormerPosition) {
                read(&self.in_step, &["[", &index.to_string(), "]"]);
            }
        }
        let is_document = matches!(step, Step::Document(_));
        if is_document {
            in_step.join(self.in_step.clone());
        }
        // Any step but a key may be left out.
        let mut reached = in_step.clone();
        if step.key().is_none() {
            reached.join(self.reached.clone());
        }
        let follows = if is_document { Follows::Document } else { Follows::Member };
        Self { reached, in_step, follows }
    }
}

/// Calls `spell` with the pieces of each way to write the key, the label or the marker of `step`.
fn spellings(step: Step<'_>, follows: Follows, mut spell: impl FnMut(&[&str])) {
    let mut printed = String::new();
    step.push_to(&mut printed);
    // As it is printed first in a path, and after a space.
    if follows != Follows::Member || step.key().is_none() {
        spell(&[&printed]);
        spell(&[" ", &printed]);
    }
    if let Step::Key(key) = step {
        spell(&[if follows == Follows::Nothing { "" } else { "." }, key]);
        printed.clear();
        push_bracketed(&mut printed, key);
        spell(&[&printed]);
    }
}
