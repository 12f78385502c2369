//! Reads the plans and schemas that the command line names, side by side.

use plandiff::{Plan, Schemas};

use crate::args::Reading;
use crate::failure::Failure;
use crate::gather::{self, Candidate, Content};
use crate::saved_plan::{self, Converted};
use crate::source::Source;
use crate::threads::Threads;

/// Everything that was read.
pub(crate) struct Inputs {
    pub(crate) files: Vec<PlanFile>,
    pub(crate) threads: Threads,
}

/// The plans of one source, of which there is at least one, and the schemas to diff them by.
pub(crate) struct PlanFile {
    pub(crate) source: Source,
    pub(crate) plans: Vec<Plan>,
    pub(crate) schemas: Schemas,
    size: u64,
}

impl Inputs {
    pub(crate) fn plans(&self) -> impl Iterator<Item = (&PlanFile, &Plan)> {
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
        let paths = self.plans().map(|(file, _)| file.source.path());
        plandiff::labels(&paths.collect::<Vec<_>>())
    }
}

/// Reads every source. A folder stands for the plans beneath it.
pub(crate) fn load(arguments: &[Source], reading: &Reading) -> Result<Inputs, Failure> {
    let candidates = Candidate::all(arguments)?;
    let sources = || candidates.iter().map(|it| &it.source).chain(&reading.schemas);
    if sources().filter(|source| **source == Source::Stdin).count() > 1 {
        return Err(Failure::new("standard input can be read only once; name a file for the rest"));
    }
    let threads = Threads::for_input(sources().filter_map(Source::size).sum());
    let (contents, schemas) = threads.join(
        || gather::read(arguments, candidates, threads),
        || threads.map(&reading.schemas, read_schemas),
    );
    let contents = contents?;
    let given = schemas.into_iter().collect::<Result<Schemas, _>>()?;

    let saved = contents.iter().filter(|(_, content)| matches!(content, Content::Saved));
    let saved: Vec<_> = saved.map(|(source, _)| source.path()).collect();
    let mut converted = saved_plan::convert(&saved, reading)?.into_iter();
    let files = contents.into_iter().map(|(source, content)| {
        let (plans, size, fetched) = match content {
            Content::Json { plans, size } => (plans, size, Schemas::default()),
            Content::Saved => {
                let Converted { json, schemas } = converted.next().unwrap_or_default();
                let size = json.len() as u64;
                (Plan::parse_all(json).map_err(|why| Failure::of(&source, why))?, size, schemas)
            }
        };
        let schemas: Schemas = [given.clone(), fetched].into_iter().collect();
        let plans = plans.into_iter().map(|plan| plan.with_schemas(schemas.clone())).collect();
        Ok(PlanFile { source, plans, schemas, size })
    });
    let files = files.collect::<Result<Vec<_>, Failure>>()?;
    // Only now are the sizes of pipes and of converted plans known.
    let threads = Threads::for_input(files.iter().map(|file| file.size).sum());
    Ok(Inputs { files, threads })
}

fn read_schemas(source: &Source) -> Result<Schemas, Failure> {
    Schemas::parse(source.read()?).map_err(|error| Failure::of(source, error))
}
