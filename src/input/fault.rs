//! Where reading stopped, and what most likely damaged the text there.

use jiter::{JiterError, JiterErrorType, JsonErrorType};

use crate::error::{Cause, Location};

/// How far before a fault the string may start whose closing quote was lost.
const NEARBY_BYTES: usize = 256;

pub(super) const ESCAPE: char = '\x1b';

pub(super) struct Fault {
    flaw: Flaw,
    offset: usize,
    /// Grows towards the root as the fault is passed up.
    path: String,
}

#[derive(Clone, Copy)]
pub(super) enum Flaw {
    Truncated,
    Syntax,
    /// A field is repeated or of the wrong kind.
    Structure,
    TooDeep,
}

#[expect(clippy::unnecessary_box_returns, reason = "it keeps every result of the reader small")]
impl Fault {
    pub(super) fn new(flaw: Flaw, offset: usize) -> Box<Self> {
        Box::new(Self { flaw, offset, path: String::new() })
    }

    /// `origin` is where the parser's own text starts.
    #[cold]
    pub(super) fn of_parser(error: &JiterError, origin: usize) -> Box<Self> {
        use JsonErrorType::{
            EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
        };
        let flaw = match error.error_type {
            JiterErrorType::JsonError(
                EofWhileParsingList
                | EofWhileParsingObject
                | EofWhileParsingString
                | EofWhileParsingValue,
            ) => Flaw::Truncated,
            _ => Flaw::Syntax,
        };
        Self::new(flaw, origin + error.index)
    }

    pub(super) fn in_member(mut self: Box<Self>, key: &str) -> Box<Self> {
        self.path = format!(".{key}{}", self.path);
        self
    }

    pub(super) fn in_element(mut self: Box<Self>, index: usize) -> Box<Self> {
        self.path = format!("[{index}]{}", self.path);
        self
    }

    pub(super) fn explain(&self, text: &str) -> Cause {
        let (before, after) =
            text.as_bytes().split_at_checked(self.offset).unwrap_or((text.as_bytes(), &[]));
        let line = line_at(text, self.offset);
        let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1) + 1;
        let path = self.path.strip_prefix('.').unwrap_or(&self.path);
        let place = Location { path: path.to_owned(), line, column };
        // PowerShell ends what it saves with CRLF. A lost quote may go unnoticed for a while.
        let reach = if text.ends_with("\r\n") { before.len() } else { NEARBY_BYTES };
        let follows_foreign_text = !before.iter().rev().take(reach).all(u8::is_ascii);
        let is_at_escape = before.last().into_iter().chain(after.first()).any(|&it| it == 0x1b);
        match self.flaw {
            Flaw::Truncated => Cause::Truncated { line },
            Flaw::Syntax if is_at_escape => Cause::Colours { line },
            Flaw::Syntax if follows_foreign_text => Cause::CodePage(place),
            Flaw::Syntax => Cause::Syntax(place),
            Flaw::Structure => Cause::Structure(place),
            Flaw::TooDeep => {
                Cause::TooDeep { address: path.split('.').next().unwrap_or(path).to_owned() }
            }
        }
    }
}

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.as_bytes().get(..offset).unwrap_or(text.as_bytes());
    1 + memchr::memchr_iter(b'\n', before).count()
}
