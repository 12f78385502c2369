//! A diff in each format, as text.

use std::io;

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::Diff;

/// Returns what `write` writes.
pub(crate) fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

pub(crate) fn terraform(diff: &Diff) -> String {
    text(|out| render::terraform(diff, Color::Off, out))
}

pub(crate) fn review(diff: &Diff, detail: Detail) -> String {
    text(|out| render::review(&Digest::new(&[("", diff)], detail), Color::Off, out))
}

pub(crate) fn json(diff: &Diff) -> serde_json::Value {
    serde_json::from_str(&text(|out| render::json(diff, None, out))).unwrap()
}

/// Returns every format by its name. None is shortened to fit a budget.
pub(crate) fn every_format(diff: &Diff) -> Vec<(&'static str, String)> {
    let digest = Digest::new(&[("", diff)], Detail::Expanded);
    vec![
        ("terraform", terraform(diff)),
        ("json", text(|out| render::json(diff, None, out))),
        ("review", review(diff, Detail::Folded)),
        ("expanded review", text(|out| render::review(&digest, Color::Off, out))),
        ("markdown", text(|out| render::markdown(&digest, usize::MAX, out))),
        ("html", text(|out| render::html(&digest, out))),
    ]
}

/// Asserts that no secret is in any format, `Debug` text or anomaly.
#[track_caller]
pub(crate) fn assert_absent(diff: &Diff, secrets: &[&str], why: &str) {
    let mut texts = every_format(diff);
    texts.push(("Debug", format!("{diff:?}")));
    texts.extend(diff.anomalies.iter().map(|anomaly| ("an anomaly", anomaly.to_string())));
    for (format, text) in texts {
        for secret in secrets {
            assert!(!text.contains(secret), "{why}: {format} shows {secret}:\n{text}");
        }
    }
}
