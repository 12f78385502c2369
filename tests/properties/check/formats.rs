//! The one list of formats. A format that is added here comes under every property.

use std::io::{self, ErrorKind};

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::{Comparison, Diff};

/// What a format's text must be harmless in.
#[derive(Clone, Copy)]
pub(super) enum Medium {
    Terminal,
    ColorTerminal,
    Json,
    Markdown,
    Html,
}

pub(super) struct Rendered {
    pub(super) name: &'static str,
    pub(super) medium: Medium,
    pub(super) text: String,
}

/// Renders each format in the form that must show every new value.
pub(super) fn whole(diff: &Diff) -> Vec<Rendered> {
    let digest = Digest::new(&[("plan", diff)], Detail::Folded);
    vec![
        json(diff),
        rendered("terraform", Medium::Terminal, |out| render::terraform(diff, Color::Off, out)),
        review("review", &digest),
        rendered("markdown", Medium::Markdown, |out| render::markdown(&digest, usize::MAX, out)),
        rendered("html", Medium::Html, |out| render::html(&digest, out)),
    ]
}

/// Renders the forms that options give.
pub(super) fn variants(diff: &Diff) -> Vec<Rendered> {
    let [summary, expanded] =
        [Detail::Summary, Detail::Expanded].map(|detail| Digest::new(&[("plan", diff)], detail));
    let in_colour = Medium::ColorTerminal;
    vec![
        rendered("coloured terraform", in_colour, |out| render::terraform(diff, Color::Ansi, out)),
        rendered("coloured review", in_colour, |out| render::review(&expanded, Color::Ansi, out)),
        rendered("moved", Medium::Terminal, |out| render::moved(diff, None, out)),
        review("summary", &summary),
        short_markdown("short markdown", &expanded),
    ]
}

/// Renders two plans as a comparison, and side by side.
pub(super) fn of_comparison(comparison: &Comparison) -> Vec<Rendered> {
    let compared = Digest::of_comparison(comparison, Detail::Folded);
    let both = Digest::new(&[("old", &comparison.old), ("new", &comparison.new)], Detail::Folded);
    vec![
        rendered("json comparison", Medium::Json, |out| render::comparison_json(comparison, out)),
        review("comparison", &compared),
        short_markdown("markdown comparison", &compared),
        review("review of two plans", &both),
        rendered("html of two plans", Medium::Html, |out| render::html(&both, out)),
    ]
}

pub(super) fn json(diff: &Diff) -> Rendered {
    rendered("json", Medium::Json, |out| render::json(diff, None, out))
}

pub(super) fn review(name: &'static str, digest: &Digest) -> Rendered {
    rendered(name, Medium::Terminal, |out| render::review(digest, Color::Off, out))
}

/// Gives Markdown a budget that most plans exceed. It keeps to it, or writes nothing.
fn short_markdown(name: &'static str, digest: &Digest) -> Rendered {
    const MAX_BYTES: usize = 900;
    let short = rendered(name, Medium::Markdown, |out| {
        match render::markdown(digest, MAX_BYTES, &mut *out) {
            Err(error) if error.kind() == ErrorKind::InvalidInput && out.is_empty() => Ok(()),
            outcome => outcome,
        }
    });
    assert!(short.text.len() <= MAX_BYTES, "{name} is over its budget:\n{}", short.text);
    short
}

fn rendered(
    name: &'static str,
    medium: Medium,
    render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
) -> Rendered {
    let mut out = Vec::new();
    render(&mut out).unwrap();
    Rendered { name, medium, text: String::from_utf8(out).unwrap() }
}
