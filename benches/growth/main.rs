//! Prints how many times longer the command takes on ten times the input. Linear is 10.

mod shapes;
#[path = "../timing/mod.rs"]
mod timing;

use std::fs;
use std::path::Path;

use shapes::Input;
use timing::{FORMATS, Outcome};

/// How many items the smaller input has.
const ITEMS: usize = 3000;
const RUNS: usize = 3;

fn main() -> Outcome {
    let items = if timing::is_measuring() { ITEMS } else { 10 };
    let folder = tempfile::tempdir()?;
    timing::head(&["Shape"], &["Slowest run"])?;
    for (name, shape) in shapes::ALL {
        let small = times(&shape(items), folder.path())?;
        let large = times(&shape(10 * items), folder.path())?;
        let mut cells = vec![(*name).to_owned()];
        cells.extend(large.iter().zip(small).map(|(large, small)| format!("{:.1}", large / small)));
        cells.push(format!("{:.2} s", large.into_iter().fold(0.0, f64::max)));
        timing::row(&cells)?;
    }
    Ok(())
}

/// Returns the seconds for each format.
fn times(input: &Input, folder: &Path) -> Outcome<Vec<f64>> {
    fs::write(folder.join("plan.json"), input.plan.to_string())?;
    fs::write(folder.join(".plandiff.toml"), &input.config)?;
    timing::medians(&mut FORMATS.map(|format| timing::plandiff(folder, format)), RUNS)
}
