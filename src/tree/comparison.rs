//! How the changes of two plans relate.

use std::fmt;

use super::{Change, Diff, Glimpse, Path};
use crate::escape;

/// The changes of two plans, sorted by how they relate. Made by [`compare`](crate::compare).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The whole diff of the old plan.
    pub old: Diff,
    /// The whole diff of the new plan.
    pub new: Diff,
    /// The changes that both plans make, as the new one has them.
    pub same: Vec<Change>,
    /// What both plans change, but differently: old, then new. The two may look alike, and
    /// [`Comparison::differences`] says what sets them apart.
    pub different: Vec<(Change, Change)>,
    /// The changes that only the old plan makes.
    pub only_old: Vec<Change>,
    /// The changes that only the new plan makes.
    pub only_new: Vec<Change>,
    /// What differs: between the plans as a whole, then in each pair of
    /// [`Comparison::different`], in that order.
    pub differences: Vec<Difference>,
}

impl Comparison {
    /// Returns whether the plans make the same changes. A plan that failed, or that could not
    /// be read in full, is the same as no other.
    pub fn is_same(&self) -> bool {
        self.differences.is_empty()
            && self.different.is_empty()
            && self.only_old.is_empty()
            && self.only_new.is_empty()
            && [&self.old, &self.new].iter().all(|diff| !diff.errored && diff.unreadable.is_empty())
    }
}

/// One thing that two plans say differently. It never holds a secret, or a literal of the
/// configuration.
///
/// It displays as a sentence without its address, safe to print:
/// `the old value of id differs: "db-prod" in the old plan, "db-test" in the new`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The address of the change, unless this is about the plans as a whole.
    pub address: Option<String>,
    /// What sort of thing differs.
    pub aspect: Aspect,
    /// Where in the change's value, or the empty path.
    pub path: Path,
    /// What the old and the new plan have there, safe to print, if that can be shown.
    pub sides: Option<(String, String)>,
}

/// Defines [`Aspect`], with each one's name in the `json` format and its words in a sentence.
macro_rules! aspects {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $words:literal;)*) => {
        /// What sort of thing a [`Difference`] is about.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Aspect {
            $($(#[$doc])* $variant,)*
        }

        impl Aspect {
            /// Returns the name in the `json` format.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn words(self) -> &'static str {
                match self {
                    $(Self::$variant => $words,)*
                }
            }
        }
    };
}

aspects! {
    /// Whether the plan failed, is partial or only refreshes.
    Status = "status", "the kind of plan";
    /// The checks that fail.
    Checks = "checks", "a check";
    /// What is done, or why it is put off.
    Action = "action", "the action";
    /// Which object it is done to: its type, its identity, or where it is moved or imported from.
    Object = "object", "the object";
    /// An old value.
    Before = "before", "the old value";
    /// A new value.
    After = "after", "the new value";
    /// What is marked as sensitive.
    Marks = "marks", "the sensitivity";
    /// What an unknown or a write-only value is made from.
    Source = "source", "the source";
    /// The provider, or how it is configured.
    Provider = "provider", "the provider";
    /// The provisioners, or their arguments.
    Provisioners = "provisioners", "a provisioner";
    /// What sets off an action, and what happens if it fails.
    Trigger = "trigger", "the trigger";
    /// An action's place among those of its trigger, or what a resource waits for.
    Order = "order", "the order";
}

impl Difference {
    pub(crate) fn new(aspect: Aspect) -> Self {
        Self { address: None, aspect, path: Path::default(), sides: None }
    }

    pub(crate) fn at(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// Adds the two sides, unless they read alike, as two secrets do.
    pub(crate) fn between(self, old: &str, new: &str) -> Self {
        let shown = |side| escape::line(side).into_owned();
        Self { sides: (old != new).then(|| (shown(old), shown(new))), ..self }
    }

    pub(crate) fn between_values(self, old: Option<&Glimpse>, new: Option<&Glimpse>) -> Self {
        self.between(old.map_or("nothing", Glimpse::as_str), new.map_or("nothing", Glimpse::as_str))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = if self.path.as_str().is_empty() { "" } else { " of " };
        write!(f, "{}{of}{} differs", self.aspect.words(), self.path)?;
        match &self.sides {
            Some((old, new)) => write!(f, ": {old} in the old plan, {new} in the new"),
            None => Ok(()),
        }
    }
}
