//! Rules and gates over a diff.
