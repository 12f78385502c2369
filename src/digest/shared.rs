//! Takes an edit that resources of many kinds make, such as a default tag, out of each.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::gather::gather;
use super::piece::{self, Fate, Piece, is_divisible};
use super::{Claim, Doubts, Group, Line, Preface, Remark, Sign};
use crate::tree::Path;

/// With fewer groups or types, a line is quicker to read again than to look up.
const LEAST_GROUPS: usize = 4;
const LEAST_TYPES: usize = 3;
/// A reader keeps no more in mind.
const MOST_SHARED: usize = 3;

/// Removes the commonest pieces from the groups, and returns each of them once.
pub(super) fn lift<'a>(groups: &mut [Group<'a>]) -> Vec<Preface<'a>> {
    let lines = commonest(groups);
    let mut resources = vec![0; lines.len()];
    for group in groups.iter_mut().filter(|group| !lines.is_empty() && body(group).is_some()) {
        let Some(part) = group.parts.first_mut() else { continue };
        piece::sift(&mut part.lines, is_edited_map, |piece| {
            let mut lifted = lines.iter().zip(&mut resources).filter(|_| is_liftable(piece));
            let Some(((path, _), count)) = lifted.find(|(it, _)| it.1 == piece.alone()) else {
                return Fate::Stays;
            };
            *count += group.members.len();
            group.shares.push(path.clone());
            Fate::Goes
        });
        group.parts.retain(|part| !part.lines.is_empty());
    }
    let shared = |((path, line), resources)| Preface::Shared { path, line, resources };
    lines.into_iter().zip(resources).map(shared).collect()
}

/// Returns the pieces worth lifting, at most one for each path, by which the groups refer to it.
fn commonest<'a>(groups: &[Group<'a>]) -> Vec<(Path, Line<'a>)> {
    let type_of = |group: &Group<'a>| group.members.first().map(|it| it.change.type_name.as_str());
    let is_varied = |types: &[Option<&str>]| {
        types.len() >= LEAST_GROUPS && types.iter().collect::<HashSet<_>>().len() >= LEAST_TYPES
    };
    if !is_varied(&groups.iter().map(type_of).collect::<Vec<_>>()) {
        return Vec::new();
    }
    let mut pieces = Vec::new();
    for group in groups {
        piece::visit(body(group).unwrap_or_default(), is_edited_map, |piece| {
            pieces.extend(
                is_liftable(piece).then(|| ((piece.path(), piece.alone()), type_of(group))),
            );
        });
    }
    let mut pieces = gather(pieces);
    pieces.retain(|(_, types)| is_varied(types));
    pieces.sort_by_key(|(_, types)| Reverse(types.len()));
    let mut paths = HashSet::default();
    let distinct = pieces.into_iter().map(|it| it.0).filter(|it| paths.insert(it.0.clone()));
    distinct.take(MOST_SHARED).collect()
}

/// Returns the lines that a group has in all its plans, unless one of them announces the next.
fn body<'g, 'a>(group: &'g Group<'a>) -> Option<&'g [Line<'a>]> {
    let own = group.members.iter().flat_map(|member| &member.lines);
    let mut lines = group.parts.iter().flat_map(|part| &part.lines).chain(own);
    let is_tied = lines.any(Line::announces_more);
    let part = group.parts.first().filter(|part| part.plans.is_empty() && !is_tied)?;
    Some(&part.lines)
}

/// An edit inside a list stays beside the context that says which element it is of.
fn is_edited_map(line: &Line<'_>) -> bool {
    line.sign == Sign::Update
        && is_divisible(line)
        && line.inside().iter().all(|line| line.step().key().is_some())
}

/// Returns whether a piece is small, and is certain to be the same wherever it looks so.
fn is_liftable(piece: Piece<'_, '_, '_>) -> bool {
    let line = piece.line;
    let is_plain = match line.remark() {
        Some(Remark::Repeat(repeat)) => repeat.exceptions.is_empty() && repeat.doubts.is_none(),
        _ => is_spelled_out(line),
    };
    is_plain
        && line.inside().iter().all(|line| line.inside().is_empty())
        && line.step().key().is_some()
        && !piece.is_in_cause()
        && !line.node.contains_cause()
        && {
            let mut doubts = Doubts::default();
            doubts.add(line.node);
            doubts.is_none()
        }
}

/// Returns false if a remark stands for some value, as `(30 values)` does for any that has so many.
fn is_spelled_out(line: &Line<'_>) -> bool {
    match &line.claim {
        Claim::Remark(_) => false,
        Claim::Superseded(old) => is_spelled_out(old),
        _ => line.inside().iter().all(is_spelled_out),
    }
}
