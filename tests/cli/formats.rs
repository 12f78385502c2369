//! Flags reach the library.

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::Diff;
use plandiff::{Options, Plan, Policy};
use serde_json::{Value, json};

use crate::support::{Folder, Run, corpus, plan, plandiff, resource};

/// A plan on which the two policies, and the levels of detail, give different output.
const PLAN: &str = "manifest-sidecar-insert/plan.json";

fn diff(policy: Policy) -> Diff {
    plandiff::diff(&Plan::parse(corpus(PLAN)).unwrap(), &Options::default().policy(policy)).unwrap()
}

#[track_caller]
fn assert_prints(flags: &str, render: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) {
    let mut expected = Vec::new();
    render(&mut expected).unwrap();
    let printed = plandiff(&format!("diff {PLAN} {flags}")).run().success();
    assert_eq!(printed, String::from_utf8(expected).unwrap(), "{flags}");
}

#[test]
fn each_format_is_the_librarys_under_its_policy() {
    let (ours, theirs) = (diff(Policy::Review), diff(Policy::Terraform));
    assert_prints("--format terraform", |out| render::terraform(&theirs, Color::Off, out));
    assert_prints("--format json", |out| render::json(&ours, None, out));
    let plans = [("", &ours)];
    for (flag, detail) in
        [("", Detail::Folded), ("--expand", Detail::Expanded), ("--summary", Detail::Summary)]
    {
        let digest = Digest::new(&plans, detail);
        assert_prints(flag, |out| render::review(&digest, Color::Off, out));
        assert_prints(&format!("{flag} --format html"), |out| render::html(&digest, out));
        assert_prints(&format!("{flag} --format markdown"), |out| {
            render::markdown(&digest, 65_000, out)
        });
    }
}

#[test]
fn each_file_gets_what_its_format_would_print() {
    let folder = Folder::new();
    let formats = ["review", "terraform", "markdown", "json", "html"];
    let run =
        |flags: &str| folder.plandiff(&format!("--ignore *.image {flags}")).run_on(corpus(PLAN));
    let outs = formats.map(|format| format!("--out {format}={format}.txt")).join(" ");
    let outcome = run(&format!("{outs} --max-bytes 65000 --color always --detailed-exitcode"));
    assert_eq!((outcome.status, outcome.stdout), (2, run("--color always").success()));
    for format in formats {
        let alone = run(&format!("--format {format}")).success();
        assert_eq!(folder.read(&format!("{format}.txt")), alone, "{format}");
    }
}

#[test]
fn no_file_is_written_over_a_plan_or_another_result() {
    let folder = Folder::new();
    folder.write("plan.json", corpus(PLAN));
    for line in [
        "plan.json --out json=./plan.json",
        ". --out json=plan.json",
        ". --out json=a --out html=./a",
    ] {
        folder.plandiff(line).run().assert_refused("give --out another");
    }
    assert_eq!(folder.read("plan.json").as_bytes(), corpus(PLAN));
    folder.plandiff(". --out json=missing/a").run().assert_refused("error: missing/a: ");
}

#[test]
fn markdown_keeps_to_max_bytes() {
    let length = |flag| {
        plandiff(&format!("diff seed-gke-first-run/plan.json --format markdown {flag}"))
            .run()
            .success()
            .len()
    };
    assert!(length("") > 1500);
    assert!(length("--max-bytes 1500") <= 1500);
    let line = format!("diff {PLAN} --format markdown --max-bytes 10");
    plandiff(&line).run().assert_refused("raise the limit");
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let cases: [(&str, &[&str], bool); 5] = [
        ("auto", &[], false),
        ("always", &["NO_COLOR"], true),
        ("auto", &["CLICOLOR_FORCE"], true),
        ("auto", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("never", &["CLICOLOR_FORCE"], false),
    ];
    for (when, variables, is_coloured) in cases {
        let mut command = plandiff(&format!("diff {PLAN} --color {when}"));
        let output = command.envs(variables.iter().map(|name| (name, "1"))).run().success();
        assert_eq!(output.contains('\u{1b}'), is_coloured, "{when} with {variables:?}");
    }
}

#[test]
fn filters_narrow_the_output() {
    let input = plan(&[resource("a", &["update"]), resource("b", &["delete"])]);
    let cases = [
        ("--only demo_vm.a", "demo_vm.a", "demo_vm.b"),
        ("--only nothing --only *.b", "demo_vm.b", "demo_vm.a"),
        ("--action read,destroy", "demo_vm.b", "demo_vm.a"),
        ("--ignore tags", "size", "new-team"),
    ];
    for (flags, kept, dropped) in cases {
        let output = plandiff(&format!("diff --format json {flags}")).run_on(&input).success();
        assert!(output.contains(kept) && !output.contains(dropped), "{flags}: {output}");
    }
}

#[test]
fn secrets_are_shown_only_when_asked_for() {
    let mut secret = resource("a", &["update"]);
    secret["change"]["after_sensitive"] = json!({"tags": true});
    let input = plan(&[secret]);
    assert!(!plandiff("diff").run_on(&input).success().contains("new-team"));
    assert!(plandiff("diff --show-sensitive").run_on(&input).success().contains("new-team"));
}

#[test]
fn refresh_only_overrides_what_is_inferred() {
    for (flag, expected) in [("", false), ("--refresh-only", true)] {
        let outcome = plandiff(&format!("diff aws-drift/plan.json --format json {flag}")).run();
        assert_eq!(outcome.json()["refresh_only"], expected);
    }
}

#[test]
fn several_plans_are_labelled_in_every_format() {
    let line = "diff core-deposed/plan.json tofu-forget/plan.json --format";
    let output = plandiff(line).arg("json").run().success();
    let label = |line| serde_json::from_str::<Value>(line).unwrap()["label"].clone();
    assert_eq!(output.lines().map(label).collect::<Vec<_>>(), ["core-deposed", "tofu-forget"]);
    for format in ["review", "terraform", "markdown", "html"] {
        let output = plandiff(line).arg(format).run().success();
        assert!(output.contains("core-deposed") && output.contains("tofu-forget"), "{output}");
    }
}
