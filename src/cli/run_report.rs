//! Terragrunt's run report, which alone tells of the units that left no plan.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::console;
use crate::failure::Failure;
use crate::source::text;

/// Enough of a file's start to see what it is.
const HEAD_BYTES: usize = 256;

/// One row of a report. Its `Cause` quotes Terraform's errors, secrets and all, and is never read.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Unit {
    #[serde(alias = "name")]
    name: PathBuf,
    #[serde(alias = "result")]
    result: String,
    #[serde(alias = "reason")]
    reason: Option<String>,
    /// Required, so that other lists of results are not taken for a report.
    #[serde(rename = "Started", alias = "started")]
    _started: IgnoredAny,
}

impl Unit {
    /// An ignored error counts as a success, but leaves an empty file.
    fn is_planned(&self) -> bool {
        self.result == "succeeded" && self.reason.as_deref() != Some("error ignored")
    }

    fn has_failed(&self) -> bool {
        !self.is_planned() && self.result != "excluded"
    }
}

/// Reads a report in JSON or CSV. Returns `None` if `bytes` are anything else.
pub(crate) fn parse(bytes: &[u8]) -> Option<Vec<Unit>> {
    let units: Vec<Unit> = if head(bytes).trim_start().starts_with('[') {
        serde_json::from_str(&text(bytes)).ok()?
    } else if resembles(bytes) {
        let text = text(bytes);
        let mut rows = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
        rows.deserialize().collect::<Result<_, _>>().ok()?
    } else {
        return None;
    };
    let is_whole = |unit: &Unit| !unit.name.as_os_str().is_empty() && !unit.result.is_empty();
    (!units.is_empty() && units.iter().all(is_whole)).then_some(units)
}

/// Returns whether `bytes` start with the fields of a report, whether or not they can be read.
pub(crate) fn resembles(bytes: &[u8]) -> bool {
    let head = head(bytes);
    let has = |fields: &[&str]| fields.iter().all(|field| head.contains(field));
    has(&["\"started\"", "\"ended\""]) || has(&["name", "started", "ended", "result"])
}

fn head(bytes: &[u8]) -> String {
    text(bytes.get(..HEAD_BYTES).unwrap_or(bytes)).to_lowercase()
}

/// What reports say of the files that were found.
#[derive(Default)]
pub(crate) struct Failed {
    /// Where each failed unit's plan would be, so that it is labelled like the others.
    pub(crate) plans: Vec<PathBuf>,
    /// The files that such units left empty, or that an earlier run left.
    pub(crate) leftovers: HashSet<PathBuf>,
}

/// Matches units to `files`, each with its number of plans.
///
/// It is an error if a unit was planned and its plan is not there.
pub(crate) fn reconcile(units: &[Unit], files: &[(&Path, usize)]) -> Result<Failed, Failure> {
    let names = |select: fn(&Unit) -> bool| {
        units.iter().filter(move |unit| select(unit)).map(|unit| unit.name.as_path())
    };
    let all: HashSet<_> = names(|_| true).collect();
    let failed: BTreeSet<_> = names(Unit::has_failed).collect();
    // Reports of two runs may each have a unit of one name.
    let mut missing = HashMap::<&Path, usize>::new();
    for name in names(Unit::is_planned) {
        *missing.entry(name).or_default() += 1;
    }

    let (mut planned, mut unplanned, mut nameless) = (Vec::new(), Vec::new(), 0);
    for &(file, plans) in files {
        let Some((root, name)) = unit_of(file, &all) else {
            nameless += plans;
            continue;
        };
        if let Some(count) = missing.get_mut(name) {
            *count = count.saturating_sub(plans);
            planned.push((root, file));
        } else if failed.contains(name) {
            unplanned.push((root, file));
        }
    }

    // Plans in a stream have no names, so they can only be counted.
    if let Some(first) = missing.iter().filter(|it| *it.1 > 0).map(|it| it.0).min()
        && missing.values().sum::<usize>() > nameless
    {
        return Err(Failure::new(format!(
            "Terragrunt's run report has more planned units than there are plans: none is found \
             for {}; pass the whole folder that its --json-out-dir names",
            console::name(first)
        )));
    }
    // A folder elsewhere may have a failed unit's name by chance.
    let roots: HashSet<_> = planned.iter().map(|(root, _)| root).collect();
    unplanned.retain(|(root, _)| roots.is_empty() || roots.contains(root));
    let leftovers = unplanned.iter().map(|&(_, file)| file.to_owned()).collect();
    let place = |name: &Path| match planned.first().or(unplanned.first()) {
        Some((root, file)) => root.join(name).join(file.file_name().unwrap_or_default()),
        None => name.to_owned(),
    };
    Ok(Failed { plans: failed.into_iter().map(place).collect(), leftovers })
}

/// Splits the folder of `file` into a root and the longest of `names` that it ends with.
fn unit_of<'a>(file: &'a Path, names: &HashSet<&Path>) -> Option<(&'a Path, &'a Path)> {
    let cache = file.ancestors().find(|folder| folder.ends_with(".terragrunt-cache"));
    let folder = cache.unwrap_or(file).parent()?;
    let splits =
        folder.ancestors().filter_map(|root| Some((root, folder.strip_prefix(root).ok()?)));
    splits.filter(|(_, name)| names.contains(name)).last()
}
