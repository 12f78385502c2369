//! The `review` format: a digest, laid out for a terminal.

use std::io::{self, Write};

use anstyle::Style;

use super::output::{CREATE, Color, DELETE, Output, QUIET, READ, STRONG, UPDATE};
use crate::digest::{Digest, Severity, Sign, Topic};
use crate::render::report::{Group, Report, Role, Row};
use crate::tree::Action;

/// Writes a digest for a terminal: what changes and what should worry you, in few lines.
///
/// # Errors
///
/// If `out` fails.
pub fn review(digest: &Digest<'_>, color: Color, mut out: impl Write) -> io::Result<()> {
    let report = &Report::new(digest);
    let mut out = Output::new(&mut out, color);
    overviews(report, &mut out);
    notices(report, &[Severity::Error, Severity::Warning], &mut out);
    for section in &report.sections {
        let needs_title = section.topic != Topic::Changes
            || report.sections.first().is_some_and(|first| first.topic != Topic::Changes);
        if needs_title {
            out.newline();
            out.line(STRONG.underline(), section.topic.title());
        }
        let mut is_packed = false;
        for group in &section.groups {
            let output = (section.topic == Topic::Outputs).then(|| group.only_value()).flatten();
            if !(is_packed && output.is_some()) {
                out.newline();
            }
            is_packed = output.is_some();
            self::group(report, group, output, &mut out);
        }
    }
    notices(report, &[Severity::Note], &mut out);
    out.finish()
}

fn overviews(report: &Report, out: &mut Output<'_>) {
    if let Some(verdict) = &report.verdict {
        out.line(STRONG, verdict);
        out.newline();
    }
    let is_labelled = report.plans.len() > 1;
    let width = report.plans.iter().map(|plan| plan.label.chars().count()).max().unwrap_or(0);
    for plan in &report.plans {
        if is_labelled {
            out.paint(READ, &plan.label);
            out.spaces(width - plan.label.chars().count() + 2);
        }
        out.line(STRONG, &plan.headline);
    }
}

fn notices(report: &Report, severities: &[Severity], out: &mut Output<'_>) {
    for (label, notice) in report.notices.iter().filter(|it| severities.contains(&it.1.severity)) {
        out.notice(notice, &label.as_ref().map(|it| format!(" in {it}")).unwrap_or_default());
    }
}

fn group(report: &Report, group: &Group, value: Option<&Row>, out: &mut Output<'_>) {
    let style = match &group.action {
        action if action.is_destructive() => DELETE,
        Action::Create => CREATE,
        Action::Read | Action::Invoke | Action::NoOp => READ,
        _ => UPDATE,
    };
    for member in &group.members {
        out.paint(style.bold(), group.action.symbol());
        out.push(" ");
        out.paint(STRONG, &member.address);
        if let Some(value) = value {
            out.push(" = ");
            return pieces(value, out);
        }
        if !member.plans.is_empty() {
            out.paint(READ, &format!("  [{}]", report.labels(&member.plans)));
        }
        if !member.note.is_empty() {
            out.push("    ");
            out.paint(if style == DELETE { DELETE } else { QUIET }, &member.note);
        }
        out.newline();
    }
    if let Some(likeness) = &group.likeness {
        out.line(QUIET, &format!("    {likeness}:"));
    }
    for part in &group.parts {
        if !part.plans.is_empty() {
            out.line(READ, &format!("    only in {}:", report.labels(&part.plans)));
        }
        let margin = if part.plans.is_empty() { 4 } else { 6 };
        for row in &part.rows {
            out.spaces(margin + 2 * row.depth());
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
    }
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
    out.newline();
}
