//! The top of the page: totals, notices, contents and controls.

use std::slice;

use indexmap::IndexMap;

use super::{anchors, push_text};
use crate::render::output::Output;
use crate::render::report::{self, Overview, Report};
use crate::render::totals::{self, Column};

pub(super) fn table(report: &Report, out: &mut Output<'_>) {
    let columns = totals::columns(&report.plans);
    let is_labelled = report.plans.len() > 1;
    out.push(if is_labelled {
        "<table><thead><tr><th>Plan"
    } else {
        "<table class=single><thead><tr>"
    });
    for column in &columns {
        out.format(format_args!("<th>{}", column.title));
    }
    out.push("<tbody>\n");
    for plan in &report.plans {
        out.push("<tr>");
        if is_labelled {
            out.push("<th scope=row>");
            push_text(out, &plan.label);
            if let Some(severity) = plan.trouble {
                out.format(format_args!(" <strong class={0}>{0}</strong>", severity.label()));
            }
        }
        numbers(&columns, slice::from_ref(plan), out);
    }
    if totals::has_sum(report) {
        out.push("<tfoot><tr><th scope=row>All");
        numbers(&columns, &report.plans, out);
    }
    out.push("</table>\n");
}

fn numbers(columns: &[Column], plans: &[Overview], out: &mut Output<'_>) {
    for column in columns {
        match column.total(plans) {
            0 => out.push("<td class=zero>0"),
            total => out.format(format_args!("<td class={}>{total}", column.title)),
        }
    }
    out.newline();
}

pub(super) fn notices(report: &Report, out: &mut Output<'_>) {
    for (label, notice) in &report.notices {
        out.format(format_args!("<aside class={0}><strong>{0}</strong>", notice.severity.label()));
        if let Some(label) = label {
            out.push(" in ");
            push_text(out, label);
        }
        out.push(": ");
        push_text(out, &notice.title.to_string());
        out.push(".");
        if !notice.details.is_empty() {
            out.push("<pre>\n");
            for detail in report::details(notice) {
                push_text(out, &detail);
                out.newline();
            }
            out.push("</pre>");
        }
        out.push("</aside>");
        out.newline();
    }
}

pub(super) fn contents(report: &Report, out: &mut Output<'_>) {
    if report.sections.len() < 2 {
        return;
    }
    out.push("<nav>");
    for section in &report.sections {
        let (id, title) = (anchors::section(section.topic), section.topic.title());
        let members: usize = section.groups.iter().map(|group| group.members.len()).sum();
        out.format(format_args!("<a href=\"#{id}\">{title} <small>{members}</small></a>"));
    }
    out.push("</nav>\n");
}

/// Writes the controls hidden. The script, without which they do nothing, shows them.
pub(super) fn controls(report: &Report, out: &mut Output<'_>) {
    let mut kinds = IndexMap::<_, usize>::new();
    for group in report.sections.iter().flat_map(|section| &section.groups) {
        *kinds.entry(totals::kind(&group.action)).or_default() += group.members.len();
    }
    out.push(
        "<search hidden>\n<input type=search placeholder=\"Search addresses, paths and values\" \
         aria-label=Search autocomplete=off>\n",
    );
    for (kind, members) in kinds {
        out.format(format_args!(
            "<label data-action={kind}><input type=checkbox value={kind} autocomplete=off>\
             {kind} <small>{members}</small></label>\n"
        ));
    }
    out.push(
        "<output></output>\n<button value=expand>Expand</button>\n\
         <button value=collapse>Collapse</button>\n<button value=theme>Theme</button>\n</search>\n",
    );
}
