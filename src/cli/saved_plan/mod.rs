//! Converts saved binary plans by running Terraform or OpenTofu, and keeps nothing on disk.

mod process;
mod schemas;
mod tool;

use std::collections::HashSet;
use std::fmt::Write as _;
use std::path::Path;
use std::time::{Duration, Instant};

use plandiff::Schemas;
use rayon::prelude::*;

use crate::args::Reading;
use crate::failure::Failure;
use crate::{console, threads};
use process::Refusal;
use schemas::{Answer, Need, Providers};
use tool::Tool;

/// Schemas are about as much work as a conversion. If they take twice as long and this much
/// more, the backend has stalled.
const BACKEND_GRACE: Duration = Duration::from_secs(15);

/// A saved plan's JSON, and its providers' schemas unless the user gave some.
#[derive(Default)]
pub(crate) struct Converted {
    pub(crate) json: Vec<u8>,
    pub(crate) schemas: Schemas,
}

/// Converts as many plans at a time as there are cores. Of several failures, the first in the
/// order given is returned.
pub(crate) fn convert(plans: &[&Path], reading: &Reading) -> Result<Vec<Converted>, Failure> {
    if plans.is_empty() {
        return Ok(Vec::new());
    }
    let wants_schemas = reading.schemas.is_empty();
    let mut seen = HashSet::new();
    let jobs = plans.iter().map(|&plan| {
        let tools = Tool::candidates(plan, reading.terraform.as_deref());
        let is_first = seen.insert(tools.first().map(|tool| Providers::of(tool.folder)));
        Job { plan, tools, fetches_schemas: wants_schemas && is_first }
    });
    let jobs: Vec<_> = jobs.collect();

    // These threads only wait, so they are not those of the diff.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads::cores().min(jobs.len()));
    let pool = pool.build().map_err(|error| Failure::of("cannot start a thread", error))?;
    let limit = Duration::from_secs(reading.timeout.into());
    let shown: Vec<_> =
        pool.install(|| jobs.par_iter().with_max_len(1).map(|job| job.run(limit)).collect());

    let (mut jsons, mut needs, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    for shown in shown {
        let Shown { json, need, answer } = shown?;
        jsons.push(json);
        needs.extend(wants_schemas.then_some(need));
        answers.extend(answer);
    }
    let mut schemas = schemas::settle(&needs, answers).into_iter();
    let converted = |json| Converted { json, schemas: schemas.next().unwrap_or_default() };
    Ok(jsons.into_iter().map(converted).collect())
}

struct Job<'a> {
    plan: &'a Path,
    tools: Vec<Tool<'a>>,
    /// Whether it fetches them meanwhile, for all the plans with its providers.
    fetches_schemas: bool,
}

struct Shown<'a> {
    json: Vec<u8>,
    need: Need<'a>,
    answer: Option<Answer<'a>>,
}

impl<'a> Job<'a> {
    fn run(&self, limit: Duration) -> Result<Shown<'a>, Failure> {
        let mut refusals = String::new();
        for &tool in &self.tools {
            let refusal = match self.run_with(tool, limit) {
                Ok(shown) => return Ok(shown),
                Err(refusal) => refusal,
            };
            let advice = match refusal {
                Refusal::Stalled(_) => "; --timeout allows more",
                Refusal::TooLarge => "",
                // Only a program that does not take the plan leaves hope for the next.
                Refusal::NotRun(_) | Refusal::Failed { .. } => {
                    let _ = write!(refusals, "\n{tool} {refusal}");
                    continue;
                }
            };
            return Err(self.failure(&format!("{tool} {refusal}{advice}")));
        }
        Err(self.failure(&format!(
            "this is a binary plan, and `terraform show -json FILE` could not convert it; \
             run plandiff where the plan was made, or name its program with --terraform{refusals}"
        )))
    }

    fn run_with(&self, tool: Tool<'a>, limit: Duration) -> Result<Shown<'a>, Refusal> {
        let started = Instant::now();
        let show = tool.show(self.plan)?;
        let fetch = self.fetches_schemas.then(|| tool.schemas());
        let json = show.finish(limit)?;
        let need = Need::of(&json, tool, limit.min(2 * started.elapsed() + BACKEND_GRACE));
        let answer = fetch.map(|fetch| Answer::wait(fetch, &need));
        Ok(Shown { json, need, answer })
    }

    fn failure(&self, why: &str) -> Failure {
        Failure::of(console::name(self.plan), why)
    }
}
