//! Help, completions, man pages and wrong flags.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Run, plandiff};

#[test]
fn a_wrong_flag_is_status_1_and_never_reads_as_changes() {
    let cases = [
        ("--format", "--format <FORMAT>"),
        ("diff --out html", "as in html=plan.html"),
        ("diff --out pdf=plan.pdf", "choose from review"),
        ("diff --out json=-", "standard output"),
        ("diff --detailed-exitcod", "--detailed-exitcode"),
        ("diff --fail-on everything", "destroy"),
        ("diff --expand --summary", "cannot be used with"),
        ("diff --format json --summary", "--summary does not apply to --format json"),
        ("diff --format terraform --expand", "--expand does not apply to --format terraform"),
        ("diff --max-bytes 9000", "--max-bytes does not apply to --format review"),
        ("compare one.json", "<NEW>"),
        ("compare a b --format html", "markdown"),
        ("compare a b --format json --summary", "--summary does not apply"),
    ];
    for (line, words) in cases {
        plandiff(line).run().assert_refused(words);
    }
}

#[test]
fn the_manual_and_the_help_name_the_same_flags() {
    fn flags(text: &str) -> BTreeSet<&str> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        words.filter_map(|word| word.strip_prefix("--")).filter(|it| !it.contains("--")).collect()
    }
    let help =
        ["diff --help", "compare --help"].map(|line| plandiff(line).run().success()).concat();
    let undocumented: Vec<_> = (flags(&help))
        .symmetric_difference(&flags(include_str!("../../docs/command-line.md")))
        .filter(|flag| !["help", "-"].contains(flag))
        .map(ToString::to_string)
        .collect();
    assert_eq!(undocumented, [""; 0]);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(plandiff("completions").arg(shell).run().success().contains("fail-on"), "{shell}");
    }
}

#[test]
fn man_pages_are_written_for_each_command() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("man1");
    plandiff("man").arg(&folder).run().success();
    for (page, words) in [("plandiff.1", "completions"), ("plandiff-diff.1", r"fail\-on")] {
        assert!(fs::read_to_string(folder.join(page)).unwrap().contains(words), "{page}");
    }
}
