//! The lines of one change by the paths that they speak of, and which have been found true.

use std::collections::BTreeMap;

use plandiff::digest::{Claim, Line, Remark, Sign};
use plandiff::tree::{Node, Path, Step};

use crate::check::replay;

#[derive(Default)]
pub(super) struct Index<'l, 'a> {
    entries: BTreeMap<String, Vec<Entry<'l, 'a>>>,
    doubts_folded: bool,
}

/// A line at some path, which may be there by way of a repeat.
struct Entry<'l, 'a> {
    line: &'l Line<'a>,
    origin: Origin,
    is_used: bool,
}

/// How a line comes to be at a path.
#[derive(Clone, Copy, Default)]
struct Origin {
    is_repeated: bool,
    /// Which element this is, of those that have the line.
    nth: usize,
}

impl<'l, 'a> Index<'l, 'a> {
    pub(super) fn new(lines: &[&'l Line<'a>]) -> Self {
        let mut index = Self::default();
        for line in lines {
            index.index(line, &Path::default(), &[], Origin::default());
            if let Some(Remark::Repeat(repeat)) = line.remark() {
                index.doubts_folded |= repeat.doubts.folded;
                let attribute = Path::new(&[line.step()]);
                let exceptions: Vec<_> =
                    repeat.exceptions.iter().map(|it| join(&attribute, &it.steps())).collect();
                let originals = lines.iter().filter(|it| it.step() == Step::Key(repeat.original));
                let origin = Origin { is_repeated: true, nth: 0 };
                for original in
                    originals.filter(|it| matches!(it.remark(), None | Some(Remark::Each(_))))
                {
                    index.index_at(original, &attribute, &exceptions, origin);
                }
                for (line, path) in lines.iter().flat_map(|&it| reworded(it)) {
                    if let [Step::Key(key), inside @ ..] = &path.steps()[..]
                        && *key == repeat.original
                    {
                        index.add(line, &join(&attribute, inside), &exceptions, origin);
                    }
                }
            }
        }
        index
    }

    /// Returns the path of a line that claims a change which the tree has not been found to have.
    pub(super) fn untrue(&self) -> Option<&str> {
        let is_idle = |it: &Entry<'_, '_>| !it.is_used && claims_a_change(it.line);
        self.entries.iter().find(|it| it.1.iter().any(is_idle)).map(|it| it.0.as_str())
    }

    fn index(&mut self, line: &'l Line<'a>, parent: &Path, exceptions: &[Path], origin: Origin) {
        self.index_at(line, &join(parent, &[line.step()]), exceptions, origin);
    }

    fn index_at(&mut self, line: &'l Line<'a>, path: &Path, exceptions: &[Path], origin: Origin) {
        if let Some(Remark::Reworded(_)) = line.remark() {
            return reworded(line).for_each(|(_, path)| _ = self.add(line, path, &[], origin));
        }
        if line.sign == Sign::Context || !self.add(line, path, exceptions, origin) {
            return;
        }
        match (&line.claim, line.remark()) {
            (Claim::Superseded(old), _) => self.index_at(old, path, exceptions, origin),
            (_, Some(Remark::Each(each))) => {
                // A side has the elements that a filter ignores, too.
                let sides = line.node.before().into_iter().chain(line.node.after());
                let most = sides.map(|side| side.members().count()).max();
                let is_all = each.steps.len() == line.node.children().count();
                assert!(!each.is_all || is_all && most <= Some(each.steps.len()));
                assert!(each.is_all == is_all || line.node.contains_ignored());
                for (nth, &step) in each.steps.iter().enumerate() {
                    let origin = Origin { nth, ..origin };
                    self.index_at(&each.line, &join(path, &[step]), exceptions, origin);
                }
            }
            _ => line.inside().iter().for_each(|it| self.index(it, path, exceptions, origin)),
        }
    }

    /// Puts a line at `path` unless that is excepted, and returns whether it did.
    fn add(
        &mut self,
        line: &'l Line<'a>,
        path: &Path,
        exceptions: &[Path],
        origin: Origin,
    ) -> bool {
        let is_excepted = exceptions.iter().any(|it| is_within(path.as_str(), it.as_str()));
        let entry = (!is_excepted).then_some(Entry { line, origin, is_used: false });
        self.entries.entry(path.to_string()).or_default().extend(entry);
        !is_excepted
    }

    /// Returns whether what is said once of many places, or of a whole text, gives this change.
    pub(super) fn is_replayed(&mut self, node: Node<'_>, path: &Path) -> bool {
        let entries = self.entries.get_mut(path.as_str()).map_or(&mut [][..], Vec::as_mut_slice);
        let passages = entries.iter().find_map(|it| match &it.line.claim {
            Claim::Text(passages) => Some(passages.as_slice()),
            _ => None,
        });
        let holds = |entry: &Entry<'_, '_>| match entry.line.remark() {
            Some(Remark::Shifted { by, to }) => {
                replay::shift(node, *by, to.get(entry.origin.nth).copied())
            }
            Some(Remark::Reworded(rewording)) => replay::rewording(node, rewording),
            Some(Remark::Respaced(spacing)) => {
                replay::spacing(node, spacing, passages.unwrap_or_default())
            }
            _ => false,
        };
        let is_replayed = entries.iter().any(holds);
        for entry in entries.iter_mut().filter(|_| is_replayed) {
            entry.is_used |= holds(entry) || matches!(entry.line.claim, Claim::Text(_));
        }
        is_replayed
    }

    /// Returns whether a line at `path` passes `test`, and marks those that do.
    pub(super) fn has(&mut self, path: &Path, test: impl Fn(&Line<'a>) -> bool) -> bool {
        let entries = self.entries.get_mut(path.as_str()).into_iter().flatten();
        let passing = entries.filter(|entry| test(entry.line));
        passing.map(|entry| entry.is_used = true).count() > 0
    }

    /// Returns whether a removed value is told by its original's, which lacks some of its defaults
    /// or is shown where it is not. The repeat must then admit that folded values may differ.
    pub(super) fn is_repeat_of_less(&mut self, node: Node<'_>, path: &Path) -> bool {
        let entries = self.entries.get(path.as_str()).map_or(&[][..], Vec::as_slice);
        let is_covered = entries
            .iter()
            .filter(|it| it.line.sign == Sign::Delete)
            .all(|it| it.origin.is_repeated)
            && entries.iter().any(|it| {
                it.line.sign == Sign::Delete
                    && (self.doubts_folded || it.line.node.before() == node.before())
            });
        for (_, entries) in
            self.entries.iter_mut().filter(|it| is_covered && is_within(it.0, path.as_str()))
        {
            entries
                .iter_mut()
                .filter(|it| it.line.sign == Sign::Delete)
                .for_each(|it| it.is_used = true);
        }
        is_covered
    }
}

fn reworded<'l, 'a>(line: &'l Line<'a>) -> impl Iterator<Item = (&'l Line<'a>, &'l Path)> {
    let values = match line.remark() {
        Some(Remark::Reworded(rewording)) => rewording.values.as_slice(),
        _ => &[],
    };
    values.iter().map(move |(path, _)| (line, path))
}

fn claims_a_change(line: &Line<'_>) -> bool {
    use Remark::{Each, Folded, NoDifference, Repeat, UnseenDifference};

    match line.remark() {
        Some(it) => {
            !matches!(it, Each(_) | Folded(..) | NoDifference { .. } | Repeat(_) | UnseenDifference)
        }
        None => matches!(line.claim, Claim::Value | Claim::Text(_)),
    }
}

pub(super) fn join(parent: &Path, steps: &[Step<'_>]) -> Path {
    let mut path = parent.clone();
    for &step in steps {
        path.push(step);
    }
    path
}

fn is_within(path: &str, outer: &str) -> bool {
    let rest = path.strip_prefix(outer);
    rest.is_some_and(|rest| {
        outer.is_empty() || rest.is_empty() || rest.starts_with(['.', '[', ' '])
    })
}
