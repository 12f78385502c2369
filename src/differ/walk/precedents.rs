//! Copies the diff of a value that has been walked before.
//!
//! Providers repeat whole manifests, as `object` does `manifest`, and a CRD repeats the schema of
//! a pod many times. Copying records costs a fraction of a walk.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Walk;
use crate::differ::cursor::{Cursor, Relevance};
use crate::differ::dialect::Dialect;
use crate::differ::expectation::Expectation;
use crate::input::value::{Spelling, Value};
use crate::tree::Step;
use crate::tree::store::{Flags, Slot};

/// A value of fewer bytes is cheaper to walk again than to look up.
const LEAST_BYTES: usize = 256;

/// The latest member that was walked of each outline.
pub(super) type Precedents = HashMap<Outline, (Slot, [Option<Spelling>; 2])>;

/// All that the diff of a plain member depends on, with sizes for its values and a hash for its key.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Outline {
    key: u64,
    sizes: [Option<usize>; 2],
    depth: usize,
    dialect: Dialect,
    is_in_one_sided: bool,
}

impl Walk<'_> {
    /// Adds the diff of one of the members of `object`.
    pub(super) fn member(&mut self, object: &Cursor<'_>, member: &mut Cursor<'_>) {
        let (step, dialect) = (Step::Key(member.key), self.dialect.of_member(object, member));
        let sides = [member.before, member.after];
        let Some(outline) = self.outline(object, member, dialect) else {
            self.node_in(dialect, step, member, Flags::NONE);
            return;
        };
        let is_repeated = |&&(slot, [old, new]): &&(Slot, [Option<Spelling>; 2])| {
            let repeats = |(value, earlier): (Value<'_>, _)| value.repeats(earlier);
            self.tree.node(slot).step() == step
                && sides[0].zip(old).is_none_or(repeats)
                && sides[1].zip(new).is_none_or(repeats)
        };
        if let Some(&(slot, _)) = self.precedents.get(&outline).filter(is_repeated) {
            return self.tree.repeat(slot);
        }
        let slot = self.node_in(dialect, step, member, Flags::NONE);
        self.precedents.insert(outline, (slot, sides.map(|side| side.map(Value::spelling))));
    }

    /// Returns the outline of a large member of which no mask, path or schema says anything.
    fn outline(
        &self,
        object: &Cursor<'_>,
        member: &Cursor<'_>,
        dialect: Dialect,
    ) -> Option<Outline> {
        let sizes = [member.before, member.after].map(|side| Some(side?.source_range().len()));
        let is_plain = sizes.iter().any(|&size| size >= Some(LEAST_BYTES))
            // A document in a string has a budget of its own, and is gone once it is walked.
            && self.allowance.is_none()
            && matches!((object.expects, member.relevance), (Expectation::Dynamic, Relevance::All))
            && member.unknown.or(member.before_mask).or(member.after_mask).is_none()
            && member.causes.is_empty();
        is_plain.then(|| Outline {
            key: FixedState::default().hash_one(member.key),
            sizes,
            depth: self.open.len(),
            dialect,
            is_in_one_sided: member.is_in_one_sided,
        })
    }
}
