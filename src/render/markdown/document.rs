//! Puts the pieces of a report in order, and says which are missing.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;

use super::blocks::{self, Table};
use super::group;
use super::inert::{Within, prose};
use super::outline::{Amount, GroupOutline, Outline, Piece};
use crate::digest::Severity;
use crate::plural::count;
use crate::render::report::Caption;
use crate::render::totals;

impl Display for Outline<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        marker(out, self.report.title.as_deref())?;
        out.write_str("### ")?;
        if let Some(title) = &self.report.title {
            prose(out, Within::Markdown, title)?;
            out.write_str(": ")?;
        }
        prose(out, Within::Markdown, &totals::title(self.report))?;
        out.write_str("\n")?;
        let plans = &self.report.plans;
        if plans.len() > 1 || plans.iter().any(|plan| plan.summary.has_changes()) {
            self.table(out)?;
        }
        for piece in &self.notices {
            blocks::notice(out, piece.content.0, piece.content.1, piece.amount)?;
        }
        for section in &self.sections {
            writeln!(out, "\n#### {}", section.title)?;
            for piece in &section.prefaces {
                blocks::preface(out, self.report, piece.content, piece.amount)?;
            }
            self.section(out, &section.groups)?;
            unlisted(out, &section.groups)?;
        }
        self.left_out(out)
    }
}

impl Outline<'_> {
    fn table(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let table = Table::new(self.report);
        out.write_str("\n")?;
        table.head(out)?;
        for row in self.rows.iter().filter(|row| row.amount == Amount::Whole) {
            table.plan(out, row.content)?;
        }
        table.foot(out)
    }

    fn section(&self, out: &mut Formatter<'_>, entries: &[GroupOutline<'_>]) -> fmt::Result {
        let mut is_in_list = false;
        for entry in entries.iter().filter(|entry| missing(entry) < entry.group.members.len()) {
            let (starts_in_list, ends_in_list) = group::list_ends(entry);
            if !(is_in_list && starts_in_list) {
                out.write_str("\n")?;
            }
            group::group(out, self.report, entry, entry.body)?;
            is_in_list = ends_in_list;
        }
        Ok(())
    }

    /// Writes the closing remark. No count in it grows when more is shown.
    fn left_out(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let notices = |severity| {
            let missing = self.notices.iter().filter(|piece| piece.amount == Amount::Nothing);
            missing.filter(|piece| piece.content.1.severity == severity).count()
        };
        let messages = (self.notices.iter().filter(|piece| piece.amount != Amount::Whole))
            .map(|piece| piece.content.1.details.len());
        let rows = self.rows.iter().filter(|row| row.amount != Amount::Whole);
        let lacks_remark = |piece: &Piece<&Caption>| {
            let Caption { note, plans, .. } = piece.content;
            piece.amount != Amount::Whole && !(note.is_empty() && plans.is_empty())
        };
        let remarks = self.entries().map(|entry| entry.addresses(lacks_remark));
        let prefaces = self.sections.iter().flat_map(|section| &section.prefaces);
        let prefaces = prefaces.filter(|piece| piece.amount != Amount::Whole);
        let bodies =
            (self.entries().filter(|entry| entry.has_body() && entry.body != Amount::Whole))
                .map(|entry| entry.group.members.len());
        let counts = [
            ("", notices(Severity::Error), "error"),
            ("", notices(Severity::Warning), "warning"),
            ("", notices(Severity::Note), "note"),
            ("", messages.sum(), "message line"),
            ("the totals of ", rows.count(), "plan"),
            ("", self.entries().map(missing).sum(), "address"),
            ("the remarks on ", remarks.sum(), "address"),
            ("", prefaces.count(), "summary line"),
            ("the details of ", bodies.sum(), "change"),
        ];
        let phrases: Vec<_> = (counts.iter().filter(|count| count.1 > 0))
            .map(|&(what, number, noun)| format!("{what}{}", count(number, noun)))
            .collect();
        if phrases.is_empty() {
            return Ok(());
        }
        let phrases = phrases.join(", ");
        writeln!(out, "\n**Left out to fit:** {phrases}. `--format review` has no limit.")
    }
}

/// Counts, by action, the addresses of a section that are not listed.
fn unlisted(out: &mut Formatter<'_>, entries: &[GroupOutline<'_>]) -> fmt::Result {
    let mut counts = IndexMap::<_, usize>::new();
    for entry in entries.iter().filter(|entry| missing(entry) > 0) {
        *counts.entry(totals::kind(&entry.group.action)).or_default() += missing(entry);
    }
    if counts.is_empty() {
        return Ok(());
    }
    let counts: Vec<_> = counts.iter().map(|(kind, number)| format!("{number} × {kind}")).collect();
    writeln!(out, "\n_Not listed: {}._", counts.join(", "))
}

fn missing(entry: &GroupOutline<'_>) -> usize {
    entry.addresses(|caption| caption.amount == Amount::Nothing)
}

/// Writes the hidden line by which a script finds its comment: `<!-- plandiff prod_eu -->`.
fn marker(out: &mut Formatter<'_>, title: Option<&str>) -> fmt::Result {
    let name = title.map(|title| title.replace(|c: char| !c.is_alphanumeric(), "_") + " ");
    writeln!(out, "<!-- plandiff {}-->", name.unwrap_or_default())
}
