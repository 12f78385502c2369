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
