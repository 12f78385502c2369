//! Takes lines apart, so that a piece of one can be said elsewhere.

use super::{Claim, Line, Sign};
use crate::tree::{Path, Shape, Step};

/// Picks the lines that are taken apart further.
pub(crate) type Divides = fn(&Line<'_>) -> bool;

/// A line that is not divided further.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'p, 'l, 'a> {
    /// The lines around it, outermost first and with nothing inside.
    around: &'p [Line<'a>],
    pub(crate) line: &'l Line<'a>,
}

impl<'a> Piece<'_, '_, 'a> {
    pub(crate) fn steps(self) -> impl Iterator<Item = Step<'a>> {
        self.around.iter().map(Line::step).chain([self.line.step()]).map(Step::as_spelled)
    }

    /// Returns how many lines are around it.
    pub(super) fn depth(self) -> usize {
        self.around.len()
    }

    pub(crate) fn path(self) -> Path {
        Path::new(&self.steps().collect::<Vec<_>>())
    }

    pub(crate) fn is_in_cause(self) -> bool {
        self.line.is_cause || self.around.iter().any(|line| line.is_cause)
    }

    /// Returns the outermost line with nothing but this piece in it.
    pub(super) fn alone(self) -> Line<'a> {
        self.around.iter().rfold(self.line.clone(), |inner, outer| outer.around(vec![inner]))
    }
}

/// What becomes of a piece.
pub(crate) enum Fate<'a> {
    Stays,
    Goes,
    Becomes(Line<'a>),
}

impl Fate<'_> {
    pub(crate) fn goes_if(goes: bool) -> Self {
        if goes { Self::Goes } else { Self::Stays }
    }
}

/// Returns whether the lines inside still read well apart. Those of `ports = [80, 443]` do not.
pub(crate) fn is_divisible(line: &Line<'_>) -> bool {
    let is_list_of_scalars = || {
        line.node.shape().is_some_and(|shape| !Shape::is_keyed(shape))
            && line.inside().iter().all(|element| element.node.shape().is_none())
    };
    match line.sign {
        _ if line.inside().is_empty() || line.short_base64().is_some() => false,
        Sign::Context | Sign::Delete => false,
        Sign::Create => !is_list_of_scalars(),
        Sign::Update | Sign::Unknown => true,
    }
}

/// Calls `visitor` with each piece, in order.
pub(crate) fn visit<'l, 'a>(
    lines: &'l [Line<'a>],
    divides: Divides,
    mut visitor: impl FnMut(Piece<'_, 'l, 'a>),
) {
    try_visit(lines, divides, |piece| {
        visitor(piece);
        Some(())
    });
}

/// Like [`visit`], until `visitor` returns `None`.
pub(super) fn try_visit<'l, 'a>(
    lines: &'l [Line<'a>],
    divides: Divides,
    mut visitor: impl FnMut(Piece<'_, 'l, 'a>) -> Option<()>,
) -> Option<()> {
    fn descend<'l, 'a>(
        lines: &'l [Line<'a>],
        around: &mut Vec<Line<'a>>,
        divides: Divides,
        visitor: &mut impl FnMut(Piece<'_, 'l, 'a>) -> Option<()>,
    ) -> Option<()> {
        for line in lines {
            if divides(line) {
                around.push(line.around(Vec::new()));
                descend(line.inside(), around, divides, visitor)?;
                around.pop();
            } else {
                visitor(Piece { around, line })?;
            }
        }
        Some(())
    }

    descend(lines, &mut Vec::new(), divides, &mut visitor)
}

/// Gives each piece its fate, in the order of [`visit`]. A line that loses all its pieces goes.
pub(crate) fn sift<'a>(
    lines: &mut Vec<Line<'a>>,
    divides: Divides,
    mut fate: impl FnMut(Piece<'_, '_, 'a>) -> Fate<'a>,
) {
    /// Returns whether all the pieces stay.
    fn descend<'a>(
        lines: &mut Vec<Line<'a>>,
        around: &mut Vec<Line<'a>>,
        divides: Divides,
        fate: &mut impl FnMut(Piece<'_, '_, 'a>) -> Fate<'a>,
    ) -> bool {
        let mut all_stay = true;
        lines.retain_mut(|line| {
            let outer = divides(line).then(|| line.around(Vec::new()));
            if let (Some(outer), Claim::Inside { lines, is_whole }) = (outer, &mut line.claim) {
                around.push(outer);
                let is_untouched = descend(lines.to_mut(), around, divides, fate);
                around.pop();
                *is_whole &= is_untouched;
                all_stay &= is_untouched;
                return !lines.is_empty();
            }
            let fate = fate(Piece { around, line });
            all_stay &= matches!(fate, Fate::Stays);
            match fate {
                Fate::Stays => {}
                Fate::Goes => return false,
                Fate::Becomes(other) => *line = other,
            }
            true
        });
        all_stay
    }

    descend(lines, &mut Vec::new(), divides, &mut fate);
}
