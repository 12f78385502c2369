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

    /// Undoes the escapes of a URL's query, if there are any.
    pub(super) fn url(source: &[u8]) -> Option<Self> {
        Self::new(source, (b'%', b'+'), |rest| match rest {
            [b'+', ..] => Some((vec![b' '], 1)),
            _ => {
                Some((vec![u8::from_str_radix(str::from_utf8(rest.get(1..3)?).ok()?, 16).ok()?], 3))
            }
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

/// Returns the base64 in a longer text that hides a secret's own spelling: gzipped, or wrapped
/// over several lines.
pub(super) fn opaque_base64(text: &str) -> Vec<Range<usize>> {
    const GZIP_MAGIC: &str = "H4sI";
    const LEAST_WRAPPED_LINE: usize = 60;

    if text.len() < LEAST_WRAPPED_LINE && !text.contains(GZIP_MAGIC) {
        return Vec::new();
    }
    let run = |from: usize| {
        let rest = text.as_bytes().get(from..).unwrap_or_default();
        from + rest.iter().take_while(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b)).count()
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let mut is_wrapping = false;
    for start in std::iter::once(0).chain(line_starts) {
        let line = text.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let first = start + line.len() - line.trim_start().len();
        let whole = first..start + line.trim_end().len();
        let is_base64 = !whole.is_empty() && run(first) == whole.end;
        match found.last_mut() {
            Some(last) if is_base64 && is_wrapping => last.end = whole.end,
            _ if is_base64 && whole.len() >= LEAST_WRAPPED_LINE => found.push(whole.clone()),
            _ => {
                let mut end = 0;
                for (at, _) in line.match_indices(GZIP_MAGIC).map(|(at, magic)| (start + at, magic))
                {
                    if at >= end {
                        end = run(at);
                        found.push(at..end);
                    }
                }
            }
        }
        is_wrapping = is_base64 && whole.len() >= LEAST_WRAPPED_LINE;
    }
    found
}
