//! Narrows a diff to what the reader asked for, and counts what that leaves out.

use std::sync::Arc;

use wildmatch::WildMatch;

use crate::ActionKind;
use crate::tree::{Action, Change, Diff, Edit, Mode, Node, Path, Step};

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
    addresses: Vec<WildMatch>,
    actions: Vec<ActionKind>,
    ignored: Vec<WildMatch>,
}

impl Filter {
    /// Keeps the changes whose address matches this or another such pattern. A module's or a
    /// resource's address covers all that is in it. Outputs are `output.NAME`.
    pub fn only(mut self, address: &str) -> Self {
        let patterns = ["", ".*", "[*"].map(|rest| WildMatch::new(&format!("{address}{rest}")));
        self.addresses.extend(patterns);
        self
    }

    /// Keeps the changes of this or another such kind.
    pub fn action(mut self, kind: ActionKind) -> Self {
        self.actions.push(kind);
        self
    }

    /// Leaves out the attributes whose path from the resource's root matches, such as `tags`
    /// or `rule[*].description`. A cause of replacement stays, and so does every resource but
    /// one whose update has nothing else to show.
    pub fn ignore(mut self, path: &str) -> Self {
        self.ignored.push(WildMatch::new(path));
        self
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
        let addresses = || change.previous_address.iter().chain([&change.address]);
        let is_named = |pattern: &WildMatch| addresses().any(|address| pattern.matches(address));
        (self.addresses.is_empty() || self.addresses.iter().any(is_named))
            && (self.actions.is_empty() || self.actions.iter().any(|kind| kind.matches(change)))
    }

    /// Drops the ignored attributes, and returns whether the change is still worth listing.
    fn prune(&self, change: &mut Change, ignored: &mut usize) -> bool {
        if self.ignored.is_empty() || change.mode == Mode::Output {
            return true;
        }
        let earlier = *ignored;
        change.tree = Arc::new(change.tree.without(&mut |path, node| {
            let is_ignored = self.ignores(path, node);
            *ignored += usize::from(is_ignored);
            is_ignored
        }));
        *ignored == earlier
            || change.action != Action::Update
            || change.root().edit() != Edit::Keep
            || change.import.is_some()
            || change.previous_address.is_some()
    }

    fn ignores(&self, path: &[Step<'_>], node: Node<'_>) -> bool {
        if !node.is_noteworthy() || node.contains_cause() {
            return false;
        }
        // `metadata.labels` finds `metadata[0].labels` too, and `tags.a/b` finds `tags["a/b"]`.
        let keys: Vec<_> = path.iter().filter_map(|step| step.key()).collect();
        let spellings = [Path::new(path).to_string(), keys.join(".")];
        self.ignored.iter().any(|pattern| spellings.iter().any(|path| pattern.matches(path)))
    }
}
