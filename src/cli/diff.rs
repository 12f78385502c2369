//! `plandiff diff`.

use std::mem::ManuallyDrop;

use plandiff::rules::{Config, Gates, Status, Verdict};
use plandiff::tree::Diff;
use plandiff::{Filter, Options, Policy, Printer, Unmatched, escape};

use crate::args::DiffArgs;
use crate::failure::Failure;
use crate::load::{Inputs, load};
use crate::{config, console, verdict};

pub(crate) fn run(args: &DiffArgs) -> Result<Status, Failure> {
    args.display.check(args.format)?;
    let config = config::load(args)?;
    let inputs = load(&args.plans, &args.reading)?;
    let (names, labels) = (inputs.names(), inputs.labels());
    let (diffs, verdicts) = diff_and_judge(&inputs, &gates(args, &config), args)?;
    // The diffs are never freed: the process is about to end, and does that faster.
    let mut diffs = ManuallyDrop::new(diffs);
    // The plans' memory goes back to the system now, so that the digest does not add to the peak.
    drop(inputs);
    mimalloc::collect(true);

    // A file's patterns serve many plans, so only those of the flags are likely to be mistyped.
    let filter = filter(args);
    let unmatched = filter.unmatched(diffs.iter());
    for (diff, verdict) in diffs.iter_mut().zip(&verdicts) {
        diff.findings.clone_from(&verdict.findings);
        config.filter(diff);
        filter.apply(diff);
    }
    let labelled: Vec<_> = labels.iter().map(String::as_str).zip(diffs.iter()).collect();
    let printer = Printer::new(args.format)
        .color(console::color(args.display.color))
        .detail(args.display.detail())
        .max_bytes(args.display.max_bytes());
    console::print(|out| printer.write(&labelled, out))?;
    unmatched.into_iter().for_each(warn_of);
    Ok(verdict::deliver(&names.iter().map(String::as_str).zip(&verdicts).collect::<Vec<_>>()))
}

/// Returns the diffs to show, and verdicts that do not depend on how they are shown.
fn diff_and_judge(
    inputs: &Inputs<'_>,
    gates: &Gates,
    args: &DiffArgs,
) -> Result<(Vec<Diff>, Vec<Verdict>), Failure> {
    let plain =
        Options::default().refresh_only(args.refresh_only).parallel(inputs.threads.are_running());
    let (policy, show_sensitive) = (args.format.policy(), args.display.show_sensitive);
    let shown = diff_all(inputs, &plain.clone().policy(policy).show_sensitive(show_sensitive))?;
    let judge = |diffs: &[Diff]| diffs.iter().map(|diff| gates.judge(diff)).collect();
    let verdicts = if gates.reads_values() && (policy != Policy::Review || show_sensitive) {
        judge(&diff_all(inputs, &plain)?)
    } else {
        judge(&shown)
    };
    Ok((shown, verdicts))
}

fn diff_all(inputs: &Inputs<'_>, options: &Options) -> Result<Vec<Diff>, Failure> {
    let diffs = plandiff::diff_all(inputs.plans().map(|(_, plan)| plan), options);
    let named = diffs.into_iter().zip(inputs.names());
    named.map(|(diff, name)| diff.map_err(|error| Failure::of(name, error))).collect()
}

fn gates(args: &DiffArgs, config: &Config) -> Gates {
    let gates = args.fail_on.iter().copied().fold(Gates::default(), Gates::fail_on);
    gates.rules(config).strict(args.strict).report_changes(args.detailed_exitcode)
}

fn filter(args: &DiffArgs) -> Filter {
    let filter = args.only.iter().fold(Filter::default(), |filter, glob| filter.only(glob));
    let filter = args.exclude.iter().fold(filter, |filter, glob| filter.exclude(glob));
    let filter = args.action.iter().copied().fold(filter, Filter::action);
    args.ignore.iter().fold(filter, |filter, glob| filter.ignore(glob))
}

fn warn_of(unmatched: Unmatched<'_>) {
    let (flag, glob) = match unmatched {
        Unmatched::Only(glob) => ("--only", glob),
        Unmatched::Exclude(glob) => ("--exclude", glob),
        Unmatched::Ignore(glob) => ("--ignore", glob),
    };
    console::warning(format_args!("{flag} {} matches nothing that changes", escape::line(glob)));
}
