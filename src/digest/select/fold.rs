//! Decides which values are only counted, and counts them.

use foldhash::HashSet;

use super::{Scope, Selector};
use crate::digest::blank::{is_blank, is_empty_member, is_noise, is_padding};
use crate::digest::{Fold, Line, Remark, Sign, Tally};
use crate::tree::{Content, Edit, Node, Path, Step};

/// More folded values than this under one attribute are counted, not named.
const MOST_NAMED: usize = 4;

impl Selector<'_> {
    /// Returns the fold that counts `node`, unless it gets a line.
    pub(super) fn fold(&self, node: Node<'_>, step: Step<'_>, scope: Scope) -> Option<Fold> {
        // A root has no name to be listed by, and half of a change would pass for all of it.
        let is_told_anyway = self.is_expanded
            || scope.is_in_document
            || scope.is_in_old
            || matches!(step, Step::Whole)
            || node.contains_cause()
            || scope.is_in_cause && !scope.is_in_new;
        let is_blank = || {
            is_padding(node)
                || !scope.is_in_new && is_noise(node)
                || scope.folds_empty && is_empty_member(node)
        };
        if is_told_anyway {
            None
        } else if node.contains_unknown() {
            self.is_computed(node, scope).then_some(Fold::Unknown)
        } else if step.key().is_some() && is_blank() {
            Some(Fold::Blank)
        } else {
            let fold = if scope.is_in_new { Fold::Default } else { Fold::Zero };
            (scope.folds_unconfigured && node.is_unconfigured() && !self.unfolded.contains(&fold))
                .then_some(fold)
        }
    }

    fn is_computed(&self, node: Node<'_>, scope: Scope) -> bool {
        match node.content() {
            Content::Unknown { .. } if node.is_configured_unknown() => false,
            Content::Unknown { before: None } => scope.folds_unknown || node.is_unconfigured(),
            Content::Unknown { .. } if self.suspects_unknown => false,
            Content::Unknown { before: Some(old) } => scope.folds_unknown || is_blank(old),
            Content::Hidden(_) => scope.folds_unknown && scope.is_in_new,
            _ => false,
        }
    }
}

/// A few unknown values inside an attribute are the author's references, and are told in place.
/// Many are a provider's defaults.
pub(super) fn has_few_unknowns_inside(attribute: Node<'_>) -> bool {
    let mut unknowns = 0;
    attribute.visit(|_, node| {
        unknowns += usize::from(matches!(node.content(), Content::Unknown { .. }));
        node.contains_unknown() && unknowns <= MOST_NAMED
    });
    attribute.shape().is_some() && unknowns <= MOST_NAMED
}

/// The folded values of one change, each tally beside the attribute that it is of.
#[derive(Default)]
pub(super) struct Tallies<'a> {
    total: usize,
    blank: Vec<(Option<Step<'a>>, Tally)>,
    zeros: Vec<(Option<Step<'a>>, Tally)>,
    defaults: Vec<(Option<Step<'a>>, Tally)>,
    unknown: Vec<(Option<Step<'a>>, Tally)>,
    /// Unknown attributes that nothing sets, whose names tell less than those of the others.
    computed: Vec<(Option<Step<'a>>, Tally)>,
}

impl<'a> Tallies<'a> {
    pub(super) fn count(&mut self, fold: Fold, node: Node<'_>, path: &[Step<'a>]) {
        let tallies = match fold {
            Fold::Blank => &mut self.blank,
            Fold::Zero => &mut self.zeros,
            Fold::Default => &mut self.defaults,
            Fold::Unknown if path.len() == 1 && node.is_unconfigured() => &mut self.computed,
            Fold::Unknown => &mut self.unknown,
        };
        self.total += 1;
        let attribute = path.first().copied();
        match tallies.last_mut() {
            Some((last, tally)) if *last == attribute => {
                tally.count += 1;
                tally.paths.extend((tally.count <= MOST_NAMED).then(|| Path::new(path)));
            }
            _ => tallies.push((attribute, Tally { count: 1, paths: vec![Path::new(path)] })),
        }
    }

    pub(super) fn total(&self) -> usize {
        self.total
    }

    pub(super) fn unknown(&self) -> usize {
        self.unknown.iter().chain(&self.computed).map(|(_, tally)| tally.count).sum()
    }

    /// Returns the folds that would take more room than their one value.
    pub(super) fn needless(&self) -> Vec<Fold> {
        let has_one_default = matches!(self.defaults.as_slice(), [(_, it)] if it.count == 1);
        let folds = [
            (Fold::Default, has_one_default),
            (Fold::Zero, !self.zeros.is_empty() && self.total == 1 + usize::from(has_one_default)),
        ];
        folds.into_iter().filter_map(|(fold, is_needless)| is_needless.then_some(fold)).collect()
    }

    /// Returns the attributes that have known values among the folded.
    pub(super) fn attributes(&self) -> HashSet<Step<'a>> {
        [&self.blank, &self.zeros, &self.defaults]
            .into_iter()
            .flatten()
            .filter_map(|it| it.0)
            .collect()
    }

    pub(super) fn into_lines(self, root: Node<'a>) -> impl Iterator<Item = Line<'a>> {
        let sign = if root.edit() == Edit::Create { Sign::Create } else { Sign::Update };
        let blank = if self.zeros.is_empty() { Fold::Blank } else { Fold::Zero };
        let folds = [
            (blank, sign, [self.zeros, self.blank].concat()),
            (Fold::Default, Sign::Create, self.defaults),
            (Fold::Unknown, Sign::Unknown, [self.unknown, self.computed].concat()),
        ];
        folds.into_iter().filter(|fold| !fold.2.is_empty()).map(move |(fold, sign, tallies)| {
            let tallies = tallies.into_iter().map(|(_, tally)| tally).collect();
            Line::remarking(root, sign, Remark::Folded(fold, tallies))
        })
    }
}
