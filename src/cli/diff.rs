//! `plandiff diff`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use plandiff::digest::Digest;
use plandiff::tree::Diff;
use plandiff::{Filter, Options, Policy, escape, render};

use crate::args::{DiffArgs, Format};
use crate::failure::Failure;
use crate::load::{Inputs, load};
use crate::status::Status;
use crate::verdict::Verdict;
use crate::{console, labels};

/// The diff of one plan.
struct Named {
    /// What the output calls it among several.
    label: String,
    /// What messages call it, safe to print.
    name: String,
    diff: Diff,
}

pub(crate) fn run(args: &DiffArgs) -> Result<Status, Failure> {
    args.display.check(args.format)?;
    // The diffs are never freed: the process is about to end, and does that faster.
    let mut diffs = ManuallyDrop::new(diff_all(&load(&args.plans, &args.reading)?, args)?);
    // The plans' memory goes back to the system now, so that the digest does not add to the peak.
    mimalloc::collect(true);
    let verdict = judge(&diffs, args);
    let filter = filter(args);
    diffs.iter_mut().for_each(|named| filter.apply(&mut named.diff));
    console::print(|out| write(&diffs, args, out))?;
    Ok(verdict.deliver())
}

fn diff_all(inputs: &Inputs<'_>, args: &DiffArgs) -> Result<Vec<Named>, Failure> {
    let policy = if args.format == Format::Terraform { Policy::Terraform } else { Policy::Review };
    let options = Options::default()
        .policy(policy)
        .refresh_only(args.refresh_only)
        .show_sensitive(args.display.show_sensitive)
        .parallel(inputs.threads.are_running());
    let plans: Vec<_> = (inputs.files.iter())
        .flat_map(|file| file.plans.iter().zip(1_usize..).map(move |(plan, n)| (file, plan, n)))
        .collect();
    let labels = labels::labels(&plans.iter().map(|(file, ..)| file.source).collect::<Vec<_>>());
    let diffs = inputs.threads.map(&plans, |(file, plan, number)| {
        let name = match file.plans.len() {
            1 => file.source.to_string(),
            _ => format!("{}, plan {number}", file.source),
        };
        match plandiff::diff(plan, &options.clone().schemas(file.schemas.clone())) {
            Ok(diff) => Ok((name, diff)),
            Err(error) => Err(Failure::of(name, error)),
        }
    });
    (diffs.into_iter().zip(labels))
        .map(|(result, label)| result.map(|(name, diff)| Named { label, name, diff }))
        .collect()
}

fn judge(diffs: &[Named], args: &DiffArgs) -> Verdict {
    let mut verdict = Verdict::default();
    for Named { name, diff, .. } in diffs {
        verdict.check_fit(name, diff, args.strict);
        if args.detailed_exitcode || !args.fail_on.is_empty() {
            verdict.check_finished(name, diff);
        }
        verdict.check_actions(name, diff, &args.fail_on);
        verdict.note_changes(args.detailed_exitcode && diff.summary.has_changes());
    }
    verdict
}

fn filter(args: &DiffArgs) -> Filter {
    let filter = args.only.iter().fold(Filter::default(), |filter, glob| filter.only(glob));
    let filter = args.action.iter().fold(filter, |filter, kind| filter.action((*kind).into()));
    args.ignore.iter().fold(filter, |filter, glob| filter.ignore(glob))
}

fn write(diffs: &[Named], args: &DiffArgs, out: &mut impl Write) -> io::Result<()> {
    let color = console::color(args.display.color);
    let are_several = diffs.len() > 1;
    let labelled: Vec<_> = diffs.iter().map(|named| (named.label.as_str(), &named.diff)).collect();
    let digest = || ManuallyDrop::new(Digest::new(&labelled, args.display.detail()));
    match args.format {
        Format::Review => render::review(&digest(), color, out),
        Format::Markdown => render::markdown(&digest(), args.display.max_bytes(), out),
        Format::Html => render::html(&digest(), out),
        Format::Terraform => diffs.iter().enumerate().try_for_each(|(position, named)| {
            if are_several {
                let gap = if position == 0 { "" } else { "\n" };
                writeln!(out, "{gap}=== {} ===\n", escape::line(&named.label))?;
            }
            render::terraform(&named.diff, color, &mut *out)
        }),
        Format::Json => diffs.iter().try_for_each(|named| {
            render::json(&named.diff, are_several.then_some(&named.label), &mut *out)
        }),
    }
}
