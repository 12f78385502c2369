//! Folders of plans, and Terragrunt's run report.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, Run, corpus, plan, resource};

fn update() -> String {
    plan(&[resource("a", &["update"])])
}

fn folder_with(plans: &[&str]) -> Folder {
    let folder = Folder::new();
    for file in plans {
        folder.write(file, update());
    }
    folder
}

/// Returns the label of each plan of the JSON format, with a `!` if it failed.
fn labels(outcome: &Outcome) -> Vec<String> {
    let documents = outcome.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let label = |it: Value| {
        format!("{}{}", it["label"].as_str().unwrap(), if it["errored"] == true { "!" } else { "" })
    };
    documents.map(label).collect()
}

fn report(units: &[(&str, &str)]) -> String {
    let unit = |(name, result): &(&str, &str)| json!({"Started": "t", "Ended": "t", "Name": name, "Result": result, "Cause": "canary"});
    serde_json::to_string_pretty(&units.iter().map(unit).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_folder_stands_for_the_plans_beneath_it() {
    let folder = folder_with(&[
        "live/prod/eu/db/tfplan.json",
        "live/dev/eu/app/.terragrunt-cache/x/y/tfplan.json",
        "live/dev/.terraform/modules/m/tfplan.json",
    ]);
    folder.write("live/schemas.json", corpus("aws-drift/schema.json"));
    folder.write("live/main.tf", "");
    let outcome = folder.plandiff("live --format json").run();
    assert_eq!(labels(&outcome), ["dev/eu/app", "prod/eu/db"]);
    assert_eq!(
        outcome.stderr,
        "plandiff: warning: live/schemas.json: passed over: not a plan\n"
            .replace('/', std::path::MAIN_SEPARATOR_STR)
    );
}

#[test]
fn what_may_be_a_lost_plan_is_never_passed_over() {
    let whole = update();
    let cases = [
        ("a failed `show`", "prod.json", "", "the input is empty"),
        ("cut off", "prod.json", whole.split_at(60).0, "ends early"),
        ("`show` without -json", "prod.json", "No changes.", "the text of a plan"),
        ("`show` without a file", "tfplan.json", r#"{"format_version": "1.0"}"#, "empty state"),
        ("a report cut off", "report.json", r#"[{"Started": "t", "Ended": "t", "#, "run report"),
        ("a report with a title", "report.csv", "Run 7\nName,Started,Ended,Result", "run report"),
        ("a report edited", "report.csv", "Name;Started;Ended;Result\na;t;t;failed", "run report"),
    ];
    for (why, file, content, words) in cases {
        let folder = folder_with(&["dev.json"]);
        folder.write(file, content);
        let outcome = folder.plandiff(".").run();
        assert!(outcome.stderr.contains(file), "{why}: {outcome:#?}");
        outcome.assert_refused(words);
    }
}

#[test]
fn a_folder_without_plans_is_an_error_even_among_others() {
    let folder = folder_with(&["dev/plan.json"]);
    folder.write("prod/package.json", "{}");
    folder.plandiff("dev prod/").run().assert_refused("prod/: there is no plan beneath");
    folder.plandiff("compare dev dev/plan.json").run().assert_refused("dev: this is a folder");
}

#[test]
fn a_unit_that_was_not_planned_is_shown_and_fails_the_gates() {
    let units = [
        ("prod/db", "failed"),
        ("dev/db", "succeeded"),
        ("prod/app", "early exit"),
        ("db", "succeeded"),
        ("old", "excluded"),
    ];
    let rows =
        units.map(|(name, result)| format!("{name},t,t,{result},,\"a\ncanary\"\r\n")).concat();
    let utf16 = format!("\u{feff}{}", report(&units));
    let forms: [(&str, Vec<u8>); 4] = [
        ("report.json", report(&units).into()),
        ("report.json", report(&units).to_lowercase().into()),
        ("report.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("report.csv", format!("Name,Started,Ended,Result,Reason,Cause\r\n{rows}").into()),
    ];
    for (file, content) in forms {
        // The plan of `prod/db` is left from an earlier run.
        let folder = folder_with(&["p/db/plan.json", "p/dev/db/plan.json", "p/prod/db/plan.json"]);
        folder.write(file, content);
        for arguments in [format!("p {file}"), ".".to_owned()] {
            let outcome = folder.plandiff(&format!("{arguments} --format json")).run();
            assert_eq!(labels(&outcome), ["db", "dev/db", "prod/app!", "prod/db!"], "{file}");
            assert!(!format!("{outcome:?}").contains("canary"));
            assert_eq!(outcome.status, 0);
        }
        for gate in ["--fail-on destroy", "--detailed-exitcode"] {
            assert_eq!(folder.plandiff(&format!(". {gate}")).run().status, 1, "{file} {gate}");
        }
    }
}

#[test]
fn a_failed_unit_displaces_no_plan_of_another_run() {
    let folder = folder_with(&["p/app/plan.json", "other/db/plan.json"]);
    folder.write("p/report.json", report(&[("app", "succeeded"), ("db", "failed")]));
    assert_eq!(labels(&folder.plandiff(". --format json").run()), ["other/db", "p/app", "p/db!"]);
}

#[test]
fn every_planned_unit_needs_its_plan() {
    let folder = folder_with(&["p/dev/plan.json"]);
    folder.write("report.json", report(&[("dev", "succeeded"), ("prod", "succeeded")]));
    folder.plandiff("p report.json").run().assert_refused("none is found for prod");
    let stream =
        |plans| folder.plandiff("- report.json").run_on([&update(), "\n"].concat().repeat(plans));
    stream(1).assert_refused("more planned units than there are plans");
    stream(2).success();

    folder.write("report.json", report(&[("dev", "excluded")]));
    folder.plandiff("report.json").run().assert_refused("no unit");
}

#[test]
#[ignore = "needs terragrunt and terraform on PATH"]
fn a_real_terragrunt_run_is_read_with_its_failures() {
    let folder = Folder::new();
    let ignores_errors = "errors {\n ignore \"all\" { ignorable_errors = [\".*\"] }\n}";
    for (unit, input, settings) in [
        ("dev/db", "1", ""),
        ("prod/db", "var.missing", ""),
        ("prod/app", "1", r#"dependencies { paths = ["../db"] }"#),
        ("prod/cache", "var.missing", ignores_errors),
    ] {
        let resource = format!(r#"resource "terraform_data" "it" {{ input = {input} }}"#);
        folder.write(&format!("{unit}/main.tf"), resource);
        folder.write(&format!("{unit}/terragrunt.hcl"), settings);
    }
    let mut terragrunt = Command::new("terragrunt");
    let line = "run --all --json-out-dir plans --report-file plans/report.json -- plan";
    terragrunt.args(line.split(' ')).current_dir(&folder.root);
    terragrunt.envs([("TG_TF_PATH", "terraform"), ("CHECKPOINT_DISABLE", "1")]).run();

    let outcome = folder.plandiff("plans --format json --fail-on destroy").run();
    assert_eq!(labels(&outcome), ["dev/db", "prod/app!", "prod/cache!", "prod/db!"]);
    assert_eq!(outcome.status, 1);
}
