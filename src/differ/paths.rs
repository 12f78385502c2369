//! Sets of attribute paths (`replace_paths`, `relevant_attributes`), narrowed step by step.

use crate::input::value::{Kind, Value};
use crate::limits::MAX_DEPTH;

/// A step as the plan has it, which may be any JSON value.
pub(super) struct PathStep {
    /// The key that it could name. Null and collections name nothing.
    name: Option<String>,
    pub(super) kind: Kind,
}

impl PathStep {
    pub(super) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Returns the array position that this step names, if it names one.
    ///
    /// Plans record steps as the author typed them, so `ports["1"]` arrives as text and
    /// `try(ports[1.5], 0)` as a fraction, which is never rounded.
    pub(super) fn position(&self) -> Option<usize> {
        let name = self.name()?;
        name.parse().ok().filter(|position: &usize| position.to_string() == name)
    }
}

/// Paths in sorted order, so that those through one child lie together.
pub(super) struct PathSet(Vec<Vec<PathStep>>);

impl PathSet {
    /// Reads paths. One that is not an array is taken as its only step.
    pub(super) fn new<'a>(paths: impl IntoIterator<Item = Option<Value<'a>>>) -> Self {
        let step = |step: Value<'_>| PathStep {
            name: (!step.is_collection() && !step.is_null()).then(|| step.text().to_owned()),
            kind: step.kind(),
        };
        let steps = |path: Option<Value<'_>>| match path.filter(|path| !path.is_null()) {
            None => Vec::new(),
            Some(path) if path.kind() == Kind::Array => {
                path.children().take(MAX_DEPTH + 2).map(step).collect()
            }
            Some(path) => vec![step(path)],
        };
        let mut paths: Vec<Vec<PathStep>> = paths.into_iter().map(steps).collect();
        paths.sort_by(|a, b| a.iter().map(PathStep::name).cmp(b.iter().map(PathStep::name)));
        Self(paths)
    }

    pub(super) fn all(&self) -> Paths<'_> {
        Paths { sorted: &self.0, depth: 0, is_tentative: false }
    }
}

/// The paths that lead to, or through, one value.
#[derive(Clone, Copy, Default)]
pub(super) struct Paths<'a> {
    sorted: &'a [Vec<PathStep>],
    depth: usize,
    /// Whether the other side has another element at a position on the way, which a step that
    /// does not fit here may be meant for.
    pub(super) is_tentative: bool,
}

impl<'a> Paths<'a> {
    pub(super) fn is_empty(self) -> bool {
        self.sorted.is_empty()
    }

    pub(super) fn ends_here(self) -> bool {
        self.sorted.first().is_some_and(|path| path.len() == self.depth)
    }

    /// Returns the paths that go on.
    pub(super) fn deeper(self) -> Self {
        let ended = self.sorted.partition_point(|path| path.len() == self.depth);
        Self { sorted: self.sorted.get(ended..).unwrap_or_default(), ..self }
    }

    pub(super) fn next_steps(self) -> impl Iterator<Item = &'a PathStep> {
        self.sorted.iter().filter_map(move |path| path.get(self.depth))
    }

    pub(super) fn key(self, key: &str) -> Self {
        let order = |path: &Vec<PathStep>| path.get(self.depth)?.name().map(|name| name.cmp(key));
        let start =
            self.sorted.partition_point(|path| order(path).is_none_or(std::cmp::Ordering::is_lt));
        let end =
            self.sorted.partition_point(|path| order(path).is_none_or(std::cmp::Ordering::is_le));
        Self {
            sorted: self.sorted.get(start..end).unwrap_or_default(),
            depth: self.depth + 1,
            ..self
        }
    }

    pub(super) fn position(self, position: usize) -> Self {
        if self.is_empty() { self } else { self.key(&position.to_string()) }
    }
}
