//! The changed values that some targets offer, indexed by what they were and what they become.
//!
//! Instances with the same targets share a pool, so that a thousand readers of `a.b[*].id` cost
//! a thousand look-ups and not a million.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::leaves::Leaf;
use super::roots::{Graph, Origin};
use crate::causes::finder::Finder;
use crate::causes::likeness::{edit_between, looks_calculated};
use crate::causes::references::Precision;

/// An old and a new value. A side is missing where it does not exist or does not matter.
pub(super) type Sides<'a> = (Option<&'a str>, Option<&'a str>);

/// A leaf that a reference may reach.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'l, 'a> {
    pub(super) leaf: &'l Leaf<'a>,
    pub(super) origin: Origin,
    pub(super) precision: Precision,
    /// Whether its object has both an old and a new side.
    pub(super) persists: bool,
}

/// The candidates that have one value in common.
#[derive(Clone, Copy)]
pub(super) struct Holders {
    pub(super) any: Origin,
    /// Those whose identifier the value is.
    pub(super) owner: Option<Origin>,
    /// Of the best known of them.
    pub(super) precision: Precision,
    /// How many references name one of them exactly.
    pub(super) exact: usize,
    /// Whether the value is the name of an object that is referred to.
    pub(super) is_name: bool,
}

/// Candidates of one sort: those that become unknown, or those that change to a known value.
#[derive(Default)]
pub(super) struct Offer<'a> {
    pub(super) any: Option<Origin>,
    /// Those that are named exactly, once for each reference.
    pub(super) exact: Vec<(Origin, Sides<'a>)>,
    pub(super) has_inexact: bool,
    /// Those of which no old value can be seen: reads, new objects and secrets.
    pub(super) unseen: Option<Origin>,
    /// Whether one is a number or an address, from which other values are calculated.
    pub(super) has_calculable: bool,
    finder: Finder<'a>,
    holders: IndexMap<Sides<'a>, Holders, foldhash::fast::RandomState>,
    edits: HashSet<(Vec<u8>, Vec<u8>)>,
}

#[derive(Default)]
pub(super) struct Pool<'a> {
    pub(super) unknown: Offer<'a>,
    pub(super) known: Offer<'a>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(graph: &mut Graph, candidates: Vec<Candidate<'_, 'a>>) -> Self {
        let (unknown, known): (Vec<_>, _) =
            candidates.into_iter().partition(|candidate| candidate.leaf.is_unknown());
        Self { unknown: Offer::new(graph, &unknown), known: Offer::new(graph, &known) }
    }
}

impl<'a> Offer<'a> {
    fn new(graph: &mut Graph, candidates: &[Candidate<'_, 'a>]) -> Self {
        let mut by_value = IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
        let mut edits = HashSet::default();
        for candidate in candidates {
            let Leaf { old, new, .. } = candidate.leaf;
            let both = old.first().copied().zip(*new);
            edits.extend(both.map(|(old, new)| edit_between(old, new)));
            let alone =
                old.iter().map(|&old| (Some(old), None)).chain(new.map(|new| (None, Some(new))));
            for sides in alone.chain(both.map(|(old, new)| (Some(old), Some(new)))) {
                by_value.entry(sides).or_default().push(*candidate);
            }
        }
        let is_exact = |it: &&Candidate<'_, '_>| it.precision == Precision::Attribute;
        let exact = candidates.iter().filter(is_exact).map(|it| (it.origin, it.leaf.sides()));
        let unseen = candidates.iter().filter(|it| !it.persists || it.leaf.is_hidden());
        let values = || by_value.keys().filter_map(|(old, new)| old.xor(*new));
        Self {
            any: Origin::one_of(graph, candidates.iter().map(|it| it.origin)),
            exact: exact.collect(),
            has_inexact: !candidates.iter().all(|it| is_exact(&it)),
            unseen: Origin::one_of(graph, unseen.map(|it| it.origin)),
            has_calculable: values().any(looks_calculated),
            finder: Finder::new(values()),
            holders: (by_value.iter())
                .filter_map(|(sides, holders)| Some((*sides, Holders::new(graph, holders)?)))
                .collect(),
            edits,
        }
    }
}

impl Holders {
    fn new(graph: &mut Graph, all: &[Candidate<'_, '_>]) -> Option<Self> {
        let owners = all.iter().filter(|it| it.leaf.is_identifier);
        Some(Self {
            any: Origin::one_of(graph, all.iter().map(|it| it.origin))?,
            owner: Origin::one_of(graph, owners.map(|it| it.origin)),
            precision: all.iter().map(|it| it.precision).max()?,
            exact: all.iter().filter(|it| it.precision == Precision::Attribute).count(),
            is_name: all.iter().any(|it| it.precision.is_reference() && it.leaf.is_name()),
        })
    }
}

/// The offers of one sort that an argument can draw on.
pub(super) struct Offers<'p, 'a>(pub(super) Vec<&'p Offer<'a>>);

impl<'a> Offers<'_, 'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|offer| offer.any.is_none())
    }

    pub(super) fn any(&self, graph: &mut Graph) -> Option<Origin> {
        Origin::one_of(graph, self.0.iter().filter_map(|offer| offer.any))
    }

    pub(super) fn unseen(&self) -> impl Iterator<Item = Origin> {
        self.0.iter().filter_map(|offer| offer.unseen)
    }

    pub(super) fn exact(&self) -> impl Iterator<Item = (Origin, Sides<'a>)> {
        self.0.iter().flat_map(|offer| &offer.exact).copied()
    }

    pub(super) fn exact_count(&self) -> usize {
        self.0.iter().map(|offer| offer.exact.len()).sum()
    }

    pub(super) fn are_all_exact(&self) -> bool {
        self.0.iter().all(|offer| !offer.has_inexact)
    }

    /// Returns whether `text` could be calculated from a candidate, as by `cidrsubnet`.
    pub(super) fn may_calculate(&self, text: &str) -> bool {
        looks_calculated(text) && self.0.iter().any(|offer| offer.has_calculable)
    }

    /// Returns whether a candidate has the same [edit](edit_between).
    pub(super) fn share_edit(&self, old: &str, new: &str) -> bool {
        let edit = edit_between(old, new);
        self.0.iter().any(|offer| offer.edits.contains(&edit))
    }

    /// Returns the candidates' values that stand in `text`, with their offsets.
    pub(super) fn find(&self, text: &str) -> Vec<(usize, &'a str)> {
        let mut found: Vec<_> = self.0.iter().flat_map(|offer| offer.finder.find(text)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(super) fn holders(&self, graph: &mut Graph, sides: Sides<'a>) -> Option<Holders> {
        let all: Vec<_> = self.0.iter().filter_map(|offer| offer.holders.get(&sides)).collect();
        Some(Holders {
            any: Origin::one_of(graph, all.iter().map(|it| it.any))?,
            owner: Origin::one_of(graph, all.iter().filter_map(|it| it.owner)),
            precision: all.iter().map(|it| it.precision).max()?,
            exact: all.iter().map(|it| it.exact).sum(),
            is_name: all.iter().any(|it| it.is_name),
        })
    }
}
