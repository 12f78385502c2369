//! The sections of the page. Each group of the report is one card.

use askama::Template;

use super::anchors::{self, Anchors};
use super::body::{Block, Bodies, Body, Scope};
use super::content::Content;
use super::kinds::{self, Kinds};
use crate::digest::{self, Digest, Topic};
use crate::plural::count;
use crate::render::report::{self, Group, Report, Role, Row};
use crate::render::totals;
use crate::tree::{Action, Path};

/// A group's further addresses are folded, unless they are destroyed or replaced.
const MOST_OPEN_MEMBERS: usize = 5;
/// With more addresses, a group's lines stay on the screen while the addresses scroll.
const MOST_MEMBERS_ON_SCREEN: usize = 12;

pub(super) struct Section<'a> {
    pub(super) id: String,
    pub(super) title: &'a str,
    pub(super) prefaces: Vec<(&'a report::Preface, Option<Body<'a>>)>,
    pub(super) entries: Vec<Entry<'a>>,
}

#[derive(Template)]
#[template(path = "entry.html", config = "src/render/html/askama.toml")]
pub(super) struct Entry<'a> {
    report: &'a Report,
    topic: Topic,
    pub(super) group: &'a Group,
    /// What the members follow from.
    cause: Option<Link>,
    members: Vec<Member<'a>>,
    body: Option<Body<'a>>,
}

pub(super) struct Member<'a> {
    id: String,
    told: &'a report::Member,
    /// The filters that leave it in view.
    pub(super) kinds: Kinds,
    /// The positions of the plans that have it. Empty if all do.
    plans: &'a [usize],
    /// Its row of the group's table.
    row: Option<&'a report::Entry>,
    /// The lines of its own that the table has no column for.
    body: Option<Body<'a>>,
}

/// A way to an entry.
#[derive(Clone)]
pub(super) struct Link {
    pub(super) id: String,
    pub(super) label: String,
    is_to_several: bool,
}

struct Builder<'a> {
    report: &'a Report,
    anchors: Anchors,
    bodies: Bodies<'a>,
}

/// Returns the sections of `report`, which has the shape of `digest`.
pub(super) fn sections<'a>(digest: &'a Digest<'a>, report: &'a Report) -> Vec<Section<'a>> {
    let mut builder = Builder { report, anchors: Anchors::default(), bodies: Bodies::new(report) };
    let sections = digest.sections.iter().zip(&report.sections);
    sections.map(|(source, section)| builder.section(source, section)).collect()
}

impl<'a> Builder<'a> {
    fn section(
        &mut self,
        source: &'a digest::Section<'a>,
        told: &'a report::Section,
    ) -> Section<'a> {
        let prefaces = told.prefaces.iter().map(|preface| {
            let block = Block { scope: Scope::All, rows: &preface.rows };
            (preface, self.bodies.next(&Action::Update, vec![block]))
        });
        let prefaces = prefaces.collect();
        let shared = source.prefaces.iter().zip(&told.prefaces).filter_map(|pair| match pair {
            (digest::Preface::Shared { path, .. }, told) => Some((path, told.rows.as_slice())),
            _ => None,
        });
        let shared = shared.collect();
        let (mut entries, mut ancestors) = (Vec::new(), Vec::new());
        for (source, group) in source.groups.iter().zip(&told.groups) {
            let mut entry = self.entry(told.topic, source, group, &shared);
            ancestors.truncate(group.depth);
            entry.cause = ancestors.last().and_then(|&at| entries.get(at)).and_then(Entry::link);
            ancestors.push(entries.len());
            entries.push(entry);
        }
        Section { id: anchors::section(told.topic), title: &told.title, prefaces, entries }
    }

    fn entry(
        &mut self,
        topic: Topic,
        source: &'a digest::Group<'a>,
        group: &'a Group,
        shared_rows: &foldhash::HashMap<&Path, &'a [Row]>,
    ) -> Entry<'a> {
        let shares = source.shares.iter();
        let shares = shares.filter_map(|path| {
            Some(Block { scope: Scope::Shared(path), rows: shared_rows.get(path)? })
        });
        let blocks = group.parts.iter().map(Block::of_part).chain(shares).collect();
        let body = self.bodies.next(&group.action, blocks);
        let mut member = |at: usize, row: Option<&'a report::Entry>| {
            let (change, told) = (source.members.get(at)?.change, group.members.get(at)?);
            let own = row.map(|row| vec![Block { scope: Scope::All, rows: &row.rows }]);
            Some(Member {
                id: self.anchors.member(topic, &told.address),
                told,
                kinds: kinds::of(topic, change),
                plans: match topic {
                    Topic::OnlyOld => &[0],
                    Topic::OnlyNew => &[1],
                    _ => &told.plans,
                },
                row,
                body: own.and_then(|blocks| self.bodies.next(&group.action, blocks)),
            })
        };
        let members = match &group.table {
            Some(table) => {
                table.entries.iter().filter_map(|it| member(it.member, Some(it))).collect()
            }
            None => (0..group.members.len()).filter_map(|at| member(at, None)).collect(),
        };
        Entry { report: self.report, topic, group, cause: None, members, body }
    }
}

impl Section<'_> {
    pub(super) fn members(&self) -> impl Iterator<Item = &Member<'_>> {
        self.entries.iter().flat_map(|entry| &entry.members)
    }
}

impl Entry<'_> {
    /// Renders it into about the room that it needs, as a string that grows leaves blocks behind.
    pub(super) fn card(&self) -> askama::Result<String> {
        /// The tags of a row, and its share of those around it.
        const MARKUP: usize = 40;

        let rows = self.group.parts.iter().flat_map(|part| &part.rows);
        let mut card = String::with_capacity(rows.map(|row| row.text().len() + MARKUP).sum());
        self.render_into(&mut card).map(|()| card)
    }

    pub(super) fn link(&self) -> Option<Link> {
        let (first, others) = self.members.split_first()?;
        let label = match self.group.captions.as_slice() {
            _ if others.is_empty() => first.told.address.clone(),
            [caption] if caption.keys.is_empty() && first.row.is_none() => caption.address.clone(),
            _ => format!("{} and {} more", first.told.address, others.len()),
        };
        Some(Link { id: first.id.clone(), label, is_to_several: !others.is_empty() })
    }

    pub(super) fn common_note(&self) -> Option<&str> {
        let note = &self.members.first()?.told.note;
        (!note.is_empty() && self.members.iter().all(|it| it.told.note == *note)).then_some(note)
    }

    /// Returns the members that are in view, and those that are folded.
    fn split_members(&self) -> (&[Member<'_>], &[Member<'_>]) {
        let folds = !totals::is_destructive(self.topic, self.group);
        (self.members.split_at_checked(MOST_OPEN_MEMBERS))
            .filter(|(_, further)| folds && further.len() > 1)
            .unwrap_or((&self.members, &[]))
    }

    fn is_crowd(&self) -> bool {
        self.members.len() > MOST_MEMBERS_ON_SCREEN
    }
}

impl Member<'_> {
    fn cells(&self) -> &[Option<Row>] {
        self.row.map_or(&[], |row| &row.cells)
    }

    /// Returns its note, and its table's. That may end in the first, or leave it to a caption.
    fn notes(&self) -> impl Iterator<Item = &str> {
        let of_table = self.row.map_or("", |row| &row.note);
        let own = Some(self.told.note.as_str()).filter(|own| !of_table.ends_with(own));
        own.into_iter().chain(Some(of_table).filter(|note| !note.is_empty()))
    }
}
