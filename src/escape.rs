//! Makes text from a plan safe to print.
//!
//! The tree holds text exactly as the plan does, so a renderer must pass every
//! address, key and string through one of these functions.
//!
//! ```
//! assert_eq!(plandiff::escape::line("red\u{1b}[31m"), r"red\x1b[31m");
//! ```

use std::borrow::Cow;
use std::fmt::Write;

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

/// Returns whether `c` could move the cursor, break a line, reorder text or hide in it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || !c.is_ascii()
            && matches!(
                c.general_category(),
                Category::Format | Category::LineSeparator | Category::ParagraphSeparator
            )
}

/// Returns `text` as one line, with every [unsafe](is_unsafe) character but the tab escaped.
pub fn line(text: &str) -> Cow<'_, str> {
    let needs_escape = |c| c != '\t' && is_unsafe(c);
    if all_bytes(text, is_printable_ascii) || !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len() + 8);
    push_escaped(&mut out, text, needs_escape);
    Cow::Owned(out)
}

/// Appends `text` in double quotes, with everything escaped that could not be told by eye.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_unquoted(out, text);
    out.push('"');
}

/// Appends what [`push_quoted`] puts between the quotes.
pub(crate) fn push_unquoted(out: &mut String, text: &str) {
    if all_bytes(text, |byte| is_printable_ascii(byte) && !matches!(byte, b'"' | b'\\')) {
        out.push_str(text);
    } else {
        push_escaped(out, text, |c| matches!(c, '"' | '\\') || is_unsafe(c) || is_invisible(c));
    }
}

/// Appends `key` bare if it is an identifier, and quoted if it is not.
pub fn push_key(out: &mut String, key: &str) {
    if is_identifier(key) {
        out.push_str(key);
    } else {
        push_quoted(out, key);
    }
}

/// Returns whether Terraform's language lets `key` stand without quotes.
pub fn is_identifier(key: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && (all_bytes(key, is_plain)
            || key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')))
}

fn is_printable_ascii(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

/// Like `Iterator::all`, without the early exit that would stop the loop being vectorised.
fn all_bytes(text: &str, holds: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(true, |all, byte| all & holds(byte))
}

fn is_invisible(c: char) -> bool {
    !c.is_ascii()
        && matches!(
            c.general_category(),
            Category::SpaceSeparator | Category::PrivateUse | Category::Unassigned
        )
}

fn push_escaped(out: &mut String, text: &str, needs_escape: impl Fn(char) -> bool) {
    for c in text.chars() {
        if !needs_escape(c) {
            out.push(c);
            continue;
        }
        // Writing to a `String` cannot fail.
        let _ = match c {
            '"' | '\\' => write!(out, "\\{c}"),
            '\x07' => out.write_str("\\a"),
            '\x08' => out.write_str("\\b"),
            '\t' => out.write_str("\\t"),
            '\n' => out.write_str("\\n"),
            '\x0b' => out.write_str("\\v"),
            '\x0c' => out.write_str("\\f"),
            '\r' => out.write_str("\\r"),
            ..='\x7f' => write!(out, "\\x{:02x}", u32::from(c)),
            '\u{80}'..='\u{ffff}' => write!(out, "\\u{:04x}", u32::from(c)),
            _ => write!(out, "\\U{:08x}", u32::from(c)),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_makes_every_character_visible() {
        let cases = [
            ("plain", "a b", r#""a b""#),
            ("quotes and backslashes", r#"a"\"#, r#""a\"\\""#),
            ("terminal escape", "\x1b[2J\x07", r#""\x1b[2J\a""#),
            ("C1 control", "\u{9b}", r#""\u009b""#),
            ("bidirectional override", "\u{202e}x", r#""\u202ex""#),
            ("no-break space", "a\u{a0}b", r#""a\u00a0b""#),
            ("tag character", "\u{e0041}", r#""\U000e0041""#),
            ("letters and emoji stay", "größe ☕", "\"größe ☕\""),
        ];
        for (why, text, expected) in cases {
            let mut out = String::new();
            push_quoted(&mut out, text);
            assert_eq!(out, expected, "{why}");
        }
    }

    #[test]
    fn a_line_keeps_tabs_and_quotes_but_never_breaks() {
        assert_eq!(line("\t\"a\"\r\nb\u{2028}"), "\t\"a\"\\r\\nb\\u2028");
    }
}
