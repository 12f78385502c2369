//! Times whole processes, and prints the figures as a Markdown table.

use std::env;
use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub(crate) const FORMATS: [&str; 5] = ["review", "markdown", "html", "json", "terraform"];

/// Returns false under `cargo test --benches`, which only checks that they run, unoptimised.
pub(crate) fn is_measuring() -> bool {
    env::args().any(|argument| argument == "--bench")
}

/// Returns a run on `plan.json` in `folder`. `PLANDIFF` names another binary than the one just
/// built, by its full path.
pub(crate) fn plandiff(folder: &Path, format: &str) -> Command {
    let program = env::var_os("PLANDIFF").unwrap_or_else(|| env!("CARGO_BIN_EXE_plandiff").into());
    let mut command = Command::new(program);
    command.current_dir(folder).args(["diff", "plan.json", "--format", format]);
    command
}

/// Returns the median seconds of each command. They run in turns, so that noise hits all alike.
pub(crate) fn medians(commands: &mut [Command], runs: usize) -> Outcome<Vec<f64>> {
    let mut all = vec![Vec::new(); commands.len()];
    for _ in 0..runs {
        for (command, times) in commands.iter_mut().zip(&mut all) {
            let started = Instant::now();
            run(command)?;
            times.push(started.elapsed());
        }
    }
    let median = |mut times: Vec<std::time::Duration>| {
        times.sort();
        Ok(times.get(runs / 2).ok_or("nothing was run")?.as_secs_f64())
    };
    all.into_iter().map(median).collect()
}

/// Discards the output, and returns standard error. A refusal must not pass for a fast run.
pub(crate) fn run(command: &mut Command) -> Outcome<String> {
    let output = command.stdout(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let errors = String::from_utf8(output.stderr)?;
    if output.status.success() { Ok(errors) } else { Err(format!("{command:?}: {errors}").into()) }
}

/// Prints a table's head, with a column for each format between the others.
pub(crate) fn head(first: &[&str], last: &[&str]) -> io::Result<()> {
    let columns =
        format!("{} | `{}` | {}", first.join(" | "), FORMATS.join("` | `"), last.join(" | "));
    let rule = "---|".repeat(first.len() + FORMATS.len() + last.len());
    writeln!(io::stdout(), "| {columns} |\n|{rule}")
}

pub(crate) fn row(cells: &[String]) -> io::Result<()> {
    writeln!(io::stdout(), "| {} |", cells.join(" | "))
}
