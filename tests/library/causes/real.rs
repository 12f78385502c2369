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

#[test]
#[ignore = "needs terraform and tofu on PATH"]
fn with_the_blocks_nothing_is_destroyed() {
    for program in ["terraform", "tofu"] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let write = |name, text: &str| fs::write(folder.join(name), text).unwrap();
        fs::create_dir(folder.join("child")).unwrap();
        write("child/main.tf", CHILD);
        write("keys.tf", KEYS);
        write("main.tf", BEFORE);
        run(program, folder, "init");
        run(program, folder, "apply -auto-approve");
        write("main.tf", AFTER);
        run(program, folder, "init");

        let first = plan(program, folder);
        let blocks = moved(&first);
        assert_eq!((first.summary.destroy, first.renames.len()), (22, 22), "{program}: {blocks}");
        for whole in
            ["from = module.old\n", "from = terraform_data.old\n", "from = module.site[0]\n"]
        {
            assert!(blocks.contains(whole), "{program}: {blocks}");
        }
        write("moved.tf", &blocks);
        let summary = plan(program, folder).summary;
        assert_eq!(
            (summary.destroy, summary.add, summary.moved),
            (0, 0, 22),
            "{program}: {blocks}"
        );
    }
}
