//! The single edits in nested lines, for the folds that take some of them out.

use super::{Claim, Line, Sign};
use crate::tree::{Content, Encoding, Step};

/// Calls `visitor` with each edit in `lines` and the steps to it, in order. Whatever is in a
/// cause of replacement is one edit.
pub(super) fn visit<'l, 'a>(
    lines: &'l [Line<'a>],
    path: &mut Vec<Step<'a>>,
    visitor: &mut impl FnMut(&[Step<'a>], &'l Line<'a>),
) {
    for line in lines.iter().filter(|line| line.sign != Sign::Context) {
        path.push(line.step().as_spelled());
        if is_branch(line) {
            visit(line.inside(), path, visitor);
        } else {
            visitor(path, line);
        }
        path.pop();
    }
}

/// Keeps the edits that pass `test`, which gets them as [`visit`] gives them, and what leads there.
pub(super) fn retain<'a>(lines: &mut Vec<Line<'a>>, test: &mut impl FnMut(&mut Line<'a>) -> bool) {
    let count = lines.len();
    lines.retain_mut(|line| match (is_branch(line), &mut line.claim) {
        (true, Claim::Inside { lines, .. }) => {
            retain(lines, test);
            !lines.is_empty()
        }
        _ => line.sign == Sign::Context || test(line),
    });
    if lines.len() < count {
        drop_idle_context(lines);
    }
}

/// Drops the context of each element that has no other line left.
pub(super) fn drop_idle_context(lines: &mut Vec<Line<'_>>) {
    let mut next_steps = lines.iter().skip(1).map(Line::step).collect::<Vec<_>>().into_iter();
    lines.retain(|line| next_steps.next() == Some(line.step()) || line.sign != Sign::Context);
}

/// Returns whether a line only leads to others, and shows nothing of its own node.
fn is_branch(line: &Line<'_>) -> bool {
    let is_plain = || match line.node.content() {
        Content::Collection(_) => line.step() != Step::Document(Encoding::Parts),
        Content::Embedded { encoding, .. } => matches!(encoding, Encoding::Json | Encoding::Yaml),
        _ => false,
    };
    line.sign == Sign::Update && !line.is_cause && !line.inside().is_empty() && is_plain()
}
