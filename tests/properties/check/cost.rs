//! What a plan costs, in bytes allocated and written, is bounded by its size.
//!
//! Bytes are counted on one thread and no clock is read, so a busy machine changes nothing.

use std::io::{self, Write};

use plandiff::{Format, Options, Plan, Printer, Schemas};

use super::POLICIES;
use crate::stretch::{COPIES, NAME_BYTES};

/// What any stage may cost, however small the input.
const BASE_BYTES: u64 = 256 << 10;

/// What a stage may hold or write for each byte of input. `[0,0,0]` has a value in every second
/// byte, and each value gets a node, a line and its markup.
const PER_BYTE: u64 = 1000;

/// How often a stage may copy a long name: far less than once for each value beneath it.
const COPIES_OF_NAME: u64 = (COPIES / 4) as u64;

/// What one stage costs, in bytes.
struct Cost {
    stage: String,
    /// All that it allocates, whether or not it frees it again.
    allocated: u64,
    /// The most that it holds at once.
    held: u64,
    written: u64,
    is_refused: bool,
}

/// Checks the bound that holds of any input.
pub(super) fn is_bounded(plan: &[u8], schema: Option<&[u8]>) {
    bounded_costs(plan, schema, Format::ALL);
}

/// Checks that a longer name is not paid for again by each value beneath it.
pub(super) fn is_paid_once(plans: &[String; 2], schema: Option<&[u8]>) {
    // `json` does spell each path in full, up to a limit of its own.
    let formats: Vec<_> = Format::ALL.iter().copied().filter(|&it| it != Format::Json).collect();
    let [less, more] = plans.each_ref().map(|it| bounded_costs(it.as_bytes(), schema, &formats));
    // Before it is refused, a plan may use up a stated limit.
    for (less, more) in less.iter().zip(&more).filter(|(_, more)| !more.is_refused) {
        let extra = (more.allocated + more.written).saturating_sub(less.allocated + less.written);
        let copies = extra / (NAME_BYTES[1] - NAME_BYTES[0]) as u64;
        assert!(copies <= COPIES_OF_NAME, "{} copies a long name {copies} times", more.stage);
    }
}

fn bounded_costs(plan: &[u8], schema: Option<&[u8]>, formats: &[Format]) -> Vec<Cost> {
    let size = (plan.len() + schema.map_or(0, <[u8]>::len)) as u64;
    let costs = costs(plan, schema, formats);
    for Cost { stage, held, written, .. } in &costs {
        let is_within = *held.max(written) <= BASE_BYTES + PER_BYTE * size;
        assert!(is_within, "{stage} holds {held} bytes and writes {written}, for {size} of input");
    }
    costs
}

/// Runs each stage by itself, so that a costly one cannot hide in an allowance for all.
fn costs(input: &[u8], schema: Option<&[u8]>, formats: &[Format]) -> Vec<Cost> {
    let ((plans, schemas), cost) = measure("reading", || {
        (Plan::parse_all(input), schema.and_then(|schema| Schemas::parse(schema).ok()))
    });
    let (plans, schemas) = (plans.unwrap_or_default(), schemas.unwrap_or_default());
    let mut costs = vec![cost];
    for policy in POLICIES {
        let options = Options::default().schemas(schemas.clone()).policy(policy);
        let stage = format!("the diff by {policy:?}");
        let (diffs, cost) = measure(&stage, || plandiff::diff_all(&plans, &options));
        costs.push(Cost { is_refused: diffs.iter().any(Result::is_err), ..cost });
        let diffs: Vec<_> = diffs.iter().flatten().map(|diff| ("plan", diff)).collect();
        for &format in formats.iter().filter(|format| format.policy() == policy) {
            let (printer, mut out) = (Printer::new(format), Counter(0));
            let (outcome, cost) = measure(format.name(), || printer.write(&diffs, &mut out));
            costs.push(Cost { written: out.0, is_refused: outcome.is_err(), ..cost });
        }
    }
    costs
}

fn measure<T>(stage: &str, run: impl FnOnce() -> T) -> (T, Cost) {
    let mut result = None;
    let counts = allocation_counter::measure(|| result = Some(run()));
    let (stage, allocated, held) = (stage.to_owned(), counts.bytes_total, counts.bytes_max);
    (result.unwrap(), Cost { stage, allocated, held, written: 0, is_refused: false })
}

struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
