//! `distances`.

use serde_json::json;

use crate::support::{Scratch, TIERS, kdsearch};

#[test]
fn the_board_is_the_knights_table() {
    let table = kdsearch(&["knight", "table", "8x8", "3,3"]).stdout;
    for tier in TIERS {
        kdsearch(&["knight8x8", "distances", "28", "--tier", tier]).exits(0).prints(&table);
    }
}

#[test]
fn layers_are_given_for_unit_costs_whether_or_not_moves_are_named() {
    // The published numbers of stacks of 7 pancakes that take each number of flips.
    assert_eq!(
        kdsearch(&["pancakes", "distances", "--json"]).json()["layers"],
        json!([1, 6, 30, 149, 543, 1357, 1903, 1016, 35])
    );
    let weighted = kdsearch(&["roads", "distances", "--json"]).json();
    assert_eq!((weighted.get("layers"), &weighted["histogram"][1]), (None, &json!({ "distance": 5, "states": 1 })));
}

#[test]
fn the_list_has_each_state_at_its_least_cost() {
    let scratch = Scratch::new().with("t.pl", "move(a, 'B\"', x, 9). move(a, c, y, 1). move(c, 'B\"', z, 1.5).");
    assert_eq!(scratch.run(&["t.pl", "distances", "a", "--list"]).exits(0).stdout, "a\t0\nc\t1\n'B\"'\t2.5\n");
    let listed = scratch.run(&["t.pl", "distances", "a", "--list", "--json"]).json();
    assert_eq!(
        (&listed["states"], &listed["distances"][2]),
        (&json!(3), &json!({ "state": "'B\"'", "distance": 2.5 }))
    );
}

#[test]
fn a_stop_still_gives_the_nearest_states() {
    for (limit, states) in [("0", 0), ("3", 3)] {
        let stopped =
            kdsearch(&["knight8x8", "distances", "--list", "--json", "--max-expanded", limit]).exits(3).json();
        assert_eq!((&stopped["outcome"], stopped["distances"].as_array().unwrap().len()), (&json!("stopped"), states));
    }
}

#[test]
fn an_error_half_way_still_closes_the_json() {
    let scratch = Scratch::new().with("t.pl", "move(0, 1). board(1, 2). square(N, 0, Col) :- Col is N // (1 - N).");
    let failed = scratch.run(&["t.pl", "distances", "0", "--list", "--json", "--svg", "t.svg"]).exits(2).json();
    assert_eq!((&failed["outcome"], &failed["distances"][0]["state"]), (&json!("error"), &json!("0")));
}
