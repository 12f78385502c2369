//! The `html` format: a digest, laid out as one page.
//!
//! All markup is in `templates/`, which escape every value. The types here are what they show.

mod anchors;
mod assets;
mod body;
mod causes;
mod content;
mod entries;
mod kinds;
mod lines;

use std::io::{self, BufWriter, Write};

use askama::Template;

use super::output::CHUNK;
use super::report::{self, Overview, Report};
use super::totals::{self, Column};
use crate::digest::Digest;
use crate::parallel;
use entries::{Entry, Section};

/// So many cards are rendered side by side. More would only hold more of the page in memory.
const BATCH: usize = 8;

/// Writes a digest as one self-contained HTML page, on which to search, filter and tick off
/// changes.
///
/// The page loads nothing, runs no script but its own, and can be read with scripts off.
///
/// # Errors
///
/// If `out` fails.
pub fn html(digest: &Digest<'_>, out: impl Write) -> io::Result<()> {
    let report = Report::new(digest);
    let page = Page {
        report: &report,
        headline: totals::title(&report),
        columns: totals::columns(&report.plans),
        sections: entries::sections(digest, &report),
        is_parallel: digest.is_parallel(),
    };
    let mut out = BufWriter::with_capacity(CHUNK, out);
    page.write_into(&mut out)?;
    drop(page);
    report.discard(digest);
    out.flush()
}

#[derive(Template)]
#[template(path = "page.html", config = "src/render/html/askama.toml")]
struct Page<'a> {
    report: &'a Report,
    headline: String,
    columns: Vec<Column>,
    sections: Vec<Section<'a>>,
    is_parallel: bool,
}

/// One number of the totals.
struct Total {
    title: &'static str,
    count: usize,
}

impl Total {
    fn class(&self) -> &'static str {
        if self.count == 0 { "zero" } else { self.title }
    }
}

impl Page<'_> {
    /// Returns the markup of each entry of `section`.
    fn cards(&self, section: &Section<'_>) -> impl Iterator<Item = askama::Result<String>> {
        let batches = section.entries.chunks(BATCH);
        batches.flat_map(|batch| parallel::map(self.is_parallel, batch, Entry::card))
    }

    fn totals(&self, plans: &[Overview]) -> Vec<Total> {
        let total = |column: &Column| Total { title: column.title, count: column.total(plans) };
        self.columns.iter().map(total).collect()
    }

    fn totals_of(&self, plan: &Overview) -> Vec<Total> {
        self.totals(std::slice::from_ref(plan))
    }

    /// Returns the kinds of change that there are to filter by.
    fn kinds(&self) -> impl Iterator<Item = &'static str> {
        let members = || self.sections.iter().flat_map(Section::members);
        kinds::all().filter(move |kind| members().any(|member| member.kinds.contains(kind)))
    }
}
