//! Settles which plans the arguments stand for: folders are searched, and run reports heeded.

use std::collections::HashSet;
use std::path::Path;

use plandiff::{ErrorKind, Plan};
use serde::de::IgnoredAny;

use crate::failure::Failure;
use crate::folder::{self, Claim};
use crate::run_report::{self, Unit};
use crate::source::{Source, text};
use crate::threads::Threads;
use crate::{console, verdict};

/// Stands for a unit that left no plan, so that formats and gates treat it as any failed plan.
const FAILED_PLAN: &str = r#"{"format_version": "1.2", "errored": true}"#;

/// A source that is yet to be read.
pub(crate) struct Candidate {
    pub(crate) source: Source,
    claim: Claim,
}

/// Plans, or a file that must be converted to give one.
pub(crate) enum Content {
    Json { plans: Vec<Plan>, size: u64 },
    Saved,
}

enum Found {
    Content(Content),
    Report(Vec<Unit>),
    DamagedReport,
    Other,
}

/// A candidate that is a plan, or that should have been.
type Entry = (Candidate, Result<Content, Failure>);

impl Candidate {
    /// Puts the files beneath each folder in its place.
    pub(crate) fn all(arguments: &[Source]) -> Result<Vec<Self>, Failure> {
        let mut all = Vec::new();
        for argument in arguments {
            match argument {
                Source::File(path) if path.is_dir() => {
                    let files = folder::search(path)?.into_iter();
                    all.extend(files.map(|(it, claim)| Self { source: Source::File(it), claim }));
                }
                _ => all.push(Self { source: argument.clone(), claim: Claim::Given }),
            }
        }
        Ok(all)
    }

    fn read(&self) -> Result<Found, Failure> {
        let Self { source, claim } = self;
        let (path, is_optional) = (source.path(), *claim == Claim::Possible);
        if is_optional && path.is_dir() {
            return Ok(Found::Other);
        }
        let bytes = source.read()?;
        if let Some(units) = run_report::parse(&bytes) {
            return Ok(Found::Report(units));
        }
        let resembles_report = run_report::resembles(&bytes);
        let error = match Content::parse(bytes) {
            Ok(content) => return Ok(Found::Content(content)),
            Err(error) => error,
        };
        let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        match error.kind() {
            ErrorKind::BinaryPlan if path.is_file() && *source != Source::Stdin => {
                Ok(Found::Content(Content::Saved))
            }
            ErrorKind::BinaryPlan => {
                Err(Failure::of(source, format!("{error}, or name the file itself")))
            }
            _ if resembles_report => Ok(Found::DamagedReport),
            _ if is_optional && is_csv => Ok(Found::Other),
            // What is not even JSON, as after a `show` that failed, may be a plan that is lost.
            ErrorKind::WrongInput if is_optional && is_json(&source.read()?) => Ok(Found::Other),
            _ => Err(Failure::of(source, error)),
        }
    }
}

impl Content {
    fn parse(bytes: Vec<u8>) -> Result<Self, plandiff::Error> {
        let size = bytes.len() as u64;
        Plan::parse_all(bytes).map(|plans| Self::Json { plans, size })
    }
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_str::<IgnoredAny>(&text(bytes)).is_ok()
}

/// Reads what `arguments` stand for. Of several failures, the first in their order is returned.
pub(crate) fn read(
    arguments: &[Source],
    candidates: Vec<Candidate>,
    threads: Threads,
) -> Result<Vec<(Source, Content)>, Failure> {
    let found = threads.map(&candidates, Candidate::read);
    let (mut entries, mut units, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut fruitful = HashSet::new();
    for (candidate, found) in candidates.into_iter().zip(found) {
        if !matches!(found, Ok(Found::Other)) {
            fruitful.extend(candidate.source.path().ancestors().map(Path::to_owned));
        }
        match found {
            Ok(Found::Report(more)) => units.extend(more),
            // It comes before other failures, which the report might have explained.
            Ok(Found::DamagedReport) => {
                return Err(Failure::of(
                    candidate.source,
                    "this looks like Terragrunt's run report, but is cut off, edited or empty; \
                     pass the file as its --report-file wrote it",
                ));
            }
            Ok(Found::Other) => {
                others.push(format!("{}: passed over: not a plan", candidate.source));
            }
            Ok(Found::Content(content)) => entries.push((candidate, Ok(content))),
            Err(failure) => entries.push((candidate, Err(failure))),
        }
    }
    verdict::abridged(others).for_each(console::warning);
    // A search that found nothing must not read as "No changes".
    if let Some(barren) = arguments.iter().find(|it| !fruitful.contains(it.path())) {
        return Err(Failure::of(barren, "there is no plan beneath this folder"));
    }
    drop_twins(&mut entries);

    let failed = run_report::reconcile(&units, &plan_counts(&entries));
    if let Ok(failed) = &failed {
        entries.retain(|(candidate, _)| !failed.leftovers.contains(candidate.source.path()));
    }
    let contents = entries.into_iter().map(|(candidate, content)| Ok((candidate.source, content?)));
    let mut contents = contents.collect::<Result<Vec<_>, Failure>>()?;
    let failed: Vec<_> = failed?.plans.into_iter().map(Source::File).collect();
    let warnings = failed.iter().map(|it| format!("{it}: Terragrunt did not plan this unit"));
    verdict::abridged(warnings.collect()).for_each(console::warning);
    for source in failed {
        let content =
            Content::parse(FAILED_PLAN.into()).map_err(|why| Failure::of(&source, why))?;
        contents.push((source, content));
    }
    if contents.is_empty() {
        return Err(Failure::new("no unit of Terragrunt's run report was planned"));
    }
    Ok(contents)
}

fn drop_twins(entries: &mut Vec<Entry>) {
    let paths = |is_saved: bool| -> Vec<&Path> {
        let found = entries.iter().filter(|(candidate, content)| {
            candidate.claim != Claim::Given
                && content.as_ref().is_ok_and(|it| matches!(it, Content::Saved) == is_saved)
        });
        found.map(|(candidate, _)| candidate.source.path()).collect()
    };
    let twins = folder::twins(&paths(true), &paths(false));
    let twins: HashSet<_> = twins.into_iter().map(Path::to_owned).collect();
    entries.retain(|(it, _)| it.claim == Claim::Given || !twins.contains(it.source.path()));
}

fn plan_counts(entries: &[Entry]) -> Vec<(&Path, usize)> {
    let counts = entries.iter().map(|(candidate, content)| match content {
        Ok(Content::Json { plans, .. }) => (candidate.source.path(), plans.len()),
        _ => (candidate.source.path(), 1),
    });
    counts.collect()
}
