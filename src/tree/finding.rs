//! What a rule finds in a diff.
