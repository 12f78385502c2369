//! Puts the pieces of a report in order, and says which are missing.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;

use super::blocks::{self, Table};
use super::inert::{Within, prose};
use super::outline::{Amount, GroupOutline, Outline};
use crate::digest::Severity;
use crate::plural::count;
use crate::render::totals;

impl Display for Outline<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("### ")?;
        prose(out, Within::Markdown, &totals::title(self.report))?;
        out.write_str("\n")?;
        let plans = &self.report.plans;
        if plans.len() > 1 || plans.iter().any(|plan| plan.summary.has_changes()) {
            self.table(out)?;
        }
        for piece in &self.notices {
            blocks::notice(out, piece.content.0, piece.content.1, piece.amount)?;
        }
        for (section, (_, entries)) in self.report.sections.iter().zip(&self.sections) {
            writeln!(out, "\n#### {}", section.title)?;
            section.prefaces.iter().try_for_each(|preface| blocks::preface(out, preface))?;
            self.section(out, entries)?;
            unlisted(out, entries)?;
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
        for entry in entries.iter().filter(|entry| missing(entry) < entry.members.len()) {
            let (starts_in_list, ends_in_list) = blocks::list_ends(entry);
            if !(is_in_list && starts_in_list) {
                out.write_str("\n")?;
            }
            blocks::entry(out, self.report, entry, entry.body)?;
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
        let remarks = self.entries().flat_map(|entry| &entry.members).filter(|piece| {
            let member = piece.content;
            piece.amount != Amount::Whole && !(member.note.is_empty() && member.plans.is_empty())
        });
        let bodies =
            (self.entries().filter(|entry| entry.has_body() && entry.body != Amount::Whole))
                .map(|entry| entry.members.len());
        let counts = [
            ("", notices(Severity::Error), "error"),
            ("", notices(Severity::Warning), "warning"),
            ("", notices(Severity::Note), "note"),
            ("", messages.sum(), "message line"),
            ("the totals of ", rows.count(), "plan"),
            ("", self.entries().map(missing).sum(), "address"),
            ("the remarks on ", remarks.count(), "address"),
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
    entry.members.iter().filter(|member| member.amount == Amount::Nothing).count()
}
