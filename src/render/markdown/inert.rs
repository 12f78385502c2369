//! Text from a plan, written so that it stays text.
//!
//! A backslash is not enough: GitHub finds mentions, issue numbers and emoji after it has parsed
//! the Markdown, everywhere but in code.

use std::fmt::{self, Write};

/// The shortest run of hexadecimal digits that GitHub takes for a commit.
const SHORTEST_COMMIT: usize = 7;

/// Where text stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Markdown,
    /// In a table, where a pipe ends the cell even in code.
    Cell,
    /// In a `<summary>`, where Markdown is not parsed.
    Html,
}

/// Writes `text` as code.
pub(super) fn code(out: &mut impl Write, within: Within, text: &str) -> fmt::Result {
    if within == Within::Html {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        return write!(out, "<code>{text}</code>");
    }
    let ticks = "`".repeat(longest_backticks(text) + 1);
    // A parser takes one space off each end.
    let edges = ['`', ' '];
    let needs_padding = text.is_empty() || text.starts_with(edges) || text.ends_with(edges);
    let padding = if needs_padding { " " } else { "" };
    if within == Within::Cell {
        write!(out, "{ticks}{padding}{}{padding}{ticks}", text.replace('|', r"\|"))
    } else {
        write!(out, "{ticks}{padding}{text}{padding}{ticks}")
    }
}

/// Writes a sentence, with all but its plain words as code. It must not start a line.
pub(super) fn prose(out: &mut impl Write, within: Within, text: &str) -> fmt::Result {
    let words: Vec<_> = text.split(' ').collect();
    for (at, run) in words.chunk_by(|a, b| is_plain(a) == is_plain(b)).enumerate() {
        out.write_str(if at == 0 { "" } else { " " })?;
        let joined = run.join(" ");
        if run.first().is_some_and(|word| is_plain(word)) {
            out.write_str(&joined)?;
        } else {
            let (opening, core, closing) = split_punctuation(&joined);
            out.write_str(opening)?;
            code(out, within, core)?;
            out.write_str(closing)?;
        }
    }
    Ok(())
}

/// Returns a fence that none of `lines` can close.
pub(super) fn fence<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    "`".repeat(lines.map(longest_backticks).fold(2, usize::max) + 1)
}

fn longest_backticks(text: &str) -> usize {
    let (mut longest, mut run) = (0, 0..0);
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        run = if at == run.end { run.start } else { at }..at + 1;
        longest = longest.max(run.len());
    }
    longest
}

fn is_plain(word: &str) -> bool {
    let (_, core, _) = split_punctuation(word);
    let is_word = core
        .split('-')
        .all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphabetic()));
    let is_number = !core.is_empty() && core.bytes().all(|byte| byte.is_ascii_digit());
    let is_commit = core.len() >= SHORTEST_COMMIT && core.bytes().all(|b| b.is_ascii_hexdigit());
    // With a full stop after it, `www` is the start of a link.
    (is_word || is_number) && !is_commit && core != "www"
}

/// Splits off the punctuation that a sentence puts round a word.
fn split_punctuation(text: &str) -> (&str, &str, &str) {
    let (opening, rest) = text.strip_prefix('(').map_or(("", text), |rest| ("(", rest));
    let core = rest.trim_end_matches([',', ';', ':', '.', ')']);
    if core.is_empty() {
        return ("", text, "");
    }
    (opening, core, rest.get(core.len()..).unwrap_or_default())
}
