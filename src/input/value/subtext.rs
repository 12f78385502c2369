//! What a YAML text tells some readers, though its values do not show it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::escape;

/// Everything in a YAML text that is neither a value nor mere layout.
#[derive(Default)]
pub(crate) struct Subtext {
    /// The comments, which ytt and Flux obey, by where they stand: `above image.tag`.
    pub(crate) comments: BTreeMap<String, String>,
    /// Directives, and whatever YAML 1.1 reads otherwise than 1.2, each with its place.
    hazards: Vec<(String, String)>,
    /// The places of keys such as `on`, which mean something else in quotes, and whether they
    /// have them.
    ambiguous_keys: BTreeSet<(String, bool)>,
}

impl Subtext {
    pub(crate) fn is_empty(&self) -> bool {
        self.comments.is_empty() && self.hazards.is_empty()
    }

    /// Returns whether a reader could take the two texts' equal values for different ones. A key
    /// that only one text has shows in the values.
    pub(crate) fn is_read_otherwise(&self, other: &Self) -> bool {
        let mut own = self.ambiguous_keys.difference(&other.ambiguous_keys);
        self.hazards != other.hazards
            || own.any(|(place, quoted)| other.ambiguous_keys.contains(&(place.clone(), !quoted)))
    }
}

/// Collects the [`Subtext`] from a parser's events, which skip comments.
pub(super) struct Listener<'s> {
    source: &'s str,
    /// The end of the last scalar. Only outside scalars does `#` start a comment.
    read_to: usize,
    has_merges: bool,
    /// The path of the member that is being read.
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
        let mut listener = Self { source, read_to: 0, has_merges, path, open, room, subtext };
        // `#cloud-config` says what the whole text is. A template's marker may come before it.
        let is_marker = |line: &&str| {
            let rest = line.strip_prefix('#').unwrap_or_default();
            rest.starts_with("# template:") || rest.starts_with(char::is_alphabetic)
        };
        for marker in source.split_inclusive('\n').take(2).take_while(is_marker) {
            listener.hazard(marker.trim_end());
            listener.read_to += marker.len();
        }
        listener
    }

    /// Returns the subtext, unless it is out of all proportion to the text.
    pub(super) fn finish(mut self) -> Option<Subtext> {
        self.finish_line(self.source.len());
        self.path.clear();
        self.read_up_to(self.source.len(), "at the end");
        (self.room > 0).then_some(self.subtext)
    }

    pub(super) fn open(&mut self) {
        let keys = self.has_merges.then(String::new);
        self.open.push(Collection { path_length: self.path.len(), members: 0, keys });
    }

    pub(super) fn close(&mut self) {
        self.open.pop();
    }

    pub(super) fn element(&mut self, start: usize) {
        self.finish_line(start);
        self.next_member(None);
    }

    /// `quotes` says whether a key that is ambiguous has them.
    pub(super) fn key(&mut self, key: &str, source: Range<usize>, quotes: Option<bool>) {
        self.finish_line(source.start);
        self.next_member(Some(key));
        self.scalar(source);
        if let Some(quotes) = quotes {
            let place = self.place("");
            self.subtext.ambiguous_keys.insert((place, quotes));
        }
        // In Helm and `yamldecode`, a merge overrides the keys above it.
        let open = self.open.last().filter(|open| key == "<<" && open.members > 1);
        if let Some(keys) = open.filter(|_| self.room > 0).and_then(|open| open.keys.clone()) {
            self.room = self.room.saturating_sub(keys.len());
            self.hazard(&keys);
        }
    }

    pub(super) fn scalar(&mut self, source: Range<usize>) {
        self.finish_line(source.start);
        self.read_up_to(source.start, "above ");
        self.read_to = self.read_to.max(source.end);
    }

    pub(super) fn block_scalar(&mut self, text: &str, source: &Range<usize>) {
        // Its source takes in a comment after the `|`.
        let spelling = self.source.get(source.clone()).unwrap_or_default();
        if spelling.matches('#').count() != text.matches('#').count() {
            let comments = spelling.lines().filter_map(|line| line.get(line.find('#')?..));
            comments.for_each(|comment| self.hazard(comment));
        }
        // Readers disagree on whether one that the text cuts off ends in a line break.
        if source.end >= self.source.trim_end_matches(' ').len() && !self.source.ends_with('\n') {
            self.hazard("no final line break");
        }
    }

    fn next_member(&mut self, key: Option<&str>) {
        // The outermost collection is the stream, and most streams have only a first document.
        let is_stream = self.open.len() == 1;
        let Some(open) = self.open.last_mut() else { return };
        self.path.truncate(open.path_length);
        match key {
            Some(key) => {
                self.path.push_str(if self.path.is_empty() { "" } else { "." });
                escape::push_key(&mut self.path, key);
            }
            None if is_stream && open.members == 0 => {}
            None if is_stream => {
                self.path.extend(["(document ", &(open.members + 1).to_string(), ")"]);
            }
            None => self.path.extend(["[", &open.members.to_string(), "]"]),
        }
        open.members += 1;
        if let Some(keys) = &mut open.keys {
            keys.push_str(self.path.get(open.path_length..).unwrap_or_default());
        }
    }

    /// Reads the rest of the last scalar's line, as a comment there is about that line.
    fn finish_line(&mut self, limit: usize) {
        let (read, rest) = self.source.split_at_checked(self.read_to).unwrap_or_default();
        if !read.is_empty() && !read.ends_with('\n') {
            let rest = rest.get(..limit.saturating_sub(self.read_to)).unwrap_or_default();
            let length = rest.find('\n').map_or(rest.len(), |at| at + 1);
            self.read_up_to(self.read_to + length, "beside ");
        }
    }

    fn read_up_to(&mut self, end: usize, relation: &str) {
        for line in self.source.get(self.read_to..end).unwrap_or_default().lines() {
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            // YAML 1.1 refuses most tabs between values.
            if code.starts_with('%') || code.contains('\t') {
                self.hazard(code);
            }
            if !comment.is_empty() {
                let place = self.place(relation);
                let comments = self.subtext.comments.entry(place).or_default();
                comments.extend([if comments.is_empty() { "" } else { "\n" }, comment.trim_end()]);
            }
        }
        self.read_to = self.read_to.max(end);
    }

    fn hazard(&mut self, what: &str) {
        let place = self.place("");
        self.subtext.hazards.push((place, what.to_owned()));
    }

    fn place(&mut self, relation: &str) -> String {
        self.room = self.room.saturating_sub(self.path.len());
        if self.room > 0 { format!("{relation}{}", self.path) } else { String::new() }
    }
}
