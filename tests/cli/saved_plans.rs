//! Saved binary plans: with a stand-in that records its calls, and with the real programs.

use std::fs;
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::{CORPUS, Folder, Run, plan, plandiff, resource};

const FAKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fake-terraform");
const ZIP: &str = "PK\x03\x04";

/// Starts a process that outlives its parent, as a provider does, and waits on it.
#[cfg(target_os = "linux")]
const STALL: &str = "sleep 600 & echo $! > pid.new; mv pid.new pid; wait";

/// A folder with a saved plan, whose `bin` is all of `PATH`.
struct Project(Folder);

impl Deref for Project {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Project {
    fn with(programs: &[&str]) -> Self {
        let project = Self(Folder::new());
        fs::create_dir(project.root.join("bin")).unwrap();
        for program in programs {
            symlink(FAKE, project.root.join("bin").join(program)).unwrap();
        }
        project.write("saved", ZIP);
        project
    }

    /// Has a folder `envs/NAME` with a saved plan for each name and lock file.
    fn with_environments(environments: &[(&str, &str)]) -> Self {
        let project = Self::with(&["terraform"]);
        for (name, lock) in environments {
            for (file, content) in [("main.tf", ""), (".terraform.lock.hcl", lock), ("tfplan", ZIP)]
            {
                project.write(&format!("envs/{name}/{file}"), content);
            }
        }
        project
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(&self.root).env("PATH", self.root.join("bin"));
        command.env("CALLS", self.root.join("calls"));
        command.env("CASE", Path::new(CORPUS).join("aws-user-data"));
        command
    }

    fn plandiff(&self, line: &str) -> Command {
        self.prepare(plandiff(line))
    }

    /// Returns the calls of a subcommand, sorted, since some run side by side.
    fn calls(&self, subcommand: &str) -> Vec<String> {
        let all = self.read("calls").replace(self.root.to_str().unwrap(), "ROOT");
        let calls = all.lines().filter(|call| call.contains(&format!(": <{subcommand}>")));
        let mut calls: Vec<_> = calls.map(str::to_owned).collect();
        calls.sort();
        calls
    }

    /// Waits for the end of the process that [`STALL`] started.
    #[cfg(target_os = "linux")]
    fn await_end_of_stall(&self) {
        let status = format!("/proc/{}/status", self.read("pid").trim());
        eventually(|| fs::read_to_string(&status).map_or(true, |it| it.contains("zombie")));
    }
}

#[cfg(target_os = "linux")]
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..6000).inspect(|_| pause()).any(|_| holds()));
}

#[test]
fn a_saved_plan_is_diffed_with_its_schemas() {
    let project = Project::with(&["terraform", "tofu"]);
    let from_json =
        |flags| plandiff(&format!("diff aws-user-data/plan.json --format terraform {flags}")).run();
    let outcome = project.plandiff("diff saved --format terraform").run();
    assert_eq!(outcome, from_json("--schema aws-user-data/schema.json"));
    assert_ne!(outcome, from_json(""));
    assert_eq!(
        [project.calls("show"), project.calls("providers")].concat(),
        [
            "terraform in ROOT: <show> <-json> <-no-color> <ROOT/saved>",
            "terraform in ROOT: <providers> <schema> <-json> <-no-color>",
        ]
    );
}

#[test]
fn schemas_that_are_given_are_not_fetched() {
    let project = Project::with(&["terraform"]);
    let schema = Path::new(CORPUS).join("aws-user-data/schema.json");
    project.plandiff("diff saved --schema").arg(schema).run().success();
    assert_eq!(project.calls("providers"), [""; 0]);
}

#[test]
fn schemas_that_cannot_be_fetched_are_a_warning() {
    let project = Project::with(&["terraform"]);
    let outcome = project.plandiff("diff saved").env("REFUSE", "providers").run();
    assert!(outcome.stderr.contains("without provider schemas"), "{outcome:#?}");
    assert!(outcome.success().contains("aws_instance"));
}

#[test]
fn the_program_is_the_one_named_or_the_first_that_reads_the_plan() {
    let all: &[&str] = &["terraform", "tofu", "other"];
    let cases = [
        ("the only one", &["tofu"][..], "", None, "tofu"),
        ("the first refuses", all, "", Some(("REFUSE", "terraform")), "tofu"),
        ("a variable", all, "", Some(("PLANDIFF_TERRAFORM", "other")), "other"),
        ("the flag wins", all, "--terraform tofu", Some(("PLANDIFF_TERRAFORM", "other")), "tofu"),
    ];
    for (why, installed, flags, variable, expected) in cases {
        let project = Project::with(installed);
        project.plandiff(&format!("diff saved {flags}")).envs(variable).run().success();
        assert!(project.calls("show").last().unwrap().starts_with(expected), "{why}");
    }
}

#[test]
fn the_program_runs_beside_the_plans_configuration() {
    for (plan, folder) in [("prod/saved", "/prod"), ("prod/out/saved", "/prod"), ("out/saved", "")]
    {
        let project = Project::with(&["tofu"]);
        project.write("prod/main.tf", "");
        project.write(plan, ZIP);
        project.plandiff("diff --terraform bin/tofu").arg(plan).run().success();
        let expected = format!("tofu in ROOT{folder}: <show> <-json> <-no-color> <ROOT/{plan}>");
        assert_eq!(project.calls("show")[0], expected);
    }
}

#[test]
fn a_file_name_is_neither_a_flag_nor_shell_code() {
    let project = Project::with(&["terraform"]);
    let name = "-help $(echo a); b";
    project.write(name, ZIP);
    project.plandiff("diff --").arg(name).run().success();
    assert!(
        project.calls("show")[0].ends_with(&format!(" <ROOT/{name}>")),
        "{:?}",
        project.calls("show")
    );
}

#[test]
fn each_programs_error_is_passed_on_escaped() {
    let project = Project::with(&["terraform"]);
    let outcome = project.plandiff("diff saved").env("REFUSE", "show").run();
    for words in
        ["saved: this is a binary plan", "| Error: terraform refuses", "`tofu` was not found"]
    {
        outcome.assert_refused(words);
    }
    assert!(!outcome.stderr.contains('\u{1b}'));
}

#[test]
fn a_piped_binary_plan_is_refused_with_advice() {
    plandiff("diff").run_on(ZIP).assert_refused("or name the file itself");
}

#[test]
fn the_plan_and_its_schemas_are_fetched_at_once() {
    let project = Project::with(&["terraform"]);
    project.write("before-show", "touch a; until [ -f b ]; do sleep 0.01; done");
    project.write("before-providers", "touch b; until [ -f a ]; do sleep 0.01; done");
    let outcome = project.plandiff("saved --timeout 60").run();
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
}

#[test]
fn plans_are_converted_side_by_side_where_there_are_cores() {
    let project = Project::with_environments(&[("a", "1"), ("b", "1")]);
    let at_once = std::thread::available_parallelism().unwrap().get().min(2);
    let meet =
        format!("until [ $(grep -c '<show>' \"$CALLS\") -ge {at_once} ]; do sleep 0.01; done");
    project.write("envs/a/before-show", &meet);
    project.write("envs/b/before-show", &meet);
    project.plandiff("envs --timeout 60").run().success();
}

#[test]
fn schemas_are_fetched_once_for_equal_lock_files() {
    let cases = [
        ("the first serves", "", "ac"),
        ("the first has no backend", "exit 1", "abc"),
        ("the first uses fewer providers", r#"echo '{"provider_schemas": {}}'; exit"#, "abc"),
    ];
    for (why, first_answers, expected) in cases {
        let project = Project::with_environments(&[("a", "1"), ("b", "1"), ("c", "2"), ("d", "1")]);
        project.write("envs/a/before-providers", first_answers);
        let output = project.plandiff("envs --format terraform").run().success();
        let folder = |call: &String| call.split_once(':').unwrap().0.chars().last().unwrap();
        assert_eq!(
            project.calls("providers").iter().map(folder).collect::<String>(),
            expected,
            "{why}"
        );
        let alone = project.plandiff("envs/d --format terraform").run().success();
        assert!(output.ends_with(&alone), "{why}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_stalled_backend_is_given_up_and_a_stalled_conversion_is_an_error() {
    for (subcommand, status, words) in [
        ("providers", 0, "without provider schemas: `terraform` gave no answer in 3 s"),
        ("show", 1, "saved: `terraform` gave no answer in 3 s; --timeout"),
    ] {
        let project = Project::with(&["terraform"]);
        project.write(&format!("before-{subcommand}"), STALL);
        let outcome = project.plandiff("saved --timeout 3").run();
        assert!(outcome.status == status && outcome.stderr.contains(words), "{outcome:#?}");
        project.await_end_of_stall();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_the_program_started_ends_when_plandiff_is_killed() {
    let project = Project::with(&["terraform"]);
    project.write("before-show", STALL);
    let mut plandiff = project.plandiff("saved").spawn().unwrap();
    eventually(|| project.root.join("pid").exists());
    plandiff.kill().unwrap();
    plandiff.wait().unwrap();
    project.await_end_of_stall();
}

#[test]
#[ignore = "needs 2 GiB of memory"]
fn a_program_that_prints_without_end_is_stopped_at_the_limit() {
    let project = Project::with(&["terraform"]);
    project.write("before-show", "cat /dev/zero");
    project.plandiff("saved").run().assert_refused("printed more than the limit of 2 GiB");
}

#[test]
fn a_plan_saved_outside_its_folder_is_converted_here() {
    let project = Project::with_environments(&[("dev", "1"), ("other", "2")]);
    project.write("shared.tf", "");
    project.write("envs/other/before-show", "exit 1");
    for (plan, folders) in [("../../saved", &["dev"][..]), ("../other/tfplan", &["dev", "other"])] {
        project.write("calls", "");
        project.plandiff(plan).current_dir(project.root.join("envs/dev")).run().success();
        let calls = project.calls("show");
        let tried: Vec<_> = calls.iter().map(|it| it.split([':', '/']).nth(2).unwrap()).collect();
        assert_eq!(tried, folders);
    }
}

#[test]
fn a_saved_plan_and_its_json_count_once_and_the_later_one_wins() {
    let project = Project::with(&["terraform"]);
    project.write("p/dev.tfplan", ZIP);
    project.write("p/dev.json", plan(&[resource("a", &["update"])]));
    let shown = || project.plandiff("p --format json").run().json()["resources"][0]["type"].clone();
    assert_eq!(shown(), "demo_vm");

    let json = fs::File::options().write(true).open(project.root.join("p/dev.json")).unwrap();
    json.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(shown(), "aws_instance");
    project.write("p/dev.json", r#"{"size": "a variable"}"#);
    assert_eq!(shown(), "aws_instance");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn a_terminal_is_told_what_the_wait_is_for() {
    let project = Project::with(&["tofu"]);
    let output = project.prepare(crate::terminal::on_terminal("diff saved")).run().success();
    assert!(output.starts_with("plandiff: waiting for `tofu`"), "{output}");
}

#[test]
#[ignore = "needs terraform and tofu on PATH"]
fn real_programs_saved_plans_are_diffed() {
    const CONFIGURATION: &str = r#"
        variable "size" {}
        resource "terraform_data" "web" {
          input = { size = var.size, token = sensitive("canary-token-${var.size}") }
        }"#;
    for (program, other) in [("terraform", "tofu"), ("tofu", "terraform")] {
        let project = Project::with(&[]);
        project.write("prod/main.tf", CONFIGURATION);
        for line in ["init", "apply -auto-approve -var size=small", "plan -var size=large -out=-p"]
        {
            let mut command = Command::new(program);
            command.args(line.split(' ')).env("CHECKPOINT_DISABLE", "1");
            command.current_dir(project.root.join("prod")).run().success();
        }
        let files = || fs::read_dir(project.root.join("prod")).unwrap().count();
        let files_before = files();

        let outcome = plandiff("diff prod/-p --detailed-exitcode").current_dir(&project.root).run();
        assert_eq!((outcome.status, outcome.stderr.as_str()), (2, ""), "{program}");
        assert!(outcome.stdout.contains(r#""small" -> "large""#), "{program}: {outcome:#?}");
        assert!(!outcome.stdout.contains("canary"), "{program}: {outcome:#?}");
        assert_eq!(files(), files_before, "{program}");

        let mut wrong = plandiff("diff prod/-p --terraform");
        wrong.arg(other).current_dir(&project.root).run().assert_refused("| Error: ");
    }
}
