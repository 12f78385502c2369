//! `plandiff compare`.

use std::mem::ManuallyDrop;

use plandiff::rules::{Gates, Status};
use plandiff::{Options, Plan};

use crate::args::CompareArgs;
use crate::failure::Failure;
use crate::load::{PlanFile, load};
use crate::source::Source;
use crate::{console, verdict};

pub(crate) fn run(args: &CompareArgs) -> Result<Status, Failure> {
    args.display.check(&[args.format])?;
    let sources = [args.old.clone(), args.new.clone()];
    if let Some(folder) = sources.iter().find(|it| matches!(it, Source::File(it) if it.is_dir())) {
        return Err(Failure::of(
            folder,
            "this is a folder, and compare takes one plan on each side",
        ));
    }
    let inputs = load(&sources, &args.reading)?;
    let plans = inputs.files.iter().map(only_plan).collect::<Result<Vec<_>, _>>()?;
    let is_as_given = inputs.files.iter().map(|file| &file.source).eq(&sources);
    let (&[old, new], true) = (plans.as_slice(), is_as_given) else {
        return Err(Failure::new("compare takes one plan on each side, and no run report"));
    };

    // A plan that brings no schemas borrows the other's, so that both are read alike.
    let options = Options::default()
        .schemas(inputs.files.iter().rev().map(|file| file.schemas.clone()).collect())
        .show_sensitive(args.display.show_sensitive)
        .parallel(inputs.threads.are_running());
    let comparison = plandiff::compare(old, new, &options)
        .map(ManuallyDrop::new)
        .map_err(|error| Failure::of(format_args!("{} or {}", args.old, args.new), error))?;

    let printer = args.display.console_printer(args.format);
    console::print(|out| printer.write_comparison(&comparison, out))?;
    let gates = Gates::default().report_changes(args.detailed_exitcode);
    let [old, new] = gates.judge_comparison(&comparison);
    Ok(verdict::deliver(&[(&args.old.to_string(), &old), (&args.new.to_string(), &new)]))
}

fn only_plan(file: &PlanFile) -> Result<&Plan, Failure> {
    match file.plans.as_slice() {
        [plan] => Ok(plan),
        plans => Err(Failure::of(
            &file.source,
            format_args!("this holds {} plans, and compare takes one on each side", plans.len()),
        )),
    }
}
