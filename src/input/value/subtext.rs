//! What a YAML text tells some readers, though its values do not show it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

/// Everything in a YAML text that is neither a value nor mere layout.
#[derive(Default)]
pub(crate) struct Subtext {
    /// In the order of the text, each with the path that it stands at: comments, which ytt, Flux
    /// and cloud-init obey; directives; and whatever YAML 1.1 reads otherwise than 1.2.
    asides: Vec<(String, String)>,
    /// The paths of keys such as `on`, which mean something else in quotes, and whether they
    /// have them.
    ambiguous_keys: BTreeSet<(String, bool)>,
}

impl Subtext {
    pub(crate) fn is_empty(&self) -> bool {
        self.asides.is_empty()
    }

    /// Returns whether a reader could find a difference here. A key that only one text has
    /// shows in the values.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let mut own = self.ambiguous_keys.difference(&other.ambiguous_keys);
        self.asides != other.asides
            || own.any(|(path, quoted)| other.ambiguous_keys.contains(&(path.clone(), !quoted)))
    }
}

/// Collects the [`Subtext`] from a parser's events, which skip comments.
pub(super) struct Listener<'s> {
    source: &'s str,
    /// The end of the last scalar. Only outside scalars does `#` start a comment.
    read_to: usize,
    has_merges: bool,
    path: String,
    open: Vec<Collection>,
    /// The bytes that may still be copied, as a deep path is copied for each comment beneath it.
    room: usize,
    subtext: Subtext,
}

struct Collection {
    path_length: usize,
    members: usize,
    /// Its keys so far, if the text has a merge anywhere.
    keys: Option<String>,
}

impl<'s> Listener<'s> {
    pub(super) fn new(source: &'s str) -> Self {
        let (path, open, subtext) = Default::default();
        let (has_merges, room) = (source.contains("<<"), source.len().saturating_mul(64));
        Self { source, read_to: 0, has_merges, path, open, room, subtext }
    }

    /// Returns the subtext, unless it is out of all proportion to the text.
    pub(super) fn finish(mut self) -> Option<Subtext> {
        self.read_between(self.source.len());
        (self.room > 0).then_some(self.subtext)
    }

    pub(super) fn open(&mut self) {
        let keys = self.has_merges.then(String::new);
        self.open.push(Collection { path_length: self.path.len(), members: 0, keys });
    }

    pub(super) fn close(&mut self) {
        self.open.pop();
    }

    /// Moves on to the next member of the innermost collection.
    fn member(&mut self, key: Option<&str>) {
        let Some(open) = self.open.last_mut() else { return };
        self.path.truncate(open.path_length);
        // Writing to a `String` cannot fail.
        let _ = match key {
            Some(key) => write!(self.path, "{}:{key}", key.len()),
            None => write!(self.path, "[{}]", open.members),
        };
        open.members += 1;
        if let Some(keys) = &mut open.keys {
            keys.push_str(self.path.get(open.path_length..).unwrap_or_default());
        }
    }

    pub(super) fn element(&mut self, start: usize) {
        self.finish_line(start);
        self.member(None);
    }

    /// `quotes` says whether a key that is ambiguous has them.
    pub(super) fn key(&mut self, key: &str, source: Range<usize>, quotes: Option<bool>) {
        self.finish_line(source.start);
        self.member(Some(key));
        self.scalar(source);
        if let Some(quotes) = quotes {
            let path = self.copy_path();
            self.subtext.ambiguous_keys.insert((path, quotes));
        }
        // In Helm and `yamldecode`, a merge overrides the keys above it.
        if key == "<<" && self.open.last().is_some_and(|open| open.members > 1) {
            let above = self.open.last().and_then(|open| open.keys.clone()).unwrap_or_default();
            self.note(&above);
        }
    }

    pub(super) fn scalar(&mut self, source: Range<usize>) {
        self.read_between(source.start);
        self.read_to = self.read_to.max(source.end);
    }

    pub(super) fn block_scalar(&mut self, text: &str, source: &Range<usize>) {
        // Its source takes in a comment after the `|`.
        let spelling = self.source.get(source.clone()).unwrap_or_default();
        if spelling.matches('#').count() != text.matches('#').count() {
            let comments = spelling.lines().filter_map(|line| line.get(line.find('#')?..));
            comments.for_each(|comment| self.note(comment));
        }
        // Readers disagree on whether one that the text cuts off ends in a line break.
        if source.end >= self.source.trim_end_matches(' ').len() && !self.source.ends_with('\n') {
            self.note("no final line break");
        }
    }

    /// A comment at the end of a line is about that line. One on its own is about the next.
    fn finish_line(&mut self, limit: usize) {
        let rest = self.source.get(self.read_to..limit).unwrap_or_default();
        if let Some(length) = rest.find('\n').filter(|_| self.read_to > 0) {
            self.read_between(self.read_to + length);
        }
    }

    fn read_between(&mut self, end: usize) {
        let between = self.source.get(self.read_to..end).unwrap_or_default();
        for line in between.lines() {
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            // YAML 1.1 refuses most tabs between values.
            for aside in
                [comment, if code.starts_with('%') || code.contains('\t') { code } else { "" }]
            {
                if !aside.is_empty() {
                    self.note(aside.trim_end_matches(' '));
                }
            }
        }
        self.read_to = self.read_to.max(end);
    }

    fn note(&mut self, aside: &str) {
        let path = self.copy_path();
        self.subtext.asides.push((path, aside.to_owned()));
    }

    fn copy_path(&mut self) -> String {
        self.room = self.room.saturating_sub(self.path.len());
        if self.room > 0 { self.path.clone() } else { String::new() }
    }
}
