//! What must hold of a plan that once failed a target. It has no model, but its JSON lasts.

use plandiff::{Options, Plan, Schemas};

use super::{POLICIES, any_input, formats, inert, leaks, sound_output};

#[allow(dead_code, reason = "only the tests replay findings, and not the fuzz targets")]
pub(crate) fn finding(plan: &[u8], schema: Option<Vec<u8>>, is_well_formed: bool) {
    any_input(plan);
    let Ok(plan) = Plan::parse(plan) else { return };
    let schemas = schema.and_then(|schema| Schemas::parse(schema).ok()).unwrap_or_default();
    let options = Options::default().schemas(schemas);
    for policy in POLICIES {
        let options = options.clone().policy(policy);
        let diff = plandiff::diff(&plan, &options).unwrap();
        assert!(!is_well_formed || diff.anomalies.is_empty(), "{:?}", diff.anomalies);
        leaks::none_in("Debug", &format!("{diff:?}"));
        for output in sound_output(&diff, None, &options) {
            leaks::none_in(output.name, &output.text);
        }
    }
    let itself = plandiff::compare(&plan, &plan, &options).unwrap();
    assert!(itself.different.is_empty(), "a plan differs from itself: {itself:?}");
    formats::of_comparison(&itself).iter().for_each(inert::check);
}
