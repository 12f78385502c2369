//! Many addresses in few words: what they share once, and what tells each from the others.

use crate::address::segments;
use crate::escape;

/// Stands for what differs.
const HOLE: &str = "…";

/// Addresses as one pattern with holes, such as `module.app[…].aws_iam_role.task`.
pub(super) struct Template {
    /// The text before the first hole, between holes, and after the last.
    stems: Vec<String>,
    /// For each address, what fills the holes.
    fillings: Vec<Vec<String>>,
}

/// Returns an address without its keys, which the instances of one resource have in common.
pub(super) fn resource(address: &str) -> Vec<(&str, bool)> {
    segments(address).map(|segment| (segment.name, segment.keys.is_empty())).collect()
}

impl Template {
    /// The addresses must be safe to print.
    pub(super) fn new(addresses: &[&str]) -> Self {
        let mut words: Vec<_> = addresses.iter().map(|address| words(address)).collect();
        if words.windows(2).any(|pair| pair.first().map(Vec::len) != pair.last().map(Vec::len)) {
            words = addresses.iter().map(|&address| vec![address]).collect();
        }
        let mut template =
            Self { stems: vec![String::new()], fillings: vec![Vec::new(); addresses.len()] };
        let mut is_in_hole = false;
        for (at, word) in words.first().into_iter().flatten().enumerate() {
            if words.iter().all(|other| other.get(at) == Some(word)) {
                is_in_hole &= word.is_empty();
                template.stems.last_mut().into_iter().for_each(|stem| stem.push_str(word));
                continue;
            }
            if !std::mem::replace(&mut is_in_hole, true) {
                template.stems.push(String::new());
                template.fillings.iter_mut().for_each(|filling| filling.push(String::new()));
            }
            for (filling, words) in template.fillings.iter_mut().zip(&words) {
                filling.last_mut().into_iter().for_each(|hole| hole.extend(words.get(at).copied()));
            }
        }
        template
    }

    /// Returns the pattern, which is empty if the addresses have nothing in common.
    pub(super) fn pattern(&self) -> String {
        let mut pattern = String::new();
        for (at, stem) in self.stems.iter().enumerate() {
            match at.checked_sub(1).map(|hole| self.keys(hole)) {
                Some(Some(_)) => pattern.extend(["[", HOLE, "]"]),
                Some(None) => pattern.push_str(HOLE),
                None => {}
            }
            pattern.push_str(stem);
        }
        if pattern == HOLE { String::new() } else { pattern }
    }

    /// Returns what tells each address from the others.
    pub(super) fn labels(&self) -> impl Iterator<Item = String> {
        self.fillings.iter().map(|filling| inert(&filling.join(" ")))
    }

    /// Returns the labels in brief: `0..2` and `"a"` where one key is all that differs.
    pub(super) fn list(&self) -> Vec<String> {
        let Some(keys) = self.keys(0).filter(|_| self.stems.len() == 2) else {
            return self.labels().collect();
        };
        let number = |key: &str| key.parse::<u64>().ok();
        let is_next = |a: &&str, b: &&str| {
            number(a).and_then(|a| a.checked_add(1)).is_some_and(|next| number(b) == Some(next))
        };
        let spell = |run: &[&str]| match run {
            [first, _, .., last] => format!("{first}..{last}"),
            _ => run.join(", "),
        };
        keys.chunk_by(is_next).map(|run| inert(&spell(run))).collect()
    }

    /// Returns the pattern with all the keys in their place, if one key is all that differs.
    pub(super) fn inline(&self) -> Option<String> {
        let [before, after] = self.stems.as_slice() else { return None };
        self.keys(0).map(|_| format!("{before}[{}]{after}", self.list().join(", ")))
    }

    /// Returns what fills a hole, without brackets, if that is a key in every address.
    fn keys(&self, hole: usize) -> Option<Vec<&str>> {
        (self.fillings.iter())
            .map(|filling| filling.get(hole)?.strip_prefix('[')?.strip_suffix(']'))
            .map(|key| key.filter(|key| !key.contains("][")))
            .collect()
    }
}

/// A part of an address may start a row, where a CI runner reads more into it than elsewhere.
fn inert(part: &str) -> String {
    escape::line(part).into_owned()
}

/// Cuts an address into dots, names and keys. Every name has a key, though it may be empty.
fn words(address: &str) -> Vec<&str> {
    segments(address).flat_map(|segment| [".", segment.name, segment.keys]).skip(1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_go_in_their_place_and_numbers_in_ranges() {
        let template = Template::new(&["m.a[0].x", "m.a[1].x", "m.a[2].x", "m.a[4].x", "m.a[5].x"]);
        assert_eq!(template.inline().unwrap(), "m.a[0..2, 4, 5].x");
        assert_eq!(template.pattern(), "m.a[…].x");
    }

    #[test]
    fn each_label_fills_the_holes_in_order() {
        let template = Template::new(&[r#"m.a["x.y"].t.one[0]"#, r#"m.a["z"].t.two"#]);
        assert_eq!(template.pattern(), "m.a[…].t.…");
        assert_eq!(template.labels().collect::<Vec<_>>(), [r#"["x.y"] one[0]"#, r#"["z"] two"#]);
        assert_eq!(template.inline(), None);
    }

    #[test]
    fn no_label_is_a_command() {
        let template = Template::new(&["t.::error::a", "t.b"]);
        assert!(template.labels().all(|label| !label.starts_with("::")));
    }

    #[test]
    fn addresses_of_different_depths_stay_whole() {
        let template = Template::new(&["t.a", "module.m.t.a"]);
        assert_eq!(template.pattern(), "");
        assert_eq!(template.labels().collect::<Vec<_>>(), ["t.a", "module.m.t.a"]);
    }
}
