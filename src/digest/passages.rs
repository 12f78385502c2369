//! Cuts a text that changes into passages.

use super::Passage;
use crate::sequence::{Tokens, gaps};
use crate::tree::{Edit, Node};

/// How many kept lines are shown on each side of a change.
const CONTEXT_LINES: usize = 2;

/// Returns the passages of a node whose children are lines.
pub(super) fn of_lines(node: Node<'_>, is_expanded: bool) -> Vec<Passage<'_>> {
    let lines = node.children().filter_map(|it| Some((it.edit(), it.text()?.latest().as_str())));
    passages(&lines.collect::<Vec<_>>(), is_expanded)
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
    passages(&lines, true)
}

fn passages<'a>(lines: &[(Edit, &'a str)], is_expanded: bool) -> Vec<Passage<'a>> {
    let runs: Vec<_> = lines.chunk_by(|a, b| (a.0 == Edit::Keep) == (b.0 == Edit::Keep)).collect();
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
        let kept = || with(Edit::Keep).map(Passage::Kept);
        // Saying that one line is left out would take a line too.
        match run.len().saturating_sub(head + tail) {
            skipped @ 2.. if !is_expanded => passages.extend(
                kept()
                    .take(head)
                    .chain([Passage::Skipped(skipped)])
                    .chain(kept().skip(head + skipped)),
            ),
            _ => passages.extend(kept()),
        }
    }
    passages
}
