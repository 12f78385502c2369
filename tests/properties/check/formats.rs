//! The one list of formats. A format that is added here comes under every property.

use std::io;

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::{Comparison, Diff};

/// What a format's text must be harmless in.
#[derive(Clone, Copy)]
pub(super) enum Medium {
    Terminal,
    ColorTerminal,
    Json,
}

pub(super) struct Rendered {
    pub(super) name: &'static str,
    pub(super) medium: Medium,
    /// Whether every new value must be in it.
    pub(super) is_whole: bool,
    pub(super) text: String,
}

impl Rendered {
    fn whole(name: &'static str, medium: Medium, text: String) -> Self {
        Self { name, medium, is_whole: true, text }
    }

    fn brief(name: &'static str, medium: Medium, text: String) -> Self {
        Self { name, medium, is_whole: false, text }
    }
}

pub(super) fn all(diff: &Diff) -> Vec<Rendered> {
    let terraform = |color| written(|out| render::terraform(diff, color, out));
    let [summary, folded, expanded] = [Detail::Summary, Detail::Folded, Detail::Expanded]
        .map(|detail| Digest::new(&[("plan", diff)], detail));
    vec![
        Rendered::whole("json", Medium::Json, json(diff)),
        Rendered::whole("terraform", Medium::Terminal, terraform(Color::Off)),
        Rendered::brief("terraform in colour", Medium::ColorTerminal, terraform(Color::Ansi)),
        Rendered::whole("review", Medium::Terminal, review(&folded, Color::Off)),
        Rendered::brief("review in colour", Medium::ColorTerminal, review(&folded, Color::Ansi)),
        Rendered::whole("expanded review", Medium::Terminal, review(&expanded, Color::Off)),
        Rendered::brief("summary", Medium::Terminal, review(&summary, Color::Off)),
    ]
}

/// Renders two plans as a comparison, and side by side.
pub(super) fn of_comparison(comparison: &Comparison) -> Vec<Rendered> {
    let json = written(|out| render::comparison_json(comparison, out));
    let compared = Digest::of_comparison(comparison, Detail::Folded);
    let both = Digest::new(&[("old", &comparison.old), ("new", &comparison.new)], Detail::Folded);
    vec![
        Rendered::brief("comparison in json", Medium::Json, json),
        Rendered::brief("comparison", Medium::Terminal, review(&compared, Color::Off)),
        Rendered::brief("review of two plans", Medium::Terminal, review(&both, Color::Off)),
    ]
}

fn review(digest: &Digest, color: Color) -> String {
    written(|out| render::review(digest, color, out))
}

pub(super) fn json(diff: &Diff) -> String {
    written(|out| render::json(diff, None, out))
}

fn written(render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut out = Vec::new();
    render(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}
