//! What a reviewer reads: changes by path, folded and grouped.
//!
//! A [`Digest`] is the content of the `review`, `markdown` and `html` formats, which only lay
//! it out. All its text is safe to print: it is on one line and has no control character but
//! the tab.
//!
//! ```
//! use plandiff::digest::{Detail, Digest};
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
//! let line = &digest.sections[0].groups[0].parts[0].lines[0];
//! assert_eq!(line.text(), r#"spec.env["MODE"].value = "a" -> "b""#);
//! # Ok::<(), plandiff::Error>(())
//! ```

mod body;
mod echo;
mod group;
mod inline;
mod item;
mod label;
mod layout;
mod line;
mod nature;
mod notice;
mod text;
mod wording;

use std::cmp::Reverse;

use group::Listing;
pub use group::{Group, Member, Part};
pub use line::{Line, Role, Sign};
pub use notice::{Notice, Severity, notices};

use crate::escape;
use crate::tree::{Action, Change, Comparison, Diff, Summary};

/// One or several plans, ready to be laid out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Digest {
    /// For a comparison, its result in one sentence.
    pub verdict: Option<String>,
    /// The totals and notices of each plan.
    pub plans: Vec<Overview>,
    /// The sections that have anything in them, the most worrying first.
    pub sections: Vec<Section>,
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
pub struct Overview {
    /// What the caller calls the plan.
    pub label: String,
    /// The totals.
    pub summary: Summary,
    /// The totals as a sentence. It is `No changes.` only for a plan that is sound.
    pub headline: String,
    /// Errors, failing checks and notes on what is not shown.
    pub notices: Vec<Notice>,
}

/// Changes that are read together.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Section {
    /// What they have in common.
    pub topic: Topic,
    /// The changes.
    pub groups: Vec<Group>,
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

impl Topic {
    /// Returns a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Destructive => "Destroyed or replaced",
            Self::Changes => "Changes",
            Self::Deferred => "Deferred to a later plan",
            Self::Drift => "Changed outside Terraform",
            Self::Outputs => "Outputs",
            Self::Different => "Different in the two plans",
            Self::OnlyNew => "Only in the new plan",
            Self::OnlyOld => "Only in the old plan",
            Self::Same => "The same in both plans",
        }
    }
}

impl Digest {
    /// Digests the diffs of one or several plans, each with a label. A change that several
    /// plans make is there once.
    pub fn new(plans: &[(&str, &Diff)], detail: Detail) -> Self {
        let section = |topic, select: fn(&Diff) -> Vec<&Change>| {
            let numbered = plans.iter().enumerate();
            let listings = numbered.flat_map(|(plan, (_, diff))| {
                select(diff).into_iter().map(move |change| Listing { plan: Some(plan), change })
            });
            let parallel = plans.iter().any(|(_, diff)| diff.is_parallel);
            Section::new(topic, &listings.collect::<Vec<_>>(), plans.len(), detail, parallel)
        };
        let sections = [
            section(Topic::Destructive, |diff| {
                planned(diff).filter(|c| is_destructive(c)).collect()
            }),
            section(Topic::Changes, |diff| planned(diff).filter(|c| !is_destructive(c)).collect()),
            section(Topic::Deferred, |diff| all(diff).filter(|c| c.deferred.is_some()).collect()),
            section(Topic::Drift, |diff| diff.drift.iter().collect()),
            section(Topic::Outputs, |diff| diff.outputs.iter().collect()),
        ];
        Self::assemble(None, plans, sections)
    }

    /// Digests a comparison. Its plans are labelled `old` and `new`.
    pub fn of_comparison(comparison: &Comparison, detail: Detail) -> Self {
        let Comparison { old, new, same, different, only_old, only_new, .. } = comparison;
        let both = different.iter().flat_map(|(old, new)| [(0, old), (1, new)]);
        let both: Vec<_> =
            both.map(|(plan, change)| Listing { plan: Some(plan), change }).collect();
        let section = |topic, changes: &[Change]| {
            let listings: Vec<_> =
                changes.iter().map(|change| Listing { plan: None, change }).collect();
            Section::new(topic, &listings, 2, detail, new.is_parallel)
        };
        let sections = [
            Section::new(Topic::Different, &both, 2, detail, new.is_parallel),
            section(Topic::OnlyNew, only_new),
            section(Topic::OnlyOld, only_old),
            section(Topic::Same, same),
        ];
        Self::assemble(Some(wording::verdict(comparison)), &[("old", old), ("new", new)], sections)
    }

    /// Returns the labels of `plans`, as [`Member::plans`] and [`Part::plans`] give them.
    pub fn labels(&self, plans: &[usize]) -> String {
        let labels = plans.iter().filter_map(|&plan| self.plans.get(plan));
        labels.map(|plan| plan.label.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn assemble(
        verdict: Option<String>,
        plans: &[(&str, &Diff)],
        sections: impl IntoIterator<Item = Section>,
    ) -> Self {
        let overview = |&(label, diff): &(&str, &Diff)| Overview {
            label: escape::line(label).into_owned(),
            summary: diff.summary,
            headline: wording::headline(diff),
            notices: notices(diff),
        };
        Self {
            verdict,
            plans: plans.iter().map(overview).collect(),
            sections: sections.into_iter().filter(|section| !section.groups.is_empty()).collect(),
        }
    }
}

impl Section {
    fn new(
        topic: Topic,
        listings: &[Listing<'_>],
        plans: usize,
        detail: Detail,
        parallel: bool,
    ) -> Self {
        let mut groups = group::groups(topic, listings, plans, detail, parallel);
        // Within one sort of action, the odd one out comes before the crowd.
        if topic != Topic::Outputs {
            groups.sort_by_key(|group| (Reverse(concern(&group.action)), group.members.len() > 1));
        }
        Self { topic, groups }
    }
}

fn all(diff: &Diff) -> impl Iterator<Item = &Change> {
    diff.resources.iter().chain(&diff.invocations).filter(|change| change.action != Action::Open)
}

fn planned(diff: &Diff) -> impl Iterator<Item = &Change> {
    all(diff).filter(|change| change.deferred.is_none())
}

fn is_destructive(change: &Change) -> bool {
    change.action.destroys() || change.action.replaces()
}

/// Ranks actions by how much they should worry a reviewer.
fn concern(action: &Action) -> u8 {
    match action {
        Action::Delete => 7,
        _ if action.replaces() => 6,
        Action::Other(_) | Action::Forget => 5,
        Action::Update => 4,
        Action::Create => 3,
        Action::Invoke => 2,
        Action::Read => 1,
        _ => 0,
    }
}
