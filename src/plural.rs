//! Counts in English.

/// Returns `1 value`, `2 values` or `2 addresses`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}

/// Returns `both` or `all 3`.
pub(crate) fn all(number: usize) -> String {
    if number == 2 { "both".to_owned() } else { format!("all {number}") }
}

/// Returns `a`, `a and b` or `a, b and c`.
pub(crate) fn list(items: impl Iterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
