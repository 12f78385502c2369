//! Sorts the lines that several plans have for one address by the plans that have them.

use super::gather::{gather, numbered};
use super::piece::is_divisible;
use super::{Line, Sign};
use crate::tree::{Shape, Step};

/// Lines that the same plans have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Part<'a> {
    /// The positions of those plans. Empty if they are all that have the address.
    pub plans: Vec<usize>,
    /// The lines of attributes, and of the root itself. There is at least one.
    pub lines: Vec<Line<'a>>,
}

/// Returns what all the plans share, and then what only some have.
pub(super) fn parts(mut bodies: Vec<(usize, Vec<Line<'_>>)>) -> Vec<Part<'_>> {
    if bodies.windows(2).all(|pair| pair.first().map(|it| &it.1) == pair.last().map(|it| &it.1)) {
        let lines = bodies.pop().map(|body| body.1).filter(|lines| !lines.is_empty());
        return lines.map(|lines| Part { plans: Vec::new(), lines }).into_iter().collect();
    }
    let mut parts = split(bodies.iter().map(|(plan, lines)| (*plan, lines.as_slice())));
    for part in parts.iter_mut().filter(|part| part.plans.len() == bodies.len()) {
        part.plans.clear();
    }
    parts.sort_by_key(|part| !part.plans.is_empty());
    parts
}

/// What the versions of one line have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Head<'l, 'a> {
    /// A line whose inner lines are sorted one by one.
    Open {
        step: Step<'a>,
        sign: Sign,
        is_cause: bool,
        is_keyed: Option<bool>,
    },
    Closed(&'l Line<'a>),
}

impl<'l, 'a> Head<'l, 'a> {
    pub(super) fn of(line: &'l Line<'a>) -> Self {
        if !is_divisible(line) {
            return Self::Closed(line);
        }
        let (step, is_keyed) = (line.step().as_spelled(), line.node.shape().map(Shape::is_keyed));
        Self::Open { step, sign: line.sign, is_cause: line.is_cause, is_keyed }
    }
}

fn split<'l, 'a: 'l>(bodies: impl Iterator<Item = (usize, &'l [Line<'a>])>) -> Vec<Part<'a>> {
    let versions = bodies.flat_map(|(plan, lines)| {
        let mut number = numbered();
        lines.iter().map(move |line| (number(Head::of(line)), (plan, line)))
    });
    let lines = gather(versions).into_iter().flat_map(|(_, versions)| split_versions(&versions));
    gather(lines).into_iter().map(|(plans, lines)| Part { plans, lines }).collect()
}

fn split_versions<'a>(versions: &[(usize, &Line<'a>)]) -> Vec<(Vec<usize>, Line<'a>)> {
    let Some(&(_, first)) = versions.first() else { return Vec::new() };
    if versions.iter().all(|&(_, line)| line == first) {
        return vec![(versions.iter().map(|version| version.0).collect(), first.clone())];
    }
    let wrap = |Part { plans, lines }| {
        let own = versions.iter().find(|version| plans.first() == Some(&version.0));
        (plans, own.map_or(first, |version| version.1).around(lines))
    };
    split(versions.iter().map(|&(plan, line)| (plan, line.inside())))
        .into_iter()
        .map(wrap)
        .collect()
}
