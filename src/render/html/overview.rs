//! The top of the page: totals, notices, contents and controls.

use std::slice;

use indexmap::IndexMap;

use super::{anchors, push_text};
use crate::digest::{Digest, Overview};
use crate::render::output::Output;
use crate::render::totals::{self, Column};

pub(super) fn table(digest: &Digest, out: &mut Output<'_>) {
    let columns = totals::columns(&digest.plans);
    let is_labelled = digest.plans.len() > 1;
    out.push(if is_labelled {
        "<table><thead><tr><th>Plan"
    } else {
        "<table class=single><thead><tr>"
    });
    for column in &columns {
        out.format(format_args!("<th>{}", column.title));
    }
    out.push("<tbody>\n");
    for plan in &digest.plans {
        out.push("<tr>");
        if is_labelled {
            out.push("<th scope=row>");
            push_text(out, &plan.label);
            if let Some(severity) = totals::trouble(plan) {
                out.format(format_args!(" <strong class={0}>{0}</strong>", severity.label()));
            }
        }
        numbers(&columns, slice::from_ref(plan), out);
    }
    if totals::has_sum(digest) {
        out.push("<tfoot><tr><th scope=row>All");
        numbers(&columns, &digest.plans, out);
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

pub(super) fn notices(digest: &Digest, out: &mut Output<'_>) {
    let notices = digest.plans.iter().flat_map(|plan| plan.notices.iter().map(move |n| (plan, n)));
    let mut notices: Vec<_> = notices.collect();
    notices.sort_by_key(|(_, notice)| notice.severity);
    for (plan, notice) in notices {
        out.format(format_args!("<aside class={0}><strong>{0}</strong>", notice.severity.label()));
        if digest.plans.len() > 1 {
            out.push(" in ");
            push_text(out, &plan.label);
        }
        out.push(": ");
        push_text(out, &notice.title);
        out.push(".");
        if !notice.details.is_empty() {
            out.push("<pre>\n");
            for detail in &notice.details {
                push_text(out, detail);
                out.newline();
            }
            out.push("</pre>");
        }
        out.push("</aside>");
        out.newline();
    }
}

pub(super) fn contents(digest: &Digest, out: &mut Output<'_>) {
    if digest.sections.len() < 2 {
        return;
    }
    out.push("<nav>");
    for section in &digest.sections {
        let (id, title) = (anchors::section(section.topic), section.topic.title());
        let members: usize = section.groups.iter().map(|group| group.members.len()).sum();
        out.format(format_args!("<a href=\"#{id}\">{title} <small>{members}</small></a>"));
    }
    out.push("</nav>\n");
}

/// Writes the controls hidden. The script, without which they do nothing, shows them.
pub(super) fn controls(digest: &Digest, out: &mut Output<'_>) {
    let mut kinds = IndexMap::<_, usize>::new();
    for group in digest.sections.iter().flat_map(|section| &section.groups) {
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
