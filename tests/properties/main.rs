//! The fuzz targets as seeded, quick tests. `fuzz/` runs the same code under libFuzzer.

#![cfg(test)]
#![expect(unreachable_pub, reason = "the targets are public in the fuzz crate")]

mod check;
mod generate;
mod stretch;
mod targets;

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use plandiff::digest::Detail;

type Target = fn(&[u8]);

/// How many inputs each test tries, unless `PLANDIFF_CASES` says.
const CASES: u64 = 50;

#[test]
fn well_formed_plans() {
    on_random_bytes(targets::well_formed);
}

#[test]
fn confused_plans() {
    on_random_bytes(targets::confused);
}

#[test]
fn documents_in_strings() {
    on_random_bytes(targets::documents);
}

#[test]
fn broad_edits() {
    on_random_bytes(targets::broad);
}

#[test]
fn broad_edits_make_every_claim_that_stands_for_many_values() {
    let review = |seed| {
        let plan = plandiff::Plan::parse(generate::Case::broad(&bytes(seed)).plan().to_string());
        let diff = plandiff::diff(&plan.unwrap(), &plandiff::Options::default()).unwrap();
        format!("{:?}", plandiff::digest::Digest::new(&[("", &diff)], Detail::Folded).sections)
    };
    let claims: String = (0..CASES).map(review).collect();
    for claim in ["Each(", "Shifted", "Reworded", "Respaced(Spacing", "Folded(Default", "Parts"] {
        assert!(claims.matches(claim).count() >= 2, "{claim} is hardly made");
    }
}

#[test]
fn secrets_that_flow() {
    on_random_bytes(targets::flows);
}

#[test]
fn many_values_beneath_a_long_name() {
    on_random_bytes(targets::stretched);
}

#[test]
fn real_plans_whole_and_damaged() {
    on_real_files("plan.json", targets::raw_plan);
}

#[test]
fn real_schemas_whole_and_damaged() {
    on_real_files("schema.json", targets::raw_schema);
}

#[test]
fn past_findings_stay_fixed() {
    for kind in ["well_formed", "confused"] {
        for folder in listed(&corpus("findings").join(kind)) {
            let [plan, schema] =
                ["plan.json", "schema.json"].map(|it| fs::read(folder.join(it)).ok());
            let replay = |plan: &[u8]| check::finding(plan, schema.clone(), kind == "well_formed");
            run(&folder.display().to_string(), replay, &plan.unwrap());
        }
    }
}

fn on_random_bytes(target: Target) {
    for seed in 0..cases() {
        run(&format!("seed {seed}"), target, &bytes(seed));
    }
}

fn bytes(seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes = vec![0; rng.usize(..2000)];
    rng.fill(&mut bytes);
    bytes
}

/// Tries each small file as it is, and then with one value or key in place of another.
fn on_real_files(name: &str, target: Target) {
    let folders = listed(&corpus("plans"));
    let files = folders.iter().filter_map(|folder| fs::read(folder.join(name)).ok());
    let files: Vec<_> = files.filter(|bytes| bytes.len() < 16 << 10).collect();
    assert!(!files.is_empty(), "the corpus has no small {name}");
    for (seed, file) in (0..cases()).zip(files.iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let mut pieces: Vec<_> = file.split(|&byte| byte == b'"').collect();
        if seed >= files.len() as u64 {
            let mut string = || rng.usize(..pieces.len() / 2) * 2 + 1;
            let (from, to) = (string(), string());
            pieces[to] = pieces[from];
        }
        run(&format!("seed {seed}"), target, &pieces.join(&b'"'));
    }
}

/// A thread's name is in the message of its panic, which so names the input.
fn run(name: &str, target: impl Fn(&[u8]) + Sync, bytes: &[u8]) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name(name.to_owned());
        let outcome = thread.spawn_scoped(scope, || target(bytes)).unwrap().join();
        assert!(outcome.is_ok(), "{name} fails");
    });
}

fn cases() -> u64 {
    std::env::var("PLANDIFF_CASES").map_or(CASES, |cases| cases.parse().unwrap())
}

fn corpus(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(folder)
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
}
