//! A visit to every place of a change, for those who look at values and build no tree.

use super::{Cursor, Elements, present};
use crate::differ::dialect::Dialect;
use crate::differ::expectation::Expectation;
use crate::input::value::{Kind, Value};

impl Cursor<'_> {
    /// Calls `visit` with this place and whether it is marked, and so on down to the marked
    /// values and the scalars. It returns whether to go on beneath a place.
    pub(in crate::differ) fn survey(mut self, visit: &mut impl FnMut(&Self, bool) -> bool) {
        let is_marked = self.fit(&mut |_| {}).is_secret || self.role.is_write_only;
        if !visit(&self, is_marked) || is_marked {
            return;
        }
        let kinds = [self.before, self.after].map(|side| present(side).map(Value::kind));
        match kinds {
            _ if !self.values().any(Value::is_collection) => {}
            // A value may be given though it is called unknown.
            _ if self.is_unknown() => Self { unknown: None, ..self }.survey(visit),
            [Some(old), Some(new)] if old != new => {
                self.old_half().survey(visit);
                self.new_half().survey(visit);
            }
            [Some(Kind::Object), _] | [_, Some(Kind::Object)] => {
                self.members().for_each(|member| member.survey(visit));
            }
            _ => {
                let (elements, shape) = (Elements::of(&self), self.expects.shape(Kind::Array));
                let pairs = Dialect::Review.pair_elements(&self, &elements).pairs;
                let exposure = elements.exposure(&self, shape, || pairs.clone());
                for &pair in &pairs {
                    exposure.cover(elements.cursor(&self, pair), pair).survey(visit);
                }
            }
        }
    }

    /// Returns false where neither a mask nor the schema marks anything beneath.
    pub(in crate::differ) fn may_hold_marks(&self) -> bool {
        self.before_mask.or(self.after_mask).is_some()
            || matches!(self.expects, Expectation::Typed(of) | Expectation::Contradicted(of) if of.has_secrets())
    }
}
