//! Short names that tell several plans apart.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

/// Returns a distinct label for each plan, given the path of each: the shortest part that tells it
/// from the others. Plans with one path are numbered. Labels are not escaped.
///
/// ```
/// let paths = ["envs/dev/plan.json", "envs/prod/plan.json"];
/// assert_eq!(plandiff::labels(&paths), ["dev", "prod"]);
/// ```
pub fn labels(paths: &[impl AsRef<Path>]) -> Vec<String> {
    let names = shortest_names(paths.iter().map(|path| parts(path.as_ref())).collect());
    let mut totals = HashMap::<&str, usize>::new();
    for name in &names {
        *totals.entry(name).or_default() += 1;
    }
    let mut seen = HashMap::<&str, usize>::new();
    let labels = names.iter().map(|name| {
        let number = seen.entry(name).or_default();
        *number += 1;
        match totals.get(name.as_str()) {
            Some(1) => name.clone(),
            _ if totals.len() == 1 => format!("plan {number}"),
            _ => format!("{name} ({number})"),
        }
    });
    labels.collect()
}

fn parts(path: &Path) -> Vec<String> {
    (path.components())
        .filter(|part| !matches!(part, Component::CurDir | Component::RootDir))
        .map(|part| part.as_os_str().to_string_lossy().into_owned())
        .collect()
}

/// Drops the end that all paths share, then keeps as few last parts as tell them apart.
fn shortest_names(mut paths: Vec<Vec<String>>) -> Vec<String> {
    let distinct = paths.iter().collect::<HashSet<_>>().len();
    let end_alike = |paths: &[Vec<String>]| {
        let end = paths.first().and_then(|path| path.last());
        paths.iter().all(|path| path.len() > 1 && path.last() == end)
    };
    while distinct > 1 && end_alike(&paths) {
        for path in &mut paths {
            path.pop();
        }
    }
    let tails = |count| -> Vec<String> {
        let tail = |path: &Vec<String>| path.rchunks(count).next().unwrap_or_default().join("/");
        paths.iter().map(tail).collect()
    };
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let tell_apart = |names: &Vec<String>| names.iter().collect::<HashSet<_>>().len() == distinct;
    (1..longest).map(tails).find(tell_apart).unwrap_or_else(|| tails(longest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_the_shortest_part_that_tells_plans_apart() {
        let cases: [(&str, &[&str], &[&str]); 9] = [
            ("file names differ", &["out/a.json", "out/b.json"], &["a.json", "b.json"]),
            ("only folders differ", &["envs/dev/p", "envs/prod/p"], &["dev", "prod"]),
            ("a longer shared end", &["/x/dev/out/p", "./prod/out/p"], &["dev", "prod"]),
            ("two levels", &["r/a/x/p", "r/a/y/p", "r/b/x/p"], &["a/x", "a/y", "b/x"]),
            ("one has no folder", &["p", "sub/p"], &["p", "sub/p"]),
            ("one stream", &["stdin", "stdin"], &["plan 1", "plan 2"]),
            ("one file", &["a/all", "a/all"], &["plan 1", "plan 2"]),
            ("a stream among files", &["a/p", "a/p", "b/p"], &["a (1)", "a (2)", "b"]),
            ("standard input among files", &["stdin", "x/b.json"], &["stdin", "b.json"]),
        ];
        for (why, paths, expected) in cases {
            assert_eq!(labels(paths), expected, "{why}");
        }
    }
}
