//! Random configurations, planned by a model of Terraform, in which the truth is known.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use plandiff::causes::{Verdict, cascade};
use serde_json::{Value, json};

use super::world::{UNKNOWN, World, change, gone, new};

const SEEDS: u64 = 200;

/// A resource with a `size`, and a `parent` that it takes from an earlier resource.
struct Model {
    id: String,
    /// The earlier resource, and which of its attributes is used.
    parent: Option<(usize, &'static str)>,
    references: String,
    /// Every earlier resource that it depends on, though it may not use them.
    dependencies: BTreeSet<usize>,
    /// The attributes that cannot change in place.
    forcing: Vec<&'static str>,
}

fn address(at: usize) -> String {
    format!("demo_x.n{at}")
}

fn models(rng: &mut Rng) -> Vec<Model> {
    let mut models = Vec::<Model>::new();
    for at in 0..rng.usize(2..12) {
        let mut pick = || (at > 0).then(|| (rng.usize(..at), ["id", "id", "size"][rng.usize(..3)]));
        let (parent, decoy) = (pick(), pick());
        let spell = |it: Option<(usize, &str)>| {
            it.map_or(String::new(), |(at, name)| format!("{}.{name}", address(at)))
        };
        let references = match rng.usize(..3) {
            0 => "local.parent".to_owned(),
            1 => format!("var.flag {} {}", spell(parent), spell(decoy)),
            _ => spell(parent),
        };
        let direct = parent.into_iter().chain(decoy).map(|(at, _)| at);
        let dependencies =
            direct.flat_map(|at| models[at].dependencies.iter().copied().chain([at]));
        models.push(Model {
            id: format!("x-{:016x}", rng.u64(..)),
            parent,
            references,
            dependencies: dependencies.collect(),
            forcing: ["size", "parent"].into_iter().filter(|_| rng.usize(..3) > 0).collect(),
        });
    }
    models
}

/// Returns the value of each resource once the `size` of some is edited.
fn values(models: &[Model], edited: &[usize]) -> Vec<Value> {
    let before = if edited.is_empty() { Vec::new() } else { values(models, &[]) };
    let mut after = Vec::<Value>::new();
    for (at, model) in models.iter().enumerate() {
        let size = if edited.contains(&at) { "large" } else { "small" };
        let parent = model.parent.map(|(at, name)| after[at][name].clone());
        let mut value = json!({"id": model.id, "size": size, "parent": parent});
        if before.get(at).is_some_and(|old| model.forcing.iter().any(|it| old[it] != value[it])) {
            value["id"] = UNKNOWN.into();
        }
        after.push(value);
    }
    after
}

#[test]
fn no_cause_is_false_and_most_are_found() {
    let (mut found, mut truths) = (0, 0);
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let models = models(rng);
        let edited: Vec<_> =
            (0..models.len()).filter(|&at| at == 0 || rng.usize(..4) == 0).collect();
        let (before, after) = (values(&models, &[]), values(&models, &edited));
        let mut world = World::default();
        for (at, model) in models.iter().enumerate() {
            let mut entry = change(&address(at), before[at].clone(), after[at].clone());
            if after[at]["id"] == UNKNOWN {
                let forcing = model.forcing.iter().filter(|it| before[at][it] != after[at][it]);
                entry = entry.replaced_by(forcing.map(|name| json!([name])).collect());
            }
            let dependencies: Vec<_> = model.dependencies.iter().map(|&at| address(at)).collect();
            let dependencies: Vec<_> = dependencies.iter().map(String::as_str).collect();
            world = world.declared(
                entry,
                json!({"size": 0, "parent": model.references}),
                &dependencies,
            );
        }
        let diff = world.diff();
        assert_eq!(cascade(&diff).len(), diff.resources.len(), "seed {seed}");

        for change in &diff.resources {
            let at = (0..models.len()).find(|&at| address(at) == change.address).unwrap();
            let reaches =
                |&&root: &&usize| root != at && values(&models, &[root])[at] != before[at];
            let roots: Vec<_> = edited.iter().filter(reaches).map(|&root| address(root)).collect();
            let cause = &change.cause;
            let wrong = if edited.contains(&at) { Verdict::Follows } else { Verdict::Own };
            assert_ne!(cause.verdict, wrong, "seed {seed}: {}", change.address);
            assert!(cause.roots.iter().all(|it| roots.contains(it)), "seed {seed}: {cause:?}");
            (found, truths) = (found + cause.roots.len(), truths + roots.len());
        }
    }
    assert!(found * 3 > truths * 2, "{found} of {truths}");
}

#[test]
fn no_rename_is_false_and_every_named_one_is_found() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (models, mut world) = (models(rng), World::default());
        // By old address: the new one, and whether it must be found.
        let mut truth = BTreeMap::new();
        for (at, model) in models.iter().enumerate() {
            let parent = model.parent.map(|(at, _)| at).filter(|_| rng.bool());
            let name = (parent.is_none() || rng.bool()).then(|| format!("name-{at}"));
            let new_name = if name.is_some() && rng.usize(..4) == 0 {
                Some(format!("other-{at}"))
            } else {
                name.clone()
            };
            let lineage = parent
                .map_or(Some(true), |parent| truth.get(&address(parent)).map(|it: &(_, _)| it.1));
            if let Some(is_sure) = lineage.filter(|_| name == new_name) {
                truth.insert(address(at), (format!("demo_x.new{at}"), is_sure && name.is_some()));
            }
            // Nameless children of one parent would be interchangeable, so each has its own size.
            let before = json!({"id": model.id, "name": name, "size": at, "parent": parent.map(|at| &models[at].id)});
            let after = json!({"id": UNKNOWN, "name": new_name, "size": at, "parent": parent.map(|_| UNKNOWN)});
            let arguments = json!({"parent": parent.map(|at| format!("demo_x.new{at}.id"))});
            world = world.with(gone(&address(at), before), &[]);
            world = world.declared(new(&format!("demo_x.new{at}"), after), arguments, &[]);
        }
        for rename in world.diff().renames {
            assert_eq!(truth.remove(&rename.from).map(|it| it.0), Some(rename.to), "seed {seed}");
        }
        assert!(truth.values().all(|(_, is_sure)| !is_sure), "seed {seed}: missed {truth:?}");
    }
}
