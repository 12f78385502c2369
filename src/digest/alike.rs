//! Finds changes that are nearly equal, and tells what they share from what each has alone.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::gather::numbered;
use super::part::Head;
use super::piece::{self, is_divisible};
use super::{Claim, Line};

/// A change with more pieces is read by itself: its differences would be scattered too widely.
const MOST_PIECES: usize = 400;
/// Changes that touch the same paths are alike if this many values differ, whatever they share.
const MOST_COLUMNS: usize = 4;
/// How many of the latest clusters a change is tried against, so that the work stays linear.
const MOST_TRIED: usize = 8;

/// Returns the positions of the bodies in clusters. Each is near the first of its cluster.
pub(super) fn clusters<'l, 'a: 'l>(
    bodies: impl Iterator<Item = &'l [Line<'a>]>,
) -> Vec<Vec<usize>> {
    let mut clusters = Vec::<(Option<Sketch>, Vec<usize>)>::new();
    for (at, body) in bodies.enumerate() {
        let sketch = Sketch::new(body);
        let nearest = (clusters.iter_mut().rev().take(MOST_TRIED))
            .filter_map(|(first, members)| {
                Some((first.as_ref()?.distance(sketch.as_ref()?)?, members))
            })
            .min_by_key(|(distance, _)| *distance);
        match nearest {
            Some((_, members)) => members.push(at),
            None => clusters.push((sketch, vec![at])),
        }
    }
    clusters.into_iter().map(|(_, members)| members).collect()
}

/// A hash of each piece's place and of the piece in its place, both sorted. Folds have
/// none, as they are the same for all that is of one type.
struct Sketch {
    places: Vec<u64>,
    pieces: Vec<u64>,
}

impl Sketch {
    fn new(lines: &[Line<'_>]) -> Option<Self> {
        let mut room = MOST_PIECES;
        piece::try_visit(lines, is_divisible, |piece| {
            room.checked_sub(usize::from(!piece.line.is_fold())).map(|rest| room = rest)
        })?;
        let (mut places, mut pieces) = (Vec::new(), Vec::new());
        piece::visit(lines, is_divisible, |piece| {
            if piece.line.is_fold() {
                return;
            }
            let mut hasher = FixedState::default().build_hasher();
            piece.steps().for_each(|step| step.hash(&mut hasher));
            piece.line.sign.hash(&mut hasher);
            let place = hasher.finish();
            piece.line.hash(&mut hasher);
            // Texts that differ fit no column, though they have one place.
            let is_text = matches!(piece.line.claim, Claim::Text(_));
            places.push(if is_text { hasher.finish() } else { place });
            pieces.push(hasher.finish());
        });
        places.sort_unstable();
        pieces.sort_unstable();
        (!pieces.is_empty()).then_some(Self { places, pieces })
    }

    /// Returns in how many pieces two changes differ, if they are alike.
    fn distance(&self, other: &Self) -> Option<usize> {
        let is_shared = |piece: &&u64| other.pieces.binary_search(piece).is_ok();
        let shared = self.pieces.iter().filter(is_shared).count();
        let different = self.pieces.len().max(other.pieces.len()) - shared;
        (different <= shared || different <= MOST_COLUMNS && self.places == other.places)
            .then_some(different)
    }
}

/// Returns what all the bodies say, and what is left of each.
pub(super) fn factor<'a>(bodies: &[&[Line<'a>]]) -> (Vec<Line<'a>>, Vec<Vec<Line<'a>>>) {
    let headed = |body| {
        let mut number = numbered();
        <[Line<'a>]>::iter(body).map(move |line| (number(Head::of(line)), line))
    };
    let mut versions = HashMap::<_, Vec<_>>::default();
    for (head, line) in bodies.iter().copied().flat_map(headed) {
        versions.entry(head).or_default().push(line);
    }
    // For each line that all have in some form, what each has left inside it.
    let mut rests = HashMap::default();
    let mut shared = Vec::new();
    for (head, first) in bodies.first().copied().into_iter().flat_map(headed) {
        let Some(lines) = versions.get(&head).filter(|it| it.len() == bodies.len()) else {
            continue;
        };
        let mut rest = Vec::new();
        if lines.iter().all(|&line| line == first) {
            shared.push(first.clone());
        } else {
            let inside;
            (inside, rest) = factor(&lines.iter().map(|line| line.inside()).collect::<Vec<_>>());
            if inside.is_empty() {
                continue;
            }
            shared.push(first.around(inside));
        }
        rests.insert(head, rest.into_iter());
    }
    let mut left = |(head, line): (_, &Line<'a>)| match rests.get_mut(&head) {
        Some(rest) => rest.next().filter(|it| !it.is_empty()).map(|it| line.around(it)),
        None => Some(line.clone()),
    };
    let own = bodies.iter().map(|body| headed(body).filter_map(&mut left).collect()).collect();
    (shared, own)
}
