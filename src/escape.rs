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
///
/// So are the characters that draw nothing, and whatever a CI runner would take for a command.
pub fn line(text: &str) -> Cow<'_, str> {
    let is_command = is_github_command(text);
    if !is_command && is_plain(text, is_printable_ascii) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len() + 8);
    let mut is_first_colon = is_command;
    push_escaped(&mut out, text, |c| {
        c != '\t' && is_unsafe(c) || c == ':' && std::mem::take(&mut is_first_colon)
    });
    if out == text { Cow::Borrowed(text) } else { Cow::Owned(out) }
}

/// Appends `text` in double quotes, with everything escaped that could not be told by eye.
pub fn push_quoted(out: &mut String, text: &str) {
    // Otherwise the last quote would double a string that has just grown to fit.
    out.reserve(text.len() + 2);
    out.push('"');
    push_unquoted(out, text);
    out.push('"');
}

/// Appends what [`push_quoted`] puts between the quotes.
pub(crate) fn push_unquoted(out: &mut String, text: &str) {
    if is_plain(text, |byte| is_printable_ascii(byte) && !matches!(byte, b'"' | b'\\')) {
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
    // Most keys are only letters and underscores, which is the quickest to tell.
    key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && (key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
            || key.chars().all(|c| c.is_alphanumeric() && !is_filler(c) || matches!(c, '_' | '-')))
}

/// Returns where the `[` of each `##[`, `##vso[` or `##teamcity[` is. GitHub, Azure Pipelines and
/// `TeamCity` act on these anywhere in a line of a log.
pub(crate) fn commands(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'#', bytes).filter_map(move |at| {
        let rest = bytes.get(at..)?.strip_prefix(b"##")?;
        let name = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        (rest.get(name) == Some(&b'[')).then_some(at + 2 + name)
    })
}

/// GitHub also acts on a line that is `::name::` after any indentation.
fn is_github_command(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix("::");
    rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.contains("::"))
}

/// Returns whether two texts differ only in variation selectors, which are left in an emoji.
pub(crate) fn differ_invisibly(old: &str, new: &str) -> bool {
    old != new && without_selectors(old).eq(without_selectors(new))
}

fn without_selectors(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_selector(c))
}

/// Returns whether the texts have a symbol both with and without a variation selector, or with two.
pub(crate) fn have_lookalikes<'t>(texts: impl Iterator<Item = &'t str>) -> bool {
    let mut selectors = foldhash::HashMap::default();
    texts.filter(|text| !text.is_ascii()).any(|text| {
        let next = text.chars().skip(1).map(|c| is_selector(c).then_some(c)).chain([None]);
        let mut symbols = text.chars().zip(next).filter(|&(c, _)| !c.is_ascii() && !is_selector(c));
        symbols.any(|(symbol, selector)| *selectors.entry(symbol).or_insert(selector) != selector)
    })
}

/// Escapes the variation selectors in what was appended to `out` from `start`.
pub(crate) fn reveal_selectors(out: &mut String, start: usize) {
    let text = out.split_off(start);
    text.chars().for_each(|c| if is_selector(c) { push_escape(out, c) } else { out.push(c) });
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Letters, marks and symbols that draw nothing: the grapheme joiner, the Hangul fillers, two
/// Khmer vowels and the blank of Braille.
fn is_filler(c: char) -> bool {
    "\u{34f}\u{115f}\u{1160}\u{3164}\u{ffa0}\u{17b4}\u{17b5}\u{2800}".contains(c)
}

/// Returns whether every byte `holds`, and no command needs defusing.
pub(crate) fn is_plain(text: &str, holds: impl Fn(u8) -> bool) -> bool {
    all_bytes(text, |byte| holds(byte) && byte != b'#')
        || all_bytes(text, holds) && commands(text).next().is_none()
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

fn push_escaped(out: &mut String, text: &str, mut needs_escape: impl FnMut(char) -> bool) {
    let mut commands = commands(text).peekable();
    let mut follows_symbol = false;
    for (at, c) in text.char_indices() {
        // After an emoji or an ideograph, one selector chooses how it is drawn.
        let draws_nothing = !c.is_ascii() && (is_filler(c) || is_selector(c) && !follows_symbol);
        if needs_escape(c) || draws_nothing || commands.next_if_eq(&at).is_some() {
            push_escape(out, c);
        } else {
            out.push(c);
        }
        follows_symbol = !c.is_ascii() && !is_selector(c) && !c.is_lowercase() && !c.is_uppercase();
    }
}

fn push_escape(out: &mut String, c: char) {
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
            ("fillers", "a\u{3164}\u{34f}", r#""a\u3164\u034f""#),
            ("a selector after a letter", "a\u{fe0f}", r#""a\ufe0f""#),
            ("a selector in an emoji", "⚠\u{fe0f}", "\"⚠\u{fe0f}\""),
            ("letters and emoji stay", "größe ☕", "\"größe ☕\""),
        ];
        for (why, text, expected) in cases {
            let mut out = String::new();
            push_quoted(&mut out, text);
            assert_eq!(out, expected, "{why}");
        }
    }

    #[test]
    fn a_line_is_no_command_of_a_ci_runner() {
        let cases = [
            ("GitHub", "  ::error::x", r"  \x3a:error::x"),
            ("GitHub's older form", "a ###[error]x", r"a ###\x5berror]x"),
            ("Azure and TeamCity", "##vso[a] ##teamcity[b]", r"##vso\x5ba] ##teamcity\x5bb]"),
            ("an IPv6 address", "::1 ip6::", "::1 ip6::"),
            ("a heading", "## [1.0]", "## [1.0]"),
        ];
        for (why, text, expected) in cases {
            assert_eq!(line(text), expected, "{why}");
        }
    }

    #[test]
    fn a_line_keeps_tabs_and_quotes_but_never_breaks() {
        assert_eq!(line("\t\"a\"\r\nb\u{2028}"), "\t\"a\"\\r\\nb\\u2028");
    }
}
