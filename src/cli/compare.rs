//! `plandiff compare`.

use std::mem::ManuallyDrop;

use plandiff::digest::Digest;
use plandiff::{Options, Plan, render};

use crate::args::{CompareArgs, CompareFormat};
use crate::console;
use crate::failure::Failure;
use crate::load::{PlanFile, load};
use crate::status::Status;
use crate::verdict::Verdict;

pub(crate) fn run(args: &CompareArgs) -> Result<Status, Failure> {
    args.display.check(args.format.into())?;
    let sources = [args.old.clone(), args.new.clone()];
    let inputs = load(&sources, &args.reading)?;
    let plans = inputs.files.iter().map(only_plan).collect::<Result<Vec<_>, _>>()?;
    let [old, new] = plans[..] else { return Err(Failure::new("expected two plans")) };

    // Where two saved plans bring different schemas, the newer ones win.
    let options = Options::default()
        .schemas(inputs.files.iter().rev().map(|file| file.schemas.clone()).collect())
        .show_sensitive(args.display.show_sensitive)
        .parallel(inputs.threads.are_running());
    let comparison = plandiff::compare(old, new, &options)
        .map(ManuallyDrop::new)
        .map_err(|error| Failure::of(format_args!("{} or {}", args.old, args.new), error))?;

    let mut verdict = Verdict::default();
    for (source, diff) in [(&args.old, &comparison.old), (&args.new, &comparison.new)] {
        let name = source.to_string();
        verdict.check_fit(&name, diff, false);
        if args.detailed_exitcode {
            verdict.check_finished(&name, diff);
        }
    }
    verdict.note_changes(args.detailed_exitcode && !comparison.is_same());

    let digest = || ManuallyDrop::new(Digest::of_comparison(&comparison, args.display.detail()));
    console::print(|out| match args.format {
        CompareFormat::Review => render::review(&digest(), console::color(args.display.color), out),
        CompareFormat::Markdown => render::markdown(&digest(), args.display.max_bytes(), out),
        CompareFormat::Json => render::comparison_json(&comparison, out),
    })?;
    Ok(verdict.deliver())
}

fn only_plan<'a>(file: &'a PlanFile<'_>) -> Result<&'a Plan, Failure> {
    match file.plans.as_slice() {
        [plan] => Ok(plan),
        plans => Err(Failure::of(
            file.source,
            format_args!("this holds {} plans, and compare takes one on each side", plans.len()),
        )),
    }
}
