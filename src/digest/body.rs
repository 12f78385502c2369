//! The lines under one address.

use super::item::{Folded, Item, Kind, MOST_NAMED, Selector};
use super::label::{Label, spell};
use super::layout::{Layout, Place};
use super::line::{Line, Role, Sign, WIDTH};
use super::{Detail, echo};
use crate::tree::{Action, Change, Edit, Mode};

/// The most bytes that the names of folded values take.
const MOST_LISTED: usize = 3 * WIDTH / 2;

pub(super) fn body(change: &Change, detail: Detail) -> Vec<Line> {
    let (root, is_expanded) = (change.root(), detail == Detail::Expanded);
    // The note beside a destroyed resource's address says what goes.
    let is_told = change.action == Action::Delete && change.mode != Mode::Output && !is_expanded;
    if detail == Detail::Summary || is_told {
        return Vec::new();
    }
    let mut selector = Selector::new(is_expanded);
    let mut items = Vec::new();
    selector.select(Label::NONE, root, false, &mut items);
    if let [Item { kind: Kind::Branch(attributes), .. }] = items.as_mut_slice() {
        if !is_expanded && change.mode != Mode::Output {
            echo::fold(attributes);
        }
        attributes.sort_by_key(|attribute| !attribute.node.contains_cause());
    }
    let mut layout = Layout { lines: Vec::new(), is_expanded };
    for item in &items {
        layout.item(item, &mut String::new(), Place::default());
    }
    let mut lines = layout.lines;
    let blank = if root.edit() == Edit::Create { Sign::Create } else { Sign::Update };
    lines.extend(folded(&selector.blank, blank, "null or empty"));
    lines.extend(folded(&selector.unknown, Sign::Unknown, "known after apply"));
    if change.action == Action::Update && root.edit() == Edit::Keep && lines.is_empty() {
        let remark = "no value changes: only a type, a sensitivity or the provider's own state";
        lines.push(Line::new(0, Sign::Context).with(Role::Note, remark));
    }
    lines
}

/// Returns a line such as `14 known after apply: endpoint, id, node_pool (12)`.
fn folded(folded: &Folded<'_>, sign: Sign, what: &str) -> Option<Line> {
    let total: usize = folded.0.iter().map(|under| under.count).sum();
    let mut names = String::new();
    let mut listed = 0;
    for under in &folded.0 {
        if names.len() > MOST_LISTED {
            break;
        }
        names.push_str(if listed == 0 { "" } else { ", " });
        let paths = under.paths.join(", ");
        if under.count == 1 || under.count <= MOST_NAMED && paths.len() <= WIDTH {
            names.push_str(&paths);
        } else {
            let attribute = spell(std::slice::from_ref(&under.attribute));
            names.extend([attribute, format!(" ({})", under.count)]);
        }
        listed += under.count;
    }
    let rest = if listed < total { format!(" and {} more", total - listed) } else { String::new() };
    (total > 0).then(|| {
        Line::new(0, sign)
            .with(Role::Plain, &format!("{total} {what}: "))
            .with(Role::Note, &(names + &rest))
    })
}
