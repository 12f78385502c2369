//! How much of each piece of a digest a report shows.

use crate::digest::{Notice, Topic};
use crate::render::report::{Caption, Group, Overview, Preface, Report};

/// A report of at most this many rows and addresses has nothing to click.
const MOST_OPEN: usize = 50;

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
    pub(super) sections: Vec<SectionOutline<'a>>,
}

pub(super) struct SectionOutline<'a> {
    pub(super) title: &'a str,
    pub(super) prefaces: Vec<Piece<&'a Preface>>,
    pub(super) groups: Vec<GroupOutline<'a>>,
}

/// A group. Its body is whole only if all its captions are.
pub(super) struct GroupOutline<'a> {
    pub(super) topic: Topic,
    pub(super) group: &'a Group,
    pub(super) captions: Vec<Piece<&'a Caption>>,
    pub(super) body: Amount,
    /// Whether the body needs no click.
    pub(super) is_open: bool,
    pub(super) has_followers: bool,
}

impl<'a> Outline<'a> {
    /// Returns an outline with the same amount of everything.
    pub(super) fn new(report: &'a Report, amount: Amount) -> Self {
        let is_labelled = report.plans.len() > 1;
        let rows = report.plans.iter().filter(|_| is_labelled);
        let notices = report.notices.iter().map(|(label, notice)| (label.as_deref(), notice));
        let notices = notices.map(|content| Piece { content, amount }).collect();
        let groups = report.sections.iter().flat_map(|section| &section.groups);
        let is_open = groups.map(|it| it.captions.len() + it.rows()).sum::<usize>() <= MOST_OPEN;
        let sections = report.sections.iter().map(|section| {
            let next_depths = section.groups.iter().skip(1).map(|it| it.depth).chain([0]);
            let groups = section.groups.iter().zip(next_depths).map(|(group, next)| GroupOutline {
                topic: section.topic,
                group,
                captions: group.captions.iter().map(|content| Piece { content, amount }).collect(),
                body: amount,
                is_open,
                has_followers: next > group.depth,
            });
            let prefaces = section.prefaces.iter().map(|content| Piece { content, amount });
            let title = &section.title;
            SectionOutline { title, prefaces: prefaces.collect(), groups: groups.collect() }
        });
        Self {
            report,
            rows: rows.map(|content| Piece { content, amount }).collect(),
            notices,
            sections: sections.collect(),
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &GroupOutline<'a>> {
        self.sections.iter().flat_map(|section| &section.groups)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut GroupOutline<'a>> {
        self.sections.iter_mut().flat_map(|section| &mut section.groups)
    }
}

impl GroupOutline<'_> {
    pub(super) fn has_body(&self) -> bool {
        self.group.rows() > 0
    }

    /// Returns how many addresses are in the captions that pass `test`.
    pub(super) fn addresses(&self, test: impl Fn(&Piece<&Caption>) -> bool) -> usize {
        self.captions.iter().filter(|it| test(it)).map(|it| it.content.members.len()).sum()
    }
}
