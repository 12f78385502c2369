//! Keeps the output that the manual shows true.

use std::fs;
use std::path::Path;

use crate::support::{Run, plandiff};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A line that stands for output left out.
const GAP: &str = "[...]\n";

#[test]
fn every_console_block_shows_what_its_command_prints() {
    let manual =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|page| page.unwrap().path());
    let mut checked = 0;
    for page in manual.chain([Path::new(ROOT).join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```console\n$ plandiff ").skip(1) {
            let (arguments, rest) = block.split_once('\n').unwrap();
            let (shown, _) = rest.split_once("```").unwrap();
            let printed = plandiff(arguments).current_dir(ROOT).run().success();
            assert!(agrees(shown, &printed), "{}: `{arguments}` prints\n{printed}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}

fn agrees(shown: &str, printed: &str) -> bool {
    let mut pieces = shown.split(GAP);
    let start = printed.strip_prefix(pieces.next().unwrap());
    let rest = start
        .and_then(|start| pieces.try_fold(start, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with(GAP))
}
