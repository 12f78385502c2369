//! The row that names the values that are only counted.

use super::row::{Role, Row, WIDTH};
use crate::digest::{Fold, Line, Remark, Tally};
use crate::tree::Path;

/// The bytes that the row is fitted to, which leaves the margin of the deepest follower.
const ROOM: usize = WIDTH - 10;
const SEPARATOR: &str = "; ";

/// Returns the folds among `lines` as one row, such as
/// `~ 1 null or empty: tags; 14 known after apply: id, node_pool (12) and 1 more`.
pub(super) fn row(lines: &[Line<'_>]) -> Option<Row> {
    let sign = lines.iter().find(|line| line.is_fold())?.sign;
    let folds = lines.iter().filter_map(|line| match line.remark()? {
        Remark::Folded(fold, tallies) => Some((heading(*fold, tallies), tallies)),
        _ => None,
    });
    let folds: Vec<_> = folds.collect();
    let headings = folds.iter().map(|(heading, _)| heading.len() + SEPARATOR.len());
    let mut room = (ROOM + SEPARATOR.len()).saturating_sub(headings.sum());
    let mut row = Row::new(0, sign);
    for (at, (heading, tallies)) in folds.iter().enumerate() {
        let names = names(tallies, room / (folds.len() - at));
        room = room.saturating_sub(names.len());
        row = row.with(Role::Plain, if at == 0 { "" } else { SEPARATOR });
        row = row.with(Role::Plain, heading).with(Role::Note, &names);
    }
    Some(row)
}

fn heading(fold: Fold, tallies: &[Tally]) -> String {
    let what = match fold {
        Fold::Blank => "null or empty",
        Fold::Zero => "null, empty, false or 0",
        Fold::Default => "false, 0 or empty by default",
        Fold::Unknown => "known after apply",
    };
    format!("{} {what}: ", total(tallies))
}

/// Names the first attribute, and as many more as there is room for.
fn names(tallies: &[Tally], room: usize) -> String {
    let more = |values| if values == 0 { String::new() } else { format!(" and {values} more") };
    let (mut names, mut unnamed) = (String::new(), total(tallies));
    let mut fitting = None;
    for tally in tallies {
        names.extend([if names.is_empty() { "" } else { ", " }, &name(tally)]);
        unnamed -= tally.count;
        if fitting.is_none() || names.len() + more(unnamed).len() <= room {
            fitting = Some((names.len(), unnamed));
        }
        if names.len() > room {
            break;
        }
    }
    let (length, unnamed) = fitting.unwrap_or_default();
    names.truncate(length);
    names + &more(unnamed)
}

/// Returns the paths of one attribute's values or, if they are many, `attribute (12)`.
fn name(tally: &Tally) -> String {
    let paths = tally.paths.iter().map(Path::as_str).collect::<Vec<_>>().join(", ");
    if tally.count == 1 || tally.count == tally.paths.len() && paths.len() <= ROOM / 2 {
        return paths;
    }
    let steps = tally.paths.first().map(Path::steps).unwrap_or_default();
    format!("{} ({})", Path::new(steps.get(..1).unwrap_or_default()), tally.count)
}

fn total(tallies: &[Tally]) -> usize {
    tallies.iter().map(|tally| tally.count).sum()
}
