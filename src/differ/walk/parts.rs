//! The walk's step into the encoded parts of a string.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::{Secrecy, Walk};
use crate::differ::cursor::Cursor;
use crate::differ::parts::{self, Part};
use crate::differ::secrets::Copies;
use crate::input::embedded::{self, Allowance};
use crate::input::value::Document;
use crate::tree::store::{Body, Flags};
use crate::tree::{Edit, Encoding, Label, Shape, Side, Sides, Step, Syntax, Text};

impl Walk<'_> {
    /// Diffs a string as a list: its text with a number for each part, and then the parts. Each
    /// takes the walk of a whole string, and so the same search for secrets.
    pub(super) fn parts(
        &mut self,
        texts: Sides<&str>,
        copies: Sides<&Copies>,
        key: &str,
    ) -> Option<Encoding> {
        let mut allowance = self.allowance?;
        let mut parts = parts::changed(texts, allowance);
        if parts.is_empty() {
            return None;
        }
        let [old, new] = [Side::Before, Side::After]
            .map(|side| Some(Source { side, text: on(side, texts)?, copies: on(side, copies)? }));
        let sources = || old.into_iter().chain(new);
        parts.retain(|part| sources().all(|it| self.can_decode(it, part, key, &mut allowance)));
        // A text that has such numbers of its own could pass one off as a part.
        if parts.is_empty() || sources().any(|it| it.text.contains(Text::PART)) {
            return None;
        }
        let mut frames = [None, None];
        for (frame, source) in frames.iter_mut().zip([old, new]) {
            let Some(source) = source else { continue };
            *frame = Some(self.frame(source, &parts, key)?);
        }

        let list = self.tree.open(Step::Document(Encoding::Parts), Syntax::Value);
        self.open.push(list);
        self.piece(0, frames.each_ref().map(Option::as_deref), key);
        for (part, number) in parts.iter().zip(1..) {
            self.piece(number, [old, new].map(|it| it?.text.get(it?.run(part)?)), key);
        }
        self.open.pop();
        let edit = Some(texts.edit()).filter(|edit| *edit != Edit::Update).unwrap_or(Edit::Keep);
        self.tree.close(list, edit, Body::Collection(Shape::List), Flags::NONE);
        Some(Encoding::Parts)
    }

    fn piece(&mut self, number: usize, texts: [Option<&str>; 2], key: &str) {
        let documents = texts.map(|text| text.map(Document::string));
        let [old, new] = documents.each_ref().map(|it| it.as_ref().map(Document::root));
        let (before, after) = (old.map(|_| number), new.map(|_| number));
        let step = Step::Index { before, after, label: Label::Position };
        self.node(step, &mut Cursor { key, ..Cursor::new(old, new) }, Flags::NONE);
    }

    /// A part that is hidden stays so, unless a secret that it holds is the only reason.
    fn can_decode(
        &self,
        source: Source<'_>,
        part: &Part,
        key: &str,
        allowance: &mut Allowance,
    ) -> bool {
        let Some(run) = source.run(part).filter(|run| source.copies.touches(run)) else {
            return true;
        };
        let edges = [run.start.saturating_sub(1)..run.start, run.end..run.end + 1];
        let decoded = source.text.get(run).and_then(|run| embedded::base64(run, allowance));
        // With no new part to face it, an old one's rotated secrets are not found.
        !matches!(part, Sides::Deleted(_))
            && !edges.iter().any(|edge| source.copies.touches(edge))
            && decoded.is_some_and(|it| !self.copies_in(&it.text, key).is_empty())
    }

    /// Returns the text around the parts, if all that is hidden in it now would still be.
    fn frame(&self, source: Source<'_>, parts: &[Part], key: &str) -> Option<String> {
        let frame = source.around(parts, |range| source.text.get(range).unwrap_or_default().into());
        let redacted = source.around(parts, |range| source.copies.redact(source.text, range));
        (self.copies_in(&frame, key).redact(&frame, 0..frame.len()) == redacted).then_some(frame)
    }

    fn copies_in(&self, text: &str, key: &str) -> Copies {
        match self.secrecy {
            Secrecy::Marked(secrets) if !secrets.is_empty() => {
                secrets.copies_in(Document::string(text).root(), key)
            }
            _ => Copies::default(),
        }
    }
}

/// One side of a string that has parts.
#[derive(Clone, Copy)]
struct Source<'a> {
    side: Side,
    text: &'a str,
    copies: &'a Copies,
}

impl<'a> Source<'a> {
    fn run(self, part: &Part) -> Option<Range<usize>> {
        on(self.side, part.clone())
    }

    /// Joins the stretches between the parts, as `spell` gives them, with the parts' numbers.
    fn around(self, parts: &[Part], spell: impl Fn(Range<usize>) -> Cow<'a, str>) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for (number, run) in (1..).zip(parts).filter_map(|(n, part)| Some((n, self.run(part)?))) {
            // Writing to a `String` cannot fail.
            let _ = write!(text, "{}{}{number})", spell(from..run.start), Text::PART);
            from = run.end;
        }
        text + &spell(from..self.text.len())
    }
}

fn on<T>(side: Side, sides: Sides<T>) -> Option<T> {
    if side == Side::Before { sides.before() } else { sides.after() }
}
