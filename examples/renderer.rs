//! A complete renderer of your own: one line for each change, made for `grep`.
//!
//!     cargo run --example renderer < plan.json
//!
//! It needs no care for secrets, because the tree holds none.

use std::error::Error;
use std::io::{self, BufWriter, Read, Write};

use plandiff::tree::{Change, Content, Edit, Node, Path, Sides};
use plandiff::{Options, Plan, digest, escape};

fn main() -> Result<(), Box<dyn Error>> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let diff = plandiff::diff(&Plan::parse(input)?, &Options::default())?;

    let mut out = BufWriter::new(io::stdout().lock());
    // Without these, a plan that failed would look like one with nothing to do.
    for notice in digest::notices(&diff) {
        writeln!(out, "{}: {}", notice.severity.label(), notice.title)?;
    }
    let sections = [
        ("resource", &diff.resources),
        ("action", &diff.invocations),
        ("drift", &diff.drift),
        ("output", &diff.outputs),
    ];
    for (section, changes) in sections {
        for change in changes {
            // Addresses are the plan's own text, and may hold control characters.
            let address = escape::line(&change.address);
            for line in heading(change).into_iter().chain(edits(change.root())) {
                writeln!(out, "{section} {address} {line}")?;
            }
        }
    }
    Ok(out.flush()?)
}

fn heading(change: &Change) -> Vec<String> {
    let facts = [
        Some(change.action.name().to_owned()),
        change.deposed.as_ref().map(|key| format!("deposed as {key}")),
        change.previous_address.as_ref().map(|old| format!("moved from {old}")),
        change.import.as_ref().map(|_| "imported".to_owned()),
        change.deferred.as_ref().map(|reason| format!("deferred for {reason}")),
    ];
    facts.iter().flatten().map(|fact| escape::line(fact).into_owned()).collect()
}

fn edits(root: Node<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    root.visit(|steps, node| {
        let sign = match node.edit() {
            Edit::Create => '+',
            Edit::Delete => '-',
            Edit::Update | Edit::Keep => '~',
        };
        let facts = [
            node.is_moved().then(|| "moved".to_owned()),
            node.forces_replacement().then(|| "forces replacement".to_owned()),
            node.is_partly_unknown().then(|| "partly known after apply".to_owned()),
            value(node).filter(|_| node.edit() != Edit::Keep),
        ];
        let path = Path::new(steps);
        lines.extend(facts.into_iter().flatten().map(|fact| format!("{sign} {path}: {fact}")));
        node.is_noteworthy()
    });
    lines
}

/// Returns what there is to say of a node, unless its children say it.
fn value(node: Node<'_>) -> Option<String> {
    Some(match node.content() {
        Content::Scalar(Sides::Changed(old, new)) => format!("{old} -> {new}"),
        Content::Scalar(sides) => sides.latest().to_string(),
        Content::Unknown { .. } => "known after apply".to_owned(),
        Content::Hidden(_) => "hidden".to_owned(),
        Content::Embedded { .. } if !node.children().any(Node::is_noteworthy) => {
            "layout only".to_owned()
        }
        Content::Collection(_) if node.children().next().is_none() => "empty".to_owned(),
        _ => return None,
    })
}
