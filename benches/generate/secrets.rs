//! A seeded plan full of secrets: each resource changes, has four, and holds copies of two.

use fastrand::Rng;
use serde_json::{Value, json};

use super::plan::Resource;

pub(crate) fn resources(count: usize) -> Vec<Resource> {
    let resource = |number| Resource {
        type_name: "demo_account",
        before: Some(values(number, 0)),
        after: values(number, 1),
    };
    (0..count).map(resource).collect()
}

/// Each revision rotates the password.
fn values(number: usize, revision: usize) -> Value {
    let rng = &mut Rng::with_seed(number as u64);
    let mut secret = || (0..24).map(|_| rng.alphanumeric()).collect::<String>();
    let (password, token) = (format!("{}{revision}", secret()), secret());
    json!({
        "name": format!("account-{number}"),
        "url": format!("postgres://app:{password}@db.example.com/app"),
        "header": format!("Bearer {token}"),
        "password": password,
        "token": token,
        "access_key": secret(),
        "recovery_code": secret(),
    })
}
