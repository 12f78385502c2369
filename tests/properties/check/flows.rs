//! A secret is hidden wherever it flows, and nothing is hidden where it does not.

use plandiff::tree::Diff;
use plandiff::{Filter, Options, Plan};

use super::{POLICIES, formats, leaks};
use crate::generate::{Flow, ORDINARY};

pub(crate) fn flow(flow: &Flow) {
    let plans: Vec<_> =
        flow.plans.iter().map(|plan| Plan::parse(plan.to_string()).unwrap()).collect();
    let shown = || flow.plans.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    for policy in POLICIES {
        let [hidden, open] = [false, true].map(|show_sensitive| {
            let options = Options::default().policy(policy).show_sensitive(show_sensitive);
            plandiff::diff_all(&plans, &options).pop().unwrap().unwrap()
        });
        // Junk may turn a reference into a literal, and an ordinary word there is no copy.
        let words = if flow.is_confused { &[][..] } else { &[ORDINARY] };
        for text in texts(&hidden, &Filter::default().exclude(flow.bystander)) {
            let is_leak = leaks::reveals_a_secret(&text) || leaks::reveals(&text, words);
            assert!(!is_leak, "a secret is shown:\n{text}\n{}", shown());
        }
        let bystander = Filter::default().only(flow.bystander);
        let is_untouched = texts(&hidden, &bystander) == texts(&open, &bystander);
        assert!(is_untouched || flow.is_confused, "a bystander loses a value:\n{}", shown());
    }
}

fn texts(diff: &Diff, filter: &Filter) -> Vec<String> {
    let mut diff = diff.clone();
    filter.apply(&mut diff);
    formats::whole(&diff).into_iter().map(|output| output.text).collect()
}
