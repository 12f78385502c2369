//! Finds what may be plans beneath a folder.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use crate::console;
use crate::failure::Failure;

/// Parts of a file's name that say what it is, and not which plan it is.
const FILLER: [&str; 7] = ["tfplan", "plan", "saved", "json", "out", "bin", "binary"];

/// Files that are copied or unpacked together get times this far apart, in any order.
const SAME_TIME: Duration = Duration::from_secs(2);

/// How sure it is that a file is meant as a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    /// It is named on the command line.
    Given,
    /// Its name or its first bytes say so.
    Evident,
    /// It is some JSON or CSV, or a link to a folder. Only its content can tell.
    Possible,
}

/// Returns the files to read, in the order of their names.
pub(crate) fn search(folder: &Path) -> Result<Vec<(PathBuf, Claim)>, Failure> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|entry| !is_tools_folder(entry)) {
        let entry = entry.map_err(|error| {
            let path = console::name(error.path().unwrap_or(folder));
            Failure::of(path, error.io_error().map(ToString::to_string).unwrap_or_default())
        })?;
        if !entry.file_type().is_dir() {
            found.extend(claim(entry.path()).map(|claim| (entry.into_path(), claim)));
        }
    }
    Ok(found)
}

/// Terragrunt's hidden folders hold plans. Others, such as `.terraform`, hold other people's files.
fn is_tools_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.file_type().is_dir()
        && (name.starts_with('.') && !name.starts_with(".terragrunt") || name == "node_modules")
}

fn claim(path: &Path) -> Option<Claim> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    match name.rsplit('.').collect::<Vec<_>>().as_slice() {
        // macOS puts a `._NAME` beside each file of an archive.
        _ if name.starts_with("._") => None,
        _ if path.is_dir() => Some(Claim::Possible),
        // Reading a pipe or a socket could wait for ever. A broken link is reported.
        _ if path.exists() && !path.is_file() => None,
        ["tfplan", ..] | ["json", "tfplan" | "plan", ..] => Some(Claim::Evident),
        _ if starts_as_saved_plan(path) => Some(Claim::Evident),
        ["json" | "csv", _, ..] => Some(Claim::Possible),
        _ => None,
    }
}

/// A saved plan is a zip file whose first member is called `tfplan`.
fn starts_as_saved_plan(path: &Path) -> bool {
    let mut start = [0; 36];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.starts_with(b"PK\x03\x04")
        && start.ends_with(b"tfplan")
}

/// Returns the files that would count a plan twice, as `dev.tfplan` does beside `dev.json`. The
/// JSON is kept, as it needs no converting, unless it is left from an earlier plan.
pub(crate) fn twins<'a>(saved: &[&'a Path], json: &[&'a Path]) -> Vec<&'a Path> {
    let plan = |path: &'a Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let parts = name.split('.').filter(|part| !part.is_empty() && !FILLER.contains(part));
        (path.parent(), parts.collect::<Vec<_>>().join("."))
    };
    let mut by_plan = HashMap::<_, [Vec<&Path>; 2]>::new();
    for &path in saved {
        by_plan.entry(plan(path)).or_default()[0].push(path);
    }
    for &path in json {
        by_plan.entry(plan(path)).or_default()[1].push(path);
    }
    let time = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let twin = |[saved, json]: [Vec<&'a Path>; 2]| {
        let (&[saved], &[json]) = (saved.as_slice(), json.as_slice()) else { return None };
        let lag = time(saved)?.duration_since(time(json)?).unwrap_or_default();
        Some(if lag > SAME_TIME { json } else { saved })
    };
    by_plan.into_values().filter_map(twin).collect()
}
