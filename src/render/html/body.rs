//! Lines that fold away together, and how they are when the page opens.

use askama::Template;
use askama::filters::HtmlSafe;

use super::lines::{self, Lines};
use crate::render::report::{Part, Report, Row};
use crate::tree::{Action, Path};

/// A longer body starts closed.
const MOST_OPEN_LINES: usize = 150;
/// A browser lays out only what is open, so past this many open lines every body starts closed.
const MOST_OPEN_LINES_IN_PAGE: usize = 2000;
/// Past this many closed lines, a browser would take too long even to parse them.
const MOST_CLOSED_LINES_IN_PAGE: usize = 5000;

/// What a `<details>` holds beside its summary.
#[derive(Template)]
#[template(path = "body.html", config = "src/render/html/askama.toml")]
pub(super) struct Body<'a> {
    report: &'a Report,
    blocks: Vec<Block<'a>>,
    pub(super) lines: usize,
    start: Start,
    /// Whether there is an old side to put beside the new.
    has_two_sides: bool,
}

impl HtmlSafe for Body<'_> {}

pub(super) struct Block<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) rows: &'a [Row],
}

/// Whom the rows of a [`Block`] hold for.
pub(super) enum Scope<'a> {
    All,
    /// Only the plans at these positions.
    Plans(&'a [usize]),
    /// Other groups too. The section starts with the rows, and each group has them again,
    /// folded, so that a search or a link finds its whole change in one place.
    Shared(&'a Path),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Open,
    Closed,
    /// Closed, and inside a `<noscript>`. Where scripts run, that is text which costs little to
    /// parse until the reader asks for it. Where they do not, it is markup like any other.
    Packed,
}

/// Makes the bodies of a page in order, and counts their lines.
pub(super) struct Bodies<'a> {
    report: &'a Report,
    open_lines: usize,
    closed_lines: usize,
}

impl<'a> Block<'a> {
    pub(super) fn of_part(part: &'a Part) -> Self {
        let scope = if part.plans.is_empty() { Scope::All } else { Scope::Plans(&part.plans) };
        Self { scope, rows: &part.rows }
    }
}

impl Body<'_> {
    pub(super) fn is_open(&self) -> bool {
        self.start == Start::Open
    }
}

impl<'a> Bodies<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        Self { report, open_lines: 0, closed_lines: 0 }
    }

    /// Returns the next body, unless it would have no lines.
    pub(super) fn next(&mut self, action: &Action, blocks: Vec<Block<'a>>) -> Option<Body<'a>> {
        let lines = blocks.iter().map(|block| block.rows.len()).sum();
        let has_two_sides = !matches!(action, Action::Create | Action::Delete | Action::Read)
            && blocks.iter().flat_map(|block| block.rows).any(lines::has_old_side);
        let start = self.admit(lines);
        (lines > 0).then_some(Body { report: self.report, blocks, lines, start, has_two_sides })
    }

    fn admit(&mut self, lines: usize) -> Start {
        if lines <= MOST_OPEN_LINES && self.open_lines + lines <= MOST_OPEN_LINES_IN_PAGE {
            self.open_lines += lines;
            Start::Open
        } else if self.closed_lines + lines <= MOST_CLOSED_LINES_IN_PAGE {
            self.closed_lines += lines;
            Start::Closed
        } else {
            Start::Packed
        }
    }
}
