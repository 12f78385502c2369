//! A value on one row, where it fits.

use super::row::WIDTH;
use super::wording::{self, UNKNOWN};
use crate::digest::{Claim, Line, Remark};
use crate::escape;
use crate::tree::{Content, Data, Scalar, Text};

/// Returns the one side that a line has, if it takes at most `room` bytes. `...` stands for
/// members that the line leaves out.
pub(super) fn value(line: &Line<'_>, room: usize) -> Option<String> {
    let mut writer = Writer { out: String::with_capacity(room.min(WIDTH)), room };
    writer.value(line)?;
    Some(writer.out)
}

struct Writer {
    out: String,
    room: usize,
}

impl Writer {
    fn value(&mut self, line: &Line<'_>) -> Option<()> {
        let data = || match line.node.content() {
            Content::Scalar(sides) => Some(Data::Scalar(sides.latest())),
            _ => Some(line.node.after().or(line.node.before())?.data()),
        };
        match (&line.claim, line.node.shape()) {
            (Claim::Inside { lines, is_whole }, Some(shape)) if shape.is_keyed() => {
                self.object(lines, *is_whole)?;
            }
            // With an element left out, the others would seem to have other positions.
            (Claim::Inside { lines, is_whole: true }, Some(_)) => self.list(lines)?,
            (Claim::Value | Claim::Inside { is_whole: true, .. }, _) => self.leaf(data()?)?,
            (Claim::Remark(remark), _) => {
                let Remark::Large { size, gist } = &**remark else { return None };
                if !gist.is_empty() {
                    self.object(gist, false)?;
                    self.out.push(' ');
                }
                self.out.extend(["(", &wording::size(*size), ")"]);
            }
            _ => return None,
        }
        (self.out.len() <= self.room).then_some(())
    }

    fn leaf(&mut self, data: Data<'_>) -> Option<()> {
        match data {
            Data::Scalar(Scalar::String(text))
                if self.out.len() + text.as_str().len() > self.room
                    || self.room < usize::MAX && text.as_str().contains('\n') =>
            {
                return None;
            }
            Data::Scalar(scalar) => scalar.push_to(&mut self.out),
            Data::Unknown => self.out.push_str(UNKNOWN),
            Data::Hidden => self.out.push_str(Text::PLACEHOLDER),
            Data::WriteOnly => self.out.push_str(wording::WRITE_ONLY),
            Data::Collection(_) => return None,
        }
        Some(())
    }

    fn object(&mut self, members: &[Line<'_>], is_whole: bool) -> Option<()> {
        let mut separator = "{ ";
        for member in members {
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            escape::push_key(&mut self.out, member.step().key()?);
            self.out.push_str(" = ");
            self.member(member)?;
        }
        self.out.extend(match (is_whole, members.is_empty()) {
            (true, true) => ["{", "}"],
            (true, false) => [" ", "}"],
            (false, _) => [separator, "... }"],
        });
        Some(())
    }

    fn list(&mut self, elements: &[Line<'_>]) -> Option<()> {
        self.out.push('[');
        for (at, element) in elements.iter().enumerate() {
            self.out.push_str(if at == 0 { "" } else { ", " });
            self.member(element)?;
        }
        self.out.push(']');
        Some(())
    }

    /// A cause of replacement needs a row of its own for its label.
    fn member(&mut self, line: &Line<'_>) -> Option<()> {
        (!line.is_cause && self.out.len() < self.room).then_some(())?;
        self.value(line)
    }
}
