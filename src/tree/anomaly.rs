//! Places where a plan does not fit itself or its schema.

use std::fmt;

use super::{Path, Step};
use crate::escape;

/// A mismatch that the diff worked around. It names a place and kinds, never a value.
///
/// It displays as one line, safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Anomaly {
    /// The address of the resource or output.
    pub address: String,
    /// What does not fit.
    pub kind: AnomalyKind,
    path: Path,
}

/// The ways in which a plan can fail to fit. Each displays as what was found and what was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnomalyKind {
    /// A value contradicts its schema, and is diffed by its own shape.
    ValueAgainstSchema {
        /// What the schema says.
        expected: ValueKind,
        /// What the plan has.
        found: ValueKind,
    },
    /// A step of a path names nothing in a value, so the path applies to the value.
    PathStep {
        /// The value that the path reached.
        value: ValueKind,
        /// The step that would go on from it.
        step: ValueKind,
    },
    /// A sensitivity mask does not fit its value, so all of the value is hidden.
    SensitivityMask {
        /// The value.
        expected: ValueKind,
        /// The mask.
        found: ValueKind,
    },
    /// `after_unknown` does not fit its value, which is shown as partly unknown.
    UnknownMask {
        /// The value.
        expected: ValueKind,
        /// The mask.
        found: ValueKind,
    },
    /// The schema lacks this attribute.
    AttributeNotInSchema,
    /// The schemas lack this resource's type.
    TypeNotInSchemas,
    /// The schema has a type expression or nesting mode that this release does not know.
    UnrecognisedType,
    /// The plan has an action that this release does not know.
    UnrecognisedAction,
    /// The plan has a reason for an action that this release does not know.
    UnrecognisedReason,
    /// The plan has a resource mode that this release does not know.
    UnrecognisedMode,
    /// The entry cannot be read at all.
    Unreadable,
}

/// The kind of a value in a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// Null.
    Null,
    /// True or false.
    Bool,
    /// A number.
    Number,
    /// A string.
    String,
    /// An unquoted YAML scalar that is not a string.
    Bare,
    /// A list, a set or a tuple.
    Array,
    /// A map or an object.
    Object,
}

impl Anomaly {
    pub(crate) fn new(address: &str, path: &[Step<'_>], kind: AnomalyKind) -> Self {
        // The `json` format gives keys and positions, and has no word for a document.
        let steps: Vec<_> =
            path.iter().copied().filter(|step| !matches!(step, Step::Document(_))).collect();
        Self { address: address.to_owned(), kind, path: Path::new(&steps) }
    }

    /// Returns the path from the resource's root.
    pub fn path(&self) -> Vec<Step<'_>> {
        self.path.steps()
    }
}

impl AnomalyKind {
    /// Returns a stable name in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::ValueAgainstSchema { .. } => "value_against_schema",
            Self::PathStep { .. } => "path_step",
            Self::SensitivityMask { .. } => "sensitivity_mask",
            Self::UnknownMask { .. } => "unknown_mask",
            Self::AttributeNotInSchema => "attribute_not_in_schema",
            Self::TypeNotInSchemas => "type_not_in_schemas",
            Self::UnrecognisedType => "unrecognised_type",
            Self::UnrecognisedAction => "unrecognised_action",
            Self::UnrecognisedReason => "unrecognised_reason",
            Self::UnrecognisedMode => "unrecognised_mode",
            Self::Unreadable => "unreadable",
        }
    }
}

impl fmt::Display for Anomaly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape::line(&self.address))?;
        if !self.path.as_str().is_empty() {
            write!(f, " at {}", self.path)?;
        }
        write!(f, ": {}", self.kind)
    }
}

impl fmt::Display for AnomalyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const OWN_SHAPE: &str = "diffed by its own shape";
        match self {
            Self::ValueAgainstSchema { expected, found } => {
                write!(f, "the schema expects {expected} but the plan has {found}; {OWN_SHAPE}")
            }
            Self::PathStep { value, step } => {
                write!(
                    f,
                    "a path steps into {value} by {step}; the path applies to the whole value"
                )
            }
            Self::SensitivityMask { expected, found } => {
                write!(f, "the sensitivity mask ({found}) does not fit {expected}; all is hidden")
            }
            Self::UnknownMask { expected, found } => {
                write!(
                    f,
                    "after_unknown ({found}) does not fit {expected}; shown as partly unknown"
                )
            }
            Self::AttributeNotInSchema => write!(f, "not in the schema; {OWN_SHAPE}"),
            Self::TypeNotInSchemas => write!(f, "its type is not in the schemas; {OWN_SHAPE}"),
            Self::UnrecognisedType => write!(f, "unknown type or nesting mode; {OWN_SHAPE}"),
            Self::UnrecognisedAction => f.write_str("unknown action; counted as a change"),
            Self::UnrecognisedReason => f.write_str("unknown reason; shown by its name"),
            Self::UnrecognisedMode => f.write_str("unknown mode; shown by its name"),
            Self::Unreadable => f.write_str("the entry cannot be read"),
        }
    }
}

impl fmt::Display for ValueKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Null => "null",
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Bare => "a YAML scalar",
            Self::Array => "an array",
            Self::Object => "an object",
        })
    }
}
