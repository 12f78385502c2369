//! The `markdown` format: a digest, laid out for a pull-request comment.

mod blocks;
mod body;
mod document;
mod fit;
mod group;
mod inert;
mod outline;

use std::io::{self, Write};

use super::report::Report;
use crate::digest::Digest;

/// Writes a digest as GitHub Flavored Markdown of at most `max_bytes`.
///
/// What does not fit is left out whole, and the report says so: first the details of creates,
/// then those of updates, then addresses. Destroys, replacements and errors go last.
///
/// ```
/// use plandiff::digest::{Detail, Digest};
///
/// let plan = plandiff::Plan::parse(r#"{"format_version": "1.2", "resource_changes": [{
///     "address": "demo_vm.web",
///     "change": {
///         "actions": ["update"], "after_sensitive": {},
///         "before": {"size": 2}, "after": {"size": 4}
///     }
/// }]}"#)?;
/// let diff = plandiff::diff(&plan, &plandiff::Options::default())?;
///
/// let mut comment = Vec::new();
/// plandiff::render::markdown(&Digest::new(&[("", &diff)], Detail::Folded), 65_000, &mut comment)?;
/// assert!(String::from_utf8(comment)?.contains("```diff\n! size = 2 -> 4\n```"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If `out` fails. Also, with the kind [`InvalidInput`](io::ErrorKind::InvalidInput) and nothing
/// written, if `max_bytes` cannot hold even the totals. The message names the least size.
pub fn markdown(digest: &Digest<'_>, max_bytes: usize, mut out: impl Write) -> io::Result<()> {
    let report = Report::new(digest);
    let outline = fit::fit(digest, &report, max_bytes).map_err(|fit::TooSmall { least }| {
        let message = format!(
            "the shortest Markdown report takes {least} bytes; raise the limit of {max_bytes}"
        );
        io::Error::new(io::ErrorKind::InvalidInput, message)
    })?;
    out.write_all(outline.to_string().as_bytes())?;
    drop(outline);
    report.discard(digest);
    out.flush()
}
