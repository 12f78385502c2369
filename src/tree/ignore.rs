//! Marks the nodes that a filter ignores.
//!
//! They stay in the tree, so that a value is never taken for one without them.

use super::path::Progress;
use super::store::{Body, Flags, Slot, Tree};
use super::{Content, Edit, Node, Recoding, Step};
use crate::glob::Globs;

impl Tree {
    /// Marks the changes whose paths match, and returns how many they are.
    pub(crate) fn ignore(&mut self, paths: &Globs) -> usize {
        self.ignore_beneath(Slot::ROOT, &Progress::start(paths), false)
    }

    /// `can_go` says whether the node is itself ignored once all that is in it is.
    fn ignore_beneath(&mut self, slot: Slot, progress: &Progress<'_>, can_go: bool) -> usize {
        let parent = self.node(slot);
        if progress.is_stuck() || matches!(parent.record().body, Body::Lines(_)) {
            return 0;
        }
        // A string that must stay keeps its document.
        let needs_each =
            has_halves(parent) || !can_go && slot != Slot::ROOT && parent.text().is_some();
        let is_lasting = parent.edit() == Edit::Update && parent.shape().is_some();
        let mut count = 0;
        for child in self.children(slot) {
            let node = self.node(child);
            if !node.is_noteworthy() || node.is_ignored() {
                continue;
            }
            let progress = progress.after(node.step());
            if !needs_each && is_named(node, &progress) && !node.contains_cause() {
                self.flag(child, Flags::IGNORED);
                count += 1;
            } else {
                // That `admins.eve` comes or goes is a change of its own, whatever is in it.
                let comes_or_goes = is_lasting
                    && matches!(node.edit(), Edit::Create | Edit::Delete)
                    && node.shape().is_some()
                    && !node.is_attribute();
                count += self.ignore_beneath(child, &progress, !needs_each && !comes_or_goes);
            }
        }
        if count > 0 {
            self.settle(slot, can_go);
        }
        count
    }

    /// Brings a node into line with its children, some of which are ignored.
    fn settle(&mut self, slot: Slot, can_go: bool) {
        let node = self.node(slot);
        let is_own_change = node.is_partly_unknown() || node.recoding().is_some();
        // What is left of `selector = { labels = .. }` would read as `selector = {}`.
        let is_emptied = node.children().all(is_filler)
            && !(is_own_change || node.contains_cause() || node.is_moved());
        let is_ignored = is_emptied && can_go;
        let is_kept = node.edit() == Edit::Update
            && !(is_own_change || is_ignored)
            && node.children().all(|child| child.edit() == Edit::Keep && !child.is_moved());
        self.flag(slot, Flags::HAS_IGNORED.with(Flags::IGNORED, is_ignored));
        if let Some(record) = self.record_mut(slot).filter(|_| is_kept) {
            record.edit = Edit::Keep;
        }
    }
}

/// A change of nothing but layout is printed at the document, though it is the string's.
fn is_named(node: Node<'_>, progress: &Progress<'_>) -> bool {
    let is_relaid = node.recoding().is_none_or(|it| it == Recoding::KeyOrder)
        && !node.contains_ignored()
        && !node.children().any(Node::is_noteworthy);
    node.step() != Step::Whole && progress.is_match()
        || matches!(node.content(), Content::Embedded { inner, .. }
            if is_relaid && progress.after(inner.step()).is_match())
}

/// Returns whether one value gives way to another. Either alone would pass for all of the change.
fn has_halves(node: Node<'_>) -> bool {
    match node.record().body {
        Body::Unknown => true,
        Body::Retyped => !node.children().any(Node::is_null),
        _ => false,
    }
}

/// Returns whether a node is a null that says nothing: one that is not set, or gives way to a value.
fn is_filler(node: Node<'_>) -> bool {
    node.is_null() && (node.edit() == Edit::Keep || node.step() == Step::Whole)
}
