//! What stops a run.

use std::fmt::{self, Display};

/// A message for the user, with any text from outside already escaped.
#[derive(Debug)]
pub(crate) struct Failure(String);

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Names the file or program that `cause` is about.
    pub(crate) fn of(subject: impl Display, cause: impl Display) -> Self {
        Self(format!("{subject}: {cause}"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
