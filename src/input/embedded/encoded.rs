//! Base64, and gzip inside it.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::MultiGzDecoder;

use super::{Allowance, json};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// What was in base64.
pub(crate) struct Decoded {
    /// Bytes that are not UTF-8 are replaced.
    pub(crate) text: String,
    /// Whether `text` is all that was encoded, exactly.
    pub(crate) is_exact: bool,
    gzip: Option<Inflation>,
}

/// How gzip fared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inflation {
    Whole,
    /// It gave more lines and elements than are allowed. They are still searched for secrets.
    Crowded,
    /// It gave only a part of the text.
    Cut,
}

impl Decoded {
    pub(crate) fn was_gzipped(&self) -> bool {
        self.gzip.is_some()
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.gzip == Some(Inflation::Cut)
    }

    pub(crate) fn is_readable(&self) -> bool {
        self.is_exact
            && self.gzip != Some(Inflation::Crowded)
            && !self.text.contains(|c: char| c.is_control() && !c.is_whitespace())
    }

    /// Returns whether it has lines or is JSON. Anything less may be a token that decodes by chance.
    pub(crate) fn has_structure(&self) -> bool {
        self.text.contains('\n') || json(&self.text, 0).is_some()
    }
}

/// Decodes base64 of either alphabet, and gzip inside it, if it starts like text or gzip.
pub(crate) fn base64(text: &str, allowance: &mut Allowance) -> Option<Decoded> {
    if !starts_like_encoded_text(text) {
        return None;
    }
    let digits: Vec<u8> = digits(text).collect();
    // A run that was cut out of a longer text may end in a word that is no part of it.
    let whole_groups = || STANDARD_PAD_INDIFFERENT.decode(digits.get(..digits.len() / 4 * 4)?).ok();
    let exact = STANDARD_PAD_INDIFFERENT.decode(&digits).ok();
    let mut is_exact = exact.is_some();
    let mut bytes = exact.or_else(whole_groups)?;
    let gzip = bytes.starts_with(GZIP_MAGIC).then(|| inflate(&mut bytes, allowance));
    is_exact &= gzip != Some(Inflation::Cut);
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        is_exact = false;
        String::from_utf8_lossy(error.as_bytes()).into_owned()
    });
    Some(Decoded { text, is_exact, gzip })
}

fn inflate(bytes: &mut Vec<u8>, allowance: &mut Allowance) -> Inflation {
    let gzipped = std::mem::take(bytes);
    let mut reader = MultiGzDecoder::new(gzipped.as_slice()).take(allowance.bytes as u64 + 1);
    let is_cut = reader.read_to_end(bytes).is_err() || bytes.len() > allowance.bytes;
    let items = memchr::memchr2_iter(b'\n', b',', bytes).count();
    let inflation = match () {
        () if is_cut => Inflation::Cut,
        () if items > allowance.items => Inflation::Crowded,
        () => Inflation::Whole,
    };
    allowance.bytes = allowance.bytes.saturating_sub(bytes.len());
    allowance.items = allowance.items.saturating_sub(items);
    inflation
}

/// Returns whether a text is base64 for a script, a policy or the like, and not just looks so.
pub(crate) fn encodes_a_document(text: &str) -> bool {
    base64(text, &mut Allowance::for_text(text.len())).is_some_and(|it| it.has_structure())
}

/// Returns whether two texts in base64 are seen to follow different conventions.
pub(crate) fn differ_in_base64_style(old: &str, new: &str) -> bool {
    const LONGEST_LINE: usize = 76;

    let contradicts = |one: &str, other: &str| {
        one.contains(['+', '/']) && other.contains(['-', '_'])
            || one.contains('=') && !digits(other).count().is_multiple_of(4)
            || one.trim().contains('\n')
                && other.lines().any(|line| line.len() > LONGEST_LINE)
                && !other.trim().contains('\n')
    };
    contradicts(old, new) || contradicts(new, old)
}

/// Returns a text's characters in the standard alphabet, without its line breaks and indentation.
fn digits(text: &str) -> impl Iterator<Item = u8> {
    text.lines().flat_map(|line| line.trim_ascii_start().bytes()).map(standard_digit)
}

/// Returns a digit of either alphabet as the standard one has it.
pub(crate) fn standard_digit(digit: u8) -> u8 {
    match digit {
        b'-' => b'+',
        b'_' => b'/',
        digit => digit,
    }
}

/// Turns words, ids and hashes away by their first characters, before anything is allocated.
fn starts_like_encoded_text(text: &str) -> bool {
    const SAMPLE: usize = 16;

    let (mut sample, mut decoded) = ([0; SAMPLE], [0; SAMPLE]);
    let digits = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let length =
        sample.iter_mut().zip(digits).map(|(slot, digit)| *slot = standard_digit(digit)).count();
    let sample = sample.get(..length / 4 * 4).unwrap_or_default();
    let length = STANDARD_PAD_INDIFFERENT.decode_slice(sample, &mut decoded).unwrap_or(0);
    let decoded = decoded.get(..length).unwrap_or_default();
    // The sample may end inside a character.
    let is_text = str::from_utf8(decoded).err().is_none_or(|error| error.error_len().is_none());
    length > 0 && (is_text || decoded.starts_with(GZIP_MAGIC))
}
