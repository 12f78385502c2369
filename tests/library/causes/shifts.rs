//! Counted lists whose elements change places.

use plandiff::causes::Element;
use plandiff::tree::Diff;
use serde_json::{Value, json};

use super::world::{World, change, gone, moved, new, renames};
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

#[test]
fn what_stays_at_its_position_can_speak_against_a_shift() {
    let cases = [
        ("another name", ("size", "filename"), ["primary", "replica"], false),
        ("nameless, and another value", ("size", "disk"), ["ssd", "hdd"], false),
        ("nameless, and the same value", ("size", "disk"), ["ssd", "ssd"], true),
        ("named, with the port of its position", ("name", "port"), ["80", "81"], true),
        ("named, in another zone", ("name", "zone"), ["east", "west"], false),
    ];
    for (why, (edited, kept), [first, second], is_shift) in cases {
        let [small, large] = ["small", "large"].map(|it| json!({edited: it, kept: first}));
        let last = |value| json!({edited: value, kept: second});
        let shorter = [
            change("demo_x.u[0]", small.clone(), large.clone()),
            gone("demo_x.u[1]", last("large")),
        ];
        let longer = [change("demo_x.u[0]", small, large), new("demo_x.u[1]", last("small"))];
        for [one, other] in [shorter, longer] {
            for declared in ["demo_x.u", "demo_x.other"] {
                let world = World::default().block("", declared, json!({edited: 0, kept: 0}));
                let diff = world.with(one.clone(), &[]).with(other.clone(), &[]).diff();
                assert_eq!(diff.shifts.len(), usize::from(is_shift), "{why}");
            }
        }
    }
}

#[test]
fn an_element_that_is_renamed_does_not_leave() {
    let named = |name| json!({"name": name});
    let diff = World::default()
        .with(change("demo_x.u[0]", named("ana"), named("ben")), &[])
        .with(gone("demo_x.u[1]", named("ben")), &[])
        .with(gone("demo_x.u[2]", named("dan")), &[])
        .with(new("demo_x.dan", named("dan")), &[])
        .diff();
    assert_eq!(described(&diff), "-ana 1>0");
    assert_eq!(renames(&diff), ["demo_x.u[2] > demo_x.dan"]);
}
