//! What is known of why one resource changes.

use foldhash::HashMap;

use crate::tree::{Path, Step};

/// Why a resource changes. The default claims nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Whether some part of the change is its own. It may follow from others as well.
    pub verdict: Verdict,
    /// The addresses of the changes, or of the drift, that it follows from in the end: the first
    /// [`Cause::MAX_ROOTS`] in the plan's order. The plan may not show them all.
    pub roots: Vec<String>,
    /// The direct links, first those that force a replacement.
    pub links: Vec<Link>,
    /// The verdict on each value that changes. Empty if [`Cause::verdict`] holds for all of them.
    pub(super) values: HashMap<Path, Verdict>,
}

impl Cause {
    /// The most roots that one change names.
    pub const MAX_ROOTS: usize = 20;

    /// Returns the verdict on the changed value at `path`, or on the one that it lies in. What
    /// the provider computes anew, such as the id of a replaced object, [follows](Verdict::Follows).
    ///
    /// Ask of scalars, texts and unknown values: a collection that changes only in part is
    /// undecided.
    pub fn verdict_at(&self, path: &[Step<'_>]) -> Verdict {
        if self.values.is_empty() {
            return self.verdict;
        }
        let mut reached = Path::default();
        let verdict = path.iter().find_map(|&step| {
            reached.push(step);
            self.values.get(&reached)
        });
        verdict.copied().unwrap_or_default()
    }

    pub(super) fn own() -> Self {
        Self { verdict: Verdict::Own, ..Self::default() }
    }
}

/// Whose change something is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Nothing upstream explains it, or some part of it.
    Own,
    /// All that the plan shows of it is explained. That does not make it safe: an edit to a value
    /// that is unknown anyway leaves no trace in a plan.
    Follows,
    /// The plan does not tell.
    #[default]
    Undecided,
}

/// One way in which a change reaches a resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Link {
    /// The attribute that carries it. Empty where none does, as with `replace_triggered_by`,
    /// `for_each` or a read that waits.
    pub path: Path,
    /// Where it comes from, unless that may be any of several changes.
    pub source: Option<Source>,
}

/// The far end of a [`Link`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Source {
    /// The address of the resource, or of the data source that is read during apply.
    pub address: String,
    /// The attribute that is used. Empty if none is, or if the plan does not say which.
    pub path: Path,
    /// Whether it is in [`Diff::drift`](crate::tree::Diff::drift), and not among the resources.
    /// A change that undoes drift has a link to its own address.
    pub is_drift: bool,
}
