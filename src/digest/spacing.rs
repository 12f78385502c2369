//! Finds the changes of white space that run through a text, so that they are said once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::passages::Edited;
use crate::sequence::{Tokens, gaps};
use crate::tree::{Edit, Node};

/// Fewer changes of one sort are shown where they are.
const LEAST_CHANGES: usize = 3;
/// The rarest indentations and endings past this many are shown where they change.
const MOST_RULES: usize = 32;
const SPACE: [char; 3] = [' ', '\t', '\r'];

/// How the white space of a text changes, in all lines but those that are shown as changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Spacing<'a> {
    /// What stands before each line feed, old and new: `("", "\r")` turns LF into CRLF.
    pub endings: Vec<(&'a str, &'a str)>,
    /// Each indentation and what it becomes, if any changes.
    pub indentation: Vec<(&'a str, &'a str)>,
    /// How many blank lines go.
    pub blanks_removed: usize,
    /// How many blank lines come.
    pub blanks_added: usize,
    /// Whether the new text ends in a line break, if only one of the two does.
    pub final_break: Option<bool>,
    /// Whether nothing else in the text changes.
    pub is_all: bool,
}

/// Returns how the white space of a text changes, if that is worth saying apart, and its lines
/// with those kept that change in no other way.
pub(super) fn find(node: Node<'_>) -> Option<(Spacing<'_>, Vec<Edited<'_>>)> {
    if !may_be_respaced(node) {
        return None;
    }
    let texts = node.text()?.map(|text| text.as_str().ends_with('\n'));
    let breaks = (texts.before()?, texts.after()?);
    let old = side(node, Edit::Create, breaks);
    let new = side(node, Edit::Delete, (breaks.1, breaks.0));
    let matches = align(&old, &new);
    let pairs: Vec<_> = matches.iter().filter_map(|&(a, b)| old.get(a).zip(new.get(b))).collect();
    let mut spacing = Spacing {
        endings: endings(&pairs),
        indentation: indentation(&pairs),
        final_break: (breaks.0 != breaks.1).then_some(breaks.1),
        ..Spacing::default()
    };
    let lines = spacing.count_blanks(spacing.apply(&old, &new, matches));
    spacing.is_all = lines.iter().all(|line| line.0 == Edit::Keep);
    let says_much = !(spacing.endings.is_empty() && spacing.indentation.is_empty())
        || spacing.blanks_removed + spacing.blanks_added > 0;
    says_much.then_some((spacing, lines))
}

/// Turns most texts away before they are aligned again.
fn may_be_respaced(node: Node<'_>) -> bool {
    let mut seen = HashSet::default();
    let changed = node.children().filter(|line| line.edit() != Edit::Keep);
    let bodies = changed.filter_map(|line| Some(line.text()?.latest().as_str().trim()));
    bodies.filter(|body| body.is_empty() || !seen.insert(*body)).nth(LEAST_CHANGES - 1).is_some()
}

/// One line of one side.
struct Spaced<'a> {
    text: &'a str,
    indentation: &'a str,
    body: &'a str,
    ending: &'a str,
    /// Whether it is the last, and no line feed follows it.
    is_open: bool,
    /// Its place in the tree, if it hides a secret. Two such lines may only look alike.
    secret: Option<usize>,
}

type Pair<'p, 'a> = (&'p Spaced<'a>, &'p Spaced<'a>);

/// Returns one side's lines. `breaks` says whether it and the other side end in a line break.
fn side(node: Node<'_>, foreign: Edit, breaks: (bool, bool)) -> Vec<Spaced<'_>> {
    let own = node.children().enumerate().filter(|(_, line)| line.edit() != foreign);
    let lines = own.filter_map(|(at, line)| {
        let text = line.text()?.latest().as_str();
        let (start, ending) = text.split_at_checked(text.trim_end_matches(SPACE).len())?;
        let body = start.trim_start_matches(SPACE);
        let (indentation, secret) =
            (start.strip_suffix(body)?, line.contains_secret().then_some(at));
        Some(Spaced { text, indentation, body, ending, is_open: false, secret })
    });
    let mut lines: Vec<_> = lines.collect();
    if breaks == (true, false) {
        lines.pop_if(|last| last.text.is_empty());
    } else if let Some(last) = lines.last_mut() {
        last.is_open = !breaks.0;
    }
    lines
}

/// Matches the lines that are not blank by what lies between their white space.
fn align(old: &[Spaced<'_>], new: &[Spaced<'_>]) -> Vec<(usize, usize)> {
    let [(old_places, old), (new_places, new)] = [old, new].map(|side| -> (Vec<_>, Vec<_>) {
        let filled = side.iter().enumerate().filter(|(_, line)| !line.body.is_empty());
        filled.map(|(at, line)| (at, (line.body, line.secret))).unzip()
    });
    let matches = Tokens::new(old, new).common().into_iter();
    matches.filter_map(|(a, b)| Some((*old_places.get(a)?, *new_places.get(b)?))).collect()
}

/// An old white space, and what it becomes.
type Rule<'a> = (&'a str, &'a str);

/// Returns the commonest changes that are `compatible`, and in how many lines they change anything.
fn rules<'a>(
    pairs: impl Iterator<Item = Rule<'a>>,
    compatible: fn(Rule<'_>, Rule<'_>) -> bool,
) -> (Vec<Rule<'a>>, usize) {
    let mut counts = BTreeMap::<_, usize>::new();
    pairs.for_each(|pair| *counts.entry(pair).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&((old, new), count)| (Reverse(count), old == new));
    let (mut rules, mut changed) = (Vec::<Rule<'a>>::new(), 0);
    for (rule, count) in counts.into_iter().take(MOST_RULES) {
        if rules.iter().all(|&other| other.0 != rule.0 && compatible(other, rule)) {
            rules.push(rule);
            changed += if rule.0 == rule.1 { 0 } else { count };
        }
    }
    rules.retain(|_| changed >= LEAST_CHANGES);
    rules.sort_by_key(|&(old, _)| (old.len(), old));
    (rules, changed)
}

fn endings<'a>(pairs: &[Pair<'_, 'a>]) -> Vec<Rule<'a>> {
    let closed = pairs.iter().filter(|(old, new)| !old.is_open && !new.is_open);
    let (mut rules, _) = rules(closed.map(|(old, new)| (old.ending, new.ending)), |_, _| true);
    rules.retain(|(old, new)| old != new);
    rules
}

/// A line that changes its level among the others is an edit, as in Python, and follows no rule.
fn indentation<'a>(pairs: &[Pair<'_, 'a>]) -> Vec<Rule<'a>> {
    let all = || pairs.iter().map(|(old, new)| (old.indentation, new.indentation));
    let (rules, changed) =
        rules(all(), |a, b| a.0.len().cmp(&b.0.len()) == a.1.len().cmp(&b.1.len()));
    // Where a block moves into an `if`, it is the block that changes, however long it is.
    let stays = |(old, new): &Rule<'_>| old == new;
    let mut edges = all().take_while(stays).chain(all().rev().take_while(stays));
    let is_throughout = edges.all(|pair| rules.contains(&pair))
        && 2 * changed > all().filter(|pair| *pair != ("", "")).count();
    if is_throughout { rules } else { Vec::new() }
}

impl<'a> Spacing<'a> {
    fn explains(&self, (old, new): Pair<'_, '_>) -> bool {
        let rule = self.endings.iter().find(|rule| rule.0 == old.ending);
        let ends_alike = match (old.is_open, new.is_open) {
            (false, false) => new.ending == rule.map_or(old.ending, |rule| rule.1),
            (true, true) => old.ending == new.ending,
            (true, false) => new.ending.strip_suffix('\r').unwrap_or(new.ending) == old.ending,
            (false, true) => old.ending.strip_suffix('\r').unwrap_or(old.ending) == new.ending,
        };
        // Where the others move, a line that stays where it is changes its level.
        let starts_alike = match self.indentation.as_slice() {
            [] => old.indentation == new.indentation,
            rules => rules.contains(&(old.indentation, new.indentation)),
        };
        ends_alike && (old.body.is_empty() || starts_alike)
    }

    /// Returns the lines of both sides, with those that these rules explain kept in their new form.
    fn apply(
        &self,
        old: &[Spaced<'a>],
        new: &[Spaced<'a>],
        matches: Vec<(usize, usize)>,
    ) -> Vec<Edited<'a>> {
        let is_explained =
            |&(a, b): &_| old.get(a).zip(new.get(b)).is_some_and(|it| self.explains(it));
        let is_blank = |pair: &Pair<'_, '_>| {
            pair.0.body.is_empty() && pair.1.body.is_empty() && self.explains(*pair)
        };
        let mut lines = Vec::new();
        let mut add = |edit, side: Option<&[Spaced<'a>]>| {
            lines.extend(side.into_iter().flatten().map(|line| (edit, line.text)));
        };
        let matches: Vec<_> = matches.into_iter().filter(is_explained).collect();
        for gap in gaps(matches, (old.len(), new.len())) {
            let (gone, come) = (old.get(gap.old).unwrap_or(&[]), new.get(gap.new).unwrap_or(&[]));
            let head = gone.iter().zip(come).take_while(is_blank).count();
            let from_end = gone.iter().skip(head).rev().zip(come.iter().skip(head).rev());
            let tail = from_end.take_while(is_blank).count();
            add(Edit::Keep, come.get(..head));
            add(Edit::Delete, gone.get(head..gone.len() - tail));
            add(Edit::Create, come.get(head..come.len() - tail));
            add(Edit::Keep, come.get(come.len() - tail..));
            add(Edit::Keep, gap.then.and_then(|(_, at)| new.get(at..=at)));
        }
        lines
    }

    /// Counts the changes that are nothing but blank lines, if there are many, and takes them out.
    fn count_blanks(&mut self, lines: Vec<Edited<'a>>) -> Vec<Edited<'a>> {
        let runs = || lines.chunk_by(|a, b| (a.0 == Edit::Keep) == (b.0 == Edit::Keep));
        let is_blank = |run: &&[Edited<'_>]| {
            run.iter().all(|line| line.0 != Edit::Keep && line.1.trim_matches(SPACE).is_empty())
        };
        if runs().filter(is_blank).count() < LEAST_CHANGES {
            return lines;
        }
        let mut rest = Vec::new();
        for run in runs() {
            if is_blank(&run) {
                let added = run.iter().filter(|line| line.0 == Edit::Create);
                self.blanks_added += added.clone().count();
                self.blanks_removed += run.len() - added.clone().count();
                rest.extend(added.map(|line| (Edit::Keep, line.1)));
            } else {
                rest.extend(run);
            }
        }
        rest
    }
}
