//! Takes lines apart, so that a piece of one can be said elsewhere.

use super::{Line, Sign};
use crate::tree::{Path, Shape};

/// A line that is not divided further, last after those around it.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'p, 'l, 'a> {
    around: &'p [&'l Line<'a>],
    pub(crate) line: &'l Line<'a>,
}

impl<'a> Piece<'_, '_, 'a> {
    pub(crate) fn steps(self) -> impl Iterator<Item = crate::tree::Step<'a>> {
        self.around.iter().map(|line| line.step()).chain([self.line.step()])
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

/// Returns whether the lines inside still read well apart. Those of `ports = [80, 443]` do not.
pub(crate) fn is_divisible(line: &Line<'_>) -> bool {
    let is_list_of_scalars = || {
        line.node.shape().is_some_and(|shape| !Shape::is_keyed(shape))
            && line.inside().iter().all(|element| element.node.shape().is_none())
    };
    match line.sign {
        _ if line.inside().is_empty() => false,
        Sign::Context | Sign::Delete => false,
        Sign::Create => !is_list_of_scalars(),
        Sign::Update | Sign::Unknown => true,
    }
}

/// Calls `visitor` with each piece, going into the lines that `divides` picks, until it returns
/// `None`.
pub(crate) fn try_each<'l, 'a>(
    lines: &'l [Line<'a>],
    divides: fn(&Line<'_>) -> bool,
    mut visitor: impl FnMut(Piece<'_, 'l, 'a>) -> Option<()>,
) -> Option<()> {
    fn descend<'l, 'a>(
        lines: &'l [Line<'a>],
        around: &mut Vec<&'l Line<'a>>,
        divides: fn(&Line<'_>) -> bool,
        visitor: &mut impl FnMut(Piece<'_, 'l, 'a>) -> Option<()>,
    ) -> Option<()> {
        for line in lines {
            if divides(line) {
                around.push(line);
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

/// Returns the lines with each piece as `change` gives it. A line that loses all its pieces goes.
pub(crate) fn filter_map<'l, 'a>(
    lines: &'l [Line<'a>],
    divides: fn(&Line<'_>) -> bool,
    mut change: impl FnMut(Piece<'_, 'l, 'a>) -> Option<Line<'a>>,
) -> Vec<Line<'a>> {
    fn descend<'l, 'a>(
        lines: &'l [Line<'a>],
        around: &mut Vec<&'l Line<'a>>,
        divides: fn(&Line<'_>) -> bool,
        change: &mut impl FnMut(Piece<'_, 'l, 'a>) -> Option<Line<'a>>,
    ) -> Vec<Line<'a>> {
        let changed = |line: &'l Line<'a>| {
            if !divides(line) {
                return change(Piece { around, line });
            }
            around.push(line);
            let inside = descend(line.inside(), around, divides, change);
            around.pop();
            match inside {
                _ if inside == line.inside() => Some(line.clone()),
                _ if inside.is_empty() => None,
                _ => Some(line.around(inside)),
            }
        };
        lines.iter().filter_map(changed).collect()
    }

    descend(lines, &mut Vec::new(), divides, &mut change)
}
