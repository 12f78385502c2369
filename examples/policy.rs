//! A policy check: fails if a plan destroys data, opens a port to everyone or cannot be trusted.
//!
//!     cargo run --example policy < plan.json

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use plandiff::tree::{Change, Content, Edit, Path, Scalar};
use plandiff::{Options, Plan, escape};

const HOLDS_DATA: [&str; 3] = ["aws_db_instance", "aws_s3_bucket", "google_sql_database_instance"];
const EVERYONE: [&str; 2] = ["0.0.0.0/0", "::/0"];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let diff = plandiff::diff(&Plan::parse(input)?, &Options::default())?;

    let mut faults = Vec::new();
    if !diff.is_sound() || diff.needs_schema {
        faults.push("the plan failed, is partial, has a failing check or hides its values".into());
    }
    for change in &diff.resources {
        let address = escape::line(&change.address);
        if change.action.destroys() && HOLDS_DATA.contains(&change.type_name.as_str()) {
            faults.push(format!("{address} is destroyed with its data"));
        }
        faults.extend(openings(change).iter().map(|fault| format!("{address} {fault}")));
    }
    for fault in &faults {
        writeln!(io::stdout(), "{fault}")?;
    }
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Describes each new value under `ingress` that admits everyone, or that might.
fn openings(change: &Change) -> Vec<String> {
    let mut faults = Vec::new();
    change.root().visit(|steps, node| {
        let is_ingress = steps.first().is_none_or(|step| step.key() == Some("ingress"));
        if !is_ingress || matches!(node.edit(), Edit::Keep | Edit::Delete) {
            return false;
        }
        let path = Path::new(steps);
        match node.content() {
            Content::Scalar(sides) => {
                if let Some(Scalar::String(text)) = sides.after()
                    && EVERYONE.contains(&text.as_str())
                {
                    faults.push(format!("admits everyone at {path}"));
                }
            }
            // A gate must not pass what it cannot see.
            Content::Unknown { .. } | Content::Hidden(_) if !steps.is_empty() => {
                faults.push(format!("has a value that cannot be checked at {path}"));
            }
            _ => {}
        }
        true
    });
    faults
}
