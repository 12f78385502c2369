//! What differs on a terminal, which `script` provides.

use std::process::Command;

use crate::support::{BINARY, CORPUS, Outcome, Run};

/// Both of the command's output streams arrive as `stdout`.
pub(crate) fn on_terminal(arguments: &str) -> Command {
    in_shell(&format!("\"$PLANDIFF\" {arguments}"))
}

fn in_shell(line: &str) -> Command {
    let mut command = Command::new("/usr/bin/script");
    command.args(["--quiet", "--return", "--command", line]);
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

#[test]
#[ignore = "needs script, from util-linux"]
fn only_a_terminal_gets_its_lines_wrapped() {
    let widest = |pipe: &str| {
        let diff = "diff seed-gke-first-run/plan.json --color never";
        let text = in_shell(&format!("/bin/stty cols 80 rows 24; \"$PLANDIFF\" {diff} {pipe}"))
            .run()
            .success();
        text.lines().map(|line| line.trim_end().chars().count()).max().unwrap()
    };
    assert!((70..=80).contains(&widest("")));
    assert!(widest("| /bin/cat") > 120);
}
