//! Text between tags, which is most of a large page.

use std::fmt;

use askama::filters::HtmlSafe;
use askama::{FastWritable, NO_VALUES, Values};

/// Escapes a text for an element's content, and so not for an attribute: quotes stay as they are.
/// The templates' own escaper takes one byte at a time.
pub(super) struct Content<'a>(pub(super) &'a str);

impl HtmlSafe for Content<'_> {}

impl FastWritable for Content<'_> {
    fn write_into(&self, out: &mut dyn fmt::Write, _: &dyn Values) -> askama::Result<()> {
        let mut rest = self.0;
        while let Some(at) = memchr::memchr3(b'&', b'<', b'>', rest.as_bytes()) {
            out.write_str(rest.get(..at).unwrap_or_default())?;
            write!(out, "&#{};", rest.as_bytes().get(at).unwrap_or(&b'&'))?;
            rest = rest.get(at + 1..).unwrap_or_default();
        }
        Ok(out.write_str(rest)?)
    }
}

impl fmt::Display for Content<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(self.write_into(f, NO_VALUES)?)
    }
}
