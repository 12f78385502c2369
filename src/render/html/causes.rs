//! The tree of the roots and what follows from them.

use askama::Template;
use askama::filters::HtmlSafe;

use super::entries::{Entry, Section};
use crate::render::totals;

/// With more entries than this in all, the roots start closed.
const MOST_OPEN_ENTRIES: usize = 25;

/// Entries of one depth, each followed by those that follow from it.
#[derive(Template)]
#[template(path = "causes.html", config = "src/render/html/askama.toml")]
pub(super) struct Causes<'a> {
    entries: &'a [Entry<'a>],
    is_open: bool,
}

impl HtmlSafe for Causes<'_> {}

/// Returns a tree for each root that anything follows from.
pub(super) fn roots<'a>(sections: &'a [Section<'a>]) -> Vec<Causes<'a>> {
    let all = || sections.iter().flat_map(|it| families(&it.entries)).filter(|it| it.len() > 1);
    let is_open = all().map(<[_]>::len).sum::<usize>() <= MOST_OPEN_ENTRIES;
    // The first root is the most worrying, and shows what the others have to offer.
    all().enumerate().map(|(at, entries)| Causes { entries, is_open: is_open || at == 0 }).collect()
}

fn families<'a>(entries: &'a [Entry<'a>]) -> impl Iterator<Item = &'a [Entry<'a>]> {
    let depth = entries.first().map_or(0, |first| first.group.depth);
    entries.chunk_by(move |_, next| next.group.depth > depth)
}

impl<'a> Causes<'a> {
    fn nodes(&self) -> impl Iterator<Item = (&'a Entry<'a>, Self)> {
        let nodes = families(self.entries).filter_map(<[_]>::split_first);
        nodes.map(|(entry, entries)| (entry, Causes { entries, is_open: true }))
    }
}
