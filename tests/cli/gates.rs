//! Exit statuses, and what standard error says about them.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, large_plan, plan, plandiff, resource};

#[test]
fn gates_give_their_statuses_whatever_the_filters() {
    let cases: [(&str, &[&str], &str, i32); 9] = [
        ("no gate", &["delete"], "", 0),
        ("nothing changes", &["no-op"], "--detailed-exitcode", 0),
        ("something changes", &["update"], "--detailed-exitcode", 2),
        ("another kind", &["update"], "--fail-on destroy", 0),
        ("one of a list", &["delete"], "--fail-on forget,destroy", 3),
        ("a replacement destroys", &["create", "delete"], "--fail-on destroy", 3),
        ("a destroy does not replace", &["delete"], "--fail-on replace", 0),
        ("3 goes before 2", &["delete"], "--fail-on destroy --detailed-exitcode", 3),
        ("an unknown action is an anomaly", &["mend"], "--strict --fail-on update", 1),
    ];
    for (why, actions, gates, status) in cases {
        for filter in ["", "--only nothing", "--action read", "--ignore *"] {
            let input = plan(&[resource("a", actions)]);
            let outcome = plandiff(&format!("diff {gates} {filter}")).run_on(input);
            assert_eq!(outcome.status, status, "{why}, {filter}: {outcome:#?}");
        }
    }
}

#[test]
fn any_of_several_plans_trips_a_gate_and_is_named() {
    let input = ["no-op", "delete", "no-op"].map(|it| plan(&[resource("a", &[it])])).join("\n");
    assert_eq!(plandiff("diff --detailed-exitcode").run_on(&input).status, 2);
    let outcome = plandiff("diff --fail-on destroy").run_on(&input);
    assert_eq!(outcome.status, 3);
    assert_eq!(
        outcome.stderr,
        "plandiff: error: standard input, plan 2: demo_vm.a matches --fail-on destroy\n"
    );
}

#[test]
fn drift_and_deferred_changes_do_not_trip_fail_on() {
    let gone = resource("a", &["delete"]);
    let input = json!({
        "format_version": "1.2",
        "resource_drift": [gone],
        "deferred_changes": [{"reason": "provider_config_unknown", "resource_change": gone}],
    });
    let output = plandiff("diff --fail-on destroy").run_on(input.to_string()).success();
    assert!(output.contains("demo_vm.a"), "{output}");
}

#[test]
fn a_plan_that_errored_passes_no_gate() {
    let input = r#"{"format_version": "1.2", "errored": true, "resource_changes": []}"#;
    plandiff("diff").run_on(input).success();
    for gate in ["--detailed-exitcode", "--fail-on destroy"] {
        let outcome = plandiff(&format!("diff {gate}")).run_on(input);
        assert_eq!(outcome.status, 1, "{gate}");
        assert!(outcome.stderr.contains("planning failed"), "{outcome:#?}");
    }
}

#[test]
fn an_unreadable_entry_fails_the_run_after_the_rest_is_shown() {
    let input = plan(&[json!(7), resource("a", &["update"])]);
    let outcome = plandiff("diff --detailed-exitcode").run_on(input);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("demo_vm.a"), "{outcome:#?}");
    assert!(outcome.stderr.contains("resource_changes[0] cannot be read"), "{outcome:#?}");
}

#[test]
fn anomalies_take_a_few_lines_and_fail_only_a_strict_run() {
    let input = plan(&(0..8).map(|n| resource(&format!("n{n}"), &["mend"])).collect::<Vec<_>>());
    for (line, status, level) in [("diff", 0, "warning"), ("diff --strict", 1, "error")] {
        let outcome = plandiff(line).run_on(&input);
        let lines: Vec<_> = outcome.stderr.lines().collect();
        assert_eq!((outcome.status, lines.len()), (status, 6), "{outcome:#?}");
        assert!(lines[0].starts_with(&format!("plandiff: {level}: standard input: demo_vm.n0")));
        assert_eq!(lines[5], format!("plandiff: {level}: and 3 more"));
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_opens_no_gate() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, large_plan()).unwrap();
    for (gate, status) in [("", 0), ("--detailed-exitcode", 2)] {
        let mut command = plandiff(&format!("diff --format terraform {gate}"));
        command.stdin(File::open(&file).unwrap()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for line in ["diff core-deposed/plan.json", "completions bash"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        plandiff(line).stdout(full).run().assert_refused("cannot write the result: ");
    }
}
