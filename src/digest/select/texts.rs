//! The lines of a text, and of one that has encoded parts.

use super::{Scope, Selector};
use crate::digest::passages::{self, Kept};
use crate::digest::{Claim, Line, Passage, Remark, Sign, spacing};
use crate::tree::{Edit, Encoding, Node, Step};

impl<'a> Selector<'a> {
    /// Returns the lines that change, unless a remark on white space, which goes to `out`, says all.
    pub(super) fn text(&self, node: Node<'a>, out: &mut Vec<Line<'a>>) -> Option<Claim<'a>> {
        let kept = self.kept_lines();
        let Some((spacing, lines)) = (!self.is_expanded).then(|| spacing::find(node)).flatten()
        else {
            return Some(Claim::Text(passages::cut(
                &passages::lines(node),
                kept,
                Passage::Skipped,
            )));
        };
        let has_more = !spacing.is_all || kept == Kept::NearChangesAndParts;
        out.push(Line::remarking(node, Sign::Update, Remark::Respaced(spacing)));
        has_more.then(|| Claim::Text(passages::cut(&lines, kept, Passage::Respaced)))
    }

    /// Returns the lines of a text's parts, after those of the text or, if that stays, its context.
    pub(super) fn parts(&mut self, list: Node<'a>, scope: Scope) -> Option<Claim<'a>> {
        let mut lines = Vec::new();
        for piece in list.children() {
            self.select(piece, scope, &mut lines);
        }
        let frame = list.children().find(|it| it.edit() == Edit::Keep && it.step() == Step::at(0));
        let context = frame.filter(|_| !lines.is_empty()).and_then(|frame| {
            let text = frame.text()?.latest().as_str();
            let all: Vec<_> = text.split_terminator('\n').map(|it| (Edit::Keep, it)).collect();
            let kept = if self.is_expanded { Kept::All } else { Kept::NearChangesAndParts };
            let claim = match all.len() {
                0 | 1 => Claim::Value,
                _ => Claim::Text(passages::cut(&all, kept, Passage::Skipped)),
            };
            Some(Line::new(frame, Sign::Context, claim))
        });
        lines.splice(0..0, context);
        (!lines.is_empty()).then(|| Claim::inside(lines, false))
    }

    fn kept_lines(&self) -> Kept {
        match self.path.as_slice() {
            _ if self.is_expanded => Kept::All,
            [.., Step::Document(Encoding::Parts), _] => Kept::NearChangesAndParts,
            _ => Kept::NearChanges,
        }
    }
}
