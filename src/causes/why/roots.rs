//! Carries roots along the links, without recursion.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::causes::Cause;

/// Something that has roots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Vertex {
    /// A change, by its id.
    Change(usize),
    /// One of a change's values. Without a rule of its own, it has the roots of the change.
    Leaf(usize, usize),
    /// A combination of others.
    Joint(usize),
}

pub(super) enum Rule {
    /// It is an edit of this change's own.
    Root(usize),
    /// It follows from each of these, so it has the roots of all. With none, it is undecided.
    Each(Vec<Vertex>),
    /// It follows from at least one of these, so only the roots that they share are certain.
    OneOf(Vec<Vertex>),
}

#[derive(Default)]
pub(super) struct Graph {
    rules: HashMap<Vertex, Rule>,
    /// Sorted. A vertex is entered with none, and a cycle that comes back to it finds just that.
    roots: HashMap<Vertex, Vec<usize>>,
}

impl Graph {
    pub(super) fn set(&mut self, vertex: Vertex, rule: Rule) {
        self.rules.insert(vertex, rule);
    }

    pub(super) fn add(&mut self, rule: Rule) -> Vertex {
        if let Rule::Each(parts) | Rule::OneOf(parts) = &rule
            && let [only] = parts.as_slice()
        {
            return *only;
        }
        let vertex = Vertex::Joint(self.rules.len());
        self.set(vertex, rule);
        vertex
    }

    /// Returns the first roots of a vertex. Ask only once every rule is set.
    pub(super) fn roots(&mut self, vertex: Vertex) -> &[usize] {
        let mut pending = vec![(self.ruled(vertex), false)];
        while let Some((vertex, is_entered)) = pending.pop() {
            if is_entered {
                self.roots.insert(vertex, self.combine(vertex));
            } else if let Entry::Vacant(unvisited) = self.roots.entry(vertex) {
                unvisited.insert(Vec::new());
                pending.push((vertex, true));
                if let Some(Rule::Each(parts) | Rule::OneOf(parts)) = self.rules.get(&vertex) {
                    pending.extend(parts.iter().map(|&part| (self.ruled(part), false)));
                }
            }
        }
        self.found(vertex)
    }

    fn ruled(&self, vertex: Vertex) -> Vertex {
        match vertex {
            Vertex::Leaf(change, _) if !self.rules.contains_key(&vertex) => Vertex::Change(change),
            _ => vertex,
        }
    }

    fn found(&self, vertex: Vertex) -> &[usize] {
        self.roots.get(&self.ruled(vertex)).map_or(&[], Vec::as_slice)
    }

    fn combine(&self, vertex: Vertex) -> Vec<usize> {
        match self.rules.get(&vertex) {
            None => Vec::new(),
            Some(Rule::Root(change)) => vec![*change],
            Some(Rule::Each(parts)) => {
                let mut all: Vec<_> =
                    parts.iter().flat_map(|&it| self.found(it)).copied().collect();
                all.sort_unstable();
                all.dedup();
                // One more, as a change may be among its own roots and is not named there.
                all.into_iter().take(Cause::MAX_ROOTS + 1).collect()
            }
            Some(Rule::OneOf(parts)) => {
                let first = parts.first().map_or(&[][..], |&part| self.found(part));
                let is_shared =
                    |root: &usize| parts.iter().all(|&it| self.found(it).contains(root));
                first.iter().copied().filter(is_shared).collect()
            }
        }
    }
}

/// The place that something comes from, which may be one of several candidates.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) vertex: Vertex,
    /// The change, if all the candidates are in one.
    pub(super) change: Option<usize>,
    /// Its leaf, if there is one candidate.
    pub(super) leaf: Option<usize>,
}

impl Origin {
    pub(super) fn change(change: usize) -> Self {
        Self { vertex: Vertex::Change(change), change: Some(change), leaf: None }
    }

    pub(super) fn leaf(change: usize, leaf: usize) -> Self {
        Self { vertex: Vertex::Leaf(change, leaf), change: Some(change), leaf: Some(leaf) }
    }

    /// Returns what is certain if at least one of `candidates` is the origin.
    pub(super) fn one_of(
        graph: &mut Graph,
        candidates: impl IntoIterator<Item = Self>,
    ) -> Option<Self> {
        let candidates: Vec<_> = candidates.into_iter().collect();
        let first = *candidates.first()?;
        let change = first.change.filter(|_| candidates.iter().all(|it| it.change == first.change));
        let leaf =
            change.and(first.leaf).filter(|_| candidates.iter().all(|it| it.leaf == first.leaf));
        let vertex = graph.add(Rule::OneOf(candidates.iter().map(|it| it.vertex).collect()));
        Some(Self { vertex, change, leaf })
    }
}
