//! Pulls the outer structure out of JSON, and gives every other value as a range of the text.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};
use serde::de::IgnoredAny;
use smallvec::SmallVec;

use super::fault::{Fault, Flaw};
use crate::span::Span;

pub(super) type Read<T> = Result<T, Box<Fault>>;

/// A place in a JSON text. Each method but [`Reader::demand`] reads one whole value, and takes
/// one of the wrong kind for nothing.
pub(super) struct Reader<'t> {
    text: &'t str,
    /// Where the parser's own text starts.
    origin: usize,
    jiter: Jiter<'t>,
}

impl<'t> Reader<'t> {
    pub(super) fn new(text: &'t str, origin: usize) -> Self {
        Self { text, origin, jiter: Jiter::new(text.as_bytes().get(origin..).unwrap_or_default()) }
    }

    pub(super) fn text(&self) -> &'t str {
        self.text
    }

    pub(super) fn offset(&self) -> usize {
        self.origin + self.jiter.current_index()
    }

    /// Checks a value's syntax, and returns where it lies unless it is null.
    pub(super) fn span(&mut self) -> Read<Option<Span>> {
        let peek = self.peek()?;
        let start = self.offset();
        if self.jiter.known_skip(peek).is_err() {
            *self = Self::new(self.text, end_of_value(self.text, start)?);
        }
        Ok((peek != Peek::Null).then(|| Span::new(start..self.offset())))
    }

    pub(super) fn string(&mut self) -> Read<Option<String>> {
        if self.peek()? != Peek::String {
            return self.span().map(|_| None);
        }
        let origin = self.origin;
        self.jiter
            .known_str()
            .map(|it| Some(it.to_owned()))
            .map_err(|error| Fault::of_parser(&error, origin))
    }

    /// Reads a value of a small type, such as a number or a list of strings.
    pub(super) fn parsed<T: serde::Deserialize<'t>>(&mut self) -> Read<Option<T>> {
        Ok(self.span()?.and_then(|span| serde_json::from_str(span.of(self.text)).ok()))
    }

    /// Fails unless the next value is null or of one of these kinds.
    pub(super) fn demand(&mut self, kinds: &[Peek]) -> Read<&mut Self> {
        let (peek, start) = (self.peek()?, self.offset());
        if peek == Peek::Null || kinds.contains(&peek) {
            return Ok(self);
        }
        // What is no value at all is a fault of syntax.
        self.span()?;
        Err(Fault::new(Flaw::Structure, start))
    }

    /// Returns `read` of each element of an array.
    pub(super) fn array<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Option<Vec<T>>> {
        if self.peek()? != Peek::Array {
            return self.span().map(|_| None);
        }
        let mut elements = Vec::new();
        let mut next = self.jiter.known_array();
        while next.map_err(|error| Fault::of_parser(&error, self.origin))?.is_some() {
            elements.push(read(self).map_err(|fault| fault.in_element(elements.len()))?);
            next = self.jiter.array_step();
        }
        Ok(Some(elements))
    }

    /// Calls `read` at each member's value, and returns whether there was an object. A value that
    /// it leaves unread is passed over. One that it reads must have a key of its own, since
    /// readers disagree on which of two counts.
    pub(super) fn object(
        &mut self,
        mut read: impl FnMut(&mut Self, &str) -> Read<()>,
    ) -> Read<bool> {
        if self.peek()? != Peek::Object {
            return self.span().map(|_| false);
        }
        let mut seen = SmallVec::<[_; 12]>::new();
        let mut next = self.key(Jiter::known_object)?;
        while let Some(key) = next {
            let start = self.offset();
            read(self, &key).map_err(|fault| fault.in_member(&key))?;
            if self.offset() == start {
                self.span().map_err(|fault| fault.in_member(&key))?;
            } else {
                seen.push((key, start));
            }
            next = self.key(Jiter::next_key)?;
        }
        seen.sort_unstable();
        match seen.iter().zip(seen.iter().skip(1)).find(|(first, second)| first.0 == second.0) {
            Some((_, (key, start))) => Err(Fault::new(Flaw::Structure, *start).in_member(key)),
            None => Ok(true),
        }
    }

    /// Returns the key and `read` of each member of an object, sorted by key.
    pub(super) fn members<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, &str) -> Read<T>,
    ) -> Read<Option<Vec<(String, T)>>> {
        let mut members = Vec::new();
        let is_object = self.object(|reader, key| {
            members.push((key.to_owned(), read(reader, key)?));
            Ok(())
        })?;
        members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(is_object.then_some(members))
    }

    /// Returns `read` of the one member of an object that has this key.
    pub(super) fn member<T: Default>(
        &mut self,
        wanted: &str,
        mut read: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<T> {
        let mut found = T::default();
        self.object(|reader, key| {
            if key == wanted {
                found = read(reader)?;
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn peek(&mut self) -> Read<Peek> {
        self.jiter.peek().map_err(|error| Fault::of_parser(&error, self.origin))
    }

    fn key(
        &mut self,
        step: impl for<'j> Fn(&'j mut Jiter<'t>) -> Result<Option<&'j str>, JiterError>,
    ) -> Read<Option<Cow<'t, str>>> {
        let (text, origin) = (self.text, self.origin);
        let key = step(&mut self.jiter).map_err(|error| Fault::of_parser(&error, origin))?;
        // Only a key with escapes is not a slice of the text.
        Ok(key.map(|key| match Span::locate(key, text) {
            Some(span) => Cow::Borrowed(span.of(text)),
            None => Cow::Owned(key.to_owned()),
        }))
    }
}

/// Finds the end of a value that jiter would not skip. It stops at 200 levels and at 4,300
/// digits. This parser is slower, but has no such limit and does not recurse.
#[cold]
fn end_of_value(text: &str, start: usize) -> Read<usize> {
    let rest = text.get(start..).unwrap_or_default();
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => Ok(start + values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => {
            let lines = rest.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = start + lines.map(str::len).sum::<usize>() + error.column();
            Err(Fault::new(Flaw::Syntax, offset.saturating_sub(1)))
        }
        _ => Err(Fault::new(Flaw::Truncated, text.len())),
    }
}
