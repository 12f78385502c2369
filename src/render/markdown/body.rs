//! The Markdown of a group's rows: a `diff` block, a table, or their gist in a line.

use std::fmt::{self, Write};

use super::inert::{Within, code, fence, prose};
use crate::digest::{Sign, Topic};
use crate::plural::count;
use crate::render::report::{Group, Report, Row, Table};

/// The most rows and bytes that stand beside an address.
const GIST_ROWS: usize = 3;
const GIST_BYTES: usize = 140;

pub(super) fn write(out: &mut impl Write, report: &Report, group: &Group) -> fmt::Result {
    let parts = group.parts.iter().map(|part| (report.labels(&part.plans), part.rows.as_slice()));
    diff(out, parts)?;
    let Some(table) = &group.table else { return Ok(()) };
    self::table(out, report, table)?;
    diff(out, table.entries.iter().map(|entry| (entry.label.clone(), entry.rows.as_slice())))
}

/// Writes a `diff` block, with each run of rows under the name of those that alone have it.
/// Column 0 is always ours, so a dash in a value is never coloured.
pub(super) fn diff<'r>(
    out: &mut impl Write,
    runs: impl Iterator<Item = (String, &'r [Row])>,
) -> fmt::Result {
    let runs: Vec<_> = runs.filter(|(_, rows)| !rows.is_empty()).collect();
    if runs.is_empty() {
        return Ok(());
    }
    let lines = runs.iter().flat_map(|run| run.1).map(Row::text);
    let fence = fence(lines.chain(runs.iter().map(|run| run.0.as_str())));
    writeln!(out, "\n{fence}diff")?;
    for (owners, rows) in &runs {
        if !owners.is_empty() {
            writeln!(out, "@@ only in {owners} @@")?;
        }
        for row in *rows {
            let sign = if row.sign() == Sign::Update { "!" } else { row.sign().symbol() };
            writeln!(out, "{sign} {:indent$}{}", "", row.text(), indent = 2 * row.depth())?;
        }
    }
    writeln!(out, "{fence}")
}

fn table(out: &mut impl Write, report: &Report, table: &Table) -> fmt::Result {
    let has_notes = table.entries.iter().any(|it| !it.note.is_empty() || !it.plans.is_empty());
    if table.columns.is_empty() && !has_notes && table.entries.iter().all(|it| !it.rows.is_empty())
    {
        return Ok(());
    }
    out.write_str("\n| Resource |")?;
    for column in &table.columns {
        cell(out, &signed(column))?;
    }
    let columns = 1 + table.columns.len() + usize::from(has_notes);
    writeln!(out, "{}\n|{}", if has_notes { " Note |" } else { "" }, ":--|".repeat(columns))?;
    for entry in &table.entries {
        out.write_str("|")?;
        cell(out, &entry.label)?;
        entry.cells.iter().try_for_each(|it| cell(out, it.as_ref().map_or("", Row::text)))?;
        if has_notes {
            let plans = Some(report.labels(&entry.plans)).filter(|it| !it.is_empty());
            let note = Some(entry.note.clone()).filter(|it| !it.is_empty());
            let words: Vec<_> =
                plans.map(|it| format!("in {it}")).into_iter().chain(note).collect();
            out.write_str(" ")?;
            if !words.is_empty() {
                prose(out, Within::Cell, &words.join("; "))?;
            }
            out.write_str(" |")?;
        }
        out.write_str("\n")?;
    }
    Ok(())
}

fn cell(out: &mut impl Write, text: &str) -> fmt::Result {
    out.write_str(" ")?;
    if !text.is_empty() {
        code(out, Within::Cell, text)?;
    }
    out.write_str(" |")
}

/// Returns whether the gist of a group is all of it.
pub(super) fn is_short(group: &Group) -> bool {
    let is_flat = || group.parts.iter().flat_map(|part| &part.rows).all(|row| row.depth() == 0);
    first_rows(group).count() == group.rows() && is_flat()
}

/// Writes the first rows that all members have, the columns of their table, and how many more
/// rows there are.
pub(super) fn gist(
    out: &mut impl Write,
    within: Within,
    topic: Topic,
    group: &Group,
) -> fmt::Result {
    if let Some(value) = group.only_value().filter(|_| topic == Topic::Outputs) {
        return code(out, within, value.text());
    }
    let (mut rest, mut separator) = (group.rows(), "");
    for row in first_rows(group) {
        out.write_str(separator)?;
        code(out, within, &signed(row))?;
        (rest, separator) = (rest - 1, ", ");
    }
    if let Some(table) = group.table.as_ref().filter(|table| !table.columns.is_empty()) {
        let columns: Vec<_> = table.columns.iter().map(Row::text).collect();
        write!(out, "{separator}a table of ")?;
        code(out, within, &columns.join(", "))?;
        let own: usize = group.members.iter().map(|member| member.rows.len()).sum();
        let beneath: usize = table.entries.iter().map(|entry| entry.rows.len()).sum();
        (rest, separator) = (rest - own + beneath, ", ");
    }
    match (rest, separator) {
        (0, _) => Ok(()),
        (_, "") => out.write_str(&count(rest, "line")),
        _ => write!(out, ", {}", count(rest, "more line")),
    }
}

/// Returns the first rows that every member has in every plan, context aside, while they fit.
fn first_rows(group: &Group) -> impl Iterator<Item = &Row> {
    let shared = group.parts.iter().filter(|part| part.plans.is_empty());
    let rows = shared.flat_map(|part| &part.rows).filter(|row| row.sign() != Sign::Context);
    rows.take(GIST_ROWS).scan(GIST_BYTES, |room, row| {
        *room = room.checked_sub(row.text().len())?;
        Some(row)
    })
}

fn signed(row: &Row) -> String {
    format!("{} {}", row.sign().symbol(), row.text())
}
