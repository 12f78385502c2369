//! The English for what a digest says of a value.

use super::row::WIDTH;
use super::spacing;
use crate::digest::{Doubts, Each, Move, Remark, Repeat, Rewording, Size};
use crate::escape;
use crate::plural::{self, count};
use crate::tree::{Edit, Encoding, Hidden, Label, Node, Path, Recoding, Step, Value};

pub(super) const UNKNOWN: &str = "(known after apply)";
pub(super) const WRITE_ONLY: &str = "(write-only)";
pub(super) const CAUSE: &str = "  # forces replacement";
pub(super) const IN_PLACE_OF: &str = ", in place of:";
pub(super) const EACH: &str = "each ";
/// Stands for the empty path.
pub(super) const ROOT: &str = "(value)";

/// A reordering of more elements is only counted.
const MOST_MOVES: usize = 12;

/// Words a remark that follows its path and a colon.
pub(super) fn remark(remark: &Remark<'_>, node: Node<'_>) -> String {
    let words = match remark {
        Remark::Moved(Move { from, to }) => {
            let scalar = node.after().and_then(Value::scalar).map(|it| format!("{it} "));
            let subject = scalar.filter(|it| it.len() <= WIDTH / 2).unwrap_or_default();
            return if from == to {
                format!("{subject}stays at position {to}, while others pass it")
            } else {
                format!("{subject}moves from position {from} to {to}")
            };
        }
        Remark::Reordered(moves) => return reordering(moves),
        Remark::Repeat(repeat) => return self::repeat(repeat, node.edit()),
        Remark::Respaced(spacing) => return spacing::sentence(spacing),
        Remark::Each(each) => return elements(each),
        Remark::Shifted { by, to } => {
            let to: Vec<_> = to.iter().map(i64::to_string).collect();
            let way = if *by > 0 { "rises" } else { "falls" };
            return format!("{way} by {}, to {}", by.unsigned_abs(), to.join(", "));
        }
        Remark::Reworded(Rewording { values, .. }) => {
            return format!(" in {}:", count(values.len(), "value"));
        }
        // These have rows of their own shape.
        Remark::Large { .. } | Remark::Folded(..) => "",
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
    let elements = moves.iter().filter(|it| it.from != it.to).count();
    let sentence = format!("reordered, {} move", count(elements, "element"));
    if moves.len() > MOST_MOVES {
        return sentence;
    }
    let spell = |Move { from, to }: &Move| {
        if from == to { format!("{to} stays") } else { format!("{from} to {to}") }
    };
    let moves: Vec<_> = moves.iter().map(spell).collect();
    format!("{sentence}: position {}", moves.join(", "))
}

/// Returns `in 5 elements: [0..3], [7]`.
fn elements(each: &Each<'_>) -> String {
    let is_keyed = each.line.step().key().is_some();
    let counted = count(each.steps.len(), if is_keyed { "member" } else { "element" });
    let position = |step: &Step<'_>| match step {
        Step::Index { label: Label::Position, .. } => step.index(),
        _ => None,
    };
    // Without its keys, `min` and `max` could not be told apart.
    if each.is_all && !is_keyed {
        return format!("in all {counted}");
    }
    let runs = each.steps.chunk_by(|a, b| position(a).is_some_and(|a| position(b) == Some(a + 1)));
    let names = runs.map(|run| match run {
        [first, .., last] => {
            let [first, last] = [first, last].map(|step| step.index().unwrap_or_default());
            format!("[{first}..{last}]")
        }
        _ => Path::new(run).as_str().to_owned(),
    });
    format!("in {counted}: {}", names.collect::<Vec<_>>().join(", "))
}

fn repeat(repeat: &Repeat<'_>, edit: Edit) -> String {
    let mut words =
        if edit == Edit::Create { "the same as " } else { "the same change as " }.to_owned();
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
