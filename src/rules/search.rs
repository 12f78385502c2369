//! Looks through one change for the values that a rule asks for.

use super::documents;
use super::rule::{Literals, Values};
use crate::tree::{
    Change, Content, Data, Edit, Encoding, Evidence, Glimpse, Mode, Node, Path, Pattern, Progress,
    Scalar, Step, Value,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Maybe,
    Sure,
}

pub(super) fn search(wanted: &Values, change: &Change) -> Vec<(Certainty, Evidence)> {
    let mut search = Search { wanted, steps: Vec::new(), unknown: None, found: Vec::new() };
    let reach = Reach::start(&wanted.paths);
    match change.root() {
        // `path = "*"` is about a resource's attributes, not the resource.
        root if root.shape().is_some() && change.mode != Mode::Output => {
            drop(search.children(root, &reach));
        }
        root => drop(search.node(root, &reach)),
    }
    search.found
}

/// How a place stands to a rule's paths.
#[derive(Clone)]
pub(super) enum Reach<'p> {
    /// It is at or beneath one of them.
    Within,
    /// The paths that may yet match beneath it.
    Towards(Vec<Progress<'p>>),
}

impl<'p> Reach<'p> {
    fn start(paths: &'p [Pattern]) -> Self {
        match paths {
            [] => Self::Within,
            _ => Self::Towards(paths.iter().map(Pattern::start).collect()),
        }
    }

    /// Returns nothing where no path can match any more.
    pub(super) fn after(&self, step: Step<'_>) -> Option<Self> {
        let Self::Towards(paths) = self else { return Some(Self::Within) };
        let next: Vec<_> =
            paths.iter().map(|it| it.after(step)).filter(|it| !it.is_stuck()).collect();
        if next.iter().any(Progress::is_match) {
            return Some(Self::Within);
        }
        (!next.is_empty()).then_some(Self::Towards(next))
    }

    pub(super) fn is_within(&self) -> bool {
        matches!(self, Self::Within)
    }
}

/// One side of a value that meets `from` or `to`.
pub(super) struct Half {
    pub(super) certainty: Certainty,
    pub(super) path: Path,
    pub(super) glimpse: Glimpse,
}

/// What a rule with both `from` and `to` has found so far. An element that goes and one that
/// comes, in one list or set, are the two halves of a change.
#[derive(Default)]
pub(super) struct Halves {
    pub(super) old: Option<Half>,
    pub(super) new: Option<Half>,
}

impl Halves {
    pub(super) fn merge(self, other: Self) -> Self {
        let surest =
            |a: Option<Half>, b: Option<Half>| b.into_iter().chain(a).max_by_key(|it| it.certainty);
        Self { old: surest(self.old, other.old), new: surest(self.new, other.new) }
    }

    pub(super) fn joined(self) -> Option<(Certainty, Evidence)> {
        let (old, new) = self.old.zip(self.new)?;
        let (before, after) = (Some(old.glimpse), Some(new.glimpse));
        Some((old.certainty.min(new.certainty), Evidence::Value { path: new.path, before, after }))
    }
}

struct Search<'a> {
    wanted: &'a Values,
    steps: Vec<Step<'a>>,
    /// The unknown value that takes the place of the old one being searched.
    unknown: Option<Value<'a>>,
    found: Vec<(Certainty, Evidence)>,
}

impl<'a> Search<'a> {
    fn node(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        let is_only_marked = matches!(node.content(), Content::Hidden(it) if !it.changed && !it.unknown)
            && node.edit() == Edit::Update;
        if node.edit() == Edit::Keep || is_only_marked {
            return Halves::default();
        }
        let Some(reach) = reach.after(node.step()) else { return Halves::default() };
        self.steps.push(node.step());
        let halves = if reach.is_within() && !self.wanted.compares() {
            self.report(Some(Certainty::Sure), node);
            Halves::default()
        } else {
            self.own(node, &reach).merge(self.beneath(node, &reach))
        };
        self.steps.pop();
        if node.edit() != Edit::Update {
            return halves;
        }
        // Two attributes of an object, one dropped and one added, are not one change.
        if node.shape().is_none_or(|shape| !shape.is_keyed()) {
            self.found.extend(halves.joined());
        }
        Halves::default()
    }

    /// Tests the two sides of `node` itself.
    fn own(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        let Values { from, to, .. } = self.wanted;
        let (before, after) = match node.content() {
            Content::Retyped { .. } => (None, None),
            Content::Unknown { .. } => (None, node.after()),
            _ => (node.before(), node.after()),
        };
        let meet = |literals, value: Option<_>| self.meet(literals, value?, reach);
        let (old, new) = (meet(from, before), meet(to, after));
        let certainty = match (from.are_given(), to.are_given()) {
            (true, true) => {
                let half = |certainty, value| Some(self.half(certainty?, value?));
                return Halves { old: half(old, before), new: half(new, after) };
            }
            (true, false) => old,
            (false, true) => new,
            (false, false) => old.max(new),
        };
        self.report(certainty, node);
        Halves::default()
    }

    fn beneath(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        match node.content() {
            Content::Scalar(_)
            | Content::Lines(_)
            | Content::Embedded { encoding: Encoding::Parts, .. } => {
                if let Some(texts) = node.text() {
                    self.found.extend(documents::search(self.wanted, texts, &self.steps, reach));
                }
                Halves::default()
            }
            // The diff shows a merge key as it is written, not as what it brings in.
            Content::Embedded { encoding: Encoding::Yaml, text, .. }
                if documents::may_merge(text) =>
            {
                self.found.extend(documents::search(self.wanted, text, &self.steps, reach));
                Halves::default()
            }
            // The old value may well come back, so it is no change for a `path` alone.
            Content::Unknown { .. } if !self.wanted.from.are_given() => Halves::default(),
            Content::Unknown { .. } => {
                self.unknown = node.after();
                let halves = self.children(node, reach);
                self.unknown = None;
                halves
            }
            _ => self.children(node, reach),
        }
    }

    fn children(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        node.children().fold(Halves::default(), |all, child| all.merge(self.node(child, reach)))
    }

    fn meet(&self, literals: &Literals, value: Value<'_>, reach: &Reach<'_>) -> Option<Certainty> {
        let is_opaque = match value.data() {
            Data::Scalar(Scalar::Null) => return None,
            Data::Scalar(Scalar::String(text)) if reach.is_within() => {
                return literals.meet(text.as_str(), text.is_redacted());
            }
            Data::Scalar(Scalar::Bare(word)) if reach.is_within() => {
                return literals.meet_bare(word);
            }
            Data::Scalar(other) if reach.is_within() => {
                return literals.meet(&other.to_string(), false);
            }
            // What was taken out of a document may have left it unreadable.
            Data::Scalar(_) => {
                !value.is_certain()
                    && !matches!(value.node().content(), Content::Embedded { encoding, .. } if encoding != Encoding::Parts)
            }
            Data::Collection(_) => value.node().is_partly_unknown(),
            Data::Unknown | Data::Hidden | Data::WriteOnly => true,
        };
        let leads_here = |path| leads_through(path, &self.steps);
        (is_opaque && (reach.is_within() || self.wanted.paths.iter().any(leads_here)))
            .then_some(Certainty::Maybe)
    }

    fn half(&self, certainty: Certainty, value: Value<'_>) -> Half {
        Half { certainty, path: Path::new(&self.steps), glimpse: Glimpse::of(value) }
    }

    fn report(&mut self, certainty: Option<Certainty>, node: Node<'_>) {
        if let Some(certainty) = certainty {
            let (before, after) = (node.before(), node.after().or(self.unknown));
            let (before, after) = (before.map(Glimpse::of), after.map(Glimpse::of));
            let evidence = Evidence::Value { path: Path::new(&self.steps), before, after };
            self.found.push((certainty, evidence));
        }
    }
}

/// Returns whether a start of the pattern names this place: `*policy.Action` leads through
/// `assume_role_policy`. A leading `*` alone names nothing, or every unknown `id` would count.
fn leads_through(pattern: &Pattern, steps: &[Step<'_>]) -> bool {
    let glob = pattern.as_str();
    let ends = glob.match_indices(['.', '[', ' ', '*']);
    let starts = ends.filter_map(|(at, mark)| glob.get(..at + usize::from(mark == "*")));
    starts
        .filter(|start| start.contains(char::is_alphanumeric))
        .any(|start| Pattern::new(start).matches(steps))
        || steps.iter().all(|step| *step == Step::Whole)
}
