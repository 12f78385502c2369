//! Cuts a text that changes into passages.

use super::Passage;
use crate::sequence::{Tokens, gaps};
use crate::tree::{Edit, Node, Text};

/// How many kept lines are shown on each side of a change.
const CONTEXT_LINES: usize = 2;

/// A line of a text, and what happens to it.
pub(super) type Edited<'a> = (Edit, &'a str);

/// Which of the lines that stay are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kept {
    All,
    NearChanges,
    /// Those that say where an encoded part stands count as changes.
    NearChangesAndParts,
}

/// Returns the lines of a node whose children are lines.
pub(super) fn lines(node: Node<'_>) -> Vec<Edited<'_>> {
    node.children().filter_map(|it| Some((it.edit(), it.text()?.latest().as_str()))).collect()
}

/// Returns every line of two texts for which the tree has a document's values instead.
pub(super) fn of_texts<'a>(old: &'a str, new: &'a str) -> Vec<Passage<'a>> {
    let [old, new] = [old, new].map(|text| text.split('\n').collect::<Vec<_>>());
    let mut lines = Vec::new();
    for gap in gaps(Tokens::new(&old, &new).common(), (old.len(), new.len())) {
        lines.extend(gap.old.filter_map(|at| Some((Edit::Delete, *old.get(at)?))));
        lines.extend(gap.new.filter_map(|at| Some((Edit::Create, *new.get(at)?))));
        lines.extend(gap.then.and_then(|(_, at)| Some((Edit::Keep, *new.get(at)?))));
    }
    lines.pop_if(|last| *last == (Edit::Keep, ""));
    cut(&lines, Kept::All, Passage::Skipped)
}

/// Cuts lines into passages. `skipped` makes the one that stands for so many kept lines.
pub(super) fn cut<'a>(
    lines: &[Edited<'a>],
    kept: Kept,
    skipped: fn(usize) -> Passage<'a>,
) -> Vec<Passage<'a>> {
    let is_quiet = |line: &Edited<'_>| {
        line.0 == Edit::Keep && !(kept == Kept::NearChangesAndParts && line.1.contains(Text::PART))
    };
    let kind = |line: &Edited<'_>| (line.0 == Edit::Keep, is_quiet(line));
    let runs: Vec<_> = lines.chunk_by(|a, b| kind(a) == kind(b)).collect();
    let mut passages = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let with = |edit| run.iter().filter(move |line| line.0 == edit).map(|line| line.1);
        if with(Edit::Keep).next().is_none() {
            let (old, new) = (with(Edit::Delete).collect(), with(Edit::Create).collect());
            passages.push(Passage::Changed { old, new });
            continue;
        }
        let context = |is_at_edge: bool| if is_at_edge { 0 } else { CONTEXT_LINES };
        let (head, tail) = (context(at == 0), context(at + 1 == runs.len()));
        let all = || with(Edit::Keep).map(Passage::Kept);
        // Saying that one line is left out would take a line too.
        match run.len().saturating_sub(head + tail) {
            count @ 2.. if kept != Kept::All && run.iter().all(is_quiet) => passages
                .extend(all().take(head).chain([skipped(count)]).chain(all().skip(head + count))),
            _ => passages.extend(all()),
        }
    }
    passages
}
