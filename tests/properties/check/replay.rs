//! What is said once of many places gives the new values when it is applied to the old ones.

use plandiff::digest::{Passage, Rewording, Spacing};
use plandiff::tree::{Edit, Node, Scalar, Value};

const SPACE: [char; 3] = [' ', '\t', '\r'];

pub(super) fn shift(node: Node<'_>, by: i64, to: Option<i64>) -> bool {
    let number = |side: Option<Value<'_>>| match side?.scalar()? {
        Scalar::Number(digits) => digits.parse::<i64>().ok(),
        _ => None,
    };
    to.is_some() && number(node.after()) == to && number(node.before()).map(|old| old + by) == to
}

pub(super) fn rewording(node: Node<'_>, rewording: &Rewording<'_>) -> bool {
    let Some(mut rest) = node.before().and_then(Value::as_str) else { return false };
    let (mut result, mut follows_word) = (String::new(), false);
    while let Some(next) = rest.chars().next() {
        let after = rest.strip_prefix(rewording.from);
        let after = after.filter(|it| !follows_word && !it.starts_with(char::is_alphanumeric));
        if let Some(after) = after {
            (result, rest, follows_word) = (result + rewording.to, after, true);
        } else {
            result.push(next);
            (rest, follows_word) = (rest.strip_prefix(next).unwrap(), next.is_alphanumeric());
        }
    }
    !node.contains_secret()
        && rewording.values.iter().any(|it| it.1 == result)
        && node.after().and_then(Value::as_str) == Some(&result)
}

/// A line, and the node that it is from.
type Line<'a> = (&'a str, Node<'a>);

/// Returns whether the passages show every line that does not change just as `spacing` says.
pub(super) fn spacing(node: Node<'_>, spacing: &Spacing<'_>, passages: &[Passage<'_>]) -> bool {
    let texts = node.text().unwrap().map(|text| text.as_str().ends_with('\n'));
    let (old_break, new_break) = (texts.before().unwrap(), texts.latest());
    let side = |foreign, has_extra: bool| {
        let lines = node.children().filter(|line| line.edit() != foreign);
        let mut lines: Vec<Line<'_>> =
            lines.map(|line| (line.text().unwrap().latest().as_str(), line)).collect();
        lines.pop_if(|last| has_extra && last.0.is_empty());
        lines
    };
    let old = side(Edit::Create, old_break && !new_break);
    let new = side(Edit::Delete, new_break && !old_break);
    let is_blank = |text: &str| text.trim_matches(SPACE).is_empty();
    let mut olds = old.iter().enumerate().filter(|(_, line)| !is_blank(line.0));
    let mut news = new.iter().enumerate();
    let blanks = |lines: &[Line<'_>]| lines.iter().filter(|line| is_blank(line.0)).count();
    // The blank lines of each side that are neither counted nor shown.
    let mut unshown = [
        blanks(&old).wrapping_sub(spacing.blanks_removed),
        blanks(&new).wrapping_sub(spacing.blanks_added),
    ];
    let all = [Passage::Respaced(new.len())];
    let holds = |passage: &Passage<'_>| {
        let count = match passage {
            Passage::Changed { old, new } => {
                for (unshown, lines) in unshown.iter_mut().zip([old, new]) {
                    *unshown = unshown.wrapping_sub(lines.iter().filter(|it| is_blank(it)).count());
                }
                let mut filled = old.iter().filter(|it| !is_blank(it));
                return filled.all(|text| olds.next().is_some_and(|it| it.1.0 == *text))
                    && new.iter().all(|text| news.next().is_some_and(|it| it.1.0 == *text));
            }
            Passage::Kept(text) if news.clone().next().is_some_and(|it| it.1.0 == *text) => 1,
            Passage::Respaced(count) if *count <= news.len() => *count,
            _ => return false,
        };
        news.by_ref().take(count).filter(|it| !is_blank(it.1.0)).all(|(new_at, new_line)| {
            olds.next().is_some_and(|(old_at, old_line)| {
                let is_open =
                    !old_break && old_at + 1 == old.len() || !new_break && new_at + 1 == new.len();
                follows(spacing, *old_line, *new_line, is_open)
            })
        })
    };
    let is_edited = passages.iter().any(|it| matches!(it, Passage::Changed { .. }));
    (if passages.is_empty() { &all } else { passages }).iter().all(holds)
        && olds.next().or(news.next()).is_none()
        && unshown[0] == unshown[1]
        && spacing.is_all != is_edited
        && spacing.final_break == (old_break != new_break).then_some(new_break)
}

fn follows(spacing: &Spacing<'_>, old: Line<'_>, new: Line<'_>, is_open: bool) -> bool {
    let apply = |rules: &[(&str, &str)], old: &str| {
        rules.iter().find(|rule| rule.0 == old).map_or(old, |rule| rule.1).to_owned()
    };
    let body = old.0.trim_matches(SPACE);
    let (indentation, ending) = old.0.split_once(body).unwrap();
    let start = apply(&spacing.indentation, indentation) + body;
    let keeps_secrets =
        [old.1, new.1].iter().all(|it| !it.contains_secret() || it.edit() == Edit::Keep);
    let has_rule = spacing.indentation.iter().any(|rule| rule.0 == indentation);
    keeps_secrets
        && (has_rule || spacing.indentation.is_empty())
        && if is_open {
            (start + ending).trim_end_matches('\r') == new.0.trim_end_matches('\r')
        } else {
            start + &apply(&spacing.endings, ending) == new.0
        }
}
