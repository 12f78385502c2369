//! How much of each piece of a digest a report shows.

use crate::digest::{Digest, Group, Member, Notice, Overview, Topic};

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

/// A report. Its `Display` is the Markdown.
pub(super) struct Outline<'a> {
    pub(super) digest: &'a Digest,
    /// The rows of the table of totals, if there are several plans.
    pub(super) rows: Vec<Piece<&'a Overview>>,
    /// Each notice, with the label of its plan if there are several.
    pub(super) notices: Vec<Piece<(Option<&'a str>, &'a Notice)>>,
    pub(super) sections: Vec<(Topic, Vec<Entry<'a>>)>,
}

/// A group. Its body is whole only if all its members are.
pub(super) struct Entry<'a> {
    pub(super) topic: Topic,
    pub(super) group: &'a Group,
    pub(super) members: Vec<Piece<&'a Member>>,
    pub(super) body: Amount,
}

impl<'a> Outline<'a> {
    /// Returns an outline with the same amount of everything.
    pub(super) fn new(digest: &'a Digest, amount: Amount) -> Self {
        let is_labelled = digest.plans.len() > 1;
        let rows = digest.plans.iter().filter(|_| is_labelled);
        let notices = digest.plans.iter().flat_map(|plan| {
            let label = is_labelled.then_some(plan.label.as_str());
            plan.notices.iter().map(move |notice| Piece { content: (label, notice), amount })
        });
        let mut notices: Vec<_> = notices.collect();
        notices.sort_by_key(|notice| notice.content.1.severity);
        let sections = digest.sections.iter().map(|section| {
            let entries = section.groups.iter().map(|group| Entry {
                topic: section.topic,
                group,
                members: group.members.iter().map(|content| Piece { content, amount }).collect(),
                body: amount,
            });
            (section.topic, entries.collect())
        });
        Self {
            digest,
            rows: rows.map(|content| Piece { content, amount }).collect(),
            notices,
            sections: sections.collect(),
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.sections.iter().flat_map(|section| &section.1)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry<'a>> {
        self.sections.iter_mut().flat_map(|section| &mut section.1)
    }
}

impl Entry<'_> {
    pub(super) fn has_body(&self) -> bool {
        !self.group.parts.is_empty()
    }
}
