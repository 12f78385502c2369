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

/// Remembers the first error, so that deep recursion need not pass one up from every line.
pub(super) struct Output<'w> {
    /// What has not been written yet.
    pub(super) text: String,
    color: Color,
    writer: &'w mut dyn Write,
    result: io::Result<()>,
}

impl<'w> Output<'w> {
    pub(super) fn new(writer: &'w mut dyn Write, color: Color) -> Self {
        Self { text: String::new(), color, writer, result: Ok(()) }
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
        self.text.push('\n');
        if self.text.len() >= CHUNK {
            self.drain();
        }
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
