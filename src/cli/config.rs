//! Finds the file of rules.

use std::path::{Path, PathBuf};

use plandiff::rules::Config;

use crate::args::DiffArgs;
use crate::console;
use crate::failure::Failure;
use crate::source::Source;

const FILE_NAME: &str = ".plandiff.toml";

pub(crate) fn load(args: &DiffArgs) -> Result<Config, Failure> {
    let path = match &args.config {
        _ if args.no_config => None,
        Some(path) => Some(path.clone()),
        None => nearest()?,
    };
    let Some(path) = path else { return Ok(Config::default()) };
    let source = Source::File(path.clone());
    Config::parse(&path.to_string_lossy(), source.read()?)
        .map_err(|error| Failure::of(source, error))
}

/// Looks from the current folder up to the repository's root. The path is relative, since it is
/// printed in comments.
fn nearest() -> Result<Option<PathBuf>, Failure> {
    let current =
        std::env::current_dir().map_err(|error| Failure::of("the current folder", error))?;
    let is_there = |path: &Path| path.symlink_metadata().is_ok();
    let mut relative = PathBuf::new();
    for folder in current.ancestors() {
        let (path, name) = (folder.join(FILE_NAME), relative.join(FILE_NAME));
        if path.is_file() {
            return Ok(Some(name));
        }
        // To go on without it would open every gate that it should hold.
        if is_there(&path) {
            return Err(Failure::of(console::name(&name), "this is not a regular file"));
        }
        if is_there(&folder.join(".git")) {
            break;
        }
        relative.push("..");
    }
    Ok(None)
}
