//! Times the command on large plans, as a share of building a `serde_json::Value` of them.

mod generate;
mod timing;

use std::hint::black_box;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs, iter, mem};

use serde_json::Value;

use generate::{Sample, Size};
use timing::{FORMATS, Outcome};

const RUNS: usize = 7;

/// Makes this program the yardstick, so that both sides pay for starting a process.
const AS_YARDSTICK: &str = "--yardstick";

fn main() -> Outcome {
    if env::args().any(|argument| argument == AS_YARDSTICK) {
        for file in ["plan.json", "schema.json"] {
            // plandiff does not free its diff either.
            mem::forget(black_box(serde_json::from_slice::<Value>(&fs::read(file)?)?));
        }
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    timing::head(&["Plan", "Size", "Yardstick"], &["Peak memory", "In UTF-16"])?;
    let size = if timing::is_measuring() { Size::Large } else { Size::Small };
    let (mut product, mut count) = (1.0, 0.0);
    for sample in generate::samples(size) {
        product *= measure(&sample, folder.path())?;
        count += 1.0;
    }
    let mean = f64::powf(product, 1.0 / count);
    Ok(writeln!(io::stdout(), "\nThe geometric mean for `review` is {mean:.2}.")?)
}

/// Prints a plan's row, and returns the share for its review.
fn measure(sample: &Sample, folder: &Path) -> Outcome<f64> {
    fs::write(folder.join("plan.json"), &sample.plan)?;
    fs::write(folder.join("schema.json"), &sample.schemas)?;
    let mut yardstick = Command::new(env::current_exe()?);
    yardstick.current_dir(folder).arg(AS_YARDSTICK);
    let formats = FORMATS.map(|format| plandiff(folder, format));
    let mut commands: Vec<_> = iter::once(yardstick).chain(formats).collect();
    let times = timing::medians(&mut commands, RUNS)?;
    let [yardstick, formats @ ..] = times.as_slice() else { return Err("nothing was run".into()) };

    let mut cells = vec![
        format!("`{}`", sample.name),
        format!("{} MiB", sample.plan.len() >> 20),
        format!("{:.0} ms", yardstick * 1000.0),
    ];
    cells.extend(formats.iter().map(|time| format!("{:.2}", time / yardstick)));
    cells.push(peak_memory(folder)?);
    let units = iter::once(0xfeff).chain(str::from_utf8(&sample.plan)?.encode_utf16());
    fs::write(folder.join("plan.json"), units.flat_map(u16::to_le_bytes).collect::<Vec<_>>())?;
    cells.push(peak_memory(folder)?);
    timing::row(&cells)?;
    Ok(formats.first().ok_or("nothing was run")? / yardstick)
}

fn plandiff(folder: &Path, format: &str) -> Command {
    let mut command = timing::plandiff(folder, format);
    command.args(["--schema", "schema.json"]);
    command
}

/// Asks GNU time for the most memory that a review holds.
fn peak_memory(folder: &Path) -> Outcome<String> {
    let review = plandiff(folder, "review");
    let mut time = Command::new("time");
    time.current_dir(folder).arg("--format=%M").arg(review.get_program()).args(review.get_args());
    let kibibytes: u64 = timing::run(&mut time)?.trim().parse()?;
    Ok(format!("{} MiB", kibibytes >> 10))
}
