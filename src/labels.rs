//! Short names that tell several plans apart.

use std::collections::HashMap;
use std::path::{Component, Path};

/// Returns a distinct label for each plan, given the path of each: all of it but the start and the
/// end that every path has. Plans with one path are numbered. Labels are not escaped.
///
/// ```
/// let paths = ["envs/dev/plan.json", "envs/prod/plan.json"];
/// assert_eq!(plandiff::labels(&paths), ["dev", "prod"]);
/// ```
pub fn labels(paths: &[impl AsRef<Path>]) -> Vec<String> {
    let names = names(paths.iter().map(|path| parts(path.as_ref())).collect());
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
    let mut parts: Vec<_> = (path.components())
        .filter(|part| !matches!(part, Component::CurDir | Component::RootDir))
        .map(|part| part.as_os_str().to_string_lossy().into_owned())
        .collect();
    // Between a unit's cache and the file are two hashes and the path of its module.
    let file = parts.len().saturating_sub(1);
    if let Some(cache) = parts.iter().position(|part| part == ".terragrunt-cache") {
        parts.drain(cache..file);
    }
    parts
}

/// Drops the end and then the start that all paths share, but leaves a part of each.
fn names(mut paths: Vec<Vec<String>>) -> Vec<String> {
    let end_alike = |paths: &[Vec<String>]| {
        let end = paths.first().and_then(|path| path.last());
        end.is_some() && paths.iter().all(|path| path.len() > 1 && path.last() == end)
    };
    for _side in ["end", "start"] {
        while end_alike(&paths) {
            for path in &mut paths {
                path.pop();
            }
        }
        for path in &mut paths {
            path.reverse();
        }
    }
    paths.iter().map(|path| path.join("/")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_all_but_the_start_and_end_that_every_path_has() {
        let cases: [(&str, &[&str], &[&str]); 13] = [
            ("file names differ", &["out/a.json", "out/b.json"], &["a.json", "b.json"]),
            ("only folders differ", &["envs/dev/p", "envs/prod/p"], &["dev", "prod"]),
            ("a longer shared end", &["/x/dev/out/p", "./prod/out/p"], &["x/dev", "prod"]),
            (
                "more than it takes",
                &["l/prod/eu/db/p", "l/dev/eu/app/p"],
                &["prod/eu/db", "dev/eu/app"],
            ),
            ("one inside another", &["l/eu/p", "l/eu/db/p"], &["eu", "eu/db"]),
            (
                "Terragrunt's cache",
                &[
                    "prod/db/.terragrunt-cache/x1/y1/modules/db/p",
                    "dev/app/.terragrunt-cache/x2/y2/p",
                ],
                &["prod/db", "dev/app"],
            ),
            ("no plans", &[], &[]),
            ("two levels", &["r/a/x/p", "r/a/y/p", "r/b/x/p"], &["a/x", "a/y", "b/x"]),
            ("one has no folder", &["p", "sub/p"], &["p", "sub/p"]),
            ("one stream", &["stdin", "stdin"], &["plan 1", "plan 2"]),
            ("one file", &["a/all", "a/all"], &["plan 1", "plan 2"]),
            ("a stream among files", &["a/p", "a/p", "b/p"], &["a (1)", "a (2)", "b"]),
            ("standard input among files", &["stdin", "x/b.json"], &["stdin", "x/b.json"]),
        ];
        for (why, paths, expected) in cases {
            assert_eq!(labels(paths), expected, "{why}");
        }
    }
}
