//! Chooses what a report shows, so that it fits.
//!
//! It starts from the shortest report and adds pieces, the most important first and the smallest
//! first among equals. A piece is measured by the code that writes it, so the two cannot
//! disagree. Adding one never lengthens the remarks on what is left out.

use std::fmt::{self, Write};

use super::blocks;
use super::group::{self, Captions};
use super::outline::{Amount, GroupOutline, Outline};
use crate::digest::{Digest, Severity, Topic};
use crate::render::report::Report;
use crate::render::totals;
use crate::tree::Action;

/// Even the shortest report is too long.
pub(super) struct TooSmall {
    pub(super) least: usize,
}

/// How much a group matters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Destructive,
    /// A read that feeds a change. It alone shows what becomes of, say, the actions of a policy.
    Source,
    Update,
    Create,
    /// Nothing that this plan does to a resource, or nothing that sets two plans apart.
    Background,
}

pub(super) fn fit<'a>(
    digest: &Digest<'_>,
    report: &'a Report,
    max_bytes: usize,
) -> Result<Outline<'a>, TooSmall> {
    let whole = Outline::new(digest, report, Amount::Whole);
    if size(max_bytes, |out| write!(out, "{whole}")).is_some() {
        return Ok(whole);
    }
    let outline = Outline::new(digest, report, Amount::Nothing);
    // Each section may start a list, after a blank line.
    let least = outline.to_string().len() + outline.sections.len();
    let Some(room) = max_bytes.checked_sub(least) else {
        return Err(TooSmall { least: size(least, |out| write!(out, "{whole}")).unwrap_or(least) });
    };
    let mut fitter = Fitter { outline, room };
    fitter.notices(Severity::Error, Amount::Brief);
    fitter.addresses(&[Rank::Destructive]);
    fitter.notices(Severity::Error, Amount::Whole);
    fitter.notices(Severity::Warning, Amount::Brief);
    fitter.prefaces();
    fitter.rows();
    fitter.notices(Severity::Note, Amount::Brief);
    fitter.notices(Severity::Warning, Amount::Whole);
    fitter.notices(Severity::Note, Amount::Whole);
    fitter.addresses(&[Rank::Source, Rank::Update, Rank::Create, Rank::Background]);
    for amount in [Amount::Whole, Amount::Brief] {
        for rank in [Rank::Destructive, Rank::Source, Rank::Update, Rank::Create, Rank::Background]
        {
            fitter.bodies(rank, amount);
        }
    }
    Ok(fitter.outline)
}

struct Fitter<'a> {
    outline: Outline<'a>,
    /// The bytes that are still free.
    room: usize,
}

impl Fitter<'_> {
    fn notices(&mut self, severity: Severity, to: Amount) {
        let room = self.room;
        let notices =
            self.outline.notices.iter_mut().filter(|notice| {
                notice.content.1.severity == severity && is_next(notice.amount, to)
            });
        let offers = notices.filter_map(|piece| {
            let (label, notice) = piece.content;
            let write = |out: &mut Meter, amount| blocks::notice(out, label, notice, amount);
            Some((growth(room, piece.amount, to, write)?, &mut piece.amount))
        });
        grant(&mut self.room, offers, to);
    }

    fn rows(&mut self) {
        let (room, table) = (self.room, blocks::Table::new(self.outline.report));
        let offers = self.outline.rows.iter_mut().filter_map(|row| {
            Some((size(room, |out| table.plan(out, row.content))?, &mut row.amount))
        });
        grant(&mut self.room, offers, Amount::Whole);
    }

    fn prefaces(&mut self) {
        let (room, report) = (self.room, self.outline.report);
        let prefaces = self.outline.sections.iter_mut().flat_map(|section| &mut section.prefaces);
        let offers = prefaces.filter_map(|piece| {
            let write =
                |out: &mut Meter| blocks::preface(out, report, piece.content, Amount::Whole);
            Some((size(room, write)?, &mut piece.amount))
        });
        grant(&mut self.room, offers, Amount::Whole);
    }

    fn addresses(&mut self, ranks: &[Rank]) {
        for to in [Amount::Brief, Amount::Whole] {
            for &rank in ranks {
                // One of each group comes first, so that a crowd cannot push out the odd one.
                self.captions(rank, 1, to);
                self.captions(rank, usize::MAX, to);
            }
        }
    }

    fn captions(&mut self, rank: Rank, of_each: usize, to: Amount) {
        let (room, report) = (self.room, self.outline.report);
        let entries = self.outline.entries_mut().filter(|entry| self::rank(entry) == rank);
        let offers = entries.flat_map(|entry| {
            let (group, captions) = (entry.group, entry.captions.iter_mut().take(of_each));
            captions.filter(|caption| is_next(caption.amount, to)).filter_map(move |caption| {
                let write = |out: &mut Meter, amount| {
                    Captions { report, group }.item(out, caption.content, amount)
                };
                Some((growth(room, caption.amount, to, write)?, &mut caption.amount))
            })
        });
        grant(&mut self.room, offers, to);
    }

    fn bodies(&mut self, rank: Rank, to: Amount) {
        let (room, report) = (self.room, self.outline.report);
        let entries = self.outline.entries_mut().filter(|entry| {
            self::rank(entry) == rank
                && (entry.has_body() || to == Amount::Whole)
                && entry.body == Amount::Nothing
                && entry.captions.iter().all(|caption| caption.amount == Amount::Whole)
        });
        let offers = entries.filter_map(|entry| {
            let write = |out: &mut Meter, body| group::group(out, report, entry, body);
            // A collapsible block has a blank line on each side.
            let margins = if to == Amount::Whole && entry.has_body() { 2 } else { 0 };
            Some((growth(room, entry.body, to, write)? + margins, &mut entry.body))
        });
        grant(&mut self.room, offers, to);
    }
}

fn rank(entry: &GroupOutline<'_>) -> Rank {
    match (entry.topic, &entry.group.action) {
        (topic, _) if totals::is_destructive(topic, entry.group) => Rank::Destructive,
        (Topic::Deferred | Topic::Drift | Topic::Outputs | Topic::Same, _) => Rank::Background,
        (_, Action::Read) if entry.is_source => Rank::Source,
        (_, Action::Create | Action::Read) => Rank::Create,
        _ => Rank::Update,
    }
}

fn is_next(from: Amount, to: Amount) -> bool {
    matches!((from, to), (Amount::Nothing, Amount::Brief) | (Amount::Brief, Amount::Whole))
}

/// Raises as many pieces as there is room for, the cheapest first.
fn grant<'a>(room: &mut usize, offers: impl Iterator<Item = (usize, &'a mut Amount)>, to: Amount) {
    let mut offers: Vec<_> = offers.collect();
    offers.sort_by_key(|offer| offer.0);
    for (cost, amount) in offers {
        let Some(rest) = room.checked_sub(cost) else { break };
        (*room, *amount) = (rest, to);
    }
}

/// Returns the bytes that it takes to show more of a piece, if they are at most `room`.
fn growth(
    room: usize,
    from: Amount,
    to: Amount,
    write: impl Fn(&mut Meter, Amount) -> fmt::Result,
) -> Option<usize> {
    let before = size(usize::MAX, |out| write(out, from))?;
    Some(size(room.saturating_add(before), |out| write(out, to))?.saturating_sub(before))
}

/// Returns the bytes that `write` writes, if they are at most `limit`.
fn size(limit: usize, write: impl FnOnce(&mut Meter) -> fmt::Result) -> Option<usize> {
    let mut meter = Meter { room: limit };
    write(&mut meter).ok().map(|()| limit - meter.room)
}

/// Keeps nothing, and fails once it is full, so that a piece that is too large is not gone through.
struct Meter {
    room: usize,
}

impl Write for Meter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}
