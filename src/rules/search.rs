//! Looks through one change for the values that a rule asks for.

use super::documents::{self, Opened};
use super::halves::{Half, Halves};
use super::names::{Passing, Ways};
use super::reach::Reach;
use super::rule::{Literals, Values};
use crate::input::embedded::Allowance;
use crate::limits::MAX_DEPTH;
use crate::tree::{
    Change, Content, Data, Edit, Encoding, Evidence, Glimpse, Mode, Node, Path, Scalar, Side, Step,
    Value,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Maybe,
    Sure,
}

pub(super) fn search(wanted: &Values, change: &Change) -> Vec<(Certainty, Evidence)> {
    let (mut found, reach) = (Vec::new(), Reach::start(wanted.paths.as_ref()));
    let mut search = Search {
        wanted,
        steps: Vec::new(),
        unknown: None,
        only: None,
        is_redacted: false,
        allowance: &mut None,
        found: &mut found,
    };
    match change.root() {
        // `path = "*"` is about a resource's attributes, not the resource.
        root if root.shape().is_some() && change.mode != Mode::Output => {
            drop(search.children(root, &reach));
        }
        root => drop(search.node(root, &reach)),
    }
    // There may be several reasons to doubt one string.
    found.dedup();
    found
}

struct Search<'a> {
    wanted: &'a Values,
    steps: Vec<Step<'a>>,
    /// The unknown value that takes the place of the old one being searched.
    unknown: Option<Value<'a>>,
    /// The one side that is searched, as if all of it went or came.
    only: Option<Side>,
    /// Whether a secret was taken out of the string whose document is being searched.
    is_redacted: bool,
    /// What is left for the documents in that string.
    allowance: &'a mut Option<Allowance>,
    found: &'a mut Vec<(Certainty, Evidence)>,
}

impl<'a> Search<'a> {
    /// This and what it calls recurse once for each level of the value, so they keep few locals.
    fn node(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        match node.step() {
            _ if !self.changes(node) => Halves::default(),
            Step::Index { .. } if !reach.is_within() => self.element(node, reach),
            step => self.enter(node, step, reach.after(step, &[])),
        }
    }

    fn changes(&self, node: Node<'_>) -> bool {
        let is_only_marked = matches!(node.content(), Content::Hidden(it) if !it.changed && !it.unknown)
            && node.edit() == Edit::Update;
        match self.only {
            Some(side) => node.side(side).is_some() && !node.is_unset(),
            None => node.edit() != Edit::Keep && !is_only_marked,
        }
    }

    /// An element goes by all its names, whatever its label is. To a path that tells its old name
    /// from its new one, it is one element that goes and another that comes.
    fn element(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        let Ways { lasting, passing } = Ways::to(node.step(), self.sides(node), reach);
        let mut halves = self.enter(node, node.step(), lasting);
        for way in passing {
            halves = halves.merge(self.one_side(node, way));
        }
        halves
    }

    fn one_side(&mut self, node: Node<'a>, way: Passing<'_, '_>) -> Halves {
        let mut search = Search { only: Some(way.side), ..self.branch() };
        search.enter(node, node.step().named(&way.name), Some(way.reach))
    }

    fn enter(&mut self, node: Node<'a>, step: Step<'a>, reach: Option<Reach<'_>>) -> Halves {
        let Some(reach) = reach else { return Halves::default() };
        self.steps.push(step);
        let halves = if reach.is_within() && !self.wanted.compares() {
            self.report(Some(Certainty::Sure), node);
            Halves::default()
        } else {
            self.own(node, &reach).merge(self.beneath(node, &reach))
        };
        self.leave(node, halves)
    }

    /// Returns the halves that may yet be joined further up.
    fn leave(&mut self, node: Node<'_>, mut halves: Halves) -> Halves {
        if node.edit() == Edit::Update && self.only.is_none() {
            let halves = std::mem::take(&mut halves);
            // Two attributes of an object, one dropped and one added, are not one change.
            if node.shape().is_none_or(|shape| !shape.is_keyed()) {
                self.found.extend(halves.joined(&self.steps));
            }
        }
        halves.behind(self.steps.pop().as_slice())
    }

    /// Tests the two sides of `node` itself.
    fn own(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        let Values { from, to, .. } = self.wanted;
        let [before, after] = match (node.content(), self.sides(node)) {
            (Content::Retyped { .. }, _) => [None, None],
            (Content::Unknown { .. }, [_, after]) => [None, after],
            (_, sides) => sides,
        };
        let meet = |literals, value: Option<_>| self.meet(literals, value?, reach);
        let (old, new) = (meet(from, before), meet(to, after));
        let certainty = match (from.are_given(), to.are_given()) {
            (true, true) => {
                return Halves { old: Half::new(old, before), new: Half::new(new, after) };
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
            Content::Embedded { encoding: Encoding::Parts, .. } => {
                self.document(node, reach).merge(self.children(node, reach))
            }
            Content::Scalar(_) | Content::Lines(_) | Content::Embedded { .. }
                if !documents::is_unfolded(node) =>
            {
                self.document(node, reach)
            }
            // The old value may well come back, so it is no change for a `path` alone.
            Content::Unknown { .. } if self.only.is_none() && !self.wanted.from.are_given() => {
                Halves::default()
            }
            Content::Unknown { .. } => {
                self.unknown = self.sides(node)[1];
                let halves = self.children(node, reach);
                self.unknown = None;
                halves
            }
            _ => self.children(node, reach),
        }
    }

    fn children(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        // The first part is the text around the others, which is searched with them in it.
        let has_frame = node.step() == Step::Document(Encoding::Parts);
        let mut halves = Halves::default();
        for child in node.children().skip(usize::from(has_frame)) {
            halves = halves.merge(self.node(child, reach));
        }
        halves
    }

    /// Searches what a string holds, where the diff does not show it.
    fn document(&mut self, node: Node<'a>, reach: &Reach<'_>) -> Halves {
        let sides = self.sides(node);
        let texts = sides.map(|side| side?.as_str());
        let outer = *self.allowance;
        let size = texts.iter().flatten().map(|text| text.len()).sum();
        let mut allowance = outer.unwrap_or(Allowance::for_text(size));
        let has_room = allowance.enter();
        let depth = if has_room { self.steps.len() } else { MAX_DEPTH };
        let Opened { layers, tree, unreadable } = documents::open(texts, depth, &mut allowance);

        let (earlier, mut halves) = (self.found.len(), Halves::default());
        *self.allowance = Some(allowance);
        if let Some(tree) = &tree
            && let Some(reach) =
                layers.iter().try_fold(reach.clone(), |it, &step| it.after(step, &[]))
        {
            let is_redacted = self.is_redacted || sides.iter().flatten().any(|it| !it.is_certain());
            let mut search = Search { is_redacted, ..self.branch() };
            search.steps.extend(&layers);
            halves = search.node(tree.root(), &reach).behind(&layers);
        }
        *self.allowance =
            outer.and(*self.allowance).map(|it| if has_room { it.leave() } else { it });
        if unreadable.iter().all(Option::is_none) {
            return halves;
        }
        // What is found on one side is no change if the other has it too.
        let is_doubtful = unreadable.iter().flatten().any(|text| self.may_be_in(text, reach));
        let may_match = is_doubtful && self.found.drain(earlier..).count() > 0
            || self.found.len() == earlier
                && (!halves.is_empty() || self.may_hold(&unreadable, reach));
        self.report(may_match.then_some(Certainty::Maybe), node);
        Halves::default()
    }

    /// Returns whether a text has the words for some value that the rule would find.
    fn may_be_in(&self, text: &str, reach: &Reach<'_>) -> bool {
        let Values { paths, from, to } = self.wanted;
        (reach.is_within() || paths.iter().any(|it| it.are_mentioned_in(text)))
            && (!self.wanted.compares() || from.occur_in(text) || to.occur_in(text))
    }

    /// Returns whether what the rule asks for may be in the old or the new of these texts.
    fn may_hold(&self, texts: &[Option<String>; 2], reach: &Reach<'_>) -> bool {
        let Values { from, to, .. } = self.wanted;
        let is_any_change = !self.wanted.compares();
        let sides = texts.iter().zip([from, to]).filter(|it| is_any_change || it.1.are_given());
        let mut texts = sides.filter_map(|(text, _)| text.as_ref());
        texts.any(|text| self.leads_through(reach) || self.may_be_in(text, reach))
    }

    fn meet(&self, literals: &Literals, value: Value<'_>, reach: &Reach<'_>) -> Option<Certainty> {
        let is_opaque = match value.data() {
            Data::Scalar(Scalar::Null) => return None,
            Data::Scalar(Scalar::String(text)) if reach.is_within() => {
                return literals.meet(text.as_str(), text.is_redacted() || self.is_redacted);
            }
            Data::Scalar(Scalar::Bare(word)) if reach.is_within() => {
                return literals.meet_bare(word);
            }
            Data::Scalar(other) if reach.is_within() => {
                return literals.meet(&other.to_string(), false);
            }
            // What was taken out of a document may have changed, or left it unreadable.
            Data::Scalar(_) => !value.is_certain() && !documents::is_unfolded(value.node()),
            Data::Collection(_) => value.node().is_partly_unknown(),
            Data::Unknown | Data::Hidden | Data::WriteOnly => true,
        };
        (is_opaque && (reach.is_within() || self.leads_through(reach))).then_some(Certainty::Maybe)
    }

    /// Every path leads through the value of an output.
    fn leads_through(&self, reach: &Reach<'_>) -> bool {
        reach.leads_through()
            || !reach.is_within() && self.steps.iter().all(|step| *step == Step::Whole)
    }

    /// Returns the old and the new value, as far as they are searched.
    fn sides(&self, node: Node<'a>) -> [Option<Value<'a>>; 2] {
        [Side::Before, Side::After]
            .map(|side| node.side(side).filter(|_| self.only.is_none_or(|only| only == side)))
    }

    /// Returns a search that goes on from here, into what does not live as long as the change.
    fn branch(&mut self) -> Search<'_> {
        Search { steps: self.steps.clone(), allowance: self.allowance, found: self.found, ..*self }
    }

    fn report(&mut self, certainty: Option<Certainty>, node: Node<'a>) {
        if let Some(certainty) = certainty {
            let [before, after] = self.sides(node);
            let (before, after) =
                (before.map(Glimpse::of), after.or(self.unknown).map(Glimpse::of));
            let evidence = Evidence::Value { path: Path::new(&self.steps), before, after };
            self.found.push((certainty, evidence));
        }
    }
}
