//! Buffered text for a terminal, with optional colour.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::digest::{Notice, Severity};

/// Whether to colour text with ANSI escapes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Color {
    /// Plain text.
    #[default]
    Off,
    /// The terminal's own 16 colours, so that its theme applies.
    Ansi,
}

pub(super) const CREATE: Style = AnsiColor::Green.on_default();
pub(super) const UPDATE: Style = AnsiColor::Yellow.on_default();
pub(super) const DELETE: Style = AnsiColor::Red.on_default();
pub(super) const READ: Style = AnsiColor::Cyan.on_default();
pub(super) const QUIET: Style = Style::new().dimmed();
pub(super) const STRONG: Style = Style::new().bold();

pub(super) const CHUNK: usize = 64 << 10;
/// How much further in than its first row the rest of a wrapped line starts.
const HANGING: usize = 6;

/// Remembers the first error, so that deep recursion need not pass one up from every line.
pub(super) struct Output<'w> {
    /// What has not been written yet.
    pub(super) text: String,
    color: Color,
    /// The columns at which lines are wrapped.
    width: Option<usize>,
    /// Where the current line starts in `text`.
    line_start: usize,
    lines: usize,
    writer: &'w mut dyn Write,
    result: io::Result<()>,
}

impl<'w> Output<'w> {
    pub(super) fn new(writer: &'w mut dyn Write, color: Color) -> Self {
        Self {
            text: String::new(),
            color,
            width: None,
            line_start: 0,
            lines: 0,
            writer,
            result: Ok(()),
        }
    }

    pub(super) fn wrapping(self, width: Option<usize>) -> Self {
        Self { width, ..self }
    }

    /// Returns how many lines are complete, before wrapping.
    pub(super) fn lines(&self) -> usize {
        self.lines
    }

    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn format(&mut self, arguments: fmt::Arguments<'_>) {
        // Writing to a `String` cannot fail.
        let _ = self.text.write_fmt(arguments);
    }

    pub(super) fn paint(&mut self, style: Style, text: &str) {
        match self.color {
            Color::Ansi if !text.is_empty() => self.format(format_args!("{style}{text}{style:#}")),
            _ => self.push(text),
        }
    }

    pub(super) fn spaces(&mut self, mut count: usize) {
        const SPACES: &str = "                                                                ";
        while count > 0 {
            let run = SPACES.get(..count).unwrap_or(SPACES);
            self.push(run);
            count -= run.len();
        }
    }

    pub(super) fn newline(&mut self) {
        if let Some(width) = self.width.filter(|&it| self.text.len() - self.line_start > it) {
            let line = self.text.split_off(self.line_start);
            self.text.push_str(&wrapped(&line, width));
        }
        self.text.push('\n');
        self.lines += 1;
        if self.text.len() >= CHUNK {
            self.drain();
        }
        self.line_start = self.text.len();
    }

    pub(super) fn line(&mut self, style: Style, text: &str) {
        self.paint(style, text);
        self.newline();
    }

    /// Writes a notice as a paragraph. `place` follows its label, to say which plan it is about.
    pub(super) fn notice(&mut self, notice: &Notice, place: &str) {
        let style = match notice.severity {
            Severity::Error => DELETE.bold(),
            Severity::Warning => UPDATE.bold(),
            Severity::Note => STRONG,
        };
        self.newline();
        self.paint(style, notice.severity.label());
        self.line(Style::new(), &format!("{place}: {}.", notice.title));
        for detail in super::report::details(notice) {
            self.line(Style::new(), &format!("  | {detail}"));
        }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.drain();
        self.result.and_then(|()| self.writer.flush())
    }

    fn drain(&mut self) {
        if self.result.is_ok() {
            self.result = self.writer.write_all(self.text.as_bytes());
        }
        self.text.clear();
    }
}

/// Breaks a line between words. The rest starts well past the line's own sign, so that no part of
/// a value can pass for a line.
fn wrapped(line: &str, width: usize) -> String {
    let indent = line.len() - line.trim_start_matches(' ').len();
    let indent = " ".repeat((indent + HANGING).min(width / 2));
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(line, options)
}
