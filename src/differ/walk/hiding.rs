//! Nodes that stand for a secret.

use super::{Outcome, Secrecy, Walk};
use crate::differ::cursor::Cursor;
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
                .any(|object| !cursor.expects.names_all_of(object) && secrets.is_in_keys_of(object))
    }

    /// Hides a marked value. One that is not set has nothing to hide.
    pub(super) fn hide(&self, cursor: &Cursor<'_>, is_partly_unknown: bool) -> Option<Outcome> {
        let unknown = cursor.unknown.is_some() || is_partly_unknown;
        (unknown || !self.dialect.shows_marked(cursor)).then(|| self.hidden(cursor, unknown))
    }

    fn hidden(&self, cursor: &Cursor<'_>, unknown: bool) -> Outcome {
        let (marked_before, marked_after) = self.dialect.marks(cursor);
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
