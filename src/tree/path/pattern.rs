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
use crate::tree::Node;

/// A glob for paths, in which `*` stands for any text and `?` for one character.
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
#[derive(Clone)]
pub(crate) struct Progress<'p> {
    reached: Reached<'p>,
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
        Self { glob: glob.to_owned(), automaton: Globs::of(glob) }
    }

    /// Returns the glob as it was given.
    pub fn as_str(&self) -> &str {
        &self.glob
    }

    /// Returns whether the glob matches the whole of a path.
    pub fn matches(&self, steps: &[Step<'_>]) -> bool {
        steps.iter().fold(self.start(), |progress, &step| progress.after(step)).is_match()
    }

    pub(crate) fn start(&self) -> Progress<'_> {
        Progress::start(&self.automaton)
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
        Self { reached: globs.start(), follows: Follows::Nothing }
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
        if step == Step::Whole || self.is_stuck() {
            return self.clone();
        }
        let follows =
            if matches!(step, Step::Document(_)) { Follows::Document } else { Follows::Member };
        let mut reached = self.reached.emptied();
        spellings(step, self.follows, |pieces| {
            let mut spelled = self.reached.clone();
            pieces.iter().flat_map(|piece| piece.chars()).for_each(|c| spelled.read(c));
            reached.join(spelled);
        });
        Self { reached, follows }
    }

    /// Returns [`Self::after`] for the children of `parent`. A glob that spells out the name
    /// of one, as in `["/api/*"]`, means that one and not `["/api/admin"]` beside it.
    pub(crate) fn among(&self, parent: Node<'_>) -> impl Fn(Step<'_>) -> Self + use<'_, 'p> {
        let mut taken = self.reached.emptied();
        parent.all_children().for_each(|child| taken.join(self.spelled_out(child.step())));
        move |step| {
            let mut next = self.after(step);
            next.reached.leave(&taken);
            next.reached.join(self.spelled_out(step));
            next
        }
    }

    /// Returns how far the globs get that have a name with a wildcard in it just as it is printed.
    fn spelled_out(&self, step: Step<'_>) -> Reached<'p> {
        let Some(name) = step.key().or(step.name()).filter(|it| it.contains(['*', '?'])) else {
            return self.reached.emptied();
        };
        let (mut reached, mut printed) = (self.reached.clone(), String::new());
        if self.follows == Follows::Document {
            reached.read_as_written(' ');
        }
        push_bracketed(&mut printed, name);
        printed.chars().for_each(|c| reached.read_as_written(c));
        reached
    }
}

/// Calls `spell` with the pieces of each way to write `step`.
fn spellings(step: Step<'_>, follows: Follows, mut spell: impl FnMut(&[&str])) {
    let mut printed = String::new();
    step.push_to(&mut printed);
    // As it is printed first in a path, and after a space.
    if follows != Follows::Member || step.key().is_none() {
        spell(&[&printed]);
        spell(&[" ", &printed]);
    }
    match step {
        Step::Key(key) => {
            spell(&[if follows == Follows::Nothing { "" } else { "." }, key]);
            printed.clear();
            push_bracketed(&mut printed, key);
            spell(&[&printed]);
        }
        Step::Index { label, .. } => {
            spell(&[]);
            spell(&["[]"]);
            // `rule[0]` is the element that stands there now, and not `rule[was 0]` as well.
            if let Some(index) = step.index().filter(|_| label != Label::FormerPosition) {
                spell(&["[", &index.to_string(), "]"]);
            }
        }
        Step::Document(_) | Step::Whole => spell(&[]),
    }
}
