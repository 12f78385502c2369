//! Text from a plan stays text.

use serde::de::IgnoredAny;

use super::formats::{Medium, Rendered};
use crate::generate::FORGED_LINE;

pub(super) fn check(Rendered { name, medium, text, .. }: &Rendered) {
    match medium {
        Medium::Terminal => on_a_terminal(name, text),
        Medium::ColorTerminal => on_a_terminal(name, &without_colour(text)),
        Medium::Json => {
            on_a_terminal(name, text);
            assert_eq!(text.lines().count(), 1, "{name} is not one line:\n{text}");
            serde_json::from_str::<IgnoredAny>(text).unwrap();
        }
    }
}

pub(super) fn on_a_terminal(name: &str, text: &str) {
    has_no_controls(name, text);
    assert!(!text.contains(&format!("\n{FORGED_LINE}")), "a plan starts a line of {name}:\n{text}");
}

fn has_no_controls(name: &str, text: &str) {
    let is_raw = |c: &char| match c {
        '\n' | '\t' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        _ => c.is_control(),
    };
    assert_eq!(text.chars().find(is_raw), None, "{name} holds a control character: {text:?}");
}

/// Takes out the escapes that set a colour, and leaves any other.
fn without_colour(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain.push_str(rest.strip_prefix('m').unwrap_or("\x1b"));
    }
    plain
}
