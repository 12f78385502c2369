//! The rows of a text, and the words that differ between two lines.

use super::row::{Role, Row, WIDTH};
use crate::digest::{Passage, Sign};
use crate::escape;
use crate::plural::count;
use crate::sequence::{Tokens, gaps};
use crate::tree::Text;

/// The bytes of a long line that are kept on each side of a changed word.
const CONTEXT_BYTES: usize = 30;
const GUTTER: &str = "| ";

/// How a text is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Quoted,
    Line,
    /// A line in which only white space changes.
    VisibleSpace,
}

/// Adds the lines of a text that is wholly new or gone.
pub(super) fn whole(text: &str, sign: Sign, depth: usize, out: &mut Vec<Row>) {
    let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
    out.extend(lines.map(|line| plain_row(line, sign, depth)));
}

/// Adds the rows of a text that changes.
pub(super) fn changed(
    passages: &[Passage<'_>],
    depth: usize,
    is_expanded: bool,
    out: &mut Vec<Row>,
) {
    for passage in passages {
        match passage {
            Passage::Kept(text) => out.push(plain_row(text, Sign::Context, depth)),
            Passage::Skipped(lines) | Passage::Respaced(lines) => {
                let is_kept = matches!(passage, Passage::Skipped(_));
                let noun = if is_kept { "unchanged line" } else { "more line" };
                let remark = format!("... {}", count(*lines, noun));
                out.push(Row::new(depth, Sign::Context).with(Role::Note, &remark));
            }
            Passage::Changed { old, new } if old.len() == new.len() => {
                facing(old, new, depth, is_expanded, out);
            }
            Passage::Changed { old, new } => {
                out.extend(old.iter().map(|text| plain_row(text, Sign::Delete, depth)));
                out.extend(new.iter().map(|text| plain_row(text, Sign::Create, depth)));
            }
        }
    }
    if let Some(Passage::Changed { old, new }) = passages.last()
        && old.iter().chain(new).eq([&""])
    {
        let last = out.pop();
        out.extend(last.map(|row| row.with(Role::Note, "(a line break at the end)")));
    }
}

/// Adds lines that are replaced one for one, with the words that differ picked out.
fn facing(old: &[&str], new: &[&str], depth: usize, is_expanded: bool, out: &mut Vec<Row>) {
    let pairs = old.iter().zip(new).map(|(old, new)| {
        let is_only_space = old
            .split_whitespace()
            .flat_map(str::chars)
            .eq(new.split_whitespace().flat_map(str::chars));
        // A secret may have changed behind its placeholder.
        let is_respaced = is_only_space && old != new && !new.contains(Text::PLACEHOLDER);
        let spelling = if is_respaced { Spelling::VisibleSpace } else { Spelling::Line };
        let start = |sign| Row::new(depth, sign).with(Role::Note, GUTTER);
        let words = Words::new(old, new, spelling, is_expanded);
        // Two such lines face each other only as the exception to a change of white space.
        let is_exception = old == new && !new.contains(Text::PLACEHOLDER);
        let note = if is_exception { "  (keeps its white space)" } else { "" };
        (words.old(start(Sign::Delete)), words.new_side(start(Sign::Create)).with(Role::Note, note))
    });
    let (old, new): (Vec<_>, Vec<_>) = pairs.unzip();
    out.extend(old.into_iter().chain(new));
}

fn plain_row(text: &str, sign: Sign, depth: usize) -> Row {
    let role = match sign {
        Sign::Create => Role::New,
        Sign::Delete => Role::Old,
        _ => Role::Note,
    };
    let is_only_space = !text.is_empty() && text.trim().is_empty() && sign != Sign::Context;
    let spelling = if is_only_space { Spelling::VisibleSpace } else { Spelling::Line };
    Row::new(depth, sign)
        .sized(GUTTER.len() + text.len())
        .with(Role::Note, GUTTER)
        .write(role, |out| spell(text, spelling, out))
}

fn spell(text: &str, spelling: Spelling, out: &mut String) {
    match spelling {
        Spelling::Line => out.push_str(&escape::line(text)),
        Spelling::Quoted => escape::push_unquoted(out, text),
        Spelling::VisibleSpace => {
            let mut escaped = String::new();
            escape::push_unquoted(&mut escaped, text);
            out.push_str(&escaped.replace(' ', "·"));
        }
    }
}

/// Two versions of a line, cut into stretches that differ and stretches that do not.
pub(super) struct Words<'a> {
    /// The old words, the new words in their place, and the kept words that follow.
    stretches: Vec<(&'a str, &'a str, &'a str)>,
    spelling: Spelling,
    /// Whether enough is kept for the rest to be worth picking out.
    is_similar: bool,
    elides: bool,
}

impl<'a> Words<'a> {
    pub(super) fn new(old: &'a str, new: &'a str, spelling: Spelling, is_expanded: bool) -> Self {
        let is_long = old.len().max(new.len()) > WIDTH;
        let (old_cuts, new_cuts) = (cuts(old), cuts(new));
        let part = |text: &'a str, cuts: &[usize], words: std::ops::Range<usize>| {
            let range = cuts.get(words.start).zip(cuts.get(words.end));
            range.and_then(|(&start, &end)| text.get(start..end)).unwrap_or_default()
        };
        let lengths = (old_cuts.len() - 1, new_cuts.len() - 1);
        let tokens = Tokens::new(
            (0..lengths.0).map(|at| part(old, &old_cuts, at..at + 1)),
            (0..lengths.1).map(|at| part(new, &new_cuts, at..at + 1)),
        );
        let mut ranges: Vec<(_, _, std::ops::Range<usize>)> = Vec::new();
        for gap in gaps(tokens.common(), lengths) {
            let kept = gap.old.end..gap.old.end + usize::from(gap.then.is_some());
            match ranges.last_mut() {
                Some(last) if gap.old.is_empty() && gap.new.is_empty() => last.2.end = kept.end,
                _ => ranges.push((gap.old, gap.new, kept)),
            }
        }
        let stretches: Vec<_> = (ranges.into_iter())
            .map(|(gone, come, kept)| {
                (part(old, &old_cuts, gone), part(new, &new_cuts, come), part(old, &old_cuts, kept))
            })
            .collect();
        let kept: usize = stretches.iter().map(|stretch| stretch.2.len()).sum();
        let is_similar = 3 * kept >= old.len().min(new.len()) && kept > 0;
        let elides = is_long && is_similar && !is_expanded;
        Self { stretches, spelling, is_similar, elides }
    }

    pub(super) fn old(&self, line: Row) -> Row {
        self.side(line, (Role::Old, Role::OldWords), |stretch| stretch.0)
    }

    pub(super) fn new_side(&self, line: Row) -> Row {
        self.side(line, (Role::New, Role::NewWords), |stretch| stretch.1)
    }

    fn side(
        &self,
        mut line: Row,
        roles: (Role, Role),
        own: fn(&(&'a str, &'a str, &'a str)) -> &'a str,
    ) -> Row {
        let quote = if self.spelling == Spelling::Quoted { "\"" } else { "" };
        let add =
            |line: Row, role, text: &str| line.write(role, |out| spell(text, self.spelling, out));
        line = line.with(roles.0, quote);
        for (at, stretch) in self.stretches.iter().enumerate() {
            line = add(line, if self.is_similar { roles.1 } else { roles.0 }, own(stretch));
            let follows_change = !(stretch.0.is_empty() && stretch.1.is_empty());
            let precedes_change = at + 1 < self.stretches.len();
            line = match elide(stretch.2, follows_change, precedes_change).filter(|_| self.elides) {
                Some((head, tail)) => {
                    add(add(line, roles.0, head).with(Role::Note, "…"), roles.0, tail)
                }
                None => add(line, roles.0, stretch.2),
            };
        }
        line.with(roles.0, quote)
    }
}

/// Returns the ends of a kept stretch, if leaving out its middle is worth it.
fn elide(kept: &str, has_head: bool, has_tail: bool) -> Option<(&str, &str)> {
    let context = |is_wanted: bool| if is_wanted { CONTEXT_BYTES } else { 0 };
    let (head, tail) = (context(has_head), context(has_tail));
    // A secret may have changed behind its placeholder.
    (kept.len() > head + tail + CONTEXT_BYTES && !kept.contains(Text::PLACEHOLDER)).then_some(())?;
    let head = (0..=head).rev().find_map(|end| kept.get(..end))?;
    let tail = (kept.len() - tail..=kept.len()).find_map(|start| kept.get(start..))?;
    Some((head, tail))
}

/// Returns where each word, or run of other characters, starts, and where the last one ends.
fn cuts(text: &str) -> Vec<usize> {
    // In pieces, `##vso[` would not be seen and escaped.
    if escape::commands(text).next().is_some() {
        return vec![0, text.len()];
    }
    let mut previous = None;
    let starts = text.char_indices().filter(|&(_, c)| {
        let class = (c.is_alphanumeric(), c.is_whitespace());
        previous.replace(class) != Some(class)
    });
    starts.map(|(at, _)| at).chain([text.len()]).collect()
}
