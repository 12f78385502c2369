//! Real plans against their expected output. `UPDATE_EXPECTED=1` rewrites the files.

use std::{env, fs};

use plandiff::digest::Detail;
use plandiff::{Options, Policy, render};

use crate::support::corpus::{self, Case};
use crate::support::{anomalies, assert_absent, diff_of, every_format, review, terraform, text};

#[test]
fn the_terraform_format_is_as_expected() {
    check("terraform.txt", corpus::all(), |case| terraform(&case.diff(Policy::Terraform)));
}

#[test]
fn the_review_format_is_as_expected() {
    check("review.txt", corpus::all(), |case| review(&case.diff(Policy::Review), Detail::Folded));
}

#[test]
fn the_json_format_is_as_expected() {
    let names = [
        "aws-security-group-one-cidr",
        "core-actions-triggered",
        "core-sensitive-transitions",
        "helm-values-deep-key",
        "seed-helm3-crash",
    ];
    check("diff.json", names.map(corpus::case), |case| {
        text(|out| render::json(&case.diff(Policy::Review), None, out))
    });
}

fn check(file: &str, cases: impl IntoIterator<Item = Case>, render: impl Fn(&Case) -> String) {
    let mut faults = Vec::new();
    for case in cases {
        let actual = render(&case);
        if env::var_os("UPDATE_EXPECTED").is_some_and(|value| value == "1") {
            fs::write(case.folder.join(file), &actual).unwrap();
        }
        let expected = case.read(file);
        if actual != expected {
            let at = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
            let [found, wanted] = [&actual, &expected].map(|text| text.lines().nth(at));
            faults.push(format!("{}/{file}:{}\n- {wanted:?}\n+ {found:?}", case.name, at + 1));
        }
    }
    assert!(faults.is_empty(), "{}\nif this is meant, set UPDATE_EXPECTED=1", faults.join("\n"));
}

#[test]
fn no_secret_is_shown_with_or_without_schemas() {
    for case in corpus::all() {
        let (plan, secrets) = (case.plan(), case.secrets());
        let secrets: Vec<_> = secrets.iter().map(String::as_str).collect();
        assert!(!secrets.iter().any(|secret| format!("{plan:?}").contains(secret)));
        for options in [case.options(), Options::default()] {
            for policy in [Policy::Review, Policy::Terraform] {
                let diff = plandiff::diff(&plan, &options.clone().policy(policy)).unwrap();
                assert_absent(&diff, &secrets, &case.name);
            }
        }
    }
}

#[test]
fn threads_key_order_and_white_space_do_not_change_the_output() {
    for case in corpus::all() {
        let printed = case.read("plan.json");
        let expected = every_format(&diff_of(printed.clone()));
        let parallel = plandiff::diff(&case.plan(), &Options::default().parallel(true)).unwrap();
        assert_eq!(every_format(&parallel), expected, "{} on threads", case.name);
        assert_eq!(every_format(&diff_of(reversed(&printed))), expected, "{} reversed", case.name);
    }
}

/// Returns JSON with the keys of every object in falling order, and with more white space.
fn reversed(json: &str) -> String {
    use serde_json::value::RawValue;
    type Object<'a> = std::collections::BTreeMap<String, &'a RawValue>;

    if json.starts_with('{') {
        let members = serde_json::from_str::<Object<'_>>(json).unwrap().into_iter().rev();
        let members = members.map(|(key, value)| {
            format!("{} : {}", serde_json::Value::from(key), reversed(value.get()))
        });
        format!("{{\r\n{}\r\n}}", members.collect::<Vec<_>>().join(",\r\n\t"))
    } else if json.starts_with('[') {
        let elements: Vec<&RawValue> = serde_json::from_str(json).unwrap();
        let elements: Vec<_> = elements.iter().map(|element| reversed(element.get())).collect();
        format!("[ {} ]", elements.join(" , "))
    } else {
        json.to_owned()
    }
}

#[test]
fn the_plan_that_crashed_terraform_shows_its_drift() {
    let diff = corpus::case("seed-helm3-crash").diff(Policy::Review);
    assert_eq!(anomalies(&diff), ["path_step at metadata"]);
    assert_eq!(diff.drift[0].address, "helm_release.sonarqube");
    assert!(diff.drift[0].root().get("metadata").unwrap().is_noteworthy());
}
