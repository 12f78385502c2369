//! The `review` format: a digest, laid out for a terminal.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::output::{CREATE, Color, DELETE, Output, QUIET, READ, STRONG, UPDATE};
use super::totals;
use crate::digest::{Digest, Severity, Sign, Topic};
use crate::render::report::{Group, Preface, Report, Role, Row, Table};
use crate::tree::Action;

const INDENT: usize = 4;
/// After this many lines the totals have scrolled out of sight, and are repeated.
const LONG_REVIEW: usize = 80;

/// Writes a digest for a terminal: what changes and what should worry you, in few lines.
///
/// # Errors
///
/// If `out` fails.
pub fn review(digest: &Digest<'_>, color: Color, out: impl Write) -> io::Result<()> {
    review_within(digest, color, None, out)
}

/// Like [`review`], with lines wrapped at `width` columns.
pub(crate) fn review_within(
    digest: &Digest<'_>,
    color: Color,
    width: Option<usize>,
    mut out: impl Write,
) -> io::Result<()> {
    let report = Report::within(digest, width.unwrap_or(usize::MAX).saturating_sub(INDENT));
    let outcome = write(&report, Output::new(&mut out, color).wrapping(width));
    report.discard(digest);
    outcome
}

fn write(report: &Report, mut out: Output<'_>) -> io::Result<()> {
    if let Some(title) = &report.title {
        out.line(STRONG.underline(), title);
    }
    overviews(report, &mut out);
    notices(report, &[Severity::Error, Severity::Warning], &mut out);
    for section in &report.sections {
        let needs_title = section.topic != Topic::Changes
            || report.sections.first().is_some_and(|first| first.topic != Topic::Changes);
        if needs_title {
            out.newline();
            out.line(STRONG.underline(), &section.title);
        }
        section.prefaces.iter().for_each(|it| preface(report, it, &mut out));
        let mut is_packed = false;
        for group in &section.groups {
            let output = (section.topic == Topic::Outputs).then(|| group.only_value()).flatten();
            if !(is_packed && output.is_some()) && group.depth == 0 {
                out.newline();
            }
            is_packed = output.is_some();
            self::group(report, group, output, &mut out);
        }
    }
    modules(report, &mut out);
    notices(report, &[Severity::Note], &mut out);
    if out.lines() > LONG_REVIEW {
        out.newline();
        out.line(STRONG, &totals::title(report));
    }
    out.finish()
}

fn overviews(report: &Report, out: &mut Output<'_>) {
    if let Some(verdict) = &report.verdict {
        out.line(STRONG, verdict);
        out.newline();
    }
    let is_labelled = report.plans.len() > 1;
    let width = report.plans.iter().map(|plan| plan.label.width()).max().unwrap_or(0);
    for plan in &report.plans {
        if is_labelled {
            out.paint(READ, &plan.label);
            out.spaces(width - plan.label.width() + 2);
        }
        out.line(STRONG, &plan.headline);
    }
}

fn modules(report: &Report, out: &mut Output<'_>) {
    let Some(width) = report.modules.iter().map(|(name, _)| name.width()).max() else { return };
    out.newline();
    out.line(STRONG.underline(), "By module");
    out.newline();
    for (name, counts) in &report.modules {
        out.paint(STRONG, name);
        out.spaces(width - name.width() + 2);
        out.line(Style::new(), counts);
    }
}

fn notices(report: &Report, severities: &[Severity], out: &mut Output<'_>) {
    for (label, notice) in report.notices.iter().filter(|it| severities.contains(&it.1.severity)) {
        out.notice(notice, &label.as_ref().map(|it| format!(" in {it}")).unwrap_or_default());
    }
}

fn preface(report: &Report, preface: &Preface, out: &mut Output<'_>) {
    out.newline();
    out.paint(STRONG, &preface.text);
    remarks(report, &preface.plans, "", QUIET, out);
    out.newline();
    rows(&preface.rows, INDENT, out);
}

fn group(report: &Report, group: &Group, value: Option<&Row>, out: &mut Output<'_>) {
    let style = match &group.action {
        action if action.is_destructive() => DELETE,
        Action::Create => CREATE,
        Action::Read | Action::Invoke | Action::NoOp => READ,
        _ => UPDATE,
    };
    let margin = INDENT * (group.depth + 1);
    let mut likeness = group.likeness.as_deref();
    let captions =
        group.table.as_ref().map_or(&*group.captions, |it| std::slice::from_ref(&it.caption));
    for caption in captions {
        out.spaces(margin - INDENT);
        out.paint(style.bold(), group.action.symbol());
        out.push(" ");
        out.paint(STRONG, &caption.address);
        if let Some(value) = value {
            out.push(" = ");
            pieces(value, out);
            return out.newline();
        }
        let note_style = if style == DELETE { DELETE } else { QUIET };
        remarks(report, &caption.plans, &caption.note, note_style, out);
        if let Some(likeness) = likeness.take_if(|_| captions.len() == 1) {
            out.push(if caption.note.is_empty() { "    " } else { "; " });
            out.paint(QUIET, likeness);
        }
        out.newline();
        for keys in &caption.keys {
            out.spaces(margin + 2);
            out.line(STRONG, keys);
        }
    }
    if let Some(likeness) = likeness {
        out.spaces(margin);
        out.line(QUIET, &format!("{likeness}{}", if group.parts.is_empty() { "" } else { ":" }));
    }
    for part in &group.parts {
        if !part.plans.is_empty() {
            out.spaces(margin);
            out.line(READ, &format!("only in {}:", report.labels(&part.plans)));
        }
        rows(&part.rows, margin + if part.plans.is_empty() { 0 } else { 2 }, out);
    }
    if let Some(table) = &group.table {
        self::table(report, table, margin, out);
    }
    if let Some(followers) = &group.followers {
        out.spaces(margin);
        out.line(STRONG, &format!("{followers}:"));
    }
}

/// Writes what follows an address on its line.
fn remarks(report: &Report, plans: &[usize], note: &str, style: Style, out: &mut Output<'_>) {
    if !plans.is_empty() {
        out.paint(READ, &format!("  [{}]", report.labels(plans)));
    }
    if !note.is_empty() {
        out.push("    ");
        out.paint(style, note);
    }
}

fn table(report: &Report, table: &Table, margin: usize, out: &mut Output<'_>) {
    let width = |cell: &Option<Row>| cell.as_ref().map_or(0, |cell| cell.text().width());
    let labels = table.entries.iter().map(|entry| entry.label.width()).max().unwrap_or_default();
    let mut widths: Vec<_> = table.columns.iter().map(|it| 2 + it.text().width()).collect();
    for entry in &table.entries {
        widths.iter_mut().zip(&entry.cells).for_each(|(most, it)| *most = width(it).max(*most));
    }
    // Padding is written before the next text, so that no line ends in spaces.
    let mut padding = margin + labels;
    for (column, width) in table.columns.iter().zip(&widths) {
        out.spaces(padding + Table::GAP);
        signed(column, out);
        padding = width - 2 - column.text().width();
    }
    if !table.columns.is_empty() {
        out.newline();
    }
    for entry in &table.entries {
        out.spaces(margin);
        out.paint(STRONG, &entry.label);
        padding = labels - entry.label.width();
        for (cell, most) in entry.cells.iter().zip(&widths) {
            padding += Table::GAP;
            if let Some(cell) = cell {
                out.spaces(std::mem::take(&mut padding));
                pieces(cell, out);
            }
            padding += most - width(cell);
        }
        out.spaces(if entry.note.is_empty() || widths.is_empty() { 0 } else { padding });
        remarks(report, &entry.plans, &entry.note, UPDATE, out);
        out.newline();
        rows(&entry.rows, margin + 2, out);
    }
}

fn rows(rows: &[Row], margin: usize, out: &mut Output<'_>) {
    for row in rows {
        out.spaces(margin + 2 * row.depth());
        signed(row, out);
        out.newline();
    }
}

fn signed(row: &Row, out: &mut Output<'_>) {
    let style = match row.sign() {
        Sign::Create => CREATE,
        Sign::Delete => DELETE,
        Sign::Update => UPDATE,
        _ => QUIET,
    };
    out.paint(style, row.sign().symbol());
    out.push(" ");
    pieces(row, out);
}

fn pieces(row: &Row, out: &mut Output<'_>) {
    for (role, text) in row.pieces() {
        let style = match role {
            Role::Old => DELETE,
            Role::OldWords => DELETE.invert(),
            Role::New => CREATE,
            Role::NewWords => CREATE.invert(),
            Role::Note => QUIET,
            Role::Cause => DELETE.bold(),
            _ => Style::new(),
        };
        out.paint(style, text);
    }
}
