//! What a value looks like, and so how much it proves when it turns up twice.

use crate::tree::{Data, Scalar, Value};

/// A shorter value turns up twice by chance.
const MIN_DISTINCTIVE: usize = 8;

/// Returns a scalar as text, unless it is null, empty or had a secret taken out.
pub(super) fn text_of(value: Value<'_>) -> Option<&str> {
    match value.scalar()? {
        Scalar::String(text) => {
            Some(text.as_str()).filter(|it| !it.is_empty() && !text.is_redacted())
        }
        Scalar::Number(text) | Scalar::Bare(text) => Some(text),
        Scalar::Bool(flag) => Some(if flag { "true" } else { "false" }),
        Scalar::Null => None,
    }
}

/// Returns the [text](text_of) of every scalar in a value, in order.
pub(super) fn scalars(value: Value<'_>) -> Vec<&str> {
    let (mut texts, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        texts.extend(text_of(value));
        let start = pending.len();
        pending.extend(value.members().map(|(_, member)| member));
        pending.get_mut(start..).unwrap_or_default().reverse();
    }
    texts
}

/// Returns whether a value is one of those that providers write for "not set".
pub(super) fn looks_unset(value: Value<'_>) -> bool {
    match value.data() {
        Data::Scalar(Scalar::String(text)) => text.as_str().is_empty(),
        Data::Scalar(scalar) => {
            matches!(scalar, Scalar::Null | Scalar::Bool(false) | Scalar::Number("0"))
        }
        Data::Collection(_) => value.node().children().next().is_none(),
        Data::WriteOnly => true,
        Data::Unknown | Data::Hidden => false,
    }
}

/// Returns the runs of letters and digits, with their offsets.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    pieces.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub(super) fn is_distinctive(text: &str) -> bool {
    text.len() >= MIN_DISTINCTIVE
}

/// Returns whether an attribute holds what people know an object by.
pub(super) fn is_name(attribute: &str) -> bool {
    const NAMES: [&str; 9] = [
        "name",
        "Name",
        "bucket",
        "cidr_block",
        "family",
        "filename",
        "identifier",
        "key",
        "username",
    ];
    NAMES.contains(&attribute) || attribute.ends_with("_name")
}

/// Returns whether an attribute that the provider computes belongs to its object alone, as an
/// account number or a zone does not.
pub(super) fn is_identifier(attribute: &str, text: &str) -> bool {
    is_distinctive(text)
        && (matches!(attribute, "id" | "arn" | "self_link") || looks_generated(text))
}

/// Returns whether a text holds something like `4f7a21c9`, which nobody typed.
pub(super) fn looks_generated(text: &str) -> bool {
    words(text).any(|(_, word)| {
        let kinds = || word.bytes().map(|byte| byte.is_ascii_digit());
        let alternations = kinds().zip(kinds().skip(1)).filter(|(a, b)| a != b).count();
        is_distinctive(word) && alternations >= 2
    })
}

/// Returns whether a text may be a hash or an encoding, in which no input can be recognised.
pub(super) fn looks_scrambled(text: &str) -> bool {
    let is_base64 = |word: &str| {
        word.len() >= 24
            && word.len().is_multiple_of(4)
            && word.contains(|c: char| c.is_ascii_uppercase())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
    };
    let is_hex = |word: &str| word.len() >= 32 && word.bytes().all(|it| it.is_ascii_hexdigit());
    is_base64(text) || words(text).any(|(_, word)| is_hex(word))
}

/// Returns whether a text may come of arithmetic: a number, a bool or a network address.
pub(super) fn looks_calculated(text: &str) -> bool {
    let is_address = |text: &str| text.parse::<std::net::IpAddr>().is_ok();
    matches!(text, "true" | "false")
        || text.bytes().all(|byte| byte.is_ascii_digit())
        || text.split('/').next().is_some_and(is_address)
}

/// Returns what an edit takes out and puts in, whatever the case and the punctuation:
/// `2` and `3` for `10.20.0.0/16` and `10.30.0.0/16`.
pub(super) fn edit_between(old: &str, new: &str) -> (Vec<u8>, Vec<u8>) {
    let plain = |text: &str| -> Vec<u8> {
        let kept = text.bytes().filter(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric());
        kept.map(|byte| byte.to_ascii_lowercase()).collect()
    };
    let (mut old, mut new) = (plain(old), plain(new));
    let prefix = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (mut old, mut new) = (old.split_off(prefix), new.split_off(prefix));
    while old.last().is_some() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    (old, new)
}
