//! How much of each piece of a digest a report shows.

use foldhash::HashSet;
use indexmap::IndexSet;

use crate::digest::{self, Digest, Note, Notice, Topic};
use crate::escape;
use crate::plural;
use crate::render::report::{Caption, Group, Overview, Preface, Report};
use crate::tree::Action;

/// A report of at most this many rows and addresses has nothing to click.
const MOST_OPEN: usize = 50;

/// A summary names at most this many paths in which renamed objects differ.
const MOST_DIFFERENCES: usize = 3;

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
    /// Whether a change to an object that exists draws on one of its members.
    pub(super) is_source: bool,
    /// For renamed objects, where they differ from the old ones.
    pub(super) differences: Option<String>,
}

impl<'a> Outline<'a> {
    /// Returns an outline with the same amount of everything.
    pub(super) fn new(digest: &Digest<'_>, report: &'a Report, amount: Amount) -> Self {
        let is_labelled = report.plans.len() > 1;
        let rows = report.plans.iter().filter(|_| is_labelled);
        let notices = report.notices.iter().map(|(label, notice)| (label.as_deref(), notice));
        let notices = notices.map(|content| Piece { content, amount }).collect();
        let groups = report.sections.iter().flat_map(|section| &section.groups);
        let is_open = groups.map(|it| it.captions.len() + it.rows()).sum::<usize>() <= MOST_OPEN;
        let sources = sources(digest);
        let sections = report.sections.iter().zip(&digest.sections).map(|(section, facts)| {
            let groups =
                section.groups.iter().zip(&facts.groups).map(|(group, facts)| GroupOutline {
                    topic: section.topic,
                    group,
                    captions: group
                        .captions
                        .iter()
                        .map(|content| Piece { content, amount })
                        .collect(),
                    body: amount,
                    is_open,
                    is_source: facts.members.iter().any(|it| sources.contains(&*it.change.address)),
                    differences: differences(facts),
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

/// Returns the addresses that changes to existing objects draw on.
fn sources<'d>(digest: &Digest<'d>) -> HashSet<&'d str> {
    let changes = digest.plans.iter().flat_map(|plan| &plan.diff.resources);
    let links = changes.filter(|it| it.action != Action::Create).flat_map(|it| &it.cause.links);
    links.filter_map(|link| Some(link.source.as_ref()?.address.as_str())).collect()
}

/// Returns `old and new differ in port and size`, if that is so of any member that is renamed.
fn differences(group: &digest::Group<'_>) -> Option<String> {
    let notes = group.members.iter().flat_map(|member| &member.notes);
    let all = notes.flat_map(|note| match note {
        Note::RenamedFrom { differences, .. } => differences.as_slice(),
        _ => &[],
    });
    let paths: IndexSet<_> = all.filter(|it| it.is_certain()).map(|it| it.path.as_str()).collect();
    let named = paths.iter().take(MOST_DIFFERENCES).map(|path| escape::line(path).into_owned());
    let more = (paths.len() > MOST_DIFFERENCES).then(|| "more".to_owned());
    (!paths.is_empty())
        .then(|| format!("old and new differ in {}", plural::list(named.chain(more))))
}
