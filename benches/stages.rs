//! Times each stage on generated plans, beside `serde_json` on the same bytes.
//!
//! Benchmarks are named `PLAN/SIZE/STAGE`, so `crd-upgrade/large` as an argument picks one plan.
//! Throughput is always of the plan's bytes, so that the stages can be compared.

mod generate;

use std::error::Error;
use std::hint::black_box;
use std::io;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::{Options, Plan, Policy, Schemas};
use serde::de::IgnoredAny;
use serde_json::Value;

use generate::{Sample, Size};

type Outcome = Result<(), Box<dyn Error>>;
type Owning<'a> = &'a dyn Fn(Vec<u8>) -> Outcome;
type Borrowing<'a> = &'a dyn Fn() -> Outcome;

const SIZES: [(&str, Size); 2] = [("small", Size::Small), ("large", Size::Large)];
const COMMENT_BYTES: usize = 65_000;

fn main() -> Outcome {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    // `cargo test --benches` only checks that they run, and does so unoptimised.
    let is_measuring = std::env::args().any(|argument| argument == "--bench");
    for (label, size) in SIZES.into_iter().take(if is_measuring { SIZES.len() } else { 1 }) {
        for sample in generate::samples(size) {
            stages(&mut criterion, &format!("{}/{label}", sample.name), sample)?;
        }
    }
    criterion.final_summary();
    Ok(())
}

fn stages(criterion: &mut Criterion, name: &str, sample: Sample) -> Outcome {
    let bytes = sample.plan;
    let options = Options::default().schemas(Schemas::parse(sample.schemas)?);
    let on_threads = options.clone().parallel(true);
    let as_terraform = options.clone().policy(Policy::Terraform);

    let plan = Plan::parse(bytes.clone())?;
    let diff = plandiff::diff(&plan, &options)?;
    if !diff.summary.has_changes() || !diff.anomalies.is_empty() {
        return Err(format!("{name} is not a well-formed plan with changes").into());
    }
    let terraform_diff = plandiff::diff(&plan, &as_terraform)?;
    let digest = Digest::new(&[("", &diff)], Detail::Folded);

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(bytes.len() as u64)).sampling_mode(SamplingMode::Flat);
    // The library takes the input's buffer, so the copy is made outside the timing.
    let owning: [(_, Owning<'_>); 2] = [
        ("read", &|bytes| keep(Plan::parse(bytes))),
        ("read-to-review", &|bytes| {
            let diff = plandiff::diff(&Plan::parse(bytes)?, &options)?;
            keep(render::review(&Digest::new(&[("", &diff)], Detail::Folded), Color::Off, Discard))
        }),
    ];
    for (stage, run) in owning {
        run(bytes.clone())?;
        group.bench_function(stage, |b| {
            b.iter_batched(|| bytes.clone(), run, BatchSize::PerIteration);
        });
    }
    let borrowing: [(_, Borrowing<'_>); 12] = [
        ("serde-value", &|| keep(serde_json::from_slice::<Value>(&bytes))),
        ("serde-ignored-any", &|| keep(serde_json::from_slice::<IgnoredAny>(&bytes))),
        ("diff", &|| keep(plandiff::diff(&plan, &options))),
        ("diff-parallel", &|| keep(plandiff::diff(&plan, &on_threads))),
        ("diff-as-terraform", &|| keep(plandiff::diff(&plan, &as_terraform))),
        ("digest", &|| keep(io::Result::Ok(Digest::new(&[("", &diff)], Detail::Folded)))),
        ("review", &|| keep(render::review(&digest, Color::Off, Discard))),
        ("markdown", &|| keep(render::markdown(&digest, COMMENT_BYTES, Discard))),
        ("html", &|| keep(render::html(&digest, Discard))),
        ("terraform", &|| keep(render::terraform(&terraform_diff, Color::Off, Discard))),
        ("json", &|| keep(render::json(&diff, None, Discard))),
        ("compare", &|| keep(plandiff::compare(&plan, &plan, &options))),
    ];
    for (stage, run) in borrowing {
        run()?;
        group.bench_function(stage, |b| b.iter(run));
    }
    group.finish();
    Ok(())
}

/// Keeps the optimiser from skipping the work behind a result, and then drops it.
fn keep<T>(result: Result<T, impl Error + 'static>) -> Outcome {
    black_box(result?);
    Ok(())
}

/// Like [`io::sink`], whose bytes the optimiser could see are never needed.
struct Discard;

impl io::Write for Discard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
