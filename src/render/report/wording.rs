//! The English for what a digest says of a value.

use super::row::WIDTH;
use crate::digest::{Doubts, Fold, Move, Remark, Repeat, Size, Tally};
use crate::escape;
use crate::plural::{self, count};
use crate::tree::{Edit, Encoding, Hidden, Node, Path, Recoding, Value};

pub(super) const UNKNOWN: &str = "(known after apply)";
pub(super) const WRITE_ONLY: &str = "(write-only)";
pub(super) const CAUSE: &str = "  # forces replacement";
pub(super) const IN_PLACE_OF: &str = ", in place of:";
/// Stands for the empty path.
pub(super) const ROOT: &str = "(value)";

/// The most bytes that the names of folded values take.
const MOST_LISTED: usize = 3 * WIDTH / 2;
/// A reordering of more elements is only counted.
const MOST_MOVES: usize = 12;

/// Words a remark that follows its path and a colon.
pub(super) fn remark(remark: &Remark<'_>, node: Node<'_>) -> String {
    let words = match remark {
        Remark::Moved(Move { from, to }) => {
            let scalar = node.after().and_then(Value::scalar).map(|it| format!("{it} "));
            let subject = scalar.filter(|it| it.len() <= WIDTH / 2).unwrap_or_default();
            return format!("{subject}moves from position {from} to {to}");
        }
        Remark::Reordered(moves) => return reordering(moves),
        Remark::Repeat(repeat) => return self::repeat(repeat),
        Remark::Large { size, .. } => return self::size(*size),
        Remark::Folded(fold, tallies) => {
            return self::fold(*fold, tallies) + &folded_names(tallies);
        }
        Remark::PartlyUnknown => "partly known after apply",
        Remark::Recoded(Recoding::FromJson) => "was json, and no longer parses as json",
        Remark::Recoded(Recoding::ToJson) => "becomes json",
        Remark::Recoded(Recoding::FromGzip) => "is no longer gzipped",
        Remark::Recoded(Recoding::ToGzip) => "becomes gzipped",
        Remark::Recoded(Recoding::Base64Style) => {
            "the alphabet, padding or line breaks of its base64 change"
        }
        Remark::Recoded(Recoding::KeyOrder) => "the order of keys changes too",
        Remark::OnlyLayout(Encoding::Json) => "only white space, key order or escapes change",
        Remark::OnlyLayout(Encoding::Yaml) => "only layout or key order changes",
        Remark::OnlyLayout(_) => "only the encoding changes",
        Remark::NoDifference { has_secrets: false } => {
            "no value changes: only a type, a sensitivity or the provider's own state"
        }
        Remark::NoDifference { has_secrets: true } => {
            "the plan shows no difference: it may be in a type, the provider's own state, or a secret that was scrubbed"
        }
        Remark::UnseenDifference => "the two differ in a way that these lines do not show",
    };
    words.to_owned()
}

fn reordering(moves: &[Move]) -> String {
    let sentence = format!("reordered, {} move", count(moves.len(), "element"));
    if moves.len() > MOST_MOVES {
        return sentence;
    }
    let moves: Vec<_> = moves.iter().map(|Move { from, to }| format!("{from} to {to}")).collect();
    format!("{sentence}: position {}", moves.join(", "))
}

fn repeat(repeat: &Repeat<'_>) -> String {
    let mut words = "the same change as ".to_owned();
    escape::push_key(&mut words, repeat.original);
    if !repeat.exceptions.is_empty() {
        words.extend([", except at ", &plural::list(repeat.exceptions.iter().map(Path::as_str))]);
    }
    words.push_str(if repeat.has_more { ", plus what follows" } else { "" });
    words.extend(doubts(repeat.doubts).map(|doubts| format!(" ({doubts})")));
    words
}

/// Returns what heads the lines that several addresses share.
pub(super) fn likeness(members: usize, doubts: Doubts) -> String {
    match self::doubts(doubts) {
        None => format!("the same on {}", plural::all(members)),
        Some(doubts) => format!("alike on {}, though {doubts}", plural::all(members)),
    }
}

fn doubts(doubts: Doubts) -> Option<String> {
    let kinds = [(doubts.hidden, "hidden"), (doubts.unknown, "unknown"), (doubts.folded, "folded")];
    let kinds = kinds.into_iter().filter_map(|(holds, kind)| holds.then_some(kind));
    (!doubts.is_none()).then(|| format!("{} values may differ", plural::list(kinds)))
}

pub(super) fn size(size: Size) -> String {
    match size {
        Size::Values(values) => count(values, "value"),
        Size::Lines(lines) => count(lines, "line"),
        Size::Characters(characters) => count(characters, "character"),
    }
}

/// Returns the start of `14 known after apply: endpoint, id, node_pool (12)`.
pub(super) fn fold(fold: Fold, tallies: &[Tally]) -> String {
    let what = match fold {
        Fold::Blank => "null or empty",
        Fold::Unknown => "known after apply",
    };
    format!("{} {what}: ", total(tallies))
}

/// Returns the rest of it.
pub(super) fn folded_names(mut tallies: &[Tally]) -> String {
    let mut names = String::new();
    while let Some((tally, rest)) = tallies.split_first().filter(|_| names.len() <= MOST_LISTED) {
        names.push_str(if names.is_empty() { "" } else { ", " });
        let paths = tally.paths.iter().map(Path::as_str).collect::<Vec<_>>().join(", ");
        if tally.count == 1 || tally.count == tally.paths.len() && paths.len() <= WIDTH {
            names.push_str(&paths);
        } else {
            let steps = tally.paths.first().map(Path::steps).unwrap_or_default();
            let attribute = Path::new(steps.get(..1).unwrap_or_default());
            names.extend([attribute.as_str(), " (", &tally.count.to_string(), ")"]);
        }
        tallies = rest;
    }
    names.extend((!tallies.is_empty()).then(|| format!(" and {} more", total(tallies))));
    names
}

fn total(tallies: &[Tally]) -> usize {
    tallies.iter().map(|tally| tally.count).sum()
}

/// Returns what follows the placeholder of a secret.
pub(super) fn sensitivity(hidden: Hidden, edit: Edit) -> &'static str {
    match (hidden.marked_before, hidden.marked_after) {
        _ if hidden.unknown => " known after apply",
        _ if edit != Edit::Update => "",
        (false, true) if hidden.changed => " changes, and becomes sensitive",
        (true, false) if hidden.changed => " changes, and is no longer sensitive",
        (false, true) => " stays the same, but becomes sensitive",
        (true, false) => " stays the same, but is no longer sensitive",
        _ => " changes",
    }
}
