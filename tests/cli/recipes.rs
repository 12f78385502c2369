//! Runs the commands of the CI recipes, as they stand in their files, with a real Terraform.

use std::env::{join_paths, split_paths, var_os};
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use saphyr_parser::{Event, Parser};
use serde_json::{Value, json};

use crate::support::{BINARY, Folder, Outcome, Run};

const FAKE_GH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fake-gh");
const GITHUB: &str = include_str!("../../.github/recipes/plan-comment.yml");
const GITLAB: &str = include_str!("../../.github/recipes/gitlab/plan.yml");
const ATLANTIS: &str = include_str!("../../.github/recipes/atlantis/repos.yaml");

/// What a pull request makes of a configuration that has only `terraform_data.old`.
const ADDS: &str = "resource \"terraform_data\" \"old\" {}\nresource \"terraform_data\" \"new\" {}";
const DESTROYS: &str = "";
const BREAKS: &str = "resource \"terraform_data\" \"old\" { input = var.missing }";

/// Returns the text, or the list of texts, under each `key` of a YAML file.
fn values(yaml: &str, key: &str) -> Vec<String> {
    let mut events = Parser::new_from_str(yaml).map(|event| event.unwrap().0);
    let mut values = Vec::new();
    while events.any(|event| matches!(event, Event::Scalar(text, ..) if text == key)) {
        match events.next().unwrap() {
            Event::Scalar(text, ..) => values.push(text.into_owned()),
            Event::SequenceStart(..) => {
                while let Some(Event::Scalar(text, ..)) = events.next() {
                    values.push(text.into_owned());
                }
            }
            _ => {}
        }
    }
    values
}

fn checkout(configuration: &str) -> Folder {
    let folder = Folder::new();
    folder.write("main.tf", configuration);
    let state = json!({"version": 4, "serial": 1, "lineage": "test", "resources": [{
        "mode": "managed", "type": "terraform_data", "name": "old",
        "provider": "provider[\"terraform.io/builtin/terraform\"]",
        "instances": [{"schema_version": 0, "attributes": {"id": "1"}}],
    }]});
    folder.write("terraform.tfstate", state.to_string());
    fs::create_dir(folder.root.join("bin")).unwrap();
    symlink(BINARY, folder.root.join("bin/plandiff")).unwrap();
    folder
}

/// Returns a shell that stops at the first failure, with the folder's `bin` first on `PATH`.
fn shell(name: &str, folder: &Folder, script: &str) -> Command {
    let path = var_os("PATH").unwrap();
    let path = join_paths([folder.root.join("bin")].into_iter().chain(split_paths(&path)));
    let mut command = Command::new(name);
    command.args(["-ec", script]).current_dir(&folder.root);
    command.env("PATH", path.unwrap()).env("CHECKPOINT_DISABLE", "1");
    command
}

/// Returns how the planning step ended, and what was posted.
fn on_github(configuration: &str, comments: &str, head: &str) -> (Outcome, String) {
    let folder = checkout(configuration);
    symlink(FAKE_GH, folder.root.join("bin/gh")).unwrap();
    let release = "mkdir release temp; touch posted; cd release; \
                   tar -czf plandiff-x86_64-unknown-linux-musl.tar.gz -C ../bin plandiff; \
                   sha256sum plandiff-* > SHA256SUMS; rm ../bin/plandiff";
    shell("sh", &folder, release).run().success();

    let step = |script: &str| {
        let script = format!("set -o pipefail; PATH=$(cat path 2>/dev/null || :):$PATH\n{script}");
        let mut step = shell("bash", &folder, &script);
        let files = [
            ("RUNNER_TEMP", "temp"),
            ("GITHUB_PATH", "path"),
            ("GITHUB_STEP_SUMMARY", "summary"),
            ("RELEASE", "release"),
            ("POSTED", "posted"),
        ];
        step.envs(files.map(|(name, file)| (name, folder.root.join(file))));
        step.envs([("GITHUB_REPOSITORY", "o/r"), ("HEAD_REPOSITORY", head), ("NUMBER", "7")]);
        step.env("MARKER", &values(GITHUB, "MARKER")[0]).env("COMMENTS", comments).run()
    };
    let [install, plan, comment] = values(GITHUB, "run").try_into().unwrap();
    step(&install).success();
    let planned = step(&plan);
    step(&comment).success();
    assert_eq!(folder.read("summary"), folder.read("temp/comment.md"));
    (planned, folder.read("posted"))
}

#[test]
#[ignore = "needs terraform and jq on PATH"]
fn on_github_only_our_own_comment_is_replaced_and_never_left_stale() {
    let by = |id, login, body| json!({"id": id, "user": {"login": login}, "body": body});
    let bot = "github-actions[bot]";
    let others = json!([by(2, bot, "Coverage: 90%"), by(3, "someone", "<!-- plandiff -->")]);
    let two_pages = format!("{}{others}", json!([by(1, bot, "<!-- plandiff -->\nNo changes.")]));

    let (planned, posted) = on_github(ADDS, &others.to_string(), "o/r");
    assert!(planned.success().contains("terraform_data.new"));
    assert!(posted.starts_with("POST repos/o/r/issues/7/comments\n"), "{posted}");
    assert!(posted.contains("terraform_data.new"), "{posted}");

    for (configuration, status, words) in [
        (DESTROYS, 3, "terraform_data.old"),
        (BREAKS, 1, "\n<!-- plandiff -->\n### Planning failed"),
    ] {
        let (planned, posted) = on_github(configuration, &two_pages, "o/r");
        assert_eq!(planned.status, status, "{planned:#?}");
        assert!(posted.starts_with("PATCH repos/o/r/issues/comments/1\n"), "{posted}");
        assert!(posted.contains(words), "{posted}");
    }
    assert_eq!(on_github(ADDS, "[]", "fork/r").1, "");
}

#[test]
#[ignore = "needs terraform and jq on PATH"]
fn on_gitlab_the_counts_are_written_whenever_there_is_a_plan() {
    let cases = [
        (ADDS, 0, Some(json!({"create": 1, "update": 0, "delete": 0}))),
        (DESTROYS, 3, Some(json!({"create": 0, "update": 0, "delete": 1}))),
        (BREAKS, 1, None),
    ];
    for (configuration, status, counts) in cases {
        let folder = checkout(configuration);
        let run = |key| shell("sh", &folder, &values(GITLAB, key).join("\n")).run();
        assert_eq!(run("script").status, status);
        run("after_script").success();
        let artifact = |key| fs::read_to_string(folder.root.join(&values(GITLAB, key)[0])).ok();
        let written = artifact("terraform").map(|it| serde_json::from_str::<Value>(&it).unwrap());
        assert_eq!(written, counts);
        assert_eq!(artifact("paths").is_some(), counts.is_some());
    }
}

#[test]
#[ignore = "needs terraform on PATH"]
fn on_atlantis_a_plan_that_fails_the_gate_is_not_left_to_apply() {
    for (configuration, words, passes) in
        [(ADDS, "+ terraform_data.new", true), (DESTROYS, "- terraform_data.old", false)]
    {
        let folder = checkout(configuration);
        let link = r#"ln -s "$(command -v terraform)" bin/terraform1.2.3; terraform init"#;
        shell("sh", &folder, link).run().success();
        let plan = folder.root.join("default.tfplan");
        let mut step = shell("sh", &folder, &values(ATLANTIS, "run")[0]);
        step.envs([("ATLANTIS_TERRAFORM_VERSION", "1.2.3"), ("WORKSPACE", "default")]);
        let outcome = step.env("PLANFILE", &plan).run();
        assert!(outcome.stdout.contains(words), "{outcome:#?}");
        assert_eq!((outcome.status == 0, plan.exists()), (passes, passes), "{outcome:#?}");
    }
}
