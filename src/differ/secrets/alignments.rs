//! Reads base64 whose start is not known, as after a word or inside binary data.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::index::LONG;
use crate::input::embedded::{Run, standard_digit};

/// Fewer digits cannot hold a secret that is sought inside other text.
const LEAST_DIGITS: usize = (LONG * 8).div_ceil(6);

/// Stands for the digits of a group that are on an earlier line.
const FILLER: &[u8] = b"AAA";

/// Takes digits that end anywhere in a group.
const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What a run of digits is, if so many of its first group are missing.
pub(super) struct Alignment<'a> {
    pub(super) bytes: &'a [u8],
    missing: usize,
    run: Range<usize>,
    padding: usize,
}

impl Alignment<'_> {
    /// Returns the digits that have any bit of `bytes`. Padding goes with the last digit.
    pub(super) fn source_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let digit = |at: usize| self.run.start + at.saturating_sub(self.missing);
        let end = digit((bytes.end * 8).div_ceil(6));
        digit(bytes.start * 8 / 6)..if end == self.run.end { end + self.padding } else { end }
    }
}

/// Calls `visit` with all four readings of each run of digits in `text` that `is_wanted`.
pub(super) fn each<E>(
    text: &[u8],
    is_wanted: impl Fn(&Range<usize>) -> bool,
    mut visit: impl FnMut(&Alignment<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut standard, mut bytes) = (Vec::new(), Vec::new());
    for run in Run::lines(text, LEAST_DIGITS).filter(is_wanted) {
        let (digits, rest) = (text.get(run.clone()), text.get(run.end..));
        standard.clear();
        standard.extend(FILLER);
        standard.extend(digits.unwrap_or_default().iter().copied().map(standard_digit));
        let padding = rest.unwrap_or_default().iter().take_while(|&&byte| byte == b'=').count();
        for missing in 0..=FILLER.len() {
            // One digit alone is no byte.
            let end = standard.len() - usize::from((missing + run.len()) % 4 == 1);
            let groups = standard.get(FILLER.len() - missing..end).unwrap_or_default();
            bytes.clear();
            if LENIENT.decode_vec(groups, &mut bytes).is_ok() {
                visit(&Alignment { bytes: &bytes, missing, run: run.clone(), padding })?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

    use super::*;

    #[test]
    fn bytes_are_found_at_every_offset_after_any_word() {
        let secret = b"k?>~9\xc3\xa9z";
        for (word, before, after) in (0..45).map(|n| ("abcd".split_at(n % 5).0, n / 5 % 3, n / 15))
        {
            let bytes = [&[0xff, 0x60][..before], secret, &[0xff, 0][..after]].concat();
            for encoded in [STANDARD.encode(&bytes), URL_SAFE_NO_PAD.encode(&bytes)] {
                let (text, mut found) = (format!("<{word}{encoded}>"), Vec::new());
                let visit = |it: &Alignment<'_>| {
                    let at = memchr::memmem::find(it.bytes, secret);
                    found.extend(at.map(|at| it.source_of(&(at..at + secret.len()))));
                    Ok::<_, ()>(())
                };
                each(text.as_bytes(), |_| true, visit).unwrap();
                let [span] = found.as_slice() else { panic!("{text}: {found:?}") };
                assert_eq!(span.start, 1 + word.len() + before, "{text}");
                assert_eq!(span.end == text.len() - 1, after == 0, "{text}");
            }
        }
    }
}
