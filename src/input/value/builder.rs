//! Turns a parser's events into a [`Document`], without recursion.

use std::ops::Range;

use super::{Cell, Document, Kind, Memo, Refusal, resolve};
use crate::span::Span;

pub(super) struct Builder<'s> {
    source: &'s str,
    decoded: String,
    cells: Vec<Cell>,
    /// Finished values whose collection is still open.
    pending: Vec<Cell>,
    open: Vec<Open>,
    next_key: Span,
    max_depth: usize,
}

struct Open {
    kind: Kind,
    key: Span,
    start: usize,
    first_child: usize,
}

impl<'s> Builder<'s> {
    pub(super) fn new(source: &'s str, max_depth: usize) -> Self {
        Self {
            source,
            decoded: String::new(),
            cells: Vec::with_capacity((source.len() / 64).next_power_of_two()),
            pending: Vec::with_capacity(16),
            open: Vec::new(),
            next_key: Span::default(),
            max_depth,
        }
    }

    /// Returns the kind of the innermost open collection.
    pub(super) fn inside(&self) -> Option<Kind> {
        self.open.last().map(|open| open.kind)
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Keeps `text`, which is copied only if it is not a part of the source.
    pub(super) fn keep(&mut self, text: &str) -> Span {
        Span::locate(text, self.source).unwrap_or_else(|| {
            let start = self.source.len() + self.decoded.len();
            // Growing step by step would leave a block of every size behind.
            if self.decoded.is_empty() {
                self.decoded.reserve((self.source.len() / 2).next_power_of_two());
            }

            self.decoded.push_str(text);
            Span::new(start..start + text.len())
        })
    }

    pub(super) fn key(&mut self, key: &str) {
        self.next_key = self.keep(key);
    }

    pub(super) fn scalar(&mut self, kind: Kind, body: Span, source: Range<usize>) {
        let has_marks = match kind {
            Kind::Null => false,
            Kind::Bool => body.range().len() == "true".len(),
            _ => true,
        };
        let (key, source) = (Span::default(), Span::new(source));
        self.push(Cell { kind, has_marks, key, source, body, hash: Memo::new(0) });
    }

    pub(super) fn push(&mut self, cell: Cell) {
        self.pending.push(Cell { key: std::mem::take(&mut self.next_key), ..cell });
    }

    /// Returns the value that was finished last.
    pub(super) fn last(&self) -> Option<&Cell> {
        self.pending.last()
    }

    pub(super) fn open(&mut self, kind: Kind, start: usize) -> Result<(), Refusal> {
        if self.open.len() >= self.max_depth {
            return Err(Refusal::TooDeep);
        }
        let key = std::mem::take(&mut self.next_key);
        self.open.push(Open { kind, key, start, first_child: self.pending.len() });
        Ok(())
    }

    pub(super) fn close(&mut self, end: usize) -> Result<(), Refusal> {
        let Open { kind, key, start, first_child } = self.open.pop().ok_or(Refusal::Invalid)?;
        let children = self.pending.get_mut(first_child..).ok_or(Refusal::Invalid)?;
        if kind == Kind::Object {
            let key = |cell: &Cell| resolve(cell.key, self.source, &self.decoded);
            let ascends = |cells: &[Cell]| cells.iter().map(key).is_sorted_by(|a, b| a < b);
            if !ascends(children) {
                children.sort_unstable_by(|a, b| key(a).cmp(key(b)));
                if !ascends(children) {
                    return Err(Refusal::Invalid);
                }
            }
        }
        let has_marks = children.iter().any(|child| child.has_marks);
        let body = Span::new(self.cells.len()..self.cells.len() + children.len());
        self.cells.extend(self.pending.drain(first_child..));
        let source = Span::new(start..end);
        self.pending.push(Cell { kind, has_marks, key, source, body, hash: Memo::new(0) });
        Ok(())
    }

    pub(super) fn finish(mut self, is_context_free: bool) -> Result<Document<'s>, Refusal> {
        let root = self.pending.pop().ok_or(Refusal::Invalid)?;
        let Self { source, decoded, cells, .. } = self;
        Ok(Document { source, decoded, cells, root, is_context_free, subtext: None })
    }
}
