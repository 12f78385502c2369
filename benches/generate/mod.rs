//! Seeded plans, with the proportions of real ones.

mod crd;
mod fleet;
mod plan;
mod secrets;

use serde_json::{Value, json};

use crd::Scenario;
use plan::Resource;

/// A plan and its schemas, as Terraform would print them.
pub(crate) struct Sample {
    pub(crate) name: &'static str,
    pub(crate) plan: Vec<u8>,
    pub(crate) schemas: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) enum Size {
    Small,
    Large,
}

/// Makes each plan only when it is asked for, as the large ones take much memory.
pub(crate) fn samples(size: Size) -> impl Iterator<Item = Sample> {
    let (crds, resources) = match size {
        Size::Small => (1, 20),
        Size::Large => (33, 5000),
    };
    let crds = Scenario::ALL.into_iter().map(move |(name, it)| (name, manifests(it, crds)));
    let fleet = std::iter::once_with(move || ("fleet", fleet::resources(resources)));
    let secrets = std::iter::once_with(move || ("secrets", secrets::resources(2 * resources)));
    crds.chain(fleet).chain(secrets).map(|(name, resources)| Sample {
        name,
        plan: plan::plan(&resources),
        schemas: plan::schemas(&resources),
    })
}

/// Returns CRDs as the Kubernetes provider holds them: as written, and again as computed.
fn manifests(scenario: Scenario, count: usize) -> Vec<Resource> {
    let twice = |manifest: Value| json!({"manifest": manifest, "object": manifest});
    let resource = |(old, new): (Option<Value>, Value)| Resource {
        type_name: "demo_manifest",
        before: old.map(twice),
        after: twice(new),
    };
    scenario.manifests(count).into_iter().map(resource).collect()
}
