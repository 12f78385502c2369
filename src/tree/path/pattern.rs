//! Globs over paths.
//!
//! A step has several spellings, so a path has too many to try one by one. Instead the glob is
//! run as an automaton: each step takes the places reached so far to those that any of its
//! spellings reaches.

use std::fmt;

use smallvec::SmallVec;

use super::step::push_bracketed;
use super::{Label, Step};
use crate::escape;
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
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    glob: String,
}

/// How far a [`Pattern`] has got along a path.
#[derive(Clone)]
pub(crate) struct Progress<'p> {
    /// What may be left of the glob, the longest first.
    rests: SmallVec<[&'p str; 4]>,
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
        Self { glob: glob.to_owned() }
    }

    /// Returns the glob as it was given.
    pub fn as_str(&self) -> &str {
        &self.glob
    }

    /// Returns whether the glob matches the whole of a path.
    pub fn matches(&self, steps: &[Step<'_>]) -> bool {
        steps.iter().fold(self.start(), |progress, &step| progress.after(step)).is_match()
    }

    /// Returns whether the path of any node beneath `root` matches.
    pub(crate) fn is_in(&self, root: Node<'_>) -> bool {
        fn search(node: Node<'_>, progress: &Progress<'_>) -> bool {
            node.children().any(|child| {
                let progress = progress.after(child.step());
                progress.is_match() || !progress.is_stuck() && search(child, &progress)
            })
        }
        search(root, &self.start())
    }

    pub(crate) fn start(&self) -> Progress<'_> {
        let mut progress = Progress { rests: SmallVec::new(), follows: Follows::Nothing };
        progress.reach(&self.glob);
        progress
    }
}

/// Displays the glob, safe to print.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape::line(&self.glob))
    }
}

impl<'p> Progress<'p> {
    pub(crate) fn is_match(&self) -> bool {
        self.rests.contains(&"")
    }

    /// Returns whether no longer path can match.
    pub(crate) fn is_stuck(&self) -> bool {
        self.rests.is_empty()
    }

    pub(crate) fn after(&self, step: Step<'_>) -> Self {
        if step == Step::Whole || self.is_stuck() {
            return self.clone();
        }
        let follows =
            if matches!(step, Step::Document(_)) { Follows::Document } else { Follows::Member };
        let mut next = Self { rests: SmallVec::new(), follows };
        spellings(step, self.follows, |pieces| {
            let mut progress = self.clone();
            for c in pieces.iter().flat_map(|piece| piece.chars()) {
                progress.read(c);
            }
            progress.rests.into_iter().for_each(|rest| next.reach(rest));
        });
        next
    }

    fn read(&mut self, c: char) {
        for rest in std::mem::take(&mut self.rests) {
            if rest.starts_with('*') {
                self.reach(rest);
            } else if let Some(rest) = rest.strip_prefix([c, '?']) {
                self.reach(rest);
            }
        }
    }

    fn reach(&mut self, rest: &'p str) {
        // A star may stand for nothing.
        for rest in std::iter::successors(Some(rest), |rest| rest.strip_prefix('*')) {
            if let Err(at) = self.rests.binary_search_by(|known| rest.len().cmp(&known.len())) {
                self.rests.insert(at, rest);
            }
        }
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
