//! Marks the nodes that a filter ignores.
//!
//! They stay in the tree, so that a value is never taken for one without them.

use super::path::Progress;
use super::store::{Body, Flags, Slot, Tree};
use super::{Edit, Node, Step};
use crate::glob::Globs;

impl Tree {
    /// Marks the changes whose paths match, and returns how many they are.
    pub(crate) fn ignore(&mut self, paths: &Globs) -> usize {
        self.ignore_beneath(Slot::ROOT, &Progress::start(paths))
    }

    fn ignore_beneath(&mut self, slot: Slot, progress: &Progress<'_>) -> usize {
        if progress.is_stuck() || !can_lose_parts(self.node(slot)) {
            return 0;
        }
        let mut count = 0;
        for child in self.children(slot) {
            let node = self.node(child);
            if !node.is_noteworthy() || node.is_ignored() {
                continue;
            }
            let progress = progress.after(node.step());
            let is_named = node.step() != Step::Whole && progress.is_match();
            if is_named && !node.contains_cause() {
                self.flag(child, Flags::IGNORED);
                count += 1;
            } else {
                count += self.ignore_beneath(child, &progress);
            }
        }
        if count > 0 {
            self.settle(slot);
        }
        count
    }

    /// Brings a node into line with its children, some of which are ignored.
    fn settle(&mut self, slot: Slot) {
        let node = self.node(slot);
        let is_own_change = node.is_partly_unknown() || node.recoding().is_some();
        // What is left of `selector = { labels = .. }` would read as `selector = {}`.
        let is_emptied = node.children().all(is_filler)
            && !(is_own_change || node.contains_cause() || node.is_moved());
        let is_ignored = is_emptied && slot != Slot::ROOT;
        let is_kept = node.edit() == Edit::Update
            && !(is_own_change || is_ignored)
            && node.children().all(|child| child.edit() == Edit::Keep && !child.is_moved());
        self.flag(slot, Flags::HAS_IGNORED.with(Flags::IGNORED, is_ignored));
        if let Some(record) = self.record_mut(slot).filter(|_| is_kept) {
            record.edit = Edit::Keep;
        }
    }
}

/// Returns whether a node still makes sense with less beneath it. A text does not, and nor does
/// a value that gives way to another.
fn can_lose_parts(node: Node<'_>) -> bool {
    match node.record().body {
        Body::Collection(_) | Body::Named(..) | Body::Embedded(..) => true,
        Body::Retyped => node.children().any(Node::is_null),
        _ => false,
    }
}

/// Returns whether a node is a null that says nothing: one that is not set, or gives way to a value.
fn is_filler(node: Node<'_>) -> bool {
    node.is_null() && (node.edit() == Edit::Keep || node.step() == Step::Whole)
}
