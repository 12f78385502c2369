//! Saved binary plans: with a stand-in that records its calls, and with the real programs.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{CORPUS, Run, plandiff};

const FAKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fake-terraform");
const ZIP: &str = "PK\x03\x04";

/// A folder with a saved plan, whose `bin` is all of `PATH`.
struct Project {
    root: PathBuf,
    _guard: TempDir,
}

impl Project {
    fn with(programs: &[&str]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let project = Self { root: guard.path().canonicalize().unwrap(), _guard: guard };
        fs::create_dir(project.root.join("bin")).unwrap();
        for program in programs {
            symlink(FAKE, project.root.join("bin").join(program)).unwrap();
        }
        project.write("saved", ZIP);
        project
    }

    fn write(&self, file: &str, content: &str) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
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

    fn calls(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.root.join("calls")).unwrap();
        calls.lines().map(|call| call.replace(self.root.to_str().unwrap(), "ROOT")).collect()
    }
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
        project.calls(),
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
    assert_eq!(project.calls().len(), 1);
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
        assert!(project.calls().last().unwrap().starts_with(expected), "{why}");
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
        assert_eq!(project.calls()[0], expected);
    }
}

#[test]
fn a_file_name_is_neither_a_flag_nor_shell_code() {
    let project = Project::with(&["terraform"]);
    let name = "-help $(echo a); b";
    project.write(name, ZIP);
    project.plandiff("diff --").arg(name).run().success();
    assert!(project.calls()[0].ends_with(&format!(" <ROOT/{name}>")), "{:?}", project.calls());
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
