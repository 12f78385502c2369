//! What a rule finds in a diff.

use std::fmt;

use super::{Action, Anomaly, Data, Path, Scalar, Text, Value};
use crate::escape;

/// One place where a [rule or a gate](crate::rules) matches.
///
/// It displays as the place and what happens there, safe to print:
/// `aws_db_instance.main: deletion_protection = true -> false`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What follows from it.
    pub level: Level,
    /// Where the rule is stated: `.plandiff.toml:7`, or `--fail-on destroy`.
    pub rule: String,
    /// The rule's own words, if it has any.
    pub message: Option<String>,
    /// The address of the change.
    pub address: String,
    /// What is found there.
    pub evidence: Evidence,
}

/// What follows from a [`Finding`], from the most to the least serious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// A gate fails.
    Fail,
    /// A reviewer should look.
    Warn,
    /// The rule asks for a value that is hidden, unreadable or not yet known. Nothing fails.
    MayMatch,
}

impl Level {
    /// Returns the name in the `json` format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fail => "fail",
            Self::Warn => "warn",
            Self::MayMatch => "may_match",
        }
    }
}

/// What a rule has matched.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// A change as a whole.
    Action(Action),
    /// A value that changes. Each side is a [glimpse](Glimpse), if the value has that side.
    Value {
        /// Where it lies.
        path: Path,
        /// The old value.
        before: Option<Glimpse>,
        /// The new value.
        after: Option<Glimpse>,
    },
    /// A place where the plan does not fit itself or its schema.
    Anomaly(Anomaly),
}

/// A value in a few words, safe to print: `"0.0.0.0/0"`, `{...}` or `(sensitive value)`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Glimpse(String);

impl Glimpse {
    /// A longer string is cut.
    const CHARACTERS: usize = 80;

    pub(crate) fn of(value: Value<'_>) -> Self {
        Self(match value.data() {
            Data::Scalar(Scalar::String(text)) => return Self::of_text(text.as_str(), true),
            Data::Scalar(scalar) => scalar.to_string(),
            Data::Collection(shape) => match (shape.is_keyed(), value.members().next()) {
                (true, None) => "{}",
                (true, Some(_)) => "{...}",
                (false, None) => "[]",
                (false, Some(_)) => "[...]",
            }
            .to_owned(),
            Data::Unknown => "(known after apply)".to_owned(),
            Data::Hidden => Text::PLACEHOLDER.to_owned(),
            Data::WriteOnly => "(write-only)".to_owned(),
        })
    }

    pub(crate) fn of_text(text: &str, is_quoted: bool) -> Self {
        let head: String = text.chars().take(Self::CHARACTERS).collect();
        let mut words = String::new();
        if is_quoted {
            escape::push_quoted(&mut words, &head);
        } else {
            words.push_str(&escape::line(&head));
        }
        Self(words + if head.len() < text.len() { "..." } else { "" })
    }

    /// Returns the words.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Glimpse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = escape::line(&self.address);
        match &self.evidence {
            Evidence::Action(action) => write!(f, "{address}: {action}"),
            Evidence::Anomaly(anomaly) => anomaly.fmt(f),
            Evidence::Value { path, before, after } => {
                let colon = if path.as_str().is_empty() { "" } else { ": " };
                write!(f, "{address}{colon}{path}")?;
                match (before, after) {
                    (Some(old), Some(new)) if old == new => f.write_str(" changes"),
                    (Some(old), Some(new)) => write!(f, " = {old} -> {new}"),
                    (None, Some(new)) => write!(f, " = {new}"),
                    (Some(old), None) => write!(f, " loses {old}"),
                    (None, None) => Ok(()),
                }
            }
        }
    }
}
