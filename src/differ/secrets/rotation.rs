//! Finds the old value of a rotated secret, which no plan marks, by where it stands.
//!
//! `login --token OLD` becomes `login --token NEW`, and the variable holds only `NEW`. What is
//! between the same words on the other side is a secret too, whichever side that is.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::index::SHORT;
use super::learn::{self, Secret};
use super::search::is_in_word;
use super::{Copies, Holder, Holding, Scope, Secrets};
use crate::differ::context::{Context, Listed};
use crate::differ::cursor::Cursor;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Document, Kind, Value};
use crate::parallel;
use crate::sequence::{Tokens, ascending, gaps};

/// The bytes on each side of a secret that are compared.
const CONTEXT: usize = 48;
/// How often the lines of a text may be read, over all its secrets.
const READINGS: usize = 64;

pub(super) fn of(plan: &Context<'_>, secrets: &Secrets) -> Vec<Holding> {
    let text = &plan.plan.text;
    let changes = |(_, entry): &Listed<'_>| {
        let sides = entry.trees.before.zip(entry.trees.after);
        sides.is_some_and(|(old, new)| old.of(text) != new.of(text))
    };
    let entries: Vec<_> = plan.entries().filter(changes).collect();
    let holding = |&listed: &Listed<'_>| {
        let parsed = plan.parse(listed).ok()?;
        let scope = secrets.scope(plan, listed, &parsed);
        let size = parsed.cursor().values().map(|side| side.source_range().len()).sum();
        let mut finder =
            Finder { scope: &scope, allowance: Allowance::for_text(size), found: Vec::new() };
        if !scope.is_empty() {
            finder.values(parsed.cursor());
        }
        let holder = || Holder::Address(listed.1.address.clone());
        (!finder.found.is_empty()).then(|| Holding { holder: holder(), secrets: finder.found })
    };
    parallel::map(plan.options.parallel, &entries, holding).into_iter().flatten().collect()
}

struct Finder<'a> {
    scope: &'a Scope<'a>,
    allowance: Allowance,
    found: Vec<Secret>,
}

/// A text, and the copies in it.
#[derive(Clone, Copy)]
struct Side<'a> {
    text: &'a str,
    copies: &'a Copies,
}

impl Finder<'_> {
    fn values(&mut self, root: Cursor<'_>) {
        root.survey(&mut |cursor, is_marked| {
            let sides = cursor.before.zip(cursor.after).filter(|_| !is_marked);
            let Some((old, new)) = sides.filter(|(old, new)| !old.is_spelled_like(*new)) else {
                return false;
            };
            if !old.is_collection() && !new.is_collection() {
                self.scalars(old, new, cursor.key);
            } else if old.kind() == Kind::Array && old.len() != new.len() {
                // Such elements may not be paired, so they are compared as the lines of a text.
                let [old, new] = [old, new].map(|list| {
                    let strings = list.children().filter_map(Value::as_str);
                    strings.filter(|it| !it.contains('\n')).collect::<Vec<_>>().join("\n")
                });
                self.texts(&old, &new, cursor.key);
            }
            true
        });
    }

    fn texts(&mut self, old: &str, new: &str, key: &str) {
        self.scalars(Document::string(old).root(), Document::string(new).root(), key);
    }

    fn scalars(&mut self, old: Value<'_>, new: Value<'_>, key: &str) {
        let copies = [old, new].map(|side| self.scope.copies_in(side, key));
        let is_text = |side: Value<'_>| !matches!(side.kind(), Kind::Null | Kind::Bool);
        let has_secret = copies.iter().any(|copies| self.scope.has_marked_value(copies));
        if !(has_secret && is_text(old) && is_text(new) && self.allowance.enter()) {
            return;
        }
        let texts = [old, new].map(Value::text);
        let is_whole = copies.iter().any(|copies| copies.is_the_secret);
        let has_structure = !copies.iter().any(|copies| copies.cuts_across_values);
        if is_whole || !(self.decoded(texts, key) || has_structure && self.documents(texts, key)) {
            let [old, new] = [(old, &copies[0]), (new, &copies[1])]
                .map(|(value, copies)| Side { text: value.text(), copies });
            self.facing(old, new);
            self.facing(new, old);
        }
        self.allowance = self.allowance.leave();
    }

    /// Goes on inside base64, if either side is that.
    fn decoded(&mut self, [old, new]: [&str; 2], key: &str) -> bool {
        let [old_inner, new_inner] = [old, new].map(|text| {
            embedded::base64(text, &mut self.allowance).filter(|it| it.is_exact).map(|it| it.text)
        });
        let is_encoded = old_inner.is_some() || new_inner.is_some();
        if is_encoded {
            self.texts(
                old_inner.as_deref().unwrap_or(old),
                new_inner.as_deref().unwrap_or(new),
                key,
            );
        }
        is_encoded
    }

    /// Goes on inside two JSON documents. YAML has a value to a line, and is compared as text.
    fn documents(&mut self, texts: [&str; 2], key: &str) -> bool {
        let [Some(old), Some(new)] = texts.map(|text| embedded::json(text, 0)) else {
            return false;
        };
        self.values(Cursor { key, ..Cursor::new(Some(old.root()), Some(new.root())) });
        true
    }

    /// Learns what `other` has where `known` has a secret that `other` lacks.
    fn facing(&mut self, known: Side<'_>, other: Side<'_>) {
        let mut surplus = HashMap::<&str, isize>::default();
        for (side, count) in [(known, 1), (other, -1)] {
            for span in &side.copies.spans {
                *surplus.entry(side.part(span.clone()).trim()).or_default() += count;
            }
        }
        let (own_lines, other_lines) = (known.lines(), other.lines());
        let texts = |side: Side<'_>, lines: &[Range<usize>]| -> Vec<String> {
            lines.iter().map(|line| side.part(line.clone()).trim().to_owned()).collect()
        };
        let (own_texts, other_texts) = (texts(known, &own_lines), texts(other, &other_lines));
        let kept: HashSet<_> = own_texts.iter().collect();
        let changed = |positions: Range<usize>| -> Vec<Range<usize>> {
            let is_changed = |&at: &usize| other_texts.get(at).is_some_and(|it| !kept.contains(it));
            positions.filter(is_changed).filter_map(|at| other_lines.get(at).cloned()).collect()
        };
        let all_changed = changed(0..other_lines.len());
        let mut budget = READINGS * other.text.len();

        let anchors = ascending(&Tokens::new(&own_texts, &other_texts).unique());
        for gap in gaps(anchors, (own_lines.len(), other_lines.len())) {
            let near = changed(gap.new);
            let extent = near.first().zip(near.last()).map(|(first, last)| first.start..last.end);
            let mut is_exhausted = false;
            for line in own_lines.get(gap.old).unwrap_or_default() {
                for span in known.copies.within(line) {
                    if surplus.get(known.part(span.clone()).trim()).is_none_or(|&n| n <= 0) {
                        continue;
                    }
                    let Some(left) = budget.checked_sub(other.text.len()) else {
                        is_exhausted = true;
                        continue;
                    };
                    budget = left;
                    let place = Surroundings::of(span, line, known);
                    self.counterparts(&place, other, (&near, &all_changed), extent.as_slice());
                }
            }
            // Past the budget, all that changes opposite a secret is one.
            for line in near.iter().filter(|_| is_exhausted) {
                self.add(other, line.clone());
            }
        }
    }

    /// Learns what stands at `place` among the changed lines: those `near` it, or else any.
    fn counterparts(
        &mut self,
        place: &Surroundings<'_>,
        other: Side<'_>,
        (near, all): (&[Range<usize>], &[Range<usize>]),
        extent: &[Range<usize>],
    ) {
        // A secret of several lines faces as many as there are.
        let near = if place.has_lines { extent } else { near };
        if place.before.is_empty() && place.after.is_empty() {
            return near.iter().for_each(|line| self.add(other, line.clone()));
        }
        let found = [near, all].into_iter().map(|lines| place.best_in(other, lines));
        match found.into_iter().find(|found| !found.is_empty()) {
            Some(found) => found.into_iter().for_each(|range| self.add(other, range)),
            // The words around it have changed too, but a generated secret gives itself away.
            None => self.found.extend(
                near.iter().flat_map(|line| learn::generated_words(other.part(line.clone()))),
            ),
        }
    }

    fn add(&mut self, side: Side<'_>, mut range: Range<usize>) {
        let is_hidden = |span: &Range<usize>| span.start <= range.start && range.end <= span.end;
        if side.part(range.clone()).trim().is_empty() || side.copies.within(&range).any(is_hidden) {
            return;
        }
        // It is found again only as whole words of some length, as in `-pabc`.
        let bytes = side.text.as_bytes();
        let is_cut = |at: usize| is_in_word(bytes, at) || !side.text.is_char_boundary(at);
        let is_short = |range: &Range<usize>| side.part(range.clone()).trim().len() < SHORT;
        while range.start > 0 && (is_cut(range.start) || is_short(&range)) {
            range.start -= 1;
        }
        while range.end < bytes.len() && (is_cut(range.end) || is_short(&range)) {
            range.end += 1;
        }
        self.found.extend(learn::text(side.part(range)));
    }
}

impl<'a> Side<'a> {
    fn part(self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    /// Returns the lines that are not blank, without the white space around them.
    fn lines(self) -> Vec<Range<usize>> {
        let trimmed = |line: Range<usize>| {
            let text = self.part(line.clone());
            let start = line.start + text.len() - text.trim_start().len();
            Some(start..start + text.trim().len()).filter(|line| !line.is_empty())
        };
        self.copies.lines(self.text, 0..self.text.len()).into_iter().filter_map(trimmed).collect()
    }
}

/// What stands around a secret on its line.
struct Surroundings<'a> {
    before: &'a [u8],
    after: &'a [u8],
    has_lines: bool,
}

impl<'a> Surroundings<'a> {
    fn of(span: &Range<usize>, line: &Range<usize>, side: Side<'a>) -> Self {
        let bytes = |range| side.text.as_bytes().get(range).unwrap_or_default();
        Self {
            before: bytes(line.start.max(span.start.saturating_sub(CONTEXT))..span.start),
            after: bytes(span.end..line.end.min(span.end + CONTEXT)),
            has_lines: side.part(span.clone()).trim().contains('\n'),
        }
    }

    /// Returns what stands between the most of the same text, in any of `lines`.
    fn best_in(&self, side: Side<'_>, lines: &[Range<usize>]) -> Vec<Range<usize>> {
        let scored = lines.iter().filter_map(|line| {
            let (score, found) = self.find_in(side.part(line.clone()).as_bytes())?;
            Some((score, line.start + found.start..line.start + found.end))
        });
        let scored: Vec<_> = scored.collect();
        let best = scored.iter().map(|found| found.0).max();
        scored.into_iter().filter(|found| Some(found.0) == best).map(|found| found.1).collect()
    }

    /// Of equally good ends, this takes the first start and the last end, which hide the most.
    fn find_in(&self, line: &[u8]) -> Option<(usize, Range<usize>)> {
        let agree = |pair: &(&u8, &u8)| pair.0 == pair.1;
        let before = |at: usize| {
            let earlier = line.get(..at).unwrap_or_default().iter().rev();
            (self.before.iter().rev().zip(earlier).take_while(agree).count(), at)
        };
        let after = |at: usize| {
            let later = line.get(at..).unwrap_or_default();
            (self.after.iter().zip(later).take_while(agree).count(), at)
        };
        let (leading, start) = (0..line.len()).rev().map(before).max_by_key(|found| found.0)?;
        let (trailing, end) = (start + 1..=line.len()).map(after).max_by_key(|found| found.0)?;
        // A space or a quote alone is everywhere. A word, or all that there is, is not.
        let tells = |shared: Option<&[u8]>, all: &[u8]| {
            let letters = shared.unwrap_or_default().iter().filter(|it| it.is_ascii_alphanumeric());
            letters.count() >= 3 || shared == Some(all) && !all.is_empty()
        };
        let is_same_place = tells(line.get(start - leading..start), self.before)
            || tells(
                line.get(end..end + trailing).filter(|_| leading > 0 || self.before.is_empty()),
                self.after,
            );
        is_same_place.then_some((leading + trailing, start..end))
    }
}
