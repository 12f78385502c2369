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

mod headings;
mod inline;
mod layout;
mod row;
mod texts;
mod wording;

use std::borrow::Cow;

pub use row::{Role, Row};

use super::totals;
use crate::digest::{self, Claim, Detail, Digest, Notice, Severity, Topic};
use crate::tree::{Action, Step, Summary};
use crate::{escape, parallel};

/// One or several plans, ready to be written out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// For a comparison, its result in one sentence.
    pub verdict: Option<String>,
    /// The totals of each plan.
    pub plans: Vec<Overview>,
    /// The notices of all the plans, the most severe first. Where there are several plans, a
    /// notice about one has its label.
    pub notices: Vec<(Option<String>, Notice)>,
    /// The sections that have anything in them, the most worrying first.
    pub sections: Vec<Section>,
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
    /// The changes.
    pub groups: Vec<Group>,
}

/// The rows of a [`digest::Group`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Group {
    /// What is done to each member.
    pub action: Action,
    /// The addresses. There is at least one.
    pub members: Vec<Member>,
    /// If there are several members and any rows, how far the rows hold for all: `the same on
    /// all 3`, or `alike on both, though hidden values may differ`.
    pub likeness: Option<String>,
    /// The rows: first those that all the plans share, then those of only some.
    pub parts: Vec<Part>,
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
        let plans: Vec<_> = digest.plans.iter().map(Overview::new).collect();
        let shared = digest.notices.iter().map(|notice| (None, notice.clone()));
        let own = digest.plans.iter().zip(&plans).flat_map(|(plan, overview)| {
            let label = (plans.len() > 1).then_some(&overview.label);
            plan.notices.iter().map(move |notice| (label.cloned(), notice.clone()))
        });
        let mut notices: Vec<_> = shared.chain(own).collect();
        notices.sort_by_key(|(_, notice)| notice.severity);
        let is_expanded = digest.detail == Detail::Expanded;
        let section = |section: &digest::Section<'_>| Section {
            topic: section.topic,
            groups: parallel::map(digest.is_parallel(), &section.groups, |group| {
                Group::new(group, is_expanded)
            }),
        };
        let sections = digest.sections.iter().map(section).collect();
        Self { verdict: digest.comparison.map(headings::verdict), plans, notices, sections }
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

    /// Returns how many rows all the parts have.
    pub fn rows(&self) -> usize {
        self.parts.iter().map(|part| part.rows.len()).sum()
    }

    fn new(group: &digest::Group<'_>, is_expanded: bool) -> Self {
        let member = |member: &digest::Member<'_>| Member {
            address: headings::address(member.change),
            note: headings::notes(&member.notes),
            plans: member.plans.clone(),
        };
        let part = |part: &digest::Part<'_>| Part {
            plans: part.plans.clone(),
            rows: layout::rows(&part.lines, is_expanded),
        };
        let is_shared = group.members.len() > 1 && !group.parts.is_empty();
        Self {
            action: group.action.clone(),
            members: group.members.iter().map(member).collect(),
            likeness: is_shared.then(|| wording::likeness(group.members.len(), group.doubts)),
            parts: group.parts.iter().map(part).collect(),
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
