//! The words that plans use for reasons and events, as types.

use std::fmt;

/// Defines an enum of a plan's words, with a variant for those that a later producer adds.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        ///
        /// It displays as the plan spells it.
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
            /// A word that this release does not know.
            Other(String),
        }

        impl $name {
            /// Returns the plan's word.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)*
                    Self::Other(word) => word,
                }
            }

            pub(crate) fn from_name(word: &str) -> Self {
                match word {
                    $($word => Self::$variant,)*
                    _ => Self::Other(word.to_owned()),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

words! {
    /// Why a plan takes an action: its `action_reason`.
    Reason {
        /// Replaced, as the provider cannot make the change in place.
        CannotUpdate = "replace_because_cannot_update",
        /// Replaced, as it is tainted.
        Tainted = "replace_because_tainted",
        /// Replaced for `-replace`.
        Requested = "replace_by_request",
        /// Replaced for `replace_triggered_by`.
        Triggered = "replace_by_triggers",
        /// Destroyed, as its block is gone.
        NoResourceConfig = "delete_because_no_resource_config",
        /// Destroyed, as its block starts or stops using `count` or `for_each`.
        WrongRepetition = "delete_because_wrong_repetition",
        /// Destroyed, as its index is past `count`.
        CountIndex = "delete_because_count_index",
        /// Destroyed, as its key is not in `for_each`.
        EachKey = "delete_because_each_key",
        /// Destroyed, as its module is gone.
        NoModule = "delete_because_no_module",
        /// Destroyed, as it was moved to an address that is not configured.
        NoMoveTarget = "delete_because_no_move_target",
        /// Destroyed, as `enabled` is false.
        Disabled = "delete_because_enabled_false",
        /// Read during apply, as its arguments are not yet known.
        ConfigUnknown = "read_because_config_unknown",
        /// Read during apply, as something that it depends on changes.
        DependencyPending = "read_because_dependency_pending",
        /// Read during apply, for the `check` block that it is in.
        CheckNested = "read_because_check_nested",
        /// Forgotten, as its configuration has `destroy = false`.
        KeptByConfig = "forgot_because_lifecycle_destroy_in_config",
        /// Forgotten, as the state records `destroy = false`.
        KeptByState = "forgot_because_lifecycle_destroy_in_state",
    }
}

words! {
    /// Why a change is put off to a later plan.
    Deferral {
        /// Its `count` or `for_each` is not yet known.
        InstanceCountUnknown = "instance_count_unknown",
        /// Its arguments are not yet known.
        ResourceConfigUnknown = "resource_config_unknown",
        /// Its provider's arguments are not yet known.
        ProviderConfigUnknown = "provider_config_unknown",
        /// Something that it needs does not exist yet.
        AbsentPrerequisite = "absent_prereq",
        /// Something that it needs is deferred.
        DeferredPrerequisite = "deferred_prereq",
        /// The plan does not say.
        Unknown = "unknown",
    }
}

words! {
    /// When a change sets off an action.
    Event {
        /// Before the object is created.
        BeforeCreate = "BeforeCreate",
        /// After it is created.
        AfterCreate = "AfterCreate",
        /// Before it is updated.
        BeforeUpdate = "BeforeUpdate",
        /// After it is updated.
        AfterUpdate = "AfterUpdate",
        /// Before it is destroyed.
        BeforeDestroy = "BeforeDestroy",
        /// After it is destroyed.
        AfterDestroy = "AfterDestroy",
    }
}
