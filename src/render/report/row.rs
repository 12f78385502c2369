//! One row of a report.

use smallvec::SmallVec;

use crate::digest::Sign;
use crate::escape;
use crate::span::narrow;

/// The width that rows are fitted to. A value that cannot be split makes its row longer.
pub(super) const WIDTH: usize = crate::digest::ROW;

/// A line of text that is safe to print, with the role of each piece.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    depth: usize,
    sign: Sign,
    text: String,
    /// Where each piece ends.
    pieces: SmallVec<[(u32, Role); 2]>,
}

/// What a piece of a [`Row`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A path, or punctuation.
    Plain,
    /// An old value.
    Old,
    /// The words of an old value that go.
    OldWords,
    /// A new value.
    New,
    /// The words of a new value that come.
    NewWords,
    /// A remark, or context.
    Note,
    /// The label of a cause of replacement.
    Cause,
}

impl Row {
    /// Returns how many rows this one is nested under. A row's children follow it directly.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Returns what the row says of its value.
    pub fn sign(&self) -> Sign {
        self.sign
    }

    /// Returns the text, without indentation or sign.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the text in pieces.
    pub fn pieces(&self) -> impl Iterator<Item = (Role, &str)> {
        self.pieces.iter().scan(0, |start, &(end, role)| {
            let end = end as usize;
            Some((role, self.text.get(std::mem::replace(start, end)..end)?))
        })
    }

    /// Returns whether the row starts with no path.
    pub(super) fn is_bare(&self) -> bool {
        self.pieces.first().is_some_and(|piece| piece.1 != Role::Plain)
    }

    /// Returns what follows `path = `, if that is how the row starts.
    pub(super) fn value_of(&self, path: &str) -> Option<Self> {
        let mut pieces = self.pieces();
        (pieces.next()?.1.strip_suffix(" = ")? == path).then_some(())?;
        Some(pieces.fold(Self::new(0, self.sign), |row, (role, text)| row.with(role, text)))
    }

    /// Escapes the variation selectors, which are otherwise left in an emoji.
    pub(super) fn reveal_selectors(&mut self) {
        *self = self.pieces().fold(Self::new(self.depth, self.sign), |row, (role, text)| {
            row.write(role, |out| {
                out.push_str(text);
                escape::reveal_selectors(out, out.len() - text.len());
            })
        });
    }

    pub(super) fn new(depth: usize, sign: Sign) -> Self {
        Self { depth, sign, text: String::new(), pieces: SmallVec::new() }
    }

    /// Makes room for the text at once, where its length is known.
    pub(super) fn sized(mut self, bytes: usize) -> Self {
        self.text.reserve_exact(bytes);
        self
    }

    /// Adds text that is already safe to print.
    pub(super) fn with(self, role: Role, text: &str) -> Self {
        self.write(role, |out| out.push_str(text))
    }

    pub(super) fn write(mut self, role: Role, write: impl FnOnce(&mut String)) -> Self {
        let start = self.text.len();
        write(&mut self.text);
        match self.pieces.last_mut() {
            _ if self.text.len() == start => {}
            Some((end, last)) if *last == role => *end = narrow(self.text.len()),
            _ => self.pieces.push((narrow(self.text.len()), role)),
        }
        self
    }
}
