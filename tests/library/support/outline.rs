//! A tree as a few lines that a test can compare, whatever the formats look like. Elements go by
//! their positions.
//!
//! | Line | Meaning |
//! |---|---|
//! | `+ a = 1`, `- a = 1`, `~ a = 1 -> 2` | Created, deleted, changed |
//! | `~ a<json>.b = 1 -> 2`, `~ a<json> layout` | Inside a document; only in its layout |
//! | `> a[0] from 2` | Moved |
//! | `! a` | Forces replacement |
//! | `? a` | Partly unknown |

use plandiff::tree::{Change, Content, Diff, Edit, Node, Path, Sides, Step};

pub(crate) fn outline(change: &Change) -> Vec<String> {
    let mut lines = Vec::new();
    add(change.root(), String::new(), &mut lines);
    lines
}

/// Returns each anomaly as `kind at path`, or as `kind` alone at the root.
pub(crate) fn anomalies(diff: &Diff) -> Vec<String> {
    let lines = diff.anomalies.iter().map(|anomaly| match anomaly.path().as_slice() {
        [] => anomaly.kind.name().to_owned(),
        steps => format!("{} at {}", anomaly.kind.name(), Path::new(steps)),
    });
    lines.collect()
}

fn add(node: Node<'_>, mut path: String, lines: &mut Vec<String>) {
    match node.step() {
        Step::Document(_) => {}
        step => step.index().map_or(step, Step::at).push_to(&mut path),
    }
    if let Step::Index { before: Some(old), .. } = node.step()
        && node.is_moved()
    {
        lines.push(format!("> {path} from {old}"));
    }
    if node.forces_replacement() {
        lines.push(format!("! {path}"));
    }
    if node.is_partly_unknown() {
        lines.push(format!("? {path}"));
    }
    let is_edited = node.edit() == Edit::Update;
    match (node.content(), node.edit()) {
        (Content::Embedded { encoding, inner, .. }, Edit::Update) => {
            let comments = node.children().nth(1);
            if inner.edit() == Edit::Keep && comments.is_none() {
                lines.push(format!("~ {path}<{}> layout", encoding.name()));
            }
            add(inner, format!("{path}<{}>", encoding.name()), lines);
            if let Some(comments) = comments {
                add(comments, format!("{path}<comments>"), lines);
            }
        }
        (Content::Collection(_) | Content::Lines(_), edit)
            if is_edited || edit == Edit::Keep || path.is_empty() =>
        {
            node.children().for_each(|child| add(child, path.clone(), lines));
        }
        (_, Edit::Keep) => {}
        (_, Edit::Create) => lines.push(format!("+ {path} = {}", value(node))),
        (_, Edit::Delete) => lines.push(format!("- {path} = {}", value(node))),
        (_, Edit::Update) => lines.push(format!("~ {path} = {}", value(node))),
    }
}

fn value(node: Node<'_>) -> String {
    match node.content() {
        Content::Scalar(Sides::Changed(old, new)) => format!("{old} -> {new}"),
        Content::Scalar(sides) => sides.latest().to_string(),
        Content::Lines(text) | Content::Embedded { text, .. } => {
            format!("{:?}", text.latest().as_str())
        }
        Content::Collection(shape) => {
            let members = node.children().map(|child| match child.step().key() {
                Some(key) => format!("{key} = {}", value(child)),
                None => value(child),
            });
            let members = members.collect::<Vec<_>>().join(", ");
            if shape.is_keyed() { format!("{{{members}}}") } else { format!("[{members}]") }
        }
        Content::Retyped { before, after } => format!("{} -> {}", value(before), value(after)),
        Content::Unknown { before: Some(old) } => format!("{} -> unknown", value(old)),
        Content::Unknown { before: None } => "unknown".to_owned(),
        Content::Hidden(hidden) if node.edit() == Edit::Update && !hidden.changed => {
            "hidden, same value".to_owned()
        }
        Content::Hidden(_) => "hidden".to_owned(),
        other => format!("{other:?}"),
    }
}
