//! YAML to a [`Document`], through saphyr's events.

use std::ops::Range;

use foldhash::HashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::builder::Builder;
use super::subtext::Listener;
use super::{Cell, Document, Kind, Refusal};
use crate::span::Span;

impl<'s> Document<'s> {
    /// Reads a stream of YAML documents as an array of them.
    ///
    /// Aliases are resolved, and what they repeat is taken from `allowance`. A tagged value
    /// becomes an object with the tag as its one key, so that a changed tag is a change.
    pub(crate) fn yaml(
        source: &'s str,
        max_depth: usize,
        allowance: &mut usize,
    ) -> Result<Self, Refusal> {
        // The parser takes NUL for the end of the input, and counts characters, not bytes.
        if source.contains('\0') {
            return Err(Refusal::Invalid);
        }
        let offsets: Option<Vec<usize>> =
            (!source.is_ascii()).then(|| source.char_indices().map(|(at, _)| at).collect());
        let offset = |marker: Marker| match &offsets {
            None => marker.index().min(source.len()),
            Some(offsets) => offsets.get(marker.index()).copied().unwrap_or(source.len()),
        };
        let mut reader = Reader {
            out: Builder::new(source, max_depth),
            open: Vec::new(),
            anchors: HashMap::default(),
            wants_key: false,
            listener: Listener::new(source),
            weight: 0,
            max_depth,
            allowance,
        };
        reader.open(Kind::Array, 0, None, 0)?;
        for event in Parser::new_from_str(source) {
            let (event, span) = event.map_err(|_| Refusal::Invalid)?;
            reader.event(event, offset(span.start)..offset(span.end))?;
        }
        reader.close(source.len())?;
        Ok(Self { subtext: reader.listener.finish().map(Box::new), ..reader.out.finish(false)? })
    }
}

struct Reader<'s, 'a> {
    out: Builder<'s>,
    open: Vec<Started>,
    anchors: HashMap<usize, Anchored>,
    wants_key: bool,
    listener: Listener<'s>,
    /// The size so far with every alias written out.
    weight: usize,
    max_depth: usize,
    allowance: &'a mut usize,
}

struct Started {
    anchor: usize,
    is_tagged: bool,
    weight: usize,
    depth: usize,
    deepest: usize,
}

struct Anchored {
    cell: Cell,
    weight: usize,
    height: usize,
}

impl Reader<'_, '_> {
    fn event(&mut self, event: Event<'_>, source: Range<usize>) -> Result<(), Refusal> {
        match event {
            Event::Scalar(text, style, _, None) if self.wants_key => {
                let is_ambiguous = resolve_plain(&text).0 != Kind::String;
                let quotes = is_ambiguous.then_some(style != ScalarStyle::Plain);
                self.listener.key(&text, source, quotes);
                self.out.key(&text);
                self.weight += text.len();
                self.wants_key = false;
                Ok(())
            }
            Event::MappingEnd | Event::SequenceEnd => self.close(source.end),
            _ if self.wants_key => Err(Refusal::Invalid),
            Event::MappingStart(anchor, tag) => {
                self.open(Kind::Object, anchor, tag.as_deref(), source.start)
            }
            Event::SequenceStart(anchor, tag) => {
                self.open(Kind::Array, anchor, tag.as_deref(), source.start)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let started = self.start(anchor, tag.as_deref(), source.start)?;
                self.listener.scalar(source.clone());
                if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) {
                    self.listener.block_scalar(&text, &source);
                }
                let (kind, text) = match style {
                    // The tag says how to read it: `!!str null` is not `!!str ~`.
                    ScalarStyle::Plain if tag.is_some() && ["", "~", "null"].contains(&&*text) => {
                        (Kind::Bare, &*text)
                    }
                    ScalarStyle::Plain => resolve_plain(&text),
                    _ => (Kind::String, &*text),
                };
                let body = self.out.keep(text);
                self.weight += text.len();
                self.out.scalar(kind, body, source.clone());
                self.finish(&started, source.end)
            }
            Event::Alias(anchor) => {
                self.announce(source.start);
                self.listener.scalar(source.clone());
                self.alias(anchor, source)
            }
            _ => Ok(()),
        }
    }

    fn open(
        &mut self,
        kind: Kind,
        anchor: usize,
        tag: Option<&Tag>,
        at: usize,
    ) -> Result<(), Refusal> {
        let started = self.start(anchor, tag, at)?;
        self.out.open(kind, at)?;
        self.listener.open();
        self.open.push(Started { deepest: self.out.depth(), ..started });
        self.wants_key = kind == Kind::Object;
        Ok(())
    }

    fn close(&mut self, at: usize) -> Result<(), Refusal> {
        let started = self.open.pop().ok_or(Refusal::Invalid)?;
        self.out.close(at)?;
        self.listener.close();
        self.finish(&started, at)
    }

    fn start(&mut self, anchor: usize, tag: Option<&Tag>, at: usize) -> Result<Started, Refusal> {
        self.announce(at);
        let (weight, depth) = (self.weight, self.out.depth());
        // Counted as about what a node costs to diff and print.
        self.weight += 16;
        if let Some(tag) = tag {
            let name = tag.to_string();
            self.weight += name.len();
            self.out.open(Kind::Object, at)?;
            self.out.key(&name);
        }
        Ok(Started { anchor, is_tagged: tag.is_some(), weight, depth, deepest: self.out.depth() })
    }

    /// Tells the listener of a value that starts at `at`, unless its key has.
    fn announce(&mut self, at: usize) {
        if self.out.inside() == Some(Kind::Array) {
            self.listener.element(at);
        }
    }

    fn finish(&mut self, started: &Started, at: usize) -> Result<(), Refusal> {
        if started.is_tagged {
            self.out.close(at)?;
        }
        if let Some(cell) = self.out.last().filter(|_| started.anchor != 0).cloned() {
            let (weight, height) = (self.weight - started.weight, started.deepest - started.depth);
            self.anchors.insert(started.anchor, Anchored { cell, weight, height });
        }
        self.completed(started.deepest);
        Ok(())
    }

    fn alias(&mut self, anchor: usize, source: Range<usize>) -> Result<(), Refusal> {
        // An anchor is unknown until its value ends, which rules out cycles.
        let anchored = self.anchors.get(&anchor).ok_or(Refusal::Invalid)?;
        let deepest = self.out.depth() + anchored.height;
        *self.allowance = self.allowance.checked_sub(anchored.weight).ok_or(Refusal::TooDeep)?;
        if deepest > self.max_depth {
            return Err(Refusal::TooDeep);
        }
        self.weight += anchored.weight;
        self.out.push(Cell { source: Span::new(source), ..anchored.cell.clone() });
        self.completed(deepest);
        Ok(())
    }

    fn completed(&mut self, deepest: usize) {
        if let Some(parent) = self.open.last_mut() {
            parent.deepest = parent.deepest.max(deepest);
        }
        self.wants_key = self.out.inside() == Some(Kind::Object);
    }
}

/// Gives an unquoted scalar its kind. Whatever YAML 1.1 or 1.2 reads as other than a string
/// stays apart from its quoted form, and keeps its spelling.
fn resolve_plain(text: &str) -> (Kind, &str) {
    const WORDS: [&str; 15] = [
        "true", "false", "null", "yes", "no", "on", "off", "y", "n", ".inf", "+.inf", "-.inf",
        ".nan", "=", "<<",
    ];

    let unsigned = text.trim_start_matches(['+', '-', '_']);
    let is_numeric =
        unsigned.trim_start_matches(['.', '_']).starts_with(|c: char| c.is_ascii_digit())
            && unsigned.bytes().all(|b| b.is_ascii_hexdigit() || b"xXoO_:.+-tTZ ".contains(&b))
            && unsigned.matches('.').count() <= 1;
    match text {
        "" | "~" | "null" => (Kind::Null, "null"),
        "true" | "false" => (Kind::Bool, text),
        _ if is_numeric && Document::json(text, 0).is_ok() => (Kind::Number, text),
        _ if is_numeric
            || is_variable(text)
            || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) =>
        {
            (Kind::Bare, text)
        }
        _ => (Kind::String, text),
    }
}

/// Flux and `envsubst` make a number of `${REPLICAS:=2}`, unless it has quotes.
fn is_variable(text: &str) -> bool {
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|it| it.bytes().all(|b| b.is_ascii_alphanumeric() || b"_:=-.".contains(&b)))
}
