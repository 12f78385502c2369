//! Which old element is taken for which new one.

use serde_json::{Value, json};

use crate::support::{NOTHING, attributes, json, update};

fn list(before: Value, after: Value) -> Vec<String> {
    let [before, after] = [before, after].map(|value| json!({"v": value}));
    update(before, after).plan().outline()
}

fn set(before: Value, after: Value) -> Vec<String> {
    let [before, after] = [before, after].map(|value| json!({"v": value}));
    update(before, after).plan().schema(attributes(json!({"v": ["set", "dynamic"]}))).outline()
}

#[test]
fn equal_elements_are_paired_first() {
    let cases: [(_, _, &[&str]); 6] = [
        ("inserted in front", json!([0, 1, 2, 3]), &["+ v[0] = 0"]),
        ("removed from the middle", json!([1, 3]), &["- v[1] = 2"]),
        ("edited", json!([1, 9, 3]), &["~ v[1] = 2 -> 9"]),
        ("repeated", json!([1, 2, 3, 3]), &["+ v[3] = 3"]),
        ("the last goes first", json!([3, 1, 2]), &["> v[0] from 2"]),
        ("the first goes last", json!([2, 3, 1]), &["> v[2] from 0"]),
    ];
    for (why, after, expected) in cases {
        assert_eq!(list(json!([1, 2, 3]), after), expected, "{why}");
    }
}

#[test]
fn order_matters_in_a_list_and_not_in_a_set() {
    let orders = [[1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]];
    for order in orders {
        let moves = list(json!([1, 2, 3]), json!(order));
        assert!(!moves.is_empty() && moves.iter().all(|line| line.starts_with('>')), "{moves:?}");
        assert_eq!(set(json!([1, 2, 3]), json!(order)), NOTHING);
    }
}

#[test]
fn an_identifying_field_outweighs_similarity() {
    for field in ["name", "key", "id", "Sid"] {
        let before = json!([{field: "a", "x": 1, "y": 1}]);
        let after = json!([{field: "b", "x": 1, "y": 1}, {field: "a", "x": 2, "y": 2}]);
        for lines in [list(before.clone(), after.clone()), set(before, after)] {
            assert!(lines[0].starts_with("+ v[0] = "), "{field}: {lines:?}");
            assert_eq!(lines[1..], ["~ v[1].x = 1 -> 2", "~ v[1].y = 1 -> 2"], "{field}");
        }
    }
}

#[test]
fn kubernetes_objects_are_paired_by_kind_and_name() {
    let object = |kind, n| json!({"kind": kind, "metadata": {"name": "web"}, "spec": n});
    let lines = set(
        json!([object("Service", 1), object("Deployment", 2)]),
        json!([object("Deployment", 1), object("Service", 2)]),
    );
    assert_eq!(lines, ["~ v[0].spec = 2 -> 1", "~ v[1].spec = 1 -> 2"]);
}

#[test]
fn one_edit_in_a_set_is_one_change_though_the_element_sorts_elsewhere() {
    let rule = |cidr, port| json!({"cidr": [cidr], "from": port, "to": port, "protocol": "tcp"});
    let lines = set(
        json!([rule("10.1", 80), rule("10.2", 443), rule("10.3", 22)]),
        json!([rule("0.0", 22), rule("10.1", 80), rule("10.2", 443)]),
    );
    assert_eq!(lines, [r#"~ v[0].cidr[0] = "10.3" -> "0.0""#]);
}

#[test]
fn a_moved_element_has_a_record_for_the_move_and_one_for_its_edit() {
    let item = |name, size| json!({"name": name, "size": size});
    let before = json!({"v": [item("a", 1), item("b", 1), item("c", 1)]});
    let after = json!({"v": [item("c", 2), item("a", 1), item("b", 1)]});
    let expected = json!([
        {"path": ["v", 0], "before_path": ["v", 2], "action": "move"},
        {
            "path": ["v", 0, "size"], "before_path": ["v", 2, "size"],
            "action": "update", "before": 1, "after": 2,
        },
    ]);
    assert_eq!(json(&update(before, after).plan().diff())["resources"][0]["changes"], expected);
}

#[test]
fn a_list_too_long_to_pair_by_similarity_loses_no_change() {
    let side = |offset: usize| (0..3000).map(|n| json!({"a": n % 2, "b": n + offset})).collect();
    let lines = list(side(0), side(10_000)).concat();
    assert!((10_000..13_000).all(|n| lines.contains(&n.to_string())));
}
