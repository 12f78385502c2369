//! Narrows a diff to what the reader asked for, and counts what that leaves out.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use crate::ActionKind;
use crate::address::with_quoting;
use crate::glob::{Globs, Place};
use crate::tree::{Action, Change, Diff, Edit, Node, Progress};

/// Chooses which changes and attributes a [`Diff`] lists. It never alters the totals.
///
/// In a pattern, `*` stands for any text and `?` for one character. All else is literal,
/// brackets included. In a path, so is all that stands in quotes.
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
    included: Patterns,
    excluded: Patterns,
    actions: Vec<ActionKind>,
    ignored: Patterns,
}

impl Filter {
    /// Keeps the changes whose address matches this or another such pattern. A module's or a
    /// resource's address covers all that is in it, and `*.TYPE.NAME` covers the root module
    /// too. Outputs are `output.NAME`.
    pub fn only(mut self, address: &str) -> Self {
        self.included.push(address, ADDRESS);
        self
    }

    /// Leaves out the changes whose address matches, as [`Filter::only`] reads it.
    pub fn exclude(mut self, address: &str) -> Self {
        self.excluded.push(address, ADDRESS);
        self
    }

    /// Keeps the changes of this or another such kind.
    pub fn action(mut self, kind: ActionKind) -> Self {
        self.actions.push(kind);
        self
    }

    /// Leaves out the values whose path matches this [`Pattern`](crate::tree::Pattern), such as
    /// `tags` or `rule[*].description`. A cause of replacement stays, and so does every change but
    /// an update that has nothing else to show.
    pub fn ignore(mut self, path: &str) -> Self {
        self.ignored.push(path, PATH);
        self
    }

    /// Returns the patterns that match nothing in any of `diffs`, and so may be mistyped. Ask
    /// before the filter is applied. A path that matches a kept value has matched.
    pub fn unmatched<'d>(&self, diffs: impl IntoIterator<Item = &'d Diff>) -> Vec<Unmatched<'_>> {
        let lists = diffs
            .into_iter()
            .flat_map(|diff| [&diff.resources, &diff.drift, &diff.outputs, &diff.invocations]);
        let changes: Vec<_> = lists.flatten().collect();
        let only = self.included.idle(&changes, ADDRESS).into_iter();
        let exclude = self.excluded.idle(&changes, ADDRESS).into_iter();
        let ignore = self.ignored.idle(&changes, PATH).into_iter();
        (only.map(Unmatched::Only))
            .chain(exclude.map(Unmatched::Exclude))
            .chain(ignore.map(Unmatched::Ignore))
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
        (self.included.is_empty() || covers(&self.included.globs, change))
            && !covers(&self.excluded.globs, change)
            && (self.actions.is_empty() || self.actions.iter().any(|kind| kind.matches(change)))
    }

    /// Marks the ignored values, and returns whether the change is still worth listing.
    fn prune(&self, change: &mut Change, total: &mut usize) -> bool {
        if self.ignored.is_empty() {
            return true;
        }
        let ignored = Arc::make_mut(&mut change.tree).ignore(&self.ignored.globs);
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

/// The globs that one method of a [`Filter`] was given. A script may pass thousands.
#[derive(Clone, Default)]
struct Patterns {
    globs: Globs,
    given: Vec<String>,
}

/// The ends of the globs that have matched nothing so far.
type Idle = HashSet<Place>;

/// What globs are for: how one is read, and how a change strikes out those that it matches.
#[derive(Clone, Copy)]
struct Subject {
    add: fn(&mut Globs, &str) -> Place,
    strike: fn(&Globs, &Change, &mut Idle),
}

const ADDRESS: Subject = Subject { add: Globs::add_address, strike: strike_addresses };
const PATH: Subject = Subject { add: Globs::add_path, strike: strike_paths };

impl Patterns {
    fn push(&mut self, glob: &str, subject: Subject) {
        (subject.add)(&mut self.globs, glob);
        self.given.push(glob.to_owned());
    }

    fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Returns the globs that no change strikes out, in the order in which they were given.
    fn idle(&self, changes: &[&Change], Subject { add, strike }: Subject) -> Vec<&str> {
        let mut left: Vec<_> = self.given.iter().map(String::as_str).collect();
        // A `*.tags` that has matched would still lead the search through every value. So the
        // globs that are left are gathered afresh, for ever larger batches of changes.
        let (mut changes, mut batch) = (changes.iter(), 1);
        while !left.is_empty() && changes.len() > 0 {
            let mut globs = Globs::default();
            let ends: Vec<_> = left.iter().map(|glob| add(&mut globs, glob)).collect();
            let mut idle = ends.iter().copied().collect();
            changes.by_ref().take(batch).for_each(|change| strike(&globs, change, &mut idle));
            let still_idle = left.into_iter().zip(ends).filter(|(_, end)| idle.contains(end));
            left = still_idle.map(|(glob, _)| glob).collect();
            batch *= 4;
        }
        left
    }
}

impl fmt::Debug for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.given.fmt(f)
    }
}

fn strike_addresses(globs: &Globs, change: &Change, idle: &mut Idle) {
    for end in covering(globs, change) {
        idle.remove(&end);
    }
}

fn strike_paths(globs: &Globs, change: &Change, idle: &mut Idle) {
    fn beneath(node: Node<'_>, progress: &Progress<'_>, idle: &mut Idle) {
        for child in node.children() {
            if idle.is_empty() || progress.is_stuck() {
                break;
            }
            let progress = progress.after(child.step());
            for end in progress.matches() {
                idle.remove(&end);
            }
            beneath(child, &progress, idle);
        }
    }
    beneath(change.root(), &Progress::start(globs), idle);
}

/// A glob for an address and all that is in it.
#[derive(Debug, Clone)]
pub(crate) struct AddressPattern(Globs);

impl AddressPattern {
    pub(crate) fn new(glob: &str) -> Self {
        let mut globs = Globs::default();
        globs.add_address(glob);
        Self(globs)
    }

    pub(crate) fn covers(&self, change: &Change) -> bool {
        covers(&self.0, change)
    }
}

fn covers(globs: &Globs, change: &Change) -> bool {
    !covering(globs, change).is_empty()
}

/// Returns the ends of the globs that match the address of `change`, before or after a move, or
/// what it is in: `module.net.demo.a[0]` is in `module.net` and in `module.net.demo.a`.
fn covering(globs: &Globs, change: &Change) -> Vec<Place> {
    let mut ends = Vec::new();
    for address in change.previous_address.iter().chain([&change.address]) {
        let mut reached = globs.start();
        for (_, c, is_quoted) in with_quoting(address) {
            if reached.is_stuck() {
                break;
            } else if matches!(c, '.' | '[') && !is_quoted {
                ends.extend(reached.matches());
            }
            reached.read(c);
        }
        ends.extend(reached.matches());
    }
    ends
}
