//! No planted secret can be read from a text, even by decoding parts of it.

use std::io::Read;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use flate2::read::GzDecoder;

use crate::generate::{MARKER, SHORT_SECRET};

/// Decodes the start of a longer text too.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

pub(super) fn none_in(name: &str, text: &str) {
    assert!(!reveals_a_secret(text), "{name} reveals a secret:\n{text}");
}

pub(crate) fn reveals_a_secret(text: &str) -> bool {
    reveals(text, &[MARKER, SHORT_SECRET])
}

pub(super) fn reveals(text: &str, secrets: &[&str]) -> bool {
    // A run may start with letters that are no part of the encoded text, like the `n` of `\n`.
    let hides_one = |run: &str| {
        let starts = (0..4).chain(run.find("H4sI").filter(|&gzip| gzip >= 4));
        starts.filter_map(|start| decoded(&run.as_bytes()[start..])).any(|t| reveals(&t, secrets))
    };
    let mut runs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
    secrets.iter().any(|secret| text.contains(secret))
        || runs.any(|run| run.len() >= 12 && hides_one(run))
}

fn decoded(run: &[u8]) -> Option<String> {
    let mut bytes = BASE64.decode(&run[..run.len() - usize::from(run.len() % 4 == 1)]).ok()?;
    if bytes.starts_with(b"\x1f\x8b") {
        let mut inflated = Vec::new();
        // What comes before any damage can still be read.
        let _ = GzDecoder::new(bytes.as_slice()).take(1 << 16).read_to_end(&mut inflated);
        bytes = inflated;
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
