//! Base64 inside a longer string.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Calls `each` with every way in which base64 may spell the secret.
pub(super) fn in_base64(secret: &str, mut each: impl FnMut(&str)) {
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
