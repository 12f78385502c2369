//! Keeps work linear where one part of a plan can be read again for each of many others.

use std::cell::Cell;

use crate::input::Plan;

/// The steps that any plan may take, besides one for every few of its bytes.
const BASE: usize = 1 << 20;

/// The steps that are left.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn of(plan: &Plan) -> Self {
        Self(Cell::new(BASE + plan.text.len() / 8))
    }

    pub(super) fn left(&self) -> usize {
        self.0.get()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// Takes as many steps, or else all that are left and returns nothing.
    pub(super) fn spend(&self, steps: usize) -> Option<()> {
        let left = self.left().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}
