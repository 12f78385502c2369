//! The Markdown of each piece that a report can do without.

use std::fmt::{self, Write};
use std::slice;

use super::inert::{Within, code, fence, prose};
use super::outline::{Amount, GroupOutline};
use crate::digest::{Notice, Sign, Topic};
use crate::plural::count;
use crate::render::report::{self, Group, Member, Overview, Preface, Report, Row};
use crate::render::totals::{self, Column};

/// The table of totals.
pub(super) struct Table<'a> {
    report: &'a Report,
    columns: Vec<Column>,
}

impl<'a> Table<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        Self { report, columns: totals::columns(&report.plans) }
    }

    pub(super) fn head(&self, out: &mut impl Write) -> fmt::Result {
        let is_labelled = self.report.plans.len() > 1;
        out.write_str(if is_labelled { "| Plan |" } else { "|" })?;
        self.columns.iter().try_for_each(|column| write!(out, " {} |", column.title))?;
        out.write_str(if is_labelled { "\n|:--|" } else { "\n|" })?;
        writeln!(out, "{}", "--:|".repeat(self.columns.len()))
    }

    pub(super) fn plan(&self, out: &mut impl Write, plan: &Overview) -> fmt::Result {
        out.write_str("| ")?;
        code(out, Within::Cell, &plan.label)?;
        if let Some(severity) = plan.trouble {
            write!(out, " **{}**", severity.label())?;
        }
        out.write_str(" ")?;
        self.numbers(out, slice::from_ref(plan))
    }

    /// Writes the last row: the only plan, or the sum of several.
    pub(super) fn foot(&self, out: &mut impl Write) -> fmt::Result {
        if totals::has_sum(self.report) {
            out.write_str("| **All** ")?;
        } else if self.report.plans.len() > 1 {
            return Ok(());
        }
        self.numbers(out, &self.report.plans)
    }

    fn numbers(&self, out: &mut impl Write, plans: &[Overview]) -> fmt::Result {
        for column in &self.columns {
            let total = column.total(plans);
            let stress = if column.is_destructive && total > 0 { "**" } else { "" };
            write!(out, "| {stress}{total}{stress} ")?;
        }
        out.write_str("|\n")
    }
}

pub(super) fn notice(
    out: &mut impl Write,
    label: Option<&str>,
    notice: &Notice,
    amount: Amount,
) -> fmt::Result {
    if amount == Amount::Nothing {
        return Ok(());
    }
    write!(out, "\n> **{}**", notice.severity.label())?;
    if let Some(label) = label {
        out.write_str(" in ")?;
        code(out, Within::Markdown, label)?;
    }
    out.write_str(": ")?;
    prose(out, Within::Markdown, &notice.title.to_string())?;
    out.write_str(".\n")?;
    if amount == Amount::Whole && !notice.details.is_empty() {
        let fence = fence(notice.details.iter().map(String::as_str));
        writeln!(out, "> {fence}text")?;
        report::details(notice).try_for_each(|detail| writeln!(out, "> {detail}"))?;
        writeln!(out, "> {fence}")?;
    }
    Ok(())
}

/// Writes an address as an item of a list.
pub(super) fn member(
    out: &mut impl Write,
    report: &Report,
    group: &Group,
    member: &Member,
    amount: Amount,
) -> fmt::Result {
    if amount == Amount::Nothing {
        return Ok(());
    }
    out.write_str("- ")?;
    heading(out, Within::Markdown, report, group, member, amount)?;
    out.write_str("\n")
}

/// Returns whether an entry starts with an item of a list, and whether it ends with one.
pub(super) fn list_ends(entry: &GroupOutline<'_>) -> (bool, bool) {
    match Shape::of(entry, entry.body) {
        Shape::List | Shape::Value(..) => (true, true),
        Shape::ListThenBlock => (true, false),
        Shape::Block(_) | Shape::ListInBlock(_) => (false, false),
    }
}

/// Writes a group, with `body` of its lines.
pub(super) fn entry(
    out: &mut impl Write,
    report: &Report,
    entry: &GroupOutline<'_>,
    body: Amount,
) -> fmt::Result {
    let group = entry.group;
    let likeness = group.likeness.as_deref().unwrap_or_default();
    match Shape::of(entry, body) {
        Shape::List => {
            list(out, report, entry)?;
            if body == Amount::Brief {
                let comma = if likeness.is_empty() { "" } else { ", " };
                write!(out, "  _({} left out{comma}", count(group.rows(), "line"))?;
                if !likeness.is_empty() {
                    prose(out, Within::Markdown, likeness)?;
                }
                out.write_str(")_\n")?;
            }
            return Ok(());
        }
        Shape::Value(member, line) => {
            out.write_str("- ")?;
            heading(out, Within::Markdown, report, group, member, Amount::Whole)?;
            out.write_str(": ")?;
            code(out, Within::Markdown, line.text())?;
            return out.write_str("\n");
        }
        Shape::Block(member) => {
            out.write_str("<details><summary>")?;
            heading(out, Within::Html, report, group, member, Amount::Whole)?;
            if !likeness.is_empty() {
                out.write_str(", ")?;
                prose(out, Within::Html, likeness)?;
            }
            out.write_str("</summary>\n")?;
        }
        Shape::ListThenBlock => {
            list(out, report, entry)?;
            out.write_str("\n<details><summary>")?;
            prose(out, Within::Html, &totals::sentence(likeness))?;
            out.write_str("</summary>\n")?;
        }
        Shape::ListInBlock(first) => {
            out.write_str("<details><summary>")?;
            code(out, Within::Html, &format!("{} {}", group.action.symbol(), first.address))?;
            write!(out, " and {} more: ", group.members.len() - 1)?;
            prose(out, Within::Html, likeness)?;
            out.write_str("</summary>\n\n")?;
            list(out, report, entry)?;
        }
    }
    diff(out, report, group)?;
    out.write_str("\n</details>\n")
}

/// How a group is laid out.
enum Shape<'a> {
    /// Addresses alone.
    List,
    /// An output with its value beside it.
    Value(&'a Member, &'a Row),
    /// A collapsible block under its one address.
    Block(&'a Member),
    /// Addresses that must be in plain sight, then a collapsible block.
    ListThenBlock,
    /// A collapsible block that holds the addresses, under the first of them.
    ListInBlock(&'a Member),
}

impl<'a> Shape<'a> {
    fn of(entry: &GroupOutline<'a>, body: Amount) -> Self {
        let group = entry.group;
        match (group.members.as_slice(), group.rows()) {
            _ if body != Amount::Whole => Self::List,
            ([], _) | (_, 0) => Self::List,
            ([member], _) => match group.only_value() {
                Some(line) if entry.topic == Topic::Outputs => Self::Value(member, line),
                _ => Self::Block(member),
            },
            _ if totals::is_destructive(entry.topic, group) => Self::ListThenBlock,
            ([first, ..], _) => Self::ListInBlock(first),
        }
    }
}

fn list(out: &mut impl Write, report: &Report, entry: &GroupOutline<'_>) -> fmt::Result {
    let mut members = entry.members.iter();
    members.try_for_each(|piece| member(out, report, entry.group, piece.content, piece.amount))
}

fn heading(
    out: &mut impl Write,
    within: Within,
    report: &Report,
    group: &Group,
    member: &Member,
    amount: Amount,
) -> fmt::Result {
    code(out, within, &format!("{} {}", group.action.symbol(), member.address))?;
    if !member.plans.is_empty() {
        out.write_str(" in ")?;
        if amount == Amount::Whole {
            code(out, within, &report.labels(&member.plans))?;
        } else {
            out.write_str(&count(member.plans.len(), "plan"))?;
        }
    }
    if amount == Amount::Whole && !member.note.is_empty() {
        out.write_str(": ")?;
        prose(out, within, &member.note)?;
    }
    Ok(())
}

/// Writes a `diff` block. Column 0 is always ours, so a dash in a value is never coloured.
fn diff(out: &mut impl Write, report: &Report, group: &Group) -> fmt::Result {
    let shared = group.parts.iter().map(|part| (report.labels(&part.plans), &part.rows));
    let own = group.members.iter().map(|member| (member.address.clone(), &member.rows));
    rows(out, &shared.chain(own).filter(|(_, rows)| !rows.is_empty()).collect::<Vec<_>>())
}

pub(super) fn preface(out: &mut impl Write, preface: &Preface) -> fmt::Result {
    out.write_str("\n> ")?;
    prose(out, Within::Markdown, &preface.text)?;
    out.write_str("\n")?;
    if preface.rows.is_empty() { Ok(()) } else { rows(out, &[(String::new(), &preface.rows)]) }
}

/// Writes rows, each run under the names of those that alone have it.
fn rows(out: &mut impl Write, runs: &[(String, &Vec<Row>)]) -> fmt::Result {
    let lines = runs.iter().flat_map(|run| run.1).map(Row::text);
    let fence = fence(lines.chain(runs.iter().map(|run| run.0.as_str())));
    writeln!(out, "\n{fence}diff")?;
    for (owners, rows) in runs {
        if !owners.is_empty() {
            writeln!(out, "@@ only in {owners} @@")?;
        }
        for line in *rows {
            let sign = if line.sign() == Sign::Update { "!" } else { line.sign().symbol() };
            writeln!(out, "{sign} {:indent$}{}", "", line.text(), indent = 2 * line.depth())?;
        }
    }
    writeln!(out, "{fence}")
}
