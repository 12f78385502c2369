//! Files, standard input and schemas.

use plandiff::MAX_INPUT_BYTES;

use crate::support::{Run, corpus, large_plan, plandiff};

#[test]
fn a_file_and_standard_input_give_the_same_diff() {
    let expected = plandiff("diff core-deposed/plan.json").run().success();
    assert!(expected.contains("terraform_data"), "{expected}");
    for line in ["diff", "diff -", "", "--color never -", "core-deposed/plan.json"] {
        assert_eq!(plandiff(line).run_on(corpus("core-deposed/plan.json")).success(), expected);
    }
}

#[test]
fn an_error_names_its_file_and_nothing_is_printed() {
    let cases = [
        ("diff core-deposed/plan.json missing.json", "error: missing.json: "),
        ("diff aws-drift/schema.json", "aws-drift/schema.json: these are provider schemas"),
        ("diff aws-drift/plan.json --schema aws-drift/case.json", "aws-drift/case.json: this is"),
        ("diff", "standard input: the input is empty"),
        ("diff - --schema -", "only once"),
        ("diff \u{1b}[2J.json", "[2J.json: "),
    ];
    for (line, words) in cases {
        let outcome = plandiff(line).run();
        outcome.assert_refused(words);
        assert!(!outcome.stderr.contains('\u{1b}'), "{line:?}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_size() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(MAX_INPUT_BYTES + 1).unwrap();
    let words = "the file is larger than the limit of 2 GiB";
    plandiff("diff").arg(sparse.path()).run().assert_refused(words);
    #[cfg(target_os = "linux")]
    plandiff("diff").stdin(sparse.reopen().unwrap()).run().assert_refused(words);
}

#[test]
fn every_schema_file_is_used() {
    let wrong = "--schema helm-values-deep-key/schema.json";
    let right = "--schema aws-user-data/schema.json";
    let status = |schemas: &str| {
        plandiff(&format!("diff aws-user-data/plan.json --strict {schemas}")).run().status
    };
    assert_eq!(status(wrong), 1);
    assert_eq!(status(&format!("{wrong} {right}")), 0);
    assert_eq!(status(&format!("{right} {wrong}")), 0);
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let input = large_plan();
    let on = |threads| {
        plandiff("diff --format json").env("RAYON_NUM_THREADS", threads).run_on(&input).success()
    };
    assert_eq!(on("1"), on("4"));
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_run_goes_on_where_threads_cannot_start() {
    let stack_beyond_any_address_space = (1_u64 << 60).to_string();
    let mut command = plandiff("diff --format json");
    command.env("RAYON_NUM_THREADS", "4").env("RUST_MIN_STACK", stack_beyond_any_address_space);
    assert_eq!(command.run_on(large_plan()).json()["summary"]["destroy"], 3000);
}
