//! Where Terraform reads a value otherwise than it stands. None of it applies to a review.

use super::Walk;
use crate::differ::Policy;
use crate::differ::cursor::{Blanks, Cursor, present};
use crate::input::value::{Kind, Value};
use crate::tree::{Edit, Shape, Syntax};

impl Walk<'_> {
    /// Takes a legacy attribute's `""`, and the null opposite a collection, for absent.
    pub(super) fn drop_what_terraform_ignores(&self, cursor: &mut Cursor<'_>) {
        if self.policy != Policy::Terraform || !cursor.guide.is_typed() {
            return;
        }
        if cursor.values().any(Value::is_collection) {
            (cursor.before, cursor.after) = (present(cursor.before), present(cursor.after));
        }
        if cursor.blanks == Blanks::Exact || !cursor.role.is_attribute {
            return;
        }
        let is_blank = |value: Value<'_>| value.as_str() == Some("");
        if cursor.marks() != (false, false)
            && cursor.unknown.is_none()
            && cursor.values().all(is_blank)
        {
            // A secret that is never more than blank is kept, and still printed as a secret.
            let (blank, mask) = (cursor.values().next(), cursor.before_mask.or(cursor.after_mask));
            (cursor.before, cursor.before_mask) = (blank, mask);
            (cursor.after, cursor.after_mask) = (blank, mask);
        } else {
            cursor.before = cursor.before.filter(|&value| !is_blank(value));
            cursor.after = cursor.after.filter(|&value| !is_blank(value));
        }
    }

    /// Terraform shows each block of a marked list or set, with its content hidden.
    pub(super) fn counts_hidden_blocks(&self, cursor: &Cursor<'_>) -> bool {
        self.policy == Policy::Terraform
            && cursor.guide.syntax() == Syntax::Block
            && cursor.values().any(|blocks| blocks.len() > 0)
            && cursor.values().all(|value| value.kind() == Kind::Array)
            && [cursor.before_mask, cursor.after_mask].into_iter().flatten().any(Value::is_true)
    }

    /// Terraform shows a declared primitive that is null on one side as an edit, not a new kind.
    pub(super) fn is_plain_null(&self, cursor: &Cursor<'_>) -> bool {
        self.policy == Policy::Terraform
            && cursor.guide.is_typed()
            && cursor.values().all(|value| !value.is_collection())
    }

    /// Terraform shows a declared collection's null as a kept, empty one. So do we, unless the
    /// null alone comes or goes, which would hide a change.
    pub(super) fn null_as_empty(&self, cursor: &Cursor<'_>) -> Option<Shape> {
        let is_null = self.policy == Policy::Terraform
            && !cursor.role.is_attribute
            && cursor.values().all(Value::is_null)
            && (cursor.presence() == Edit::Keep || cursor.is_in_one_sided);
        cursor.guide.collection_shape().filter(|_| is_null)
    }

    /// Terraform prints a legacy provider's `""` as null. An element that goes from one to the
    /// other does change, so it keeps both spellings.
    pub(super) fn spells_blank_as_null(&self, cursor: &Cursor<'_>) -> bool {
        self.policy == Policy::Terraform
            && cursor.blanks != Blanks::Exact
            && cursor.guide.is_typed()
            && cursor.values().any(|value| value.as_str() == Some(""))
            && !cursor.values().any(Value::is_null)
    }
}
