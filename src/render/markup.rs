//! Text that stays text inside an HTML element.

use std::fmt::{self, Write};

/// Writes `text` as the content of an element. It is not fit for an attribute.
pub(super) fn escape(out: &mut impl Write, text: &str) -> fmt::Result {
    let mut start = 0;
    for at in memchr::memchr3_iter(b'&', b'<', b'>', text.as_bytes()) {
        out.write_str(text.get(start..at).unwrap_or_default())?;
        out.write_str(match text.as_bytes().get(at) {
            Some(b'<') => "&lt;",
            Some(b'>') => "&gt;",
            _ => "&amp;",
        })?;
        start = at + 1;
    }
    out.write_str(text.get(start..).unwrap_or_default())
}
