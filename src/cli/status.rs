//! The exit statuses.

use std::process::ExitCode;

/// How a run ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    Changes,
    ForbiddenAction,
    Error,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Error => 1,
            Status::Changes => 2,
            Status::ForbiddenAction => 3,
        })
    }
}
