//! The English for how the white space of a text changes.

use crate::digest::Spacing;
use crate::plural::count;

pub(super) fn sentence(spacing: &Spacing<'_>) -> String {
    let endings = spacing.endings.iter().map(|&(old, new)| (ending(old), ending(new)));
    let blanks =
        |lines, fate| (lines > 0).then(|| format!("{} {fate}", count(lines, "blank line")));
    let facts = [
        arrows("line endings", endings),
        indentation(&spacing.indentation),
        blanks(spacing.blanks_removed, "removed"),
        blanks(spacing.blanks_added, "added"),
        spacing.final_break.map(|is_added| {
            format!("final line break {}", if is_added { "added" } else { "removed" })
        }),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    format!(
        "{}white space changes: {}",
        if spacing.is_all { "only " } else { "" },
        facts.join("; ")
    )
}

/// Says the rule that all indentations follow, if there is one.
fn indentation(rules: &[(&str, &str)]) -> Option<String> {
    let &(old, new) = rules.iter().find(|(old, new)| old != new)?;
    let is_shift = |from: &str, to: &str, by: &str| to.strip_prefix(by) == Some(from);
    let is_level = |&(from, to): &(&str, &str)| {
        let levels = from.len().checked_div(old.len());
        levels.is_some_and(|n| {
            from == old.repeat(n) && to.len() == n * new.len() && to == new.repeat(n)
        })
    };
    if rules.iter().all(is_level) {
        return Some(format!("indentation {} -> {} a level", amount(old), amount(new)));
    }
    if let Some(by) =
        new.strip_suffix(old).filter(|by| rules.iter().all(|it| is_shift(it.0, it.1, by)))
    {
        return Some(format!("indented by {} more", amount(by)));
    }
    if let Some(by) =
        old.strip_suffix(new).filter(|by| rules.iter().all(|it| is_shift(it.1, it.0, by)))
    {
        return Some(format!("indented by {} less", amount(by)));
    }
    let changed = rules.iter().filter(|(old, new)| old != new);
    arrows("indentation", changed.map(|&(old, new)| (amount(old), amount(new))))
}

fn arrows(subject: &str, rules: impl Iterator<Item = (String, String)>) -> Option<String> {
    let rules: Vec<_> = rules.map(|(old, new)| format!("{old} -> {new}")).collect();
    (!rules.is_empty()).then(|| format!("{subject} {}", rules.join(", ")))
}

fn ending(space: &str) -> String {
    let (space, name) = space.strip_suffix('\r').map_or((space, "LF"), |space| (space, "CRLF"));
    if space.is_empty() { name.to_owned() } else { format!("{} + {name}", amount(space)) }
}

/// Returns `none`, `2 spaces` or `1 tab + 2 spaces`.
fn amount(space: &str) -> String {
    let name = |run: &[u8]| match run.first() {
        Some(b' ') => count(run.len(), "space"),
        Some(b'\t') => count(run.len(), "tab"),
        _ => count(run.len(), "CR"),
    };
    let runs: Vec<_> = space.as_bytes().chunk_by(u8::eq).map(name).collect();
    if runs.is_empty() { "none".to_owned() } else { runs.join(" + ") }
}
