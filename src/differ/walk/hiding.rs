//! Nodes that stand for a secret.

use super::{Outcome, Secrecy, Walk};
use crate::differ::Policy;
use crate::differ::cursor::{Cursor, present};
use crate::input::value::Value;
use crate::tree::store::Body;
use crate::tree::{Edit, Hidden};

impl Walk<'_> {
    pub(super) fn holds_secret_keys(&self, cursor: &Cursor<'_>) -> bool {
        let (Secrecy::Marked(secrets) | Secrecy::Blind(secrets)) = self.secrecy else {
            return false;
        };
        let mut objects = cursor.values().chain(cursor.unknown);
        !secrets.is_empty()
            && objects
                .any(|object| !cursor.guide.names_all_of(object) && secrets.is_in_keys_of(object))
    }

    /// Hides a marked value. One that is not set has nothing to hide.
    pub(super) fn hide(&self, cursor: &Cursor<'_>, is_partly_unknown: bool) -> Option<Outcome> {
        let unknown = cursor.unknown.is_some() || is_partly_unknown;
        let is_null = |value: Value<'_>| value.is_null() && self.policy == Policy::Review;
        // Providers turn `""` into null and back, and neither is anybody's secret.
        let is_blank =
            |side: Option<Value<'_>>| present(side).is_none_or(|it| it.as_str() == Some(""));
        let is_respelled = !cursor.is_in_one_sided
            && present(cursor.before).is_some() != present(cursor.after).is_some()
            && is_blank(cursor.before)
            && is_blank(cursor.after)
            && self.policy == Policy::Review;
        let is_unset = cursor.values().all(is_null) || is_respelled;
        (unknown || !is_unset).then(|| self.hidden(cursor, unknown))
    }

    fn hidden(&self, cursor: &Cursor<'_>, unknown: bool) -> Outcome {
        let (mut marked_before, mut marked_after) = cursor.marks();
        // A value of which a part stays marked does not stop being sensitive.
        if self.policy == Policy::Review && cursor.before_mask.and(cursor.after_mask).is_some() {
            (marked_before, marked_after) = (true, true);
        }
        let is_remarked = marked_before != marked_after;
        let changed = unknown || cursor.before != cursor.after;
        let edit = match cursor.presence() {
            Edit::Keep if changed || is_remarked => Edit::Update,
            edit => edit,
        };
        (edit, Body::Hidden(Hidden { changed, unknown, marked_before, marked_after }))
    }

    /// Hides a value that nothing marks.
    pub(super) fn hide_copy(&self, cursor: &Cursor<'_>) -> Outcome {
        self.hidden(cursor, cursor.unknown.is_some())
    }
}
