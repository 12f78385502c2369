//! The Markdown of a group: its addresses, and its rows in sight or behind a click.

use std::fmt::{self, Write};

use super::body;
use super::inert::{Within, code, prose};
use super::outline::{Amount, GroupOutline};
use crate::digest::Topic;
use crate::plural::count;
use crate::render::report::{Caption, Group, Report};
use crate::render::totals;

/// How a group is laid out.
enum Shape<'a> {
    /// Addresses alone.
    List,
    /// One caption with all its rows beside it.
    Short(&'a Caption),
    /// Captions, and then the body in sight.
    Open(&'a [Caption]),
    /// Captions that must be in plain sight, then a collapsible block.
    ListThenBlock,
    /// A collapsible block under its first caption. If that says less than all, they are inside.
    Block(&'a Caption, &'a [Caption]),
}

impl<'a> Shape<'a> {
    fn of(entry: &GroupOutline<'a>, body: Amount) -> Self {
        let group = entry.group;
        // A table names the members itself.
        let captions =
            group.table.as_ref().map_or(&*group.captions, |it| std::slice::from_ref(&it.caption));
        let is_output = entry.topic == Topic::Outputs && group.only_value().is_some();
        let is_in_line = |caption: &Caption| caption.keys.is_empty();
        match captions {
            _ if body != Amount::Whole || !entry.has_body() => Self::List,
            [only] if is_output => Self::Short(only),
            _ if entry.is_open => Self::Open(captions),
            [only] if body::is_short(group) => Self::Short(only),
            [only] if is_in_line(only) && group.table.is_none() => Self::Block(only, &[]),
            _ if totals::is_destructive(entry.topic, group) => Self::ListThenBlock,
            [only] if is_in_line(only) => Self::Block(only, &[]),
            [first, ..] => Self::Block(first, captions),
            [] => Self::List,
        }
    }
}

/// Returns whether a group starts with an item of a list, and whether it ends with one.
pub(super) fn list_ends(entry: &GroupOutline<'_>) -> (bool, bool) {
    match Shape::of(entry, entry.body) {
        Shape::List | Shape::Short(_) => (true, true),
        Shape::Open(_) | Shape::ListThenBlock => (true, false),
        Shape::Block(..) => (false, false),
    }
}

/// Writes a group, with `body` of its rows.
pub(super) fn group(
    out: &mut impl Write,
    report: &Report,
    entry: &GroupOutline<'_>,
    body: Amount,
) -> fmt::Result {
    let group = entry.group;
    let writer = Captions { report, group };
    let shown = |out: &mut _| {
        entry.captions.iter().try_for_each(|it| writer.item(out, it.content, it.amount))
    };
    let whole = |out: &mut _, captions: &[Caption]| {
        captions.iter().try_for_each(|caption| writer.item(out, caption, Amount::Whole))
    };
    match Shape::of(entry, body) {
        Shape::List => {
            shown(out)?;
            let left_out =
                (body == Amount::Brief).then(|| count(group.rows(), "line") + " left out");
            let remarks = left_out.iter().chain(&group.likeness).chain(&group.followers);
            aside(out, remarks.filter(|_| body != Amount::Nothing))
        }
        Shape::Short(caption) => {
            out.write_str("- ")?;
            writer.heading(out, Within::Markdown, caption, Amount::Whole)?;
            out.write_str(": ")?;
            body::gist(out, Within::Markdown, entry.topic, group)?;
            out.write_str("\n")?;
            keys(out, caption)?;
            aside(out, group.likeness.iter().chain(&group.followers))
        }
        Shape::Open(captions) => {
            whole(out, captions)?;
            aside(out, group.likeness.iter().chain(&group.followers))?;
            body::write(out, report, group)
        }
        Shape::ListThenBlock => {
            shown(out)?;
            out.write_str("\n<details><summary>")?;
            summary_end(out, entry)?;
            body::write(out, report, group)?;
            out.write_str("\n</details>\n")
        }
        Shape::Block(first, inside) => {
            out.write_str("<details><summary>")?;
            writer.heading(out, Within::Html, first, Amount::Whole)?;
            if inside.len() > 1 {
                write!(out, " and {} more", group.members.len() - first.members.len())?;
            }
            out.write_str(": ")?;
            summary_end(out, entry)?;
            out.write_str(if inside.is_empty() { "" } else { "\n" })?;
            whole(out, inside)?;
            body::write(out, report, group)?;
            out.write_str("\n</details>\n")
        }
    }
}

/// Writes what can be known of a collapsed body without a click.
fn summary_end(out: &mut impl Write, entry: &GroupOutline<'_>) -> fmt::Result {
    body::gist(out, Within::Html, entry.topic, entry.group)?;
    let Group { likeness, followers, members, .. } = entry.group;
    // The note of a sole member is in sight, and says it in full.
    let differences = entry.differences.iter().filter(|_| members.len() > 1);
    for remark in differences.chain(likeness).chain(followers) {
        out.write_str("; ")?;
        prose(out, Within::Html, remark)?;
    }
    out.write_str("</summary>\n")
}

/// Writes remarks on a whole group, under its last item.
fn aside<'r>(out: &mut impl Write, remarks: impl Iterator<Item = &'r String>) -> fmt::Result {
    let remarks = remarks.map(String::as_str).collect::<Vec<_>>().join("; ");
    if remarks.is_empty() {
        return Ok(());
    }
    out.write_str("  _(")?;
    prose(out, Within::Markdown, &remarks)?;
    out.write_str(")_\n")
}

fn keys(out: &mut impl Write, caption: &Caption) -> fmt::Result {
    // Backticks at the start of a line could open a fence, so the keys start with a word.
    if !caption.keys.is_empty() {
        out.write_str("  with the keys ")?;
        code(out, Within::Markdown, &caption.keys.join(" "))?;
        out.write_str("\n")?;
    }
    Ok(())
}

/// Writes the captions of one group.
pub(super) struct Captions<'a> {
    pub(super) report: &'a Report,
    pub(super) group: &'a Group,
}

impl Captions<'_> {
    /// Writes a caption as an item of a list.
    pub(super) fn item(
        &self,
        out: &mut impl Write,
        caption: &Caption,
        amount: Amount,
    ) -> fmt::Result {
        if amount == Amount::Nothing {
            return Ok(());
        }
        out.write_str("- ")?;
        self.heading(out, Within::Markdown, caption, amount)?;
        out.write_str("\n")?;
        keys(out, caption)
    }

    fn heading(
        &self,
        out: &mut impl Write,
        within: Within,
        caption: &Caption,
        amount: Amount,
    ) -> fmt::Result {
        out.write_str(&"↳ ".repeat(self.group.depth))?;
        code(out, within, &format!("{} {}", self.group.action.symbol(), caption.address))?;
        if !caption.plans.is_empty() {
            out.write_str(" in ")?;
            if amount == Amount::Whole {
                code(out, within, &self.report.labels(&caption.plans))?;
            } else {
                out.write_str(&count(caption.plans.len(), "plan"))?;
            }
        }
        if amount == Amount::Whole && !caption.note.is_empty() {
            out.write_str(": ")?;
            prose(out, within, &caption.note)?;
        }
        Ok(())
    }
}
