//! Counted lists whose elements change places.

use plandiff::causes::{Element, really_destroyed};
use plandiff::tree::Diff;
use serde_json::{Value, json};

use super::world::{World, change, moved};
use crate::support::json;

/// Returns the plan in which `attribute` goes from one list of words to another, in place.
fn list(address: &str, attribute: &str, old: &str, new: &str) -> Diff {
    let (old, new): (Vec<_>, Vec<_>) = (old.split(' ').collect(), new.split(' ').collect());
    let positions = 0..old.len().max(new.len());
    let world = positions.fold(World::default(), |world, at| {
        // An update keeps the id that the object was created with.
        let side = |word: Option<_>| {
            word.map_or(Value::Null, |word| json!({"id": old.get(at), attribute: word}))
        };
        let address = address.replace('*', &at.to_string());
        world.with(change(&address, side(old.get(at)), side(new.get(at))), &[])
    });
    world.diff()
}

fn described(diff: &Diff) -> String {
    let position = |address: &str| address.chars().filter(char::is_ascii_digit).collect::<String>();
    let signed = |sign, it: &Element| format!("{sign}{}", it.name.as_deref().unwrap());
    let parts = diff.shifts.iter().flat_map(|shift| {
        let moves =
            shift.moves.iter().map(|it| format!("{}>{}", position(&it.from), position(&it.to)));
        let left = shift.left.iter().map(|it| signed('-', it));
        left.chain(shift.joined.iter().map(|it| signed('+', it))).chain(moves)
    });
    parts.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_element_that_left_or_joined_is_named() {
    let cases = [
        ("one leaves", "name", "ana ben cho dev", "ana cho dev", "-ben 2>1 3>2"),
        ("one joins", "name", "ana cho", "ana ben cho", "+ben 1>2"),
        ("one leaves and one joins", "name", "ana ben cho", "ben cho dev", "-ana +dev 1>0 2>1"),
        ("no names, but the length changes", "size", "s m l", "m l", "-s 1>0 2>1"),
        ("the last leaves", "name", "ana ben", "ana", ""),
        ("a swap", "name", "ana ben", "ben ana", ""),
        ("two upgrades", "version", "v1 v2", "v2 v3", ""),
        ("past one that stays", "size", "s l", "l l s", ""),
    ];
    for (why, attribute, old, new, expected) in cases {
        assert_eq!(described(&list("demo_x.u[*]", attribute, old, new)), expected, "{why}");
    }
}

#[test]
fn a_counted_module_shifts_too() {
    let diff = list("module.m[*].demo_x.u", "name", "ana ben cho", "ben cho");
    assert_eq!(described(&diff), "-ana 1>0 2>1");
    assert_eq!(diff.shifts[0].list, "module.m[*].demo_x.u");
}

#[test]
fn it_is_not_the_last_that_goes_and_no_block_is_offered() {
    let diff = list("demo_x.u[*]", "name", "ana ben cho", "ana cho");
    let destroyed: Vec<_> = really_destroyed(&diff).map(|change| &change.address).collect();
    assert_eq!(destroyed, ["demo_x.u[1]"]);
    let expected = "# No renames were found.\n\n\
        # The elements of demo_x.u[*] shift, which no block can repair.\n";
    assert_eq!(moved(&diff), expected);

    let document = json(&diff);
    let left = json!([{"address": "demo_x.u[1]", "name": "ben"}]);
    assert_eq!(document["shifts"], json!([{"from": "demo_x.u[2]", "to": "demo_x.u[1]"}]));
    assert_eq!(
        document["shifted_lists"],
        json!([{"address": "demo_x.u[*]", "left": left, "joined": []}])
    );
}
