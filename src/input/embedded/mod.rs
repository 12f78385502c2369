//! Documents and encodings inside strings.

mod encoded;
mod runs;

pub(crate) use encoded::{
    Decoded, base64, differ_in_base64_style, encodes_a_document, standard_digit,
};
pub(crate) use runs::{Run, is_base64_digit};

use super::value::{Document, Kind, Value};
use crate::limits::MAX_DEPTH;

/// How far one string of a plan may unfold. What would go further stays text.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// What gzip and YAML aliases may add, over all layers.
    bytes: usize,
    /// The lines and elements that gzip may add. Each costs a node, however short it is.
    items: usize,
    /// Each layer reads the text again, so their number bounds the time.
    layers: u8,
}

impl Allowance {
    pub(crate) fn for_text(bytes: usize) -> Self {
        let times = |factor| bytes.saturating_mul(factor).saturating_add(4096);
        Self { bytes: times(64), items: times(2), layers: 8 }
    }

    /// Takes one layer, if one is left. [`Allowance::leave`] gives it back.
    pub(crate) fn enter(&mut self) -> bool {
        self.layers.checked_sub(1).map(|left| self.layers = left).is_some()
    }

    pub(crate) fn leave(self) -> Self {
        Self { layers: self.layers + 1, ..self }
    }
}

/// Turns most strings away at a glance: words are too short for a document in base64.
pub(crate) fn may_hold_json_or_base64(text: &str) -> bool {
    text.len() >= 12 || text.trim_start().starts_with(['{', '['])
}

/// Reads a JSON object or array that lies `depth` levels down.
pub(crate) fn json(text: &str, depth: usize) -> Option<Document<'_>> {
    let is_collection = text.trim_start().starts_with(['{', '[']);
    is_collection.then(|| Document::json(text, MAX_DEPTH.saturating_sub(depth)).ok())?
}

/// Reads YAML that lies `depth` levels down, as an array of its documents.
pub(crate) fn yaml<'s>(
    text: &'s str,
    depth: usize,
    allowance: &mut Allowance,
) -> Option<Document<'s>> {
    let levels = MAX_DEPTH.saturating_sub(depth);
    starts_like_yaml(text).then(|| Document::yaml(text, levels, &mut allowance.bytes).ok())?
}

/// Like [`yaml`], for any collection however it starts. It is slower to turn prose away.
pub(crate) fn any_yaml<'s>(
    text: &'s str,
    depth: usize,
    allowance: &mut Allowance,
) -> Option<Document<'s>> {
    let may_be_collection = text.contains('\n') || starts_like_yaml(text);
    let levels = MAX_DEPTH.saturating_sub(depth);
    let documents =
        may_be_collection.then(|| Document::yaml(text, levels, &mut allowance.bytes).ok())??;
    documents.root().children().all(Value::is_collection).then_some(())?;
    (documents.root().len() > 0).then_some(documents)
}

/// Turns most prose away at its first word, before the parser is started.
fn starts_like_yaml(text: &str) -> bool {
    let first_word = text.split_ascii_whitespace().next().unwrap_or_default();
    let opens = first_word.ends_with(':') || first_word.starts_with(['#', '-', '{', '[', '%', '"']);
    opens && text.contains(':')
}

/// Like [`yaml`], for YAML that was written as data. Prose, lists and scripts may merely parse.
pub(crate) fn yaml_data<'s>(
    text: &'s str,
    depth: usize,
    allowance: &mut Allowance,
) -> Option<Document<'s>> {
    yaml(text, depth, allowance).filter(|documents| is_data(text, documents.root()))
}

/// Returns whether two YAML texts may differ where neither values nor comments show it.
pub(crate) fn differ_unseen(old: &Document<'_>, new: &Document<'_>) -> bool {
    old.subtext().zip(new.subtext()).is_none_or(|(old, new)| old.is_read_otherwise(new))
}

/// Returns whether two keys of a mapping that both values have change places.
pub(crate) fn reorders_keys(old: Value<'_>, new: Value<'_>) -> bool {
    let counterpart = |(at, child): (usize, Value<'_>)| old.at(at).or_else(|| old.get(child.key()));
    let mut pairs: Vec<_> =
        new.children().enumerate().filter_map(|it| Some((counterpart(it)?, it.1))).collect();
    if new.kind() == Kind::Object {
        pairs.sort_by_key(|(_, new)| new.source_range().start);
        if !pairs.is_sorted_by_key(|(old, _)| old.source_range().start) {
            return true;
        }
    }
    pairs.into_iter().any(|(old, new)| reorders_keys(old, new))
}

fn is_data(text: &str, documents: Value<'_>) -> bool {
    let has_spaces = |text: &str| text.trim().contains(' ');
    let is_sentence = |value: Value<'_>| {
        let source = text.get(value.source_range()).unwrap_or_default();
        !source.starts_with(['"', '\'']) && value.text() == source && has_spaces(source)
            || value.kind() == Kind::String && is_wrapped(value.text(), source)
    };
    let is_structure = |root: Value<'_>| match root.kind() {
        Kind::Object => {
            !root.children().any(|member| has_spaces(member.key()))
                && !root.children().all(is_sentence)
        }
        _ => root.children().any(|element| element.kind() == Kind::Object),
    };
    let mut roots = documents.children().filter(|root| !root.is_null()).peekable();
    // YAML 1.1 breaks a line at each of these, even in a comment, and 1.2 does not.
    text.contains('\n')
        && !text.contains(['\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'])
        && !text.starts_with("#!")
        // What looks like JSON and is not has some reader that is neither JSON's nor YAML's.
        && !text.trim_start().starts_with(['{', '['])
        && roots.peek().is_some()
        && roots.all(is_structure)
}

/// Returns whether a scalar is unquoted prose that runs on over several lines.
fn is_wrapped(value: &str, source: &str) -> bool {
    !source.starts_with(['"', '\'', '|', '>'])
        && source.trim().contains('\n')
        && !value.contains('\n')
}
