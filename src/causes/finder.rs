//! Finds any of many values inside a text, in time that does not grow with their number.

use foldhash::{HashMap, HashSet};

use super::likeness::words;

/// A longer value is found only where it is the whole text.
const MAX_LENGTH: usize = 512;

/// How many values are tried at one word.
const MAX_TRIES: usize = 32;

#[derive(Default)]
pub(super) struct Finder<'a> {
    values: HashSet<&'a str>,
    /// Each value under its rarest word, with that word's offset in it.
    by_word: HashMap<&'a str, Vec<(usize, &'a str)>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(values: impl IntoIterator<Item = &'a str>) -> Self {
        let mut finder = Self::default();
        let distinct = values.into_iter().filter(|value| finder.values.insert(value));
        let short: Vec<_> = distinct.filter(|value| value.len() <= MAX_LENGTH).collect();
        let mut counts = HashMap::<_, usize>::default();
        for (_, word) in short.iter().flat_map(|value| words(value)) {
            *counts.entry(word).or_default() += 1;
        }
        for value in short {
            if let Some((offset, word)) = words(value).min_by_key(|(_, word)| counts.get(word)) {
                finder.by_word.entry(word).or_default().push((offset, value));
            }
        }
        finder
    }

    /// Returns the values that stand in `text` as whole words, in order and with their offsets.
    /// Of two that overlap, the first and longest counts.
    pub(super) fn find(&self, text: &str) -> Vec<(usize, &'a str)> {
        if let Some(&whole) = self.values.get(text) {
            return vec![(0, whole)];
        }
        let mut found = Vec::new();
        for (at, word) in words(text).take_while(|_| !self.by_word.is_empty()) {
            let tries = self.by_word.get(word).into_iter().flatten().take(MAX_TRIES);
            let tries = tries.filter_map(|&(offset, value)| Some((at.checked_sub(offset)?, value)));
            found.extend(tries.filter(|&(start, value)| stands_at(text, start, value)));
        }
        found.sort_by_key(|&(start, value)| (start, std::cmp::Reverse(value.len())));
        let mut end = 0;
        found.retain(|&(start, value)| {
            let is_clear = start >= end;
            if is_clear {
                end = start + value.len();
            }
            is_clear
        });
        found
    }
}

fn stands_at(text: &str, start: usize, value: &str) -> bool {
    text.split_at_checked(start).is_some_and(|(before, rest)| {
        !before.ends_with(char::is_alphanumeric)
            && rest.strip_prefix(value).is_some_and(|it| !it.starts_with(char::is_alphanumeric))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_as_whole_words() {
        let finder = Finder::new(["net-1", "net-12", "role", "role/net-1", "-x_"]);
        let cases: [(_, _, &[&str]); 5] = [
            ("the whole text", "net-1", &["net-1"]),
            ("several", "net-12,net-1", &["net-12", "net-1"]),
            ("part of a word", "subnet-1 net-123", &[]),
            ("the longer of two", "arn:role/net-1", &["role/net-1"]),
            ("signs at the ends", "a:-x_/b", &["-x_"]),
        ];
        for (why, text, expected) in cases {
            let found: Vec<_> = finder.find(text).into_iter().map(|(_, value)| value).collect();
            assert_eq!(found, expected, "{why}");
        }
    }
}
