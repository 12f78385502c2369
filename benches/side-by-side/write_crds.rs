//! Writes generated CRDs for Terraform to plan: `write_crds FOLDER COUNT`.
//!
//! Each scenario gets a folder with `old.json` and `new.json`, two lists of manifests.

#[path = "../generate/crd.rs"]
mod crd;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, count] = arguments.as_slice() else {
        return Err("usage: write_crds FOLDER COUNT".into());
    };
    for (name, scenario) in crd::Scenario::ALL {
        let (old, new): (Vec<_>, Vec<_>) = scenario.manifests(count.parse()?).into_iter().unzip();
        let old: Vec<_> = old.into_iter().flatten().collect();
        let folder = Path::new(folder).join(name);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("old.json"), serde_json::to_vec(&old)?)?;
        fs::write(folder.join("new.json"), serde_json::to_vec(&new)?)?;
    }
    Ok(())
}
