//! Rows as a tree, with the old and the new half of each edit kept together.

use std::iter;

use askama::Template;
use askama::filters::HtmlSafe;

use super::content::Content;
use crate::digest::Sign;
use crate::render::report::{Role, Row};

/// The piece of a row that stands between an old value and a new one.
const ARROW: (Role, &str) = (Role::Plain, " -> ");

/// Rows of one depth, each followed by those that are nested under it.
#[derive(Template)]
#[template(path = "lines.html", config = "src/render/html/askama.toml")]
pub(super) struct Lines<'a> {
    rows: &'a [Row],
}

impl HtmlSafe for Lines<'_> {}

/// Neighbouring lines.
struct Run<'a> {
    rows: &'a [Row],
    /// Whether they are what goes at one path, and then what comes there.
    is_edit: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(rows: &'a [Row]) -> Self {
        Self { rows }
    }

    fn runs(&self) -> impl Iterator<Item = Run<'a>> {
        let mut rest = self.rows;
        iter::from_fn(move || {
            let first = rest.first()?;
            let (length, is_edit) = if first.sign() == Sign::Delete {
                let is_half = |row: &Row, sign| row.sign() == sign && path(row) == path(first);
                let old = extent(rest, |row| is_half(row, Sign::Delete));
                let new = extent(rest.get(old..)?, |row| is_half(row, Sign::Create));
                (old + new, new > 0)
            } else {
                (extent(rest, |row| row.sign() != Sign::Delete), false)
            };
            Some(Run { rows: rest.split_off(..length)?, is_edit })
        })
    }
}

impl<'a> Run<'a> {
    /// Returns each line's own row, and the lines under it.
    fn lines(&self) -> impl Iterator<Item = (&'a Row, Lines<'a>)> {
        let depth = self.rows.first().map_or(0, Row::depth);
        let lines = self.rows.chunk_by(move |_, next| next.depth() > depth);
        lines.filter_map(<[Row]>::split_first).map(|(row, inner)| (row, Lines::new(inner)))
    }
}

/// Returns how many rows the leading lines have, of which each one's own row `belongs`.
fn extent(rows: &[Row], belongs: impl Fn(&Row) -> bool) -> usize {
    let depth = rows.first().map_or(0, Row::depth);
    rows.iter().take_while(|row| row.depth() > depth || belongs(row)).count()
}

/// Returns the path that a row starts with. A line of a text has none.
fn path(row: &Row) -> Option<&str> {
    let (role, text) = row.pieces().next()?;
    (role == Role::Plain).then(|| text.strip_suffix(" = ").unwrap_or(text))
}

/// Returns whether a row is `path = old -> new`.
fn has_arrow(row: &Row) -> bool {
    !matches!(row.sign(), Sign::Create | Sign::Delete) && row.pieces().any(|piece| piece == ARROW)
}

pub(super) fn has_old_side(row: &Row) -> bool {
    row.sign() == Sign::Delete || has_arrow(row)
}

/// Returns the role whose colour a line has, and which therefore needs no element.
fn commonest_role(row: &Row) -> Role {
    match row.sign() {
        Sign::Create => Role::New,
        Sign::Update => Role::Plain,
        Sign::Delete => Role::Old,
        Sign::Unknown | Sign::Context => Role::Note,
    }
}
