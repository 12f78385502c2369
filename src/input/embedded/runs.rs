//! What may be base64 inside a longer text. What is decoded for the reader and what is searched
//! for secrets are cut out alike.

use std::iter::successors;
use std::ops::Range;

/// Encoders wrap at 60 characters or more, and people seldom at fewer than this.
const LEAST_WRAPPED_LINE: usize = 40;

/// Digits of base64, with the lines that they are wrapped onto.
pub(crate) struct Run {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// Where it ends if its last line is only a word that follows it.
    pub(crate) earlier_end: Option<usize>,
}

impl Run {
    /// Returns the first run at or after `from` that has `least` digits on its first line.
    pub(crate) fn find(text: &[u8], from: usize, least: usize) -> Option<Self> {
        Self::wrapped_from(LEAST_WRAPPED_LINE, text, from, least)
    }

    /// Returns each run of `least` digits or more, and then those that may be wrapped onto lines
    /// as short as that. Such lines are most often words, so both readings are given.
    pub(crate) fn all(text: &[u8], least: usize) -> impl Iterator<Item = Range<usize>> {
        let runs = move |width| {
            let find = move |from| Self::wrapped_from(width, text, from, least);
            successors(find(0), move |run| find(run.end))
        };
        let is_narrow = |run: &Self| {
            let first_line = skip(text, run.start, is_base64_digit) - run.start;
            run.earlier_end.is_some() && first_line < LEAST_WRAPPED_LINE
        };
        let has_lines = memchr::memchr(b'\n', text).is_some();
        let narrow = has_lines.then(|| runs(least)).into_iter().flatten().filter(is_narrow);
        runs(LEAST_WRAPPED_LINE).chain(narrow).map(|run| run.start..run.end)
    }

    fn wrapped_from(width: usize, text: &[u8], mut from: usize, least: usize) -> Option<Self> {
        loop {
            let first = start(text, from, least)?;
            // No encoded text starts with a sign, though binary data may.
            from = skip(text, first, |byte| is_base64_digit(byte) && !byte.is_ascii_alphanumeric());
            if from == first {
                return Some(Self::at(text, first, width));
            }
        }
    }

    /// Returns each stretch of `least` digits or more, without other lines or padding.
    pub(crate) fn lines(text: &[u8], least: usize) -> impl Iterator<Item = Range<usize>> {
        let line =
            move |from| start(text, from, least).map(|at| at..skip(text, at, is_base64_digit));
        successors(line(0), move |last| line(last.end))
    }

    fn at(text: &[u8], start: usize, width: usize) -> Self {
        let digits = |from| skip(text, from, is_base64_digit);
        let padding = |from| skip(text, from, |byte| byte == b'=');
        let (mut line, mut end, mut earlier_end) = (start, digits(start), None);
        while end - line >= width && matches!(text.get(end), Some(b'\r' | b'\n')) {
            line = skip(text, end, |byte| byte.is_ascii_whitespace());
            let next = digits(line);
            // `- ` and `---` are YAML's.
            let is_word = text.get(line).is_some_and(u8::is_ascii_alphanumeric);
            if next == line || !is_word && padding(next) < line + 4 {
                break;
            }
            earlier_end = Some(std::mem::replace(&mut end, next));
        }
        Self { start, end: padding(end), earlier_end }
    }
}

fn start(text: &[u8], mut from: usize, least: usize) -> Option<usize> {
    loop {
        // Reading backwards from where the shortest run would end passes over most of a text.
        let window = text.get(from..from + least)?;
        match window.iter().rposition(|&byte| !is_base64_digit(byte)) {
            Some(other) => from += other + 1,
            None => return Some(from),
        }
    }
}

/// Returns whether a byte is in either alphabet.
pub(crate) fn is_base64_digit(byte: u8) -> bool {
    // Without branches, as letters and digits come in no order that could be predicted.
    byte.is_ascii_alphabetic() | (b'/'..=b'9').contains(&byte) | matches!(byte, b'+' | b'-' | b'_')
}

fn skip(text: &[u8], from: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
    let rest = text.get(from..).unwrap_or_default();
    from + rest.iter().take_while(|&&byte| is_skipped(byte)).count()
}
