//! How much of each piece of a digest a report shows.

use crate::digest::{Notice, Topic};
use crate::render::report::{Group, Member, Overview, Report};

/// How much of a piece is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Amount {
    /// It is only counted.
    Nothing,
    /// An address without its note, a notice without its messages, or the size of a body.
    Brief,
    Whole,
}

pub(super) struct Piece<T> {
    pub(super) content: T,
    pub(super) amount: Amount,
}

/// A comment. Its `Display` is the Markdown.
pub(super) struct Outline<'a> {
    pub(super) report: &'a Report,
    /// The rows of the table of totals, if there are several plans.
    pub(super) rows: Vec<Piece<&'a Overview>>,
    /// Each notice, with the label of its plan if there are several.
    pub(super) notices: Vec<Piece<(Option<&'a str>, &'a Notice)>>,
    pub(super) sections: Vec<(Topic, Vec<GroupOutline<'a>>)>,
}

/// A group. Its body is whole only if all its members are.
pub(super) struct GroupOutline<'a> {
    pub(super) topic: Topic,
    pub(super) group: &'a Group,
    pub(super) members: Vec<Piece<&'a Member>>,
    pub(super) body: Amount,
}

impl<'a> Outline<'a> {
    /// Returns an outline with the same amount of everything.
    pub(super) fn new(report: &'a Report, amount: Amount) -> Self {
        let is_labelled = report.plans.len() > 1;
        let rows = report.plans.iter().filter(|_| is_labelled);
        let notices = report.notices.iter().map(|(label, notice)| (label.as_deref(), notice));
        let notices = notices.map(|content| Piece { content, amount }).collect();
        let sections = report.sections.iter().map(|section| {
            let entries = section.groups.iter().map(|group| GroupOutline {
                topic: section.topic,
                group,
                members: group.members.iter().map(|content| Piece { content, amount }).collect(),
                body: amount,
            });
            (section.topic, entries.collect())
        });
        Self {
            report,
            rows: rows.map(|content| Piece { content, amount }).collect(),
            notices,
            sections: sections.collect(),
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &GroupOutline<'a>> {
        self.sections.iter().flat_map(|section| &section.1)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut GroupOutline<'a>> {
        self.sections.iter_mut().flat_map(|section| &mut section.1)
    }
}

impl GroupOutline<'_> {
    pub(super) fn has_body(&self) -> bool {
        self.group.rows() > 0
    }
}
