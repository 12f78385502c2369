//! The `moved` blocks, given to the real programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use plandiff::tree::Diff;

use super::world::moved;
use crate::support::diff_of;

const KEYS: &str = r#"
    locals {
      keys = ["plain", "a.b[0]", "say \"hi\" \\", "$${x} %%{y}", "${"$"}${"$"}{z}", "line\nbreak\u001b", "größe \u202e"]
    }"#;

const CHILD: &str = r#"
    variable "name" {}
    resource "terraform_data" "parent" { triggers_replace = { name = var.name } }
    resource "terraform_data" "child" { triggers_replace = terraform_data.parent.id }"#;

const BEFORE: &str = r#"
    resource "terraform_data" "user" {
      count            = length(local.keys)
      triggers_replace = { name = local.keys[count.index] }
    }
    resource "terraform_data" "link" {
      count            = length(local.keys)
      triggers_replace = terraform_data.user[count.index].id
    }
    resource "terraform_data" "old" {
      count            = 2
      triggers_replace = { name = "disk-${count.index}" }
    }
    module "old" {
      source = "./child"
      name   = "renamed"
    }
    module "site" {
      source = "./child"
      count  = 2
      name   = ["east", "west"][count.index]
    }"#;

const AFTER: &str = r#"
    resource "terraform_data" "user" {
      for_each         = toset(local.keys)
      triggers_replace = { name = each.key }
    }
    resource "terraform_data" "link" {
      for_each         = terraform_data.user
      triggers_replace = each.value.id
    }
    resource "terraform_data" "new" {
      count            = 2
      triggers_replace = { name = "disk-${count.index}" }
    }
    module "new" {
      source = "./child"
      name   = "renamed"
    }
    module "site" {
      source   = "./child"
      for_each = toset(["east", "west"])
      name     = each.key
    }"#;

fn run(program: &str, folder: &Path, line: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(line.split(' ')).env("CHECKPOINT_DISABLE", "1").current_dir(folder);
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{program} {line}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn plan(program: &str, folder: &Path) -> Diff {
    run(program, folder, "plan -out=saved");
    diff_of(run(program, folder, "show -json saved"))
}

/// Applies `before`, and returns the plan for `after`, once its blocks are seen to keep everything.
fn keep(program: &str, before: &str, after: &str) -> Diff {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let write = |name, text: &str| fs::write(folder.join(name), text).unwrap();
    fs::create_dir(folder.join("child")).unwrap();
    write("child/main.tf", CHILD);
    write("keys.tf", KEYS);
    write("main.tf", before);
    run(program, folder, "init");
    run(program, folder, "apply -auto-approve");
    write("main.tf", after);
    run(program, folder, "init");

    let first = plan(program, folder);
    let (blocks, renames) = (moved(&first), first.renames.len());
    write("moved.tf", &blocks);
    let summary = plan(program, folder).summary;
    assert!(renames > 0, "{program}: {after}");
    assert_eq!(
        (summary.destroy, summary.add + renames),
        (0, first.summary.add),
        "{program}: {blocks}"
    );
    first
}

#[test]
#[ignore = "needs terraform and tofu on PATH"]
fn with_the_blocks_nothing_is_destroyed() {
    for program in ["terraform", "tofu"] {
        let diff = keep(program, BEFORE, AFTER);
        let blocks = moved(&diff);
        assert_eq!((diff.summary.add, diff.renames.len()), (22, 22), "{program}: {blocks}");
        for whole in
            ["from = module.old\n", "from = terraform_data.old\n", "from = module.site[0]\n"]
        {
            assert!(blocks.contains(whole), "{program}: {blocks}");
        }
    }
}

#[test]
#[ignore = "needs terraform and tofu on PATH"]
fn the_blocks_work_beside_implied_moves_and_what_is_still_declared() {
    let block =
        |head: &str, repetition: &str, name: &str| format!("{head} {{\n{repetition}\n{name}\n}}\n");
    let resource = |label: &str, repetition: &str, name: &str| {
        let head = format!(r#"resource "terraform_data" "{label}""#);
        block(&head, repetition, &format!("triggers_replace = {{ name = {name} }}"))
    };
    let module = |label: &str, repetition: &str, name: &str| {
        block(
            &format!("module {label}"),
            repetition,
            &format!("source = \"./child\"\nname = {name}"),
        )
    };
    let single = |label, name| resource(label, "", &format!(r#""{name}""#));
    let counted = |count| resource("a", &format!("count = {count}"), r#"["x", "y"][count.index]"#);
    let each = r#"for_each = toset(["y"])"#;
    let keyed = || resource("a", each, "each.key");
    let own_block = "moved {\nfrom = terraform_data.a[0]\nto = terraform_data.a\n}\n";
    let cases = [
        (counted(2), single("a", "x") + &single("b", "y")),
        (counted(2), single("a", "x") + &single("b", "y") + own_block),
        (single("a", "x") + &single("b", "y"), counted(2)),
        (single("a", "x"), counted(0) + &single("b", "x")),
        (single("a", "x"), keyed() + &single("b", "x")),
        (keyed() + &single("b", "x"), single("a", "x") + &single("c", "y")),
        (module("m", "", r#""x""#), module("m", each, "each.key") + &module("k", "", r#""x""#)),
    ];
    for program in ["terraform", "tofu"] {
        for (before, after) in &cases {
            keep(program, before, after);
        }
    }
}
