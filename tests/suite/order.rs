//! The trace of `path`, held against the same order run by SWI-Prolog.

use std::fmt::Write;
use std::process::Command;

use crate::support::{ROOT, Scratch, TIERS, finish, has_swipl};

fn assert_same_trace(rules: &str) {
    let scratch = Scratch::new().with("rules.pl", rules);
    let mut swipl = Command::new("swipl");
    swipl.args(["-q", "-g", "consult(rules), trace_path", "-t", "halt", &format!("{ROOT}/tests/data/order.pl")]);
    let expected = finish(swipl.current_dir(scratch.folder()), "").exits(0).stdout;
    for tier in TIERS {
        assert_eq!(scratch.run(&["rules.pl", "path", "--trace", "--tier", tier]).stdout, expected, "{tier}:\n{rules}");
    }
}

#[test]
fn bundled_puzzles_are_searched_in_the_promised_order() {
    for name in ["knight_any", "pancakes", "hanoi", "jugs", "river", "roads"].into_iter().filter(|_| has_swipl()) {
        assert_same_trace(&std::fs::read_to_string(format!("{ROOT}/rules/{name}.rules")).unwrap());
    }
}

/// Free moves, parallel moves, ties between integers and floats, and estimates that reopen states.
#[test]
fn random_graphs_are_searched_in_the_promised_order() {
    for seed in (0..12).filter(|_| has_swipl()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let costs = &["1", "2", "0", "3", "1.0", "0.5", "0.1"][..[1, 4, 7][seed as usize % 3]];
        let mut rules = String::from("start(0).\ngoal(24).\nunsafe(7).\n");
        for index in 0..80 {
            let (to, cost) = (random.u32(..25), random.choice(costs).unwrap());
            writeln!(rules, "move({}, {to}, m{index}, {cost}).", index % 24).unwrap();
        }
        for state in (0..25).filter(|_| seed % 2 == 0) {
            writeln!(rules, "heuristic({state}, _, {}).", random.choice(["0", "1", "2.0", "4"]).unwrap()).unwrap();
        }
        assert_same_trace(&rules);
    }
}
