//! The `plandiff` command: flags, files and exit status, over the library's public API.

mod args;
mod compare;
mod config;
mod console;
mod diff;
mod failure;
mod folder;
mod gather;
mod load;
mod output;
#[path = "../parallel.rs"]
mod parallel;
mod run_report;
mod saved_plan;
mod source;
mod threads;
mod verdict;

use std::fs;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use plandiff::rules::Status;

use args::{Command, CommandLine};
use failure::Failure;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status = match CommandLine::try_parse() {
        Ok(line) => run(&line.into_command()).unwrap_or_else(|failure| {
            console::error(failure);
            Status::Error
        }),
        // Left to itself clap exits with 2, which would read as "there are changes".
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { Status::Error } else { Status::Success }
        }
    };
    status.code().into()
}

fn run(command: &Command) -> Result<Status, Failure> {
    match command {
        Command::Diff(args) => return diff::run(args),
        Command::Compare(args) => return compare::run(args),
        Command::Completions { shell } => {
            // The generator panics if its writer fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut CommandLine::command(), "plandiff", &mut script);
            console::print(|out| out.write_all(&script))?;
        }
        Command::Man { folder } => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(CommandLine::command(), folder))
            .map_err(|error| Failure::of(console::name(folder), error))?,
    }
    Ok(Status::Success)
}
