//! Narrows a diff to what the reader asked for, and counts what that leaves out.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use wildmatch::WildMatch;

use crate::ActionKind;
use crate::tree::{Action, Change, Diff, Edit, Pattern};

/// Chooses which changes and attributes a [`Diff`] lists. It never alters the totals.
///
/// In a pattern, `*` stands for any text and `?` for one character. All else is literal,
/// brackets included.
///
/// ```
/// use plandiff::{ActionKind, Filter};
///
/// let filter = Filter::default()
///     .only("module.network.*")
///     .action(ActionKind::Destroy)
///     .ignore("*.metadata.annotations");
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Filter {
    included: AddressPatterns,
    excluded: AddressPatterns,
    actions: Vec<ActionKind>,
    ignored: Vec<Pattern>,
}

impl Filter {
    /// Keeps the changes whose address matches this or another such pattern. A module's or a
    /// resource's address covers all that is in it. Outputs are `output.NAME`.
    pub fn only(mut self, address: &str) -> Self {
        self.included.push(address);
        self
    }

    /// Leaves out the changes whose address matches, as [`Filter::only`] reads it.
    pub fn exclude(mut self, address: &str) -> Self {
        self.excluded.push(address);
        self
    }

    /// Keeps the changes of this or another such kind.
    pub fn action(mut self, kind: ActionKind) -> Self {
        self.actions.push(kind);
        self
    }

    /// Leaves out the values whose path matches this [`Pattern`], such as `tags` or
    /// `rule[*].description`. A cause of replacement stays, and so does every change but an
    /// update that has nothing else to show.
    pub fn ignore(mut self, path: &str) -> Self {
        self.ignored.push(Pattern::new(path));
        self
    }

    /// Returns the patterns that match nothing in any of `diffs`, and so may be mistyped. Ask
    /// before the filter is applied. A path that matches a kept value has matched.
    pub fn unmatched<'d>(&self, diffs: impl IntoIterator<Item = &'d Diff>) -> Vec<Unmatched<'_>> {
        let lists = diffs
            .into_iter()
            .flat_map(|diff| [&diff.resources, &diff.drift, &diff.outputs, &diff.invocations]);
        let changes: Vec<_> = lists.flatten().collect();
        let finds_nothing = |pattern: &&Pattern| !changes.iter().any(|it| pattern.is_in(it.root()));
        (self.included.idle(&changes).map(Unmatched::Only))
            .chain(self.excluded.idle(&changes).map(Unmatched::Exclude))
            .chain(
                self.ignored.iter().filter(finds_nothing).map(|it| Unmatched::Ignore(it.as_str())),
            )
            .collect()
    }

    /// Removes what does not pass from `diff`, and counts it in [`Diff::omitted`].
    pub fn apply(&self, diff: &mut Diff) {
        let Diff { resources, drift, outputs, invocations, omitted, .. } = diff;
        for changes in [resources, drift, outputs, invocations] {
            let listed = changes.len();
            changes.retain_mut(|change| {
                self.selects(change) && self.prune(change, &mut omitted.attributes)
            });
            omitted.changes += listed - changes.len();
        }
    }

    fn selects(&self, change: &Change) -> bool {
        (self.included.all.is_empty() || self.included.covers(change))
            && !self.excluded.covers(change)
            && (self.actions.is_empty() || self.actions.iter().any(|kind| kind.matches(change)))
    }

    /// Marks the ignored values, and returns whether the change is still worth listing.
    fn prune(&self, change: &mut Change, total: &mut usize) -> bool {
        if self.ignored.is_empty() {
            return true;
        }
        let ignored = Arc::make_mut(&mut change.tree).ignore(&self.ignored);
        *total += ignored;
        ignored == 0
            || change.action != Action::Update
            || change.root().edit() != Edit::Keep
            || change.import.is_some()
            || change.previous_address.is_some()
    }
}

/// A pattern of a [`Filter`] that matches nothing, by the method that it was given to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unmatched<'a> {
    /// [`Filter::only`].
    Only(&'a str),
    /// [`Filter::exclude`].
    Exclude(&'a str),
    /// [`Filter::ignore`].
    Ignore(&'a str),
}

/// Globs, filed under their text up to the first wildcard. A script may pass one for each of
/// thousands of addresses, and an address then meets only those that start as it does.
#[derive(Debug, Clone, Default)]
struct AddressPatterns {
    all: Vec<AddressPattern>,
    /// Positions in `all`, by the length of the start and then by the start.
    by_start: BTreeMap<usize, HashMap<String, Vec<usize>>>,
}

impl AddressPatterns {
    fn push(&mut self, text: &str) {
        let start = text.split(['*', '?']).next().unwrap_or_default();
        let starts = self.by_start.entry(start.len()).or_default();
        starts.entry(start.to_owned()).or_default().push(self.all.len());
        self.all.push(AddressPattern::new(text));
    }

    /// Returns the globs that start as an address of `change` does.
    fn candidates(&self, change: &Change) -> impl Iterator<Item = &AddressPattern> {
        let addresses = change.previous_address.iter().chain([&change.address]);
        let filed = addresses.flat_map(|address| {
            let lengths = self.by_start.range(..=address.len());
            lengths.filter_map(|(&length, starts)| starts.get(address.get(..length)?))
        });
        filed.flatten().filter_map(|&at| self.all.get(at))
    }

    fn covers(&self, change: &Change) -> bool {
        self.candidates(change).any(|pattern| pattern.covers(change))
    }

    /// Returns the globs that cover none of `changes`, in the order in which they were given.
    fn idle<'s>(&'s self, changes: &[&Change]) -> impl Iterator<Item = &'s str> + use<'s> {
        let mut used = HashSet::default();
        for change in changes {
            for pattern in self.candidates(change) {
                if !used.contains(pattern.text.as_str()) && pattern.covers(change) {
                    used.insert(pattern.text.as_str());
                }
            }
        }
        self.all.iter().map(|it| it.text.as_str()).filter(move |text| !used.contains(text))
    }
}

/// A glob for an address and all that is in it.
#[derive(Debug, Clone)]
pub(crate) struct AddressPattern {
    text: String,
    globs: [WildMatch; 3],
}

impl AddressPattern {
    pub(crate) fn new(text: &str) -> Self {
        let globs = ["", ".*", "[*"].map(|rest| WildMatch::new(&format!("{text}{rest}")));
        Self { text: text.to_owned(), globs }
    }

    /// Returns whether the address of `change` matches, before or after a move.
    pub(crate) fn covers(&self, change: &Change) -> bool {
        let mut addresses = change.previous_address.iter().chain([&change.address]);
        addresses.any(|address| self.globs.iter().any(|glob| glob.matches(address)))
    }
}
