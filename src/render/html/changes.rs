//! The sections of the page: addresses, each with a tree of lines.
//!
//! A page may have 100,000 lines, so a line is one element with a one-letter class, and end tags
//! that HTML implies are left out.

use super::anchors::{self, Anchors};
use super::push_text;
use crate::digest::{Sign, Topic};
use crate::render::output::Output;
use crate::render::report::{Group, Member, Report, Role, Row};
use crate::render::totals;

/// A longer body starts closed.
const MOST_OPEN_LINES: usize = 150;
/// A browser lays out only what is open, so past this many open lines every body starts closed.
const MOST_OPEN_LINES_IN_PAGE: usize = 2000;
/// A group's further addresses are folded, unless they are destroyed or replaced.
const MOST_OPEN_MEMBERS: usize = 5;

pub(super) fn sections(report: &Report, out: &mut Output<'_>) {
    let mut page = Page { report, out, anchors: Anchors::default(), open_lines: 0 };
    for section in &report.sections {
        let (id, title) = (anchors::section(section.topic), section.topic.title());
        page.out.format(format_args!("<section id=\"{id}\"><h2>{title}</h2>\n"));
        section.groups.iter().for_each(|group| page.group(section.topic, group));
        page.out.push("</section>\n");
    }
}

struct Page<'a, 'w> {
    report: &'a Report,
    out: &'a mut Output<'w>,
    anchors: Anchors,
    open_lines: usize,
}

impl Page<'_, '_> {
    fn group(&mut self, topic: Topic, group: &Group) {
        self.out.format(format_args!("<article data-action={}>", totals::kind(&group.action)));
        let lines = group.rows();
        match group.members.as_slice() {
            _ if lines == 0 => self.members(topic, group),
            [member] => {
                self.open_body(lines);
                self.member(topic, group, member);
                self.body(group, lines);
            }
            _ => {
                self.members(topic, group);
                self.open_body(lines);
                let likeness = totals::sentence(group.likeness.as_deref().unwrap_or_default());
                self.out.format(format_args!("<span class=alike>{likeness}</span>"));
                self.body(group, lines);
            }
        }
        self.out.push("</article>");
        self.out.newline();
    }

    fn members(&mut self, topic: Topic, group: &Group) {
        let further = group.members.len().saturating_sub(MOST_OPEN_MEMBERS);
        let folds = further > 1 && !totals::is_destructive(topic, group);
        self.out.push("<div class=members>");
        for (at, member) in group.members.iter().enumerate() {
            if folds && at == MOST_OPEN_MEMBERS {
                self.out.format(format_args!("<details><summary>{further} more</summary>"));
            }
            self.member(topic, group, member);
            self.out.newline();
        }
        self.out.push(if folds { "</details></div>" } else { "</div>" });
    }

    fn member(&mut self, topic: Topic, group: &Group, member: &Member) {
        let (id, symbol) = (self.anchors.member(topic, &member.address), group.action.symbol());
        self.out.format(format_args!("<h3 id=\"{id}\"><b>"));
        push_text(self.out, symbol);
        self.out.push("</b> ");
        push_text(self.out, &member.address);
        if !member.plans.is_empty() {
            self.out.push(" <em>");
            push_text(self.out, &self.report.labels(&member.plans));
            self.out.push("</em>");
        }
        if !member.note.is_empty() {
            self.out.push(" <i>");
            push_text(self.out, &member.note);
            self.out.push("</i>");
        }
        self.out.format(format_args!("<a href=\"#{id}\" aria-label=Link></a></h3>"));
    }

    fn open_body(&mut self, lines: usize) {
        if lines <= MOST_OPEN_LINES && self.open_lines + lines <= MOST_OPEN_LINES_IN_PAGE {
            self.open_lines += lines;
            self.out.push("<details open><summary>");
        } else {
            self.out.push("<details><summary>");
        }
    }

    fn body(&mut self, group: &Group, lines: usize) {
        let size = crate::plural::count(lines, "line");
        self.out.format(format_args!("<small>{size}</small></summary><div class=lines>"));
        for part in &group.parts {
            if part.plans.is_empty() {
                tree(&part.rows, self.out);
            } else {
                self.out.push("<details open><summary class=part>only in ");
                push_text(self.out, &self.report.labels(&part.plans));
                self.out.push("</summary>");
                tree(&part.rows, self.out);
                self.out.push("</details>");
            }
        }
        self.out.push("</div></details>");
    }
}

/// Writes a line that has children as a `<details>`, and any other as a `<p>`.
fn tree(lines: &[Row], out: &mut Output<'_>) {
    let mut open = 0;
    for (at, line) in lines.iter().enumerate() {
        let next_depth = lines.get(at + 1).map_or(0, Row::depth);
        if next_depth > line.depth() {
            out.push("<details open><summary");
            self::line(line, out);
            out.push("</summary>");
            open += 1;
        } else {
            out.push("<p");
            self::line(line, out);
            // Inside the paragraph, a line break costs no node of its own.
            out.newline();
            while open > next_depth {
                out.push("</details>");
                open -= 1;
            }
        }
    }
}

/// Ends a start tag, and writes the text of a line.
fn line(line: &Row, out: &mut Output<'_>) {
    // A line has the colour of its commonest role, which then needs no element.
    let (tag_end, commonest) = match line.sign() {
        Sign::Create => (" class=c>", Role::New),
        Sign::Update => (" class=u>", Role::Plain),
        Sign::Delete => (" class=d>", Role::Old),
        _ => (">", Role::Note),
    };
    out.push(tag_end);
    out.push(line.sign().symbol());
    out.push(" ");
    for (role, text) in line.pieces() {
        let (start, end) = match role {
            _ if role == commonest => ("", ""),
            Role::Old => ("<del>", "</del>"),
            Role::OldWords => ("<del class=w>", "</del>"),
            Role::New => ("<ins>", "</ins>"),
            Role::NewWords => ("<ins class=w>", "</ins>"),
            Role::Note => ("<i>", "</i>"),
            Role::Cause => ("<strong>", "</strong>"),
            _ => ("<span>", "</span>"),
        };
        out.push(start);
        push_text(out, text);
        out.push(end);
    }
}
