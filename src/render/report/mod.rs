//! A [`Digest`] in words and rows: all that the `review`, `markdown` and `html` formats share.
//!
//! A [`Report`] has the shape of its digest. All its text is safe for a terminal: it is on one
//! line, and has no control character but the tab. It is the easiest start for a format that
//! people read.
//!
//! ```
//! use plandiff::digest::{Detail, Digest};
//! use plandiff::render::report::Report;
//!
//! let plan = plandiff::Plan::parse(r#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "demo_app.web",
//!     "change": {
//!         "actions": ["update"], "after_sensitive": {},
//!         "before": {"spec": {"env": [{"name": "MODE", "value": "a"}]}},
//!         "after": {"spec": {"env": [{"name": "MODE", "value": "b"}]}}
//!     }
//! }]}"#)?;
//! let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
//!
//! let report = Report::new(&Digest::new(&[("prod", &diff)], Detail::Folded));
//! let row = &report.sections[0].groups[0].parts[0].rows[0];
//! assert_eq!(row.text(), r#"spec.env["MODE"].value = "a" -> "b""#);
//! # Ok::<(), plandiff::Error>(())
//! ```

mod addresses;
mod captions;
mod folds;
mod headings;
mod inline;
mod layout;
mod modules;
mod prefaces;
mod row;
mod spacing;
mod table;
mod texts;
mod wording;

use std::borrow::Cow;

pub use captions::Caption;
pub use prefaces::Preface;
pub use row::{Role, Row};
pub use table::{Entry, Table};

use super::totals;
use crate::digest::{self, Claim, Detail, Digest, Notice, Severity, Topic};
use crate::tree::{Action, Step, Summary};
use crate::{escape, parallel};

/// Stands for the labels of all the plans.
pub(super) const EACH_PLAN: &str = "each plan";

/// One or several plans, ready to be written out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// What the caller calls the whole.
    pub title: Option<String>,
    /// For a comparison, its result in one sentence.
    pub verdict: Option<String>,
    /// The totals of each plan.
    pub plans: Vec<Overview>,
    /// The notices of all the plans, the most severe first. Where there are several
    /// plans, each comes once, with the labels of those that have it or `each plan`.
    pub notices: Vec<(Option<String>, Notice)>,
    /// The sections that have anything in them, the most worrying first.
    pub sections: Vec<Section>,
    /// In a summary of changes in several modules, each module and its counts.
    pub modules: Vec<(String, String)>,
}

/// One plan as a whole.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Overview {
    /// What the caller calls the plan.
    pub label: String,
    /// The totals.
    pub summary: Summary,
    /// The totals as a sentence. It is `No changes.` only for a plan that is sound.
    pub headline: String,
    /// The worst reason not to take the plan at its word.
    pub trouble: Option<Severity>,
}

/// The rows of a [`digest::Section`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Section {
    /// What its changes have in common.
    pub topic: Topic,
    /// Its heading.
    pub title: String,
    /// What is said before the changes. A group may refer to it.
    pub prefaces: Vec<Preface>,
    /// The changes, each directly before those that follow from it.
    pub groups: Vec<Group>,
}

/// The rows of a [`digest::Group`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Group {
    /// What is done to each member.
    pub action: Action,
    /// If it is above 0, the members follow from the nearest group before that is one less deep.
    pub depth: usize,
    /// The addresses. There is at least one.
    pub members: Vec<Member>,
    /// The same in fewer lines. Each member is in one caption.
    pub captions: Vec<Caption>,
    /// How far the rows hold for all the members, and which rows of a [`Preface`] they have too:
    /// `the same on all 3`, or `6 alike; with the shared tags_all`.
    pub likeness: Option<String>,
    /// The rows that every member has: first those of all the plans, then those of only some.
    pub parts: Vec<Part>,
    /// If members have [rows of their own](Member::rows), the same in less room.
    pub table: Option<Table>,
    /// For a root, what stands beneath it: `27 replacements and 4 updates follow`.
    pub followers: Option<String>,
    is_one_value: bool,
}

/// One address in a [`Group`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Member {
    /// The address, with the key of a deposed object.
    pub address: String,
    /// Why and how it changes, such as `replaced because of ami`. It may be empty.
    pub note: String,
    /// The positions in [`Report::plans`] of the plans that have this change. Empty if all do.
    pub plans: Vec<usize>,
    /// The rows that it has and some other member has not.
    pub rows: Vec<Row>,
}

/// Rows that the same plans have.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Part {
    /// The positions of those plans. Empty if they are all that have the address.
    pub plans: Vec<usize>,
    /// The rows. There is at least one.
    pub rows: Vec<Row>,
}

impl Report {
    /// Puts a digest in words, and fits its lines to rows of about 110 columns.
    pub fn new(digest: &Digest<'_>) -> Self {
        Self::within(digest, row::WIDTH)
    }

    /// Like [`Report::new`], with tables of at most `width` columns.
    pub(super) fn within(digest: &Digest<'_>, width: usize) -> Self {
        let width = width.min(row::WIDTH);
        let mut report = Self {
            title: digest.title.as_deref().map(|title| escape::line(title).into_owned()),
            verdict: digest.comparison.map(headings::verdict),
            plans: digest.plans.iter().map(Overview::new).collect(),
            notices: digest.notices.iter().map(|notice| (None, notice.clone())).collect(),
            sections: digest.sections.iter().map(|it| Section::new(it, digest, width)).collect(),
            modules: modules::counts(digest),
        };
        let plans = digest.plans.iter().enumerate();
        let notices = plans.flat_map(|(at, plan)| plan.notices.iter().map(move |it| (it, at)));
        for (notice, mut plans) in digest::gather(notices) {
            plans.dedup();
            let labels = match report.plans.len() {
                1 => None,
                all if all == plans.len() => Some(EACH_PLAN.to_owned()),
                _ => Some(report.labels(&plans)),
            };
            report.notices.push((labels, notice.clone()));
        }
        report.notices.sort_by_key(|(_, notice)| notice.severity);
        report
    }

    /// Drops the report of `digest`. Many rows take a while to free, which a thread can do.
    pub(super) fn discard(self, digest: &Digest<'_>) {
        if digest.is_parallel() {
            #[cfg(feature = "rayon")]
            return rayon::spawn(|| drop(self));
        }
        drop(self);
    }

    /// Returns the labels of `plans`, as [`Member::plans`] and [`Part::plans`] give them.
    pub fn labels(&self, plans: &[usize]) -> String {
        let labels = plans.iter().filter_map(|&plan| self.plans.get(plan));
        labels.map(|plan| plan.label.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl Overview {
    fn new(plan: &digest::Overview<'_>) -> Self {
        let worst = plan.notices.iter().map(|notice| notice.severity).min();
        Self {
            label: escape::line(&plan.label).into_owned(),
            summary: plan.diff.summary,
            headline: totals::headline(plan.diff),
            trouble: worst.filter(|&worst| worst != Severity::Note),
        }
    }
}

impl Section {
    fn new(section: &digest::Section<'_>, digest: &Digest<'_>, width: usize) -> Self {
        let sources = section.groups.as_slice();
        let mut groups =
            parallel::map(digest.is_parallel(), sources, |it| Group::new(it, digest.detail, width));
        for (at, group) in groups.iter_mut().enumerate() {
            let family = sources.get(at..).and_then(<[_]>::split_first);
            group.followers = family.and_then(|(root, later)| prefaces::followers(root, later));
        }
        Self {
            topic: section.topic,
            title: headings::title(section),
            prefaces: section.prefaces.iter().map(Preface::new).collect(),
            groups,
        }
    }
}

impl Group {
    /// Returns the one row of a group that is one address with one short value, as most outputs
    /// are, so that it can go beside the address.
    pub fn only_value(&self) -> Option<&Row> {
        let ([member], [part]) = (self.members.as_slice(), self.parts.as_slice()) else {
            return None;
        };
        let [row] = part.rows.as_slice() else { return None };
        (member.plans.is_empty() && part.plans.is_empty() && self.is_one_value && row.is_bare())
            .then_some(row)
    }

    /// Returns how many rows the parts and the members have.
    pub fn rows(&self) -> usize {
        let own = self.members.iter().map(|member| member.rows.len());
        self.parts.iter().map(|part| part.rows.len()).chain(own).sum()
    }

    fn new(group: &digest::Group<'_>, detail: Detail, width: usize) -> Self {
        let rows = |lines| layout::rows(lines, detail == Detail::Expanded);
        let members: Vec<_> = (group.members.iter())
            .map(|member| Member {
                address: headings::address(member.change),
                note: headings::notes(member),
                plans: member.plans.clone(),
                rows: rows(&member.lines),
            })
            .collect();
        let table = group.is_varied().then(|| Table::new(group, &members, width));
        let captions = if detail == Detail::Folded && members.len() > 1 {
            captions::brief(group, &members)
        } else {
            members.iter().enumerate().map(|(at, it)| Caption::of(at, it)).collect()
        };
        let parts = group.parts.iter();
        Self {
            action: group.action.clone(),
            depth: group.depth,
            members,
            captions,
            likeness: headings::likeness(group),
            parts: parts
                .map(|it| Part { plans: it.plans.clone(), rows: rows(&it.lines) })
                .collect(),
            table,
            followers: None,
            is_one_value: group.parts.iter().flat_map(|part| &part.lines).all(is_root_value),
        }
    }
}

/// Returns the lines under a notice's title.
pub(super) fn details(notice: &Notice) -> impl Iterator<Item = Cow<'_, str>> {
    let rest = (notice.unlisted > 0).then(|| format!("... and {} more", notice.unlisted).into());
    notice.details.iter().map(Cow::from).chain(rest)
}

/// Returns whether a line gives all of a root's value, and so has a row without a path.
fn is_root_value(line: &digest::Line<'_>) -> bool {
    line.step() == Step::Whole
        && match &line.claim {
            Claim::Value | Claim::Superseded(_) => true,
            Claim::Inside { is_whole, .. } => *is_whole && line.node.shape().is_some(),
            Claim::Remark(remark) => matches!(**remark, digest::Remark::Large { .. }),
            Claim::Text(_) => false,
        }
}
