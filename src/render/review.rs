//! The `review` format: a digest, laid out for a terminal.

use std::io::{self, Write};

use anstyle::Style;

use super::output::{CREATE, Color, DELETE, Output, QUIET, READ, STRONG, UPDATE};
use crate::digest::{Digest, Group, Line, Role, Severity, Sign, Topic};
use crate::plural;
use crate::tree::Action;

/// Writes a digest for a terminal: what changes and what should worry you, in few lines.
///
/// # Errors
///
/// If `out` fails.
pub fn review(digest: &Digest, color: Color, mut out: impl Write) -> io::Result<()> {
    let mut out = Output::new(&mut out, color);
    overviews(digest, &mut out);
    notices(digest, &[Severity::Error, Severity::Warning], &mut out);
    for section in &digest.sections {
        let needs_title = section.topic != Topic::Changes
            || digest.sections.first().is_some_and(|first| first.topic != Topic::Changes);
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
            self::group(digest, group, output, &mut out);
        }
    }
    notices(digest, &[Severity::Note], &mut out);
    out.finish()
}

fn overviews(digest: &Digest, out: &mut Output<'_>) {
    if let Some(verdict) = &digest.verdict {
        out.line(STRONG, verdict);
        out.newline();
    }
    let is_labelled = digest.plans.len() > 1;
    let width = digest.plans.iter().map(|plan| plan.label.chars().count()).max().unwrap_or(0);
    for plan in &digest.plans {
        if is_labelled {
            out.paint(READ, &plan.label);
            out.spaces(width - plan.label.chars().count() + 2);
        }
        out.line(STRONG, &plan.headline);
    }
}

fn notices(digest: &Digest, severities: &[Severity], out: &mut Output<'_>) {
    for plan in &digest.plans {
        let place =
            if digest.plans.len() > 1 { format!(" in {}", plan.label) } else { String::new() };
        for notice in plan.notices.iter().filter(|notice| severities.contains(&notice.severity)) {
            out.notice(notice, &place);
        }
    }
}

fn group(digest: &Digest, group: &Group, value: Option<&Line>, out: &mut Output<'_>) {
    let style = match &group.action {
        action if action.destroys() || action.replaces() => DELETE,
        Action::Create => CREATE,
        Action::Read | Action::Invoke | Action::NoOp => READ,
        _ => UPDATE,
    };
    for member in &group.members {
        out.paint(style.bold(), group.symbol());
        out.push(" ");
        out.paint(STRONG, &member.address);
        if let Some(value) = value {
            out.push(" = ");
            return pieces(value, out);
        }
        if !member.plans.is_empty() {
            out.paint(READ, &format!("  [{}]", digest.labels(&member.plans)));
        }
        if !member.note.is_empty() {
            out.push("    ");
            out.paint(if style == DELETE { DELETE } else { QUIET }, &member.note);
        }
        out.newline();
    }
    if group.members.len() > 1 && !group.parts.is_empty() {
        out.line(QUIET, &format!("    the same on {}:", plural::all(group.members.len())));
    }
    for part in &group.parts {
        if !part.plans.is_empty() {
            out.line(READ, &format!("    only in {}:", digest.labels(&part.plans)));
        }
        let margin = if part.plans.is_empty() { 4 } else { 6 };
        for line in &part.lines {
            out.spaces(margin + 2 * line.depth());
            let style = match line.sign() {
                Sign::Create => CREATE,
                Sign::Delete => DELETE,
                Sign::Update => UPDATE,
                _ => QUIET,
            };
            out.paint(style, line.sign().symbol());
            out.push(" ");
            pieces(line, out);
        }
    }
}

fn pieces(line: &Line, out: &mut Output<'_>) {
    for (role, text) in line.pieces() {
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
