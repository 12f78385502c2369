//! What the tests share: made-up plans, real plans, and ways to look at a diff.

mod builder;
pub(crate) mod corpus;
mod formats;
mod outline;

pub(crate) use builder::{Entry, MadeUp, PROVIDER, attributes, create, entry, plan, update};
pub(crate) use formats::{assert_absent, every_format, json, review, terraform, text};
pub(crate) use outline::{anomalies, outline};

/// No lines, where a bare `[]` would have no type.
pub(crate) const NOTHING: [&str; 0] = [];

/// Reads and diffs a plan with the default options.
pub(crate) fn diff_of(input: impl Into<Vec<u8>>) -> plandiff::tree::Diff {
    plandiff::diff(&plandiff::Plan::parse(input).unwrap(), &plandiff::Options::default()).unwrap()
}

/// Encodes a text as Terraform's `base64gzip` does.
pub(crate) fn base64_gzip(text: &str) -> String {
    base64_gzip_bytes(text.as_bytes())
}

pub(crate) fn base64_gzip_bytes(bytes: &[u8]) -> String {
    use std::io::Write;

    use base64::Engine;

    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    base64::engine::general_purpose::STANDARD.encode(encoder.finish().unwrap())
}
