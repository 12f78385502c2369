//! What a reviewer is told, as data: changes by path, folded and grouped.
//!
//! A [`Digest`] decides what is said. Words and rows come with a
//! [`Report`](crate::render::report::Report). Its text is the plan's own, as in the tree, but for
//! that of a [`Notice`], which is ready to print.
//!
//! ```
//! use plandiff::digest::{Claim, Detail, Digest};
//! use plandiff::tree::Path;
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
//! let digest = Digest::new(&[("prod", &diff)], Detail::Folded);
//! let mut values = Vec::new();
//! digest.sections[0].groups[0].parts[0].lines[0].visit(|steps, line| {
//!     if line.claim == Claim::Value {
//!         values.push((Path::new(steps), line.node.after().and_then(|new| new.as_str())));
//!     }
//! });
//! assert_eq!(values, [(r#"spec.env["MODE"].value"#.parse()?, Some("b"))]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alike;
mod blank;
mod context;
mod each;
mod edits;
mod entry;
mod follower;
mod gather;
mod group;
mod line;
mod lines;
mod listing;
mod note;
mod notice;
mod order;
mod part;
mod passages;
pub(crate) mod piece;
mod preface;
mod repeat;
mod reword;
mod select;
mod shared;
mod size;
mod spacing;

pub(crate) use gather::gather;
pub(crate) use size::ROW;

pub use each::Each;
pub use group::{Group, Member};
pub use line::{Claim, Doubts, Fold, Line, Move, Passage, Remark, Repeat, Sign, Size, Tally};
pub use lines::Lines;
use listing::Listing;
pub use note::Note;
pub use notice::{Fact, Notice, Severity, notices};
pub use part::Part;
pub use preface::Preface;
pub use reword::Rewording;
pub use spacing::Spacing;

use crate::tree::{Change, Comparison, Diff};

/// What there is to say of one or several plans. It borrows their diffs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Digest<'a> {
    /// What the caller calls the whole, if anything. A report starts with it.
    pub title: Option<String>,
    /// The comparison, if this is the digest of one.
    pub comparison: Option<&'a Comparison>,
    /// What there is to say of the plans together.
    pub notices: Vec<Notice>,
    /// Each plan as a whole.
    pub plans: Vec<Overview<'a>>,
    /// The sections that have anything in them, the most worrying first.
    pub sections: Vec<Section<'a>>,
    /// How much is said.
    pub detail: Detail,
}

/// How much a digest says of each change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Addresses and totals only.
    Summary,
    /// Every new value once. What is repeated, unknown or removed is folded.
    #[default]
    Folded,
    /// Every change in full.
    Expanded,
}

/// What there is to say of one plan as a whole.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Overview<'a> {
    /// What the caller calls the plan.
    pub label: String,
    /// The diff, which has the totals.
    pub diff: &'a Diff,
    /// Errors, findings, failing checks and notes on what is not shown.
    pub notices: Vec<Notice>,
}

/// Changes that are read together.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Section<'a> {
    /// What they have in common.
    pub topic: Topic,
    /// What there is to say of several changes at once.
    pub prefaces: Vec<Preface<'a>>,
    /// The changes, each directly before those that follow from it.
    pub groups: Vec<Group<'a>>,
}

/// What a [`Section`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Topic {
    /// Objects that are destroyed or replaced, with what they follow from and what follows them.
    Destructive,
    /// Objects that are destroyed, and those that are created in their place at another address.
    Renamed,
    /// Every other change to a resource, and the actions that are run.
    Changes,
    /// Changes that are put off to a later plan.
    Deferred,
    /// What changed outside Terraform.
    Drift,
    /// Outputs.
    Outputs,
    /// In a comparison, what both plans change differently.
    Different,
    /// In a comparison, what only the new plan changes.
    OnlyNew,
    /// In a comparison, what only the old plan changes.
    OnlyOld,
    /// In a comparison, the changes that both plans make.
    Same,
}

impl<'a> Digest<'a> {
    /// Digests the diffs of one or several plans, each with a label. A change that several
    /// plans make is there once.
    pub fn new(plans: &[(&str, &'a Diff)], detail: Detail) -> Self {
        let diffs = plans.iter().enumerate();
        let listings = diffs.flat_map(|(plan, (_, diff))| listing::of_plan(plan, diff));
        let mut digest = Self::assemble(plans, listings, detail);
        preface::add_shifts(&mut digest);
        if detail == Detail::Folded {
            preface::add_rewording(&mut digest);
        }
        digest
    }

    /// Digests a comparison. Its plans are labelled `old` and `new`.
    pub fn of_comparison(comparison: &'a Comparison, detail: Detail) -> Self {
        let Comparison { old, new, same, different, only_old, only_new, .. } = comparison;
        let pairs = different.iter().flat_map(|(old, new)| [(Some(0), old), (Some(1), new)]);
        let listed = |topic, changes: &'a [Change]| changes.iter().map(move |it| (topic, None, it));
        let listings = (pairs.map(|(plan, change)| (Topic::Different, plan, change)))
            .chain(listed(Topic::OnlyNew, only_new))
            .chain(listed(Topic::OnlyOld, only_old))
            .chain(listed(Topic::Same, same))
            .map(|(topic, plan, change)| (topic, Listing::new(plan, change, topic)));
        Self {
            comparison: Some(comparison),
            notices: notice::differences(comparison).into_iter().collect(),
            ..Self::assemble(&[("old", old), ("new", new)], listings, detail)
        }
    }

    /// Returns whether the caller allowed threads for any of the diffs.
    pub(crate) fn is_parallel(&self) -> bool {
        self.plans.iter().any(|plan| plan.diff.is_parallel)
    }

    fn assemble(
        plans: &[(&str, &'a Diff)],
        listings: impl Iterator<Item = (Topic, Listing<'a>)>,
        detail: Detail,
    ) -> Self {
        let overview = |&(label, diff): &(&str, &'a Diff)| Overview {
            label: label.to_owned(),
            diff,
            notices: notices(diff),
        };
        let plans = plans.iter().map(overview).collect();
        let digest = Self {
            title: None,
            comparison: None,
            notices: Vec::new(),
            plans,
            sections: Vec::new(),
            detail,
        };
        let mut topics = gather(listings);
        topics.sort_by_key(|(topic, _)| *topic);
        let sections = topics.iter().map(|(topic, listings)| digest.section(*topic, listings));
        Self { sections: sections.collect(), ..digest }
    }

    fn section(&self, topic: Topic, listings: &[Listing<'a>]) -> Section<'a> {
        // A summary has the order of the review, and that depends on the lines.
        let is_summary = self.detail == Detail::Summary;
        let detail = if is_summary { Detail::Folded } else { self.detail };
        let settings =
            Settings { plans: self.plans.len(), detail, is_parallel: self.is_parallel() };
        let mut groups = group::groups(topic, listings, settings);
        groups.iter_mut().filter(|_| is_summary).for_each(Group::drop_lines);
        let prefaces = match topic {
            Topic::Renamed => {
                let created = listings.iter().filter(|it| it.change.action.creates());
                vec![Preface::Renames(created.count())]
            }
            Topic::Changes if self.detail == Detail::Folded => shared::lift(&mut groups),
            _ => Vec::new(),
        };
        Section { topic, prefaces, groups }
    }
}

/// What the groups of a section are made with.
#[derive(Clone, Copy)]
struct Settings {
    plans: usize,
    detail: Detail,
    is_parallel: bool,
}

impl Settings {
    /// Returns whether several addresses may share their lines.
    fn groups(self, topic: Topic) -> bool {
        self.detail != Detail::Expanded && topic != Topic::Outputs
    }
}
