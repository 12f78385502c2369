//! The `plandiff` command.

use std::error::Error;
use std::io::{self, Read};
use std::path::PathBuf;

use clap::Parser;
use plandiff::{Options, Plan, Policy, Schemas, render};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Command {
    Diff {
        plan: Option<PathBuf>,
        #[arg(long)]
        schema: Vec<PathBuf>,
        #[arg(long, default_value = "terraform")]
        format: String,
        #[arg(long)]
        refresh_only: bool,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    let Command::Diff { plan, schema, format, refresh_only } = Command::parse();
    let mut bytes = Vec::new();
    match plan {
        Some(file) => bytes = std::fs::read(file)?,
        None => drop(io::stdin().read_to_end(&mut bytes)?),
    }
    let mut schemas = Vec::new();
    for file in schema {
        schemas.push(Schemas::parse(std::fs::read(file)?)?);
    }
    let policy = if format == "terraform" { Policy::Terraform } else { Policy::Review };
    let options = Options::default().schemas(schemas.into_iter().collect()).policy(policy);
    let options = options.refresh_only(refresh_only);
    for plan in Plan::parse_all(bytes)? {
        let diff = plandiff::diff(&plan, &options)?;
        match format.as_str() {
            "terraform" => render::terraform(&diff, render::Color::Off, io::stdout().lock())?,
            "json" => render::json(&diff, None, io::stdout().lock())?,
            _ => return Err("unknown format".into()),
        }
    }
    Ok(())
}
