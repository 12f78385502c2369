//! Where Terraform reads a value otherwise than the review does. The walk asks at each such point.

use std::ops::Range;

use super::Policy;
use super::cursor::{Cursor, Elements, present};
use super::pairing::{self, Pair, Pairing};
use crate::input::value::{Kind, Value};
use crate::tree::{Edit, Shape, Syntax};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dialect {
    /// Every value is taken as it stands.
    Review,
    Terraform(Blanks),
}

/// How a declared `""` is read. To the legacy SDK it is null, and Terraform guesses from the
/// schema whether a provider uses that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Blanks {
    /// As null.
    Null,
    /// As null, unless it changes to or from null: the provider does tell the two apart.
    SpelledNull,
    Exact,
}

impl Dialect {
    pub(super) fn of(policy: Policy) -> Self {
        match policy {
            Policy::Review => Self::Review,
            Policy::Terraform => Self::Terraform(Blanks::Null),
        }
    }

    /// Returns the dialect to try again with, if this one may have hidden an update's only change.
    pub(super) fn stricter(self) -> Option<Self> {
        self.is_terraform().then_some(Self::Terraform(Blanks::Exact))
    }

    /// Returns the dialect of one of an object's members. A block that the legacy SDK could not
    /// have declared tells `""` from null.
    pub(super) fn of_member(self, object: &Cursor<'_>, member: &Cursor<'_>) -> Self {
        let Self::Terraform(blanks) = self else { return self };
        let is_respelled = blanks == Blanks::SpelledNull
            && !member.is_in_one_sided
            && member.values().map(Value::as_str).eq([Some("")]);
        if is_respelled || object.expects.is_modern_block() {
            Self::Terraform(Blanks::Exact)
        } else {
            self
        }
    }

    /// Returns the dialect of a list's elements, and of the old value of an unknown. In both,
    /// Terraform forgets what it had guessed of the provider.
    pub(super) fn afresh(self) -> Self {
        match self {
            Self::Terraform(blanks) => Self::Terraform(blanks.min(Blanks::SpelledNull)),
            Self::Review => self,
        }
    }

    fn takes_blank_for_null(self, cursor: &Cursor<'_>) -> bool {
        matches!(self, Self::Terraform(Blanks::Null | Blanks::SpelledNull))
            && cursor.expects.is_typed()
    }

    fn is_terraform(self) -> bool {
        self != Self::Review
    }

    /// Takes a legacy attribute's `""`, and the null opposite a collection, for absent.
    pub(super) fn drop_what_is_ignored(self, cursor: &mut Cursor<'_>) {
        if self.is_terraform()
            && cursor.expects.is_typed()
            && cursor.values().any(Value::is_collection)
        {
            (cursor.before, cursor.after) = (present(cursor.before), present(cursor.after));
        }
        if !(self.takes_blank_for_null(cursor) && cursor.role.is_attribute) {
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

    /// Terraform prints a legacy provider's `""` as null in a list or a map. An element that goes
    /// from one to the other does change, so it keeps both spellings.
    pub(super) fn spells_blank_as_null(self, cursor: &Cursor<'_>) -> bool {
        self.takes_blank_for_null(cursor)
            && cursor.values().any(|value| value.as_str() == Some(""))
            && !cursor.values().any(Value::is_null)
    }

    /// Returns whether a marked value is shown as it is, since it has nothing to hide. The review
    /// shows a null, and a change between null and `""`. Terraform hides all but what is absent.
    pub(super) fn shows_marked(self, cursor: &Cursor<'_>) -> bool {
        if self.is_terraform() {
            return cursor.values().next().is_none();
        }
        match (present(cursor.before), present(cursor.after)) {
            (None, None) => true,
            (Some(only), None) | (None, Some(only)) => {
                only.as_str() == Some("") && !cursor.is_in_one_sided
            }
            (Some(_), Some(_)) => false,
        }
    }

    /// Returns whether each side of a hidden value is marked. To the review, a value of which a
    /// part stays marked does not stop being sensitive.
    pub(super) fn marks(self, cursor: &Cursor<'_>) -> (bool, bool) {
        let stays_marked =
            !self.is_terraform() && cursor.before_mask.and(cursor.after_mask).is_some();
        if stays_marked { (true, true) } else { cursor.marks() }
    }

    /// Terraform shows each block of a marked list or set, with its content hidden.
    pub(super) fn counts_hidden_blocks(self, cursor: &Cursor<'_>) -> bool {
        self.is_terraform()
            && cursor.expects.syntax() == Syntax::Block
            && cursor.values().any(|blocks| blocks.len() > 0)
            && cursor.values().all(|value| value.kind() == Kind::Array)
            && [cursor.before_mask, cursor.after_mask].into_iter().flatten().any(Value::is_true)
    }

    /// Returns the edit of a value that becomes unknown. To Terraform a null was no value.
    pub(super) fn edit_to_unknown(self, before: Option<Value<'_>>) -> Edit {
        let before = if self.is_terraform() { present(before) } else { before };
        if before.is_some() { Edit::Update } else { Edit::Create }
    }

    /// Terraform shows a declared primitive that is null on one side as an edit, not a new kind.
    pub(super) fn is_plain_null(self, cursor: &Cursor<'_>) -> bool {
        self.is_terraform()
            && cursor.expects.is_typed()
            && cursor.values().all(|value| !value.is_collection())
    }

    /// Terraform shows a declared collection's null as a kept, empty one. So do we, unless the
    /// null alone comes or goes, which would hide a change.
    pub(super) fn null_as_empty(self, cursor: &Cursor<'_>) -> Option<Shape> {
        let is_null = self.is_terraform()
            && !cursor.role.is_attribute
            && cursor.values().all(Value::is_null)
            && (cursor.presence() == Edit::Keep || cursor.is_in_one_sided);
        cursor.expects.collection_shape().filter(|_| is_null)
    }

    pub(super) fn pair_elements<'a>(
        self,
        list: &Cursor<'_>,
        elements: &Elements<'a>,
    ) -> Pairing<'a> {
        let shape = list.expects.shape(Kind::Array);
        pairing::trivial(list, elements, shape).unwrap_or_else(|| match self {
            Self::Review => pairing::review::pair(elements, shape),
            Self::Terraform(_) => pairing::terraform::pair(elements, list.expects),
        })
    }

    /// Returns whether a path's step can name an element of this list.
    pub(super) fn follows_positions(self, list: &Cursor<'_>) -> bool {
        list.expects.shape(Kind::Array) == Shape::List
            && (!self.is_terraform() || list.expects.is_positional())
    }

    /// Returns whether an unchanged element is labelled for a path that names its old position.
    /// Terraform labels it where it prints it, which is next to a change.
    pub(super) fn blames_shifted(self, neighbours: &[Pair]) -> bool {
        self.is_terraform() && !neighbours.iter().all(|pair| pair.is_certain)
    }

    /// Terraform lists an element that drift added where nothing refers to it, as a null.
    pub(super) fn lists_irrelevant_elements(self) -> bool {
        self.is_terraform()
    }

    /// Terraform looks into JSON alone, and into all of it. The review has its own choice.
    pub(super) fn reads_only_json(self) -> bool {
        self.is_terraform()
    }

    /// Returns the parts of two texts that are split into lines.
    ///
    /// Terraform leaves out the white space around a text. So do we, unless that would hide the
    /// only change or a change of indentation.
    pub(super) fn compared_ranges(self, old: &str, new: &str) -> [Range<usize>; 2] {
        let trimmed = |text: &str| {
            let start = text.len() - text.trim_start().len();
            start..start + text.trim().len()
        };
        let is_indented_anew = old.get(..trimmed(old).start) != new.get(..trimmed(new).start)
            && old.trim().lines().next() == new.trim().lines().next();
        if self.is_terraform() && !is_indented_anew && old.trim() != new.trim() {
            return [trimmed(old), trimmed(new)];
        }
        let final_newline = usize::from(old.ends_with('\n') && new.ends_with('\n'));
        [0..old.len() - final_newline, 0..new.len() - final_newline]
    }

    pub(super) fn pair_lines(self, old: &[&str], new: &[&str]) -> Vec<Pair> {
        match self {
            Self::Review => pairing::review::lines(old, new),
            Self::Terraform(_) => pairing::terraform::lines(old, new),
        }
    }
}
