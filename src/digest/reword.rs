//! Finds a word that many values of one change replace by the same other one.

use foldhash::{HashMap, HashSet};

use super::piece::Fate;
use super::{Claim, Line, Remark, Sign, edits};
use crate::limits::LONG_PATH_BYTES;
use crate::tree::{Content, Node, Path, Scalar, Sides};

/// Fewer values are each shown with the old one.
const LEAST_VALUES: usize = 5;
/// A shorter word, such as the `0` of an address range, means nothing without its value.
const LEAST_WORD: usize = 3;
/// The bytes of paths and values that fit a row. Two short values share one, and a long one that
/// has no old value beside it stays on one.
const ROOM: usize = super::ROW - 14;

/// Strings in which each `from` that is no part of a longer word becomes `to`, and nothing else
/// changes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rewording<'a> {
    /// The old word, or words.
    pub from: &'a str,
    /// The new one.
    pub to: &'a str,
    /// The path from the root of each string, and its new value.
    pub values: Vec<(Path, &'a str)>,
}

/// Replaces the lines of such values by one remark on `root` for each word.
pub(super) fn fold<'a>(lines: &mut Vec<Line<'a>>, root: Node<'a>) {
    let mut count = 0;
    edits::visit(lines, |edit| count += usize::from(foldable(edit.line).is_some()));
    if count < LEAST_VALUES {
        return;
    }
    let announced: HashSet<_> =
        lines.iter().filter(|it| it.announces_more()).map(Line::step).collect();
    let (mut candidates, mut counts) = (Vec::new(), HashMap::<_, usize>::default());
    edits::visit(lines, |edit| {
        let is_free = edit.steps().next().is_none_or(|attribute| !announced.contains(&attribute));
        candidates.push(
            foldable(edit.line).filter(|(_, new)| is_free && new.len() <= ROOM).and_then(
                |(old, new)| {
                    let (words, steps) = (replaced(old, new)?, edit.steps().collect::<Vec<_>>());
                    // Each value is listed with its whole path, which must not repeat a long key.
                    let path =
                        (Path::weigh(&steps) <= LONG_PATH_BYTES).then(|| Path::new(&steps))?;
                    let length = path.as_str().len() + new.len();
                    let saves_rows = 2 * length <= ROOM || length + old.len() > ROOM;
                    *counts.entry(words).or_default() += usize::from(saves_rows);
                    Some((words, (path, new)))
                },
            ),
        );
    });
    let (mut candidates, mut places) = (candidates.into_iter(), HashMap::default());
    let mut found = Vec::<Rewording<'a>>::new();
    edits::sift(lines, |_| {
        let is_common = |(words, _): &(_, _)| counts.get(words).is_some_and(|&n| n >= LEAST_VALUES);
        let Some(((from, to), value)) = candidates.next().flatten().filter(is_common) else {
            return Fate::Stays;
        };
        let at = *places.entry((from, to)).or_insert(found.len());
        match found.get_mut(at) {
            Some(rewording) => rewording.values.push(value),
            None => found.push(Rewording { from, to, values: vec![value] }),
        }
        Fate::Goes
    });
    let remark = |rewording| Line::remarking(root, Sign::Update, Remark::Reworded(rewording));
    lines.extend(found.into_iter().map(remark));
}

/// Returns the word that a changed string replaces, and the one in its place.
pub(super) fn words_of<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (old, new) = strings(line)?;
    replaced(old, new)
}

/// A cause of replacement keeps its own line.
fn foldable<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    strings(line).filter(|_| !line.is_cause)
}

fn strings<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    if !matches!(line.claim, Claim::Value) || line.node.contains_secret() {
        return None;
    }
    match line.node.content() {
        Content::Scalar(Sides::Changed(Scalar::String(old), Scalar::String(new))) => {
            Some((old.as_str(), new.as_str()))
        }
        _ => None,
    }
}

/// Returns the words whose replacement turns `old` into `new`: the first that differs, as in
/// `shop/shop-api`, or else all from there to the last, as in `us-east-1a`.
fn replaced<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let head = shared(words(old), words(new));
    let (old_rest, new_rest) = (old.get(head..)?, new.get(head..)?);
    let tail = shared(words(old_rest).rev(), words(new_rest).rev());
    let first = words(old_rest).next().zip(words(new_rest).next());
    let all = old_rest.get(..old_rest.len() - tail).zip(new_rest.get(..new_rest.len() - tail));
    let is_word = |text: &str| text.starts_with(is_in_word) && text.ends_with(is_in_word);
    first.into_iter().chain(all).find(|&(from, to)| {
        from.len() >= LEAST_WORD && is_word(from) && is_word(to) && turns(old, new, from, to)
    })
}

/// Returns whether replacing each whole `from` in `old` gives `new`.
fn turns(old: &str, new: &str, from: &str, to: &str) -> bool {
    let (mut result, mut end) = (String::new(), 0);
    for (at, _) in old.match_indices(from) {
        let (before, after) = (old.get(..at), old.get(at + from.len()..));
        let is_whole = before.is_some_and(|it| !it.ends_with(is_in_word))
            && after.is_some_and(|it| !it.starts_with(is_in_word));
        if is_whole && result.len() <= new.len() {
            result.extend([old.get(end..at).unwrap_or_default(), to]);
            end = at + from.len();
        }
    }
    new.strip_prefix(&result) == old.get(end..)
}

/// Returns the bytes of the words that both start with.
fn shared<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum()
}

/// Returns each word, and each character between words.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let pieces = text.split_inclusive(|c| !is_in_word(c));
    let split = |piece| {
        let word = str::trim_end_matches(piece, |c| !is_in_word(c));
        [word, str::strip_prefix(piece, word).unwrap_or_default()]
    };
    pieces.flat_map(split).filter(|piece| !piece.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric()
}
