//! JSON to a [`Document`], through jiter's pull parser.

use jiter::{Jiter, JiterError, Peek};

use super::builder::Builder;
use super::{Document, Kind, Refusal};
use crate::span::Span;

impl<'s> Document<'s> {
    pub(crate) fn json(source: &'s str, max_depth: usize) -> Result<Self, Refusal> {
        let mut reader =
            Reader { jiter: Jiter::new(source.as_bytes()), out: Builder::new(source, max_depth) };
        let mut next = Some(reader.jiter.peek()?);
        loop {
            next = match (next, reader.out.inside()) {
                (Some(peek), _) => reader.value(peek)?,
                (None, Some(Kind::Array)) => reader.element(Jiter::array_step)?,
                (None, Some(_)) => reader.member(Jiter::next_key)?,
                (None, None) => break,
            };
        }
        reader.jiter.finish()?;
        reader.out.finish(true)
    }
}

/// Each step returns the start of the next value, or `None` once a value is complete.
struct Reader<'s> {
    jiter: Jiter<'s>,
    out: Builder<'s>,
}

type Next = Result<Option<Peek>, Refusal>;

impl<'s> Reader<'s> {
    fn value(&mut self, peek: Peek) -> Next {
        let start = self.jiter.current_index();
        let kind = match peek {
            Peek::Array => {
                self.out.open(Kind::Array, start)?;
                return self.element(Jiter::known_array);
            }
            Peek::Object => {
                self.out.open(Kind::Object, start)?;
                return self.member(Jiter::known_object);
            }
            Peek::String => {
                let text = self.out.keep(self.jiter.known_str()?);
                self.out.scalar(Kind::String, text, start..self.jiter.current_index());
                return Ok(None);
            }
            Peek::Null => self.jiter.known_null().map(|()| Kind::Null),
            Peek::True | Peek::False => self.jiter.known_bool(peek).map(|_| Kind::Bool),
            _ => self.jiter.known_number_bytes(peek).map(|_| Kind::Number),
        }?;
        let source = start..self.jiter.current_index();
        self.out.scalar(kind, Span::new(source.clone()), source);
        Ok(None)
    }

    fn element(
        &mut self,
        step: impl Fn(&mut Jiter<'s>) -> Result<Option<Peek>, JiterError>,
    ) -> Next {
        step(&mut self.jiter)?.map_or_else(|| self.close(), |peek| Ok(Some(peek)))
    }

    fn member(
        &mut self,
        step: impl for<'j> Fn(&'j mut Jiter<'s>) -> Result<Option<&'j str>, JiterError>,
    ) -> Next {
        let Some(key) = step(&mut self.jiter)? else { return self.close() };
        self.out.key(key);
        Ok(Some(self.jiter.peek()?))
    }

    fn close(&mut self) -> Next {
        self.out.close(self.jiter.current_index()).map(|()| None)
    }
}

impl From<JiterError> for Refusal {
    fn from(_: JiterError) -> Self {
        Self::Invalid
    }
}
