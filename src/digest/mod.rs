//! What a reviewer is told, as data: changes by path, folded and grouped.
//!
//! A [`Digest`] decides what is said. It has no words, widths or escapes: those come with a
//! [`Report`](crate::render::report::Report). Its text is the plan's own, as in the tree.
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

mod blank;
mod context;
mod gather;
mod group;
mod line;
mod note;
mod notice;
mod part;
mod passages;
mod repeat;
mod select;
mod size;

use std::cmp::Reverse;

pub use group::{Group, Member};
use group::{Listing, Settings};
pub use line::{Claim, Doubts, Fold, Line, Move, Passage, Remark, Repeat, Sign, Size, Tally};
pub use note::Note;
pub use notice::{Fact, Notice, Severity, notices};
pub use part::Part;

use crate::tree::{Action, Change, Comparison, Diff};

/// What there is to say of one or several plans. It borrows their diffs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Digest<'a> {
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
    /// The changes.
    pub groups: Vec<Group<'a>>,
}

/// What a [`Section`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topic {
    /// Objects that are destroyed or replaced.
    Destructive,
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
        let listed = |topic, select: fn(&Diff) -> Vec<&Change>| {
            let listings = plans.iter().enumerate().flat_map(|(plan, &(_, diff))| {
                select(diff).into_iter().map(move |change| Listing { plan: Some(plan), change })
            });
            (topic, listings.collect())
        };
        let sections = [
            listed(Topic::Destructive, |diff| {
                diff.applied().filter(|it| it.action.is_destructive()).collect()
            }),
            listed(Topic::Changes, |diff| {
                diff.applied().filter(|it| !it.action.is_destructive()).collect()
            }),
            listed(Topic::Deferred, |diff| diff.deferred().collect()),
            listed(Topic::Drift, |diff| diff.drift.iter().collect()),
            listed(Topic::Outputs, |diff| diff.outputs.iter().collect()),
        ];
        Self::assemble(plans, &sections, detail)
    }

    /// Digests a comparison. Its plans are labelled `old` and `new`.
    pub fn of_comparison(comparison: &'a Comparison, detail: Detail) -> Self {
        let Comparison { old, new, same, different, only_old, only_new, .. } = comparison;
        let pairs = different.iter().flat_map(|(old, new)| [(0, old), (1, new)]);
        let pairs = pairs.map(|(plan, change)| Listing { plan: Some(plan), change });
        let listed = |changes: &'a [Change]| {
            changes.iter().map(|change| Listing { plan: None, change }).collect()
        };
        let sections = [
            (Topic::Different, pairs.collect()),
            (Topic::OnlyNew, listed(only_new)),
            (Topic::OnlyOld, listed(only_old)),
            (Topic::Same, listed(same)),
        ];
        Self {
            comparison: Some(comparison),
            notices: notice::differences(comparison).into_iter().collect(),
            ..Self::assemble(&[("old", old), ("new", new)], &sections, detail)
        }
    }

    /// Returns whether the caller allowed threads for any of the diffs.
    pub(crate) fn is_parallel(&self) -> bool {
        self.plans.iter().any(|plan| plan.diff.is_parallel)
    }

    fn assemble(
        plans: &[(&str, &'a Diff)],
        sections: &[(Topic, Vec<Listing<'a>>)],
        detail: Detail,
    ) -> Self {
        let overview = |&(label, diff): &(&str, &'a Diff)| Overview {
            label: label.to_owned(),
            diff,
            notices: notices(diff),
        };
        let plans = plans.iter().map(overview).collect();
        let digest =
            Self { comparison: None, notices: Vec::new(), plans, sections: Vec::new(), detail };
        let settings =
            Settings { plans: digest.plans.len(), detail, is_parallel: digest.is_parallel() };
        let sections = sections.iter().filter(|(_, listings)| !listings.is_empty());
        let sections = sections.map(|(topic, listings)| Section::new(*topic, listings, settings));
        Self { sections: sections.collect(), ..digest }
    }
}

impl<'a> Section<'a> {
    fn new(topic: Topic, listings: &[Listing<'a>], settings: Settings) -> Self {
        let mut groups = group::groups(topic, listings, settings);
        // Within one sort of action, the odd one out comes before the crowd.
        if topic != Topic::Outputs {
            groups.sort_by_key(|group| (Reverse(concern(group.action)), group.members.len() > 1));
        }
        Self { topic, groups }
    }
}

/// Ranks actions by how much they should worry a reviewer.
fn concern(action: &Action) -> u8 {
    match action {
        _ if action.replaces() => 6,
        _ if action.destroys() => 7,
        Action::Other(_) | Action::Forget => 5,
        Action::Update => 4,
        Action::Create => 3,
        Action::Invoke => 2,
        Action::Read => 1,
        _ => 0,
    }
}
