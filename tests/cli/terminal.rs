//! What differs on a terminal, which `script` provides.

use std::process::Command;

use crate::support::{BINARY, CORPUS, Outcome, Run};

/// Both of the command's output streams arrive as `stdout`.
pub(crate) fn on_terminal(arguments: &str) -> Command {
    let mut command = Command::new("/usr/bin/script");
    command.args(["--quiet", "--return", "--command", &format!("\"$PLANDIFF\" {arguments}")]);
    command.arg("/dev/null").current_dir(CORPUS);
    command.env_clear().env("PLANDIFF", BINARY).env("TERM", "xterm");
    command
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_terminal_is_not_waited_on_for_a_plan() {
    let Outcome { status, stdout, .. } = on_terminal("diff").run();
    assert_eq!(status, 1);
    assert!(stdout.contains("name a file, or pipe"), "{stdout}");
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let mut command = on_terminal("diff core-deposed/plan.json");
    assert!(command.run().success().contains('\u{1b}'));
    assert!(!command.env("NO_COLOR", "1").run().success().contains('\u{1b}'));
}
