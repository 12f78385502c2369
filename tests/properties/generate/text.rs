//! Strings, keys and numbers: few enough to collide, and odd enough to break a format.

use serde_json::{Value, json};

use super::Generator;

/// Starts a string that stands nowhere else in its plan, so that a format can be searched for it.
pub(crate) const UNIQUE: &str = "Uniq";
/// Follows a line break in a string. It must never start a line on a terminal.
pub(crate) const FORGED_LINE: &str = "Forged";
pub(crate) const FORGED_TAG: &str = "<forged";
pub(crate) const MENTION: &str = "@forged";

const WORDS: [&str; 10] =
    ["a", "b", "web", "", "eu-west-1", "true", "1", "null", "two words", "arn:aws:iam::1:role/x"];
const KEYS: [&str; 12] =
    ["name", "a", "b", "id", "key", "Sid", "tags", "kind", "metadata", "0", "1", "true"];
#[rustfmt::skip]
const ODDITIES: [&str; 39] = [
    " ", "\t", "\n", "\r\n", "\r", "\0", "\x1b[31m", "\x1b]0;x\x07", "\x7f", "\u{85}", "\u{9b}",
    "\u{202e}", "\u{2066}", "\u{2028}", "\u{feff}", "é", "日本", "🦀", "\"", "\\", "'", "`",
    "\n```\n", "\n~~~\n", "|", "</details>", "</script>", "<!--", "![x](y)", "&lt;", "${x}",
    "- a: b", "{}", "(sensitive value)", "\n  ::error::x", "##[error]", "##vso[x]", "##teamcity[x]",
    "\u{fe0f}",
];

impl Generator<'_> {
    pub(super) fn public_text(&mut self) -> String {
        match self.choose.below(8) {
            0..=2 => self.choose.among(&WORDS).to_owned(),
            3 | 4 => self.unique_text(),
            5 => format!("{} of a line long enough to be compared word by word", self.odd_text())
                .repeat(2),
            _ => self.odd_text(),
        }
    }

    pub(super) fn unique_text(&mut self) -> String {
        format!("{UNIQUE}{}x", self.next_serial())
    }

    pub(super) fn odd_text(&mut self) -> String {
        (0..=self.choose.below(3)).map(|_| self.fragment()).collect()
    }

    pub(super) fn fragment(&mut self) -> String {
        match self.choose.below(12) {
            0..=2 => self.choose.among(&WORDS).to_owned(),
            3 => self.choose.character().to_string(),
            4 => format!("\n{FORGED_LINE}"),
            5 => format!("{FORGED_TAG}> {MENTION} "),
            _ => self.choose.among(&ODDITIES).to_owned(),
        }
    }

    pub(super) fn public_key(&mut self) -> String {
        if self.choose.one_in(6) { self.odd_text() } else { self.choose.among(&KEYS).to_owned() }
    }

    pub(super) fn number(&mut self) -> Value {
        match self.choose.below(8) {
            // Neighbours that are one and the same `f64`.
            5 => json!(u64::MAX - self.choose.among(&[0, 1])),
            6 => json!(self.choose.among(&[0.5, -1.25])),
            7 => json!(-1),
            small => json!(small),
        }
    }

    /// Returns any small piece of JSON, for a place that expects something else.
    pub(super) fn junk(&mut self) -> Value {
        match self.choose.below(10) {
            0 => self.number(),
            1 => json!(true),
            2 => json!(false),
            3 => Value::Null,
            4 => json!(1e300),
            5 => json!(self.public_key()),
            6 | 7 => self.several(3, Self::junk).into(),
            _ => self.several(2, |this| (this.public_key(), this.junk())).into_iter().collect(),
        }
    }
}
