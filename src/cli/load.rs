//! Reads the plans and schemas that the command line names, side by side.

use std::path::Path;

use plandiff::{ErrorKind, Plan, Schemas};

use crate::args::Reading;
use crate::failure::Failure;
use crate::saved_plan::Converted;
use crate::source::Source;
use crate::threads::Threads;

/// Everything that was read.
pub(crate) struct Inputs<'a> {
    pub(crate) files: Vec<PlanFile<'a>>,
    pub(crate) threads: Threads,
}

/// The plans of one source, of which there is at least one, and the schemas to diff them by.
pub(crate) struct PlanFile<'a> {
    pub(crate) source: &'a Source,
    pub(crate) plans: Vec<Plan>,
    pub(crate) schemas: Schemas,
    size: u64,
}

impl Inputs<'_> {
    pub(crate) fn plans(&self) -> impl Iterator<Item = (&PlanFile<'_>, &Plan)> {
        self.files.iter().flat_map(|file| file.plans.iter().map(move |plan| (file, plan)))
    }

    /// Returns what messages call each plan, safe to print.
    pub(crate) fn names(&self) -> Vec<String> {
        let names = self.files.iter().flat_map(|PlanFile { source, plans, .. }| {
            (1..=plans.len()).map(move |number| match plans.len() {
                1 => source.to_string(),
                _ => format!("{source}, plan {number}"),
            })
        });
        names.collect()
    }

    /// Returns what the output calls each plan among several.
    pub(crate) fn labels(&self) -> Vec<String> {
        let paths = self.plans().map(|(file, _)| match file.source {
            Source::File(path) => path,
            Source::Stdin => Path::new("stdin"),
        });
        plandiff::labels(&paths.collect::<Vec<_>>())
    }
}

/// Reads every source. Of several failures, the first in the order given is returned.
pub(crate) fn load<'a>(plans: &'a [Source], reading: &Reading) -> Result<Inputs<'a>, Failure> {
    let sources = || plans.iter().chain(&reading.schemas);
    if sources().filter(|source| **source == Source::Stdin).count() > 1 {
        return Err(Failure::new("standard input can be read only once; name a file for the rest"));
    }
    let threads = Threads::for_input(sources().filter_map(Source::size).sum());
    let (files, schemas) = threads.join(
        || threads.map(plans, |source| read_plans(source, reading)),
        || threads.map(&reading.schemas, read_schemas),
    );
    let mut files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
    let given = schemas.into_iter().collect::<Result<Schemas, _>>()?;
    for file in &mut files {
        if !reading.schemas.is_empty() {
            file.schemas = given.clone();
        }
        let plans = std::mem::take(&mut file.plans).into_iter();
        file.plans = plans.map(|plan| plan.with_schemas(file.schemas.clone())).collect();
    }
    // Only now are the sizes of pipes and of converted plans known.
    let threads = Threads::for_input(files.iter().map(|file| file.size).sum());
    Ok(Inputs { files, threads })
}

fn read_plans<'a>(source: &'a Source, reading: &Reading) -> Result<PlanFile<'a>, Failure> {
    let parse = |bytes: Vec<u8>, schemas| {
        let size = bytes.len() as u64;
        Plan::parse_all(bytes).map(|plans| PlanFile { source, plans, schemas, size })
    };
    let file = match parse(source.read()?, Schemas::default()) {
        Err(error) if error.kind() == ErrorKind::BinaryPlan => {
            let Some(path) = source.regular_file() else {
                return Err(Failure::of(source, format!("{error}, or name the file itself")));
            };
            let converted = Converted::from_file(path, reading);
            let Converted { json, schemas } = converted.map_err(|why| Failure::of(source, why))?;
            parse(json, schemas)
        }
        other => other,
    };
    file.map_err(|error| Failure::of(source, error))
}

fn read_schemas(source: &Source) -> Result<Schemas, Failure> {
    Schemas::parse(source.read()?).map_err(|error| Failure::of(source, error))
}
