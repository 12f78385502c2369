//! Base64 inside a longer string, such as a data URL or a file that a script writes.

use std::ops::Range;

use crate::input::embedded::{self, Allowance};
use crate::sequence::{Tokens, gaps};
use crate::tree::Sides;

/// A shorter run is as quickly read as it stands.
const LEAST_RUN: usize = 24;
/// Encoders wrap at 60, 64 or 76 characters.
const LEAST_WRAPPED_LINE: usize = 60;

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
    // Reading backwards from where the shortest run would end passes over most of a text unread.
    while let Some(window) = bytes.get(from..from + LEAST_RUN) {
        if let Some(other) = window.iter().rposition(|&byte| !is_digit(byte)) {
            from += other + 1;
            continue;
        }
        let ends = ends(bytes, from);
        let is_document = |&end: &usize| {
            let decoded = text.get(from..end).and_then(|run| embedded::base64(run, allowance));
            decoded.is_some_and(|it| it.is_readable() && it.has_structure())
        };
        let end = ends.into_iter().flatten().find(is_document);
        let run = end.map(|end| from..end).filter(|run| run.len() < text.len());
        runs.extend(run.filter(|run| !is_in_dotted_token(bytes, run)));
        from = end.or(ends[0]).unwrap_or(text.len());
    }
    runs
}

/// Returns where a run ends, and where it does if its last line is only a word that follows it.
fn ends(text: &[u8], start: usize) -> [Option<usize>; 2] {
    let skip = |from: usize, is_skipped: fn(u8) -> bool| {
        let rest = text.get(from..).unwrap_or_default();
        from + rest.iter().take_while(|&&byte| is_skipped(byte)).count()
    };
    let (mut line, mut end, mut earlier) = (start, skip(start, is_digit), None);
    while end - line >= LEAST_WRAPPED_LINE && matches!(text.get(end), Some(b'\r' | b'\n')) {
        line = skip(end, |byte| byte.is_ascii_whitespace());
        let next = skip(line, is_digit);
        if next == line {
            break;
        }
        earlier = Some(std::mem::replace(&mut end, next));
    }
    [Some(skip(end, |byte| byte == b'=')), earlier]
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

/// A JWT is matched by its spelling, and not read.
fn is_in_dotted_token(text: &[u8], run: &Range<usize>) -> bool {
    text.get(..run.start).is_some_and(|before| before.ends_with(b"."))
        || matches!(text.get(run.end..), Some(&[b'.', next, ..]) if is_digit(next))
}
