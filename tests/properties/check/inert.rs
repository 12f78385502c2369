//! Text from a plan stays text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::de::IgnoredAny;

use super::formats::{Medium, Rendered};
use crate::generate::{FORGED_LINE, FORGED_TAG, MENTION};

pub(super) fn check(Rendered { name, medium, text }: &Rendered) {
    match medium {
        Medium::Terminal => on_a_terminal(name, text),
        Medium::ColorTerminal => on_a_terminal(name, &without_colour(text)),
        Medium::Json => {
            on_a_terminal(name, text);
            assert_eq!(text.lines().count(), 1, "{name} is not one line:\n{text}");
            serde_json::from_str::<IgnoredAny>(text).unwrap();
        }
        Medium::Markdown => {
            on_a_terminal(name, text);
            in_markdown(name, text);
        }
        Medium::Html => {
            has_no_controls(name, text);
            has_no_forged_tags(name, text, text);
            assert_eq!(text.matches("</script>").count(), 1, "a plan ends a script:\n{text}");
        }
    }
}

fn in_markdown(name: &str, text: &str) {
    let mut outside_code = String::new();
    let mut is_in_fence = false;
    let visible = text.strip_prefix("<!-- plandiff -->\n").unwrap_or(text);
    for event in Parser::new_ext(visible, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_fence = true,
            Event::End(TagEnd::CodeBlock) => is_in_fence = false,
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Strikethrough) => {
                panic!("a plan makes markup in {name}:\n{text}")
            }
            Event::Html(html) | Event::InlineHtml(html) => outside_code.push_str(&html),
            Event::Text(prose) if !is_in_fence => outside_code.push_str(&prose.replace('<', " ")),
            _ => {}
        }
    }
    has_no_forged_tags(name, &outside_code, text);
    let mut prose = outside_code.split("</code>").filter_map(|part| part.split("<code>").next());
    assert!(!prose.any(|part| part.contains(MENTION)), "{name} mentions someone:\n{text}");
}

fn has_no_forged_tags(name: &str, html: &str, source: &str) {
    let is_balanced = html.matches("<details").count() == html.matches("</details>").count();
    let is_forged = html.contains(FORGED_TAG) || html.contains("<!--");
    assert!(is_balanced && !is_forged, "a plan makes a tag in {name}:\n{source}");
}

pub(super) fn on_a_terminal(name: &str, text: &str) {
    has_no_controls(name, text);
    assert!(!text.contains(&format!("\n{FORGED_LINE}")), "a plan starts a line of {name}:\n{text}");
}

fn has_no_controls(name: &str, text: &str) {
    let is_command = text.lines().any(|line| line.trim_start().starts_with("::error::"))
        || ["##[", "##vso[", "##teamcity["].iter().any(|command| text.contains(command));
    assert!(!is_command, "a plan commands a CI runner in {name}:\n{text}");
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
