//! The ways in which a secret may be written inside a longer string.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Calls `each` with the secret as it is, and in base64.
pub(super) fn each(secret: &str, mut each: impl FnMut(&str)) {
    each(secret);
    let mut in_both_alphabets = |encoded: &str| {
        each(encoded);
        if encoded.contains(['+', '/']) {
            each(&encoded.replace('+', "-").replace('/', "_"));
        }
    };
    // Inside a longer encoded text, a secret starts at one of three offsets in a group, and
    // the characters at its two ends depend on its neighbours.
    let padded = [b"\0\0", secret.as_bytes()].concat();
    let mut encoded = String::new();
    for offset in 0..3 {
        let bytes = padded.get(2 - offset..).unwrap_or_default();
        encoded.clear();
        STANDARD.encode_string(bytes, &mut encoded);
        let own = (offset * 8).div_ceil(6)..bytes.len() * 8 / 6;
        if offset == 0 && own.end < encoded.len() {
            in_both_alphabets(&encoded);
        }
        in_both_alphabets(encoded.get(own).unwrap_or_default());
    }
}

/// Bytes with one layer of escapes undone. Encoders differ in what they escape, so the text
/// is decoded, and the secret is not encoded.
pub(super) struct Unescaped {
    pub(super) bytes: Vec<u8>,
    /// After each escape, where the output and the source have got to.
    offsets: Vec<(usize, usize)>,
}

/// What the escape at the start of some bytes stands for, and how long it is.
type Escape = (Vec<u8>, usize);

impl Unescaped {
    /// Undoes JSON's escapes, if there are any.
    pub(super) fn json(source: &[u8]) -> Option<Self> {
        Self::new(source, (b'\\', b'\\'), |rest| {
            // A surrogate pair, a code unit or one character: the parser says which it is.
            [2, 6, 12].into_iter().find_map(|length| {
                let quoted = [b"\"", rest.get(..length)?, b"\""].concat();
                Some((serde_json::from_slice::<String>(&quoted).ok()?.into_bytes(), length))
            })
        })
    }

    /// Undoes a URL's escapes, if there are any. `space` is `+` in a query, and `%` elsewhere.
    pub(super) fn url(source: &[u8], space: u8) -> Option<Self> {
        memchr::memchr(space, source)?;
        Self::new(source, (b'%', space), |rest| {
            if rest.starts_with(b"+") {
                return Some((vec![b' '], 1));
            }
            let digits = str::from_utf8(rest.get(1..3)?).ok()?;
            Some((vec![u8::from_str_radix(digits, 16).ok()?], 3))
        })
    }

    fn new(
        source: &[u8],
        starts: (u8, u8),
        read: impl Fn(&[u8]) -> Option<Escape>,
    ) -> Option<Self> {
        let mut unescaped = Self { bytes: Vec::new(), offsets: Vec::new() };
        let mut copied = 0;
        for at in memchr::memchr2_iter(starts.0, starts.1, source) {
            let Some(plain) = source.get(copied..at) else { continue };
            let Some((meaning, length)) = source.get(at..).and_then(&read) else { continue };
            unescaped.bytes.extend(plain.iter().chain(&meaning));
            copied = at + length;
            unescaped.offsets.push((unescaped.bytes.len(), copied));
        }
        (copied > 0).then_some(())?;
        unescaped.bytes.extend(source.get(copied..)?);
        Some(unescaped)
    }

    /// Returns the part of the source that `range` of the bytes came from.
    pub(super) fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let source = |at: usize| {
            let earlier = self.offsets.partition_point(|offsets| offsets.0 <= at).checked_sub(1);
            earlier.and_then(|n| self.offsets.get(n)).map_or(at, |(own, source)| source + at - own)
        };
        source(range.start)..source(range.end)
    }
}

/// Returns what may be base64 in a longer text, each with the lines that it is wrapped onto.
pub(super) fn base64_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    /// A shorter run has no room for a secret that is encoded twice, gzipped or wrapped.
    const LEAST_RUN: usize = 16;
    const LEAST_WRAPPED_LINE: usize = 40;

    let skip = move |from: usize, is_skipped: fn(u8) -> bool| {
        let rest = text.as_bytes().get(from..).unwrap_or_default();
        from + rest.iter().take_while(|&&byte| is_skipped(byte)).count()
    };
    let is_digit =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let rest = text.as_bytes().get(end..)?;
        let start = end + rest.iter().position(u8::is_ascii_alphanumeric)?;
        let mut line = start;
        end = skip(line, is_digit);
        while end - line >= LEAST_WRAPPED_LINE
            && matches!(text.as_bytes().get(end), Some(b'\r' | b'\n'))
        {
            line = skip(end, |byte| byte.is_ascii_whitespace());
            if !text.as_bytes().get(line).is_some_and(u8::is_ascii_alphanumeric)
                && skip(line, is_digit) < line + 4
            {
                break;
            }
            end = skip(line, is_digit);
        }
        end = skip(end, |byte| byte == b'=');
        Some(start..end)
    });
    runs.filter(|run| run.len() >= LEAST_RUN)
}
