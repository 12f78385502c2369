//! `plandiff diff`.

use std::io::Write;
use std::iter::once;
use std::mem::ManuallyDrop;

use plandiff::rules::{Config, Gates, Status, Verdict};
use plandiff::tree::Diff;
use plandiff::{Filter, Format, Options, Policy, Printer, Unmatched, escape};

use crate::args::DiffArgs;
use crate::failure::Failure;
use crate::load::{Inputs, load};
use crate::{config, console, output, verdict};

pub(crate) fn run(args: &DiffArgs) -> Result<Status, Failure> {
    let formats: Vec<_> = once(args.format).chain(args.out.iter().map(|it| it.format)).collect();
    args.display.check(&formats)?;
    let config = config::load(args)?;
    let inputs = load(&args.plans, &args.reading)?;
    let sources = inputs.files.iter().map(|file| &file.source);
    output::check(&args.out, sources.chain(&args.plans).chain(&args.reading.schemas))?;
    let (names, labels) = (inputs.names(), inputs.labels());
    let (shown, verdicts) = diff_and_judge(&inputs, &formats, &gates(args, &config), args)?;
    // The diffs are never freed: the process is about to end, and does that faster.
    let mut shown = ManuallyDrop::new(shown);
    // The plans' memory goes back to the system now, so that the digest does not add to the peak.
    drop(inputs);
    #[cfg(feature = "mimalloc")]
    mimalloc::collect(true);

    // A file's patterns serve many plans, so only those of the flags are likely to be mistyped.
    let filter = filter(args);
    let unmatched = filter.unmatched(shown.iter().flat_map(|(_, diffs)| diffs));
    for (diff, verdict) in shown.iter_mut().flat_map(|(_, diffs)| diffs.iter_mut().zip(&verdicts)) {
        diff.findings.clone_from(&verdict.findings);
        config.filter(diff);
        filter.apply(diff);
    }
    let write = |format: Format, printer: Printer, out: &mut dyn Write| {
        let diffs = diffs_by(&shown, format.policy()).unwrap_or_default();
        let labelled: Vec<_> = labels.iter().map(String::as_str).zip(diffs).collect();
        printer.write(&labelled, out)
    };
    for file in &args.out {
        file.write(|out| write(file.format, args.display.printer(file.format), out))?;
    }
    console::print(|out| write(args.format, args.display.console_printer(args.format), out))?;
    unmatched.into_iter().for_each(warn_of);
    Ok(verdict::deliver(&names.iter().map(String::as_str).zip(&verdicts).collect::<Vec<_>>()))
}

/// The diffs of all plans, by each policy that a format needs.
type Shown = Vec<(Policy, Vec<Diff>)>;

fn diffs_by(shown: &Shown, policy: Policy) -> Option<&[Diff]> {
    shown.iter().find(|it| it.0 == policy).map(|it| it.1.as_slice())
}

/// Returns the diffs to show, and verdicts that do not depend on how they are shown.
fn diff_and_judge(
    inputs: &Inputs,
    formats: &[Format],
    gates: &Gates,
    args: &DiffArgs,
) -> Result<(Shown, Vec<Verdict>), Failure> {
    let plain =
        Options::default().refresh_only(args.refresh_only).parallel(inputs.threads.are_running());
    let show_sensitive = args.display.show_sensitive;
    let mut shown = Shown::new();
    for policy in formats.iter().map(|format| format.policy()) {
        if diffs_by(&shown, policy).is_none() {
            let options = plain.clone().policy(policy).show_sensitive(show_sensitive);
            shown.push((policy, diff_all(inputs, &options)?));
        }
    }
    let fit_to_judge = if gates.reads_values() {
        diffs_by(&shown, Policy::Review).filter(|_| !show_sensitive)
    } else {
        diffs_by(&shown, args.format.policy())
    };
    let judge = |diffs: &[Diff]| diffs.iter().map(|diff| gates.judge(diff)).collect();
    let verdicts = match fit_to_judge {
        Some(diffs) => judge(diffs),
        None => judge(&diff_all(inputs, &plain)?),
    };
    Ok((shown, verdicts))
}

fn diff_all(inputs: &Inputs, options: &Options) -> Result<Vec<Diff>, Failure> {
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
