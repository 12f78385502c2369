//! How far a rule's paths have got on the way into a change.

use crate::address::with_quoting;
use crate::glob::Globs;
use crate::tree::{Progress, Step};

/// The paths of one rule.
#[derive(Debug, Clone, Default)]
pub(super) struct Paths {
    whole: Globs,
    /// Each start of them that names something: `*policy` of `*policy.Action`. A leading `*`
    /// alone names nothing, or a path would lead through every unknown `id`.
    starts: Globs,
    /// The last word of each, which a document must have in its text for the path to match.
    last_words: Vec<String>,
}

impl Paths {
    pub(super) fn of(globs: &[&str]) -> Option<Self> {
        let mut paths = Self::default();
        for glob in globs {
            // Unlike a filter, a rule had better match too much, so wildcards count in quotes too.
            paths.whole.add(glob);
            let last_word = glob.rsplit(|c: char| !c.is_alphabetic()).find(|it| !it.is_empty());
            paths.last_words.push(last_word.unwrap_or_default().to_owned());
            let ends = with_quoting(glob).filter_map(|(at, c, is_quoted)| match c {
                '.' | '[' | ' ' if !is_quoted => Some(at),
                '*' if !is_quoted => Some(at + 1),
                _ => None,
            });
            let starts = ends.filter_map(|end| glob.get(..end));
            for start in starts.filter(|start| start.contains(char::is_alphanumeric)) {
                paths.starts.add(start);
            }
        }
        (!globs.is_empty()).then_some(paths)
    }

    pub(super) fn are_mentioned_in(&self, text: &str) -> bool {
        self.last_words.iter().any(|word| text.contains(word))
    }
}

/// How a place stands to a rule's paths.
#[derive(Clone, PartialEq)]
pub(super) enum Reach<'p> {
    /// It is at or beneath one of them.
    Within,
    /// One may yet match beneath it. Boxed, as the search keeps several for each level.
    Towards(Box<Approach<'p>>),
}

#[derive(Clone, PartialEq)]
pub(super) struct Approach<'p> {
    whole: Progress<'p>,
    starts: Progress<'p>,
}

impl<'p> Reach<'p> {
    pub(super) fn start(paths: Option<&'p Paths>) -> Self {
        let Some(Paths { whole, starts, .. }) = paths else { return Self::Within };
        let (whole, starts) = (Progress::start(whole), Progress::start(starts));
        Self::Towards(Box::new(Approach { whole, starts }))
    }

    /// Returns nothing where no path can match any more. An element also goes by `names`.
    pub(super) fn after(&self, step: Step<'_>, names: &[&str]) -> Option<Self> {
        let Self::Towards(approach) = self else { return Some(Self::Within) };
        let whole = approach.whole.after_named(step, names);
        if whole.is_match() {
            return Some(Self::Within);
        }
        let starts = (!whole.is_stuck()).then(|| approach.starts.after_named(step, names))?;
        Some(Self::Towards(Box::new(Approach { whole, starts })))
    }

    pub(super) fn is_within(&self) -> bool {
        matches!(self, Self::Within)
    }

    /// Returns whether a path names this place on its way to something inside it.
    pub(super) fn leads_through(&self) -> bool {
        matches!(self, Self::Towards(approach) if approach.starts.is_match())
    }
}
