//! The Markdown of what stands before the changes: totals, notices and prefaces.

use std::fmt::{self, Write};
use std::slice;

use super::body;
use super::inert::{Within, code, fence, prose};
use super::outline::Amount;
use crate::digest::Notice;
use crate::render::report::{self, Overview, Preface, Report};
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
    match label {
        Some(report::EACH_PLAN) => write!(out, " in {}", report::EACH_PLAN)?,
        Some(names) => out.write_str(" in ").and_then(|()| code(out, Within::Markdown, names))?,
        None => {}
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

pub(super) fn preface(
    out: &mut impl Write,
    report: &Report,
    preface: &Preface,
    amount: Amount,
) -> fmt::Result {
    if amount == Amount::Nothing {
        return Ok(());
    }
    // Each sentence starts with a word of ours, so it may start a line.
    out.write_str("\n")?;
    prose(out, Within::Markdown, &preface.text)?;
    if !preface.plans.is_empty() {
        out.write_str(" In ")?;
        code(out, Within::Markdown, &report.labels(&preface.plans))?;
    }
    out.write_str("\n")?;
    body::diff(out, [(String::new(), preface.rows.as_slice())].into_iter())
}
