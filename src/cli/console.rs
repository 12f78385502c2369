//! Standard output for results, and standard error for all else.

use std::fmt::Display;
use std::io::{self, IsTerminal, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use plandiff::escape;
use plandiff::render::Color;

use crate::failure::Failure;

/// Settles `--color` against the terminal and the environment.
pub(crate) fn color(flag: clap::ColorChoice) -> Color {
    let wish = match flag {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::AlwaysAnsi,
        clap::ColorChoice::Never => ColorChoice::Never,
    };
    // Only the choice is used: writing through the stream would scan every byte for escapes.
    match AutoStream::new(io::stdout(), wish).current_choice() {
        ColorChoice::AlwaysAnsi => Color::Ansi,
        _ => Color::Off,
    }
}

/// Returns the columns of standard output, if it is a terminal.
pub(crate) fn width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
}

/// Runs `write` on standard output. A reader that stops early, such as `head`, is no failure.
///
/// The renderers write in large pieces, which pass straight through the line buffer.
pub(crate) fn print(
    write: impl FnOnce(&mut StdoutLock<'_>) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::of("cannot write the result", error))
        }
        _ => Ok(()),
    }
}

/// Returns `path` as it may be printed.
pub(crate) fn name(path: &Path) -> String {
    escape::line(&path.to_string_lossy()).into_owned()
}

pub(crate) fn error(message: impl Display) {
    say(format_args!("error: {message}"));
}

pub(crate) fn warning(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Says what the wait is for, if someone is watching.
pub(crate) fn progress(message: impl Display) {
    if io::stderr().is_terminal() {
        say(message);
    }
}

fn say(message: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = io::stderr().write_all(format!("plandiff: {message}\n").as_bytes());
}
