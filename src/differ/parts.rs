//! Base64 inside a longer string, such as a data URL or a file that a script writes.

use std::ops::Range;

use crate::input::embedded::{self, Allowance, Run, is_base64_digit};
use crate::sequence::{Tokens, gaps};
use crate::tree::Sides;

/// A shorter run is as quickly read as it stands.
const LEAST_RUN: usize = 24;

/// Where one part lies in each text that has it.
pub(super) type Part = Sides<Range<usize>>;

/// Returns the parts that change, in the order of both texts.
pub(super) fn changed(texts: Sides<&str>, mut allowance: Allowance) -> Vec<Part> {
    let [old, new] = [texts.before(), texts.after()].map(Option::unwrap_or_default);
    let (old_runs, new_runs) = (runs(old, &mut allowance), runs(new, &mut allowance));
    let mut parts = Vec::new();
    if old_runs.is_empty() && new_runs.is_empty() {
        return parts;
    }
    let tokens = Tokens::new(
        old_runs.iter().map(|run| old.get(run.clone())),
        new_runs.iter().map(|run| new.get(run.clone())),
    );
    for gap in gaps(tokens.common(), (old_runs.len(), new_runs.len())) {
        let mut olds = old_runs.get(gap.old).unwrap_or_default().iter().cloned();
        let mut news = new_runs.get(gap.new).unwrap_or_default().iter().cloned();
        parts.extend(std::iter::from_fn(|| match (olds.next(), news.next()) {
            (Some(old), Some(new)) => Some(Sides::Changed(old, new)),
            (old, new) => old.map(Sides::Deleted).or(new.map(Sides::Created)),
        }));
    }
    parts
}

/// Returns the runs of base64 that would be decoded if each were a string of its own.
fn runs(text: &str, allowance: &mut Allowance) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut runs, mut from) = (Vec::new(), 0);
    while let Some(Run { start, end, earlier_end }) = Run::find(bytes, from, LEAST_RUN) {
        let is_document = |&end: &usize| {
            let decoded = text.get(start..end).and_then(|run| embedded::base64(run, allowance));
            decoded.is_some_and(|it| it.is_readable() && it.has_structure())
        };
        let found = [end].into_iter().chain(earlier_end).find(is_document);
        let run = found.map(|end| start..end).filter(|run| run.len() < text.len());
        runs.extend(run.filter(|run| !is_in_dotted_token(bytes, run)));
        from = found.unwrap_or(end);
    }
    runs
}

/// A JWT is matched by its spelling, and not read.
fn is_in_dotted_token(text: &[u8], run: &Range<usize>) -> bool {
    text.get(..run.start).is_some_and(|before| before.ends_with(b"."))
        || matches!(text.get(run.end..), Some(&[b'.', next, ..]) if is_base64_digit(next))
}
