//! Models as they are printed, proved closed and kept.

use std::sync::Arc;

use super::{Transcribe, program, task};
use crate::engine::Machine;
use crate::model::graph::Condition;
use crate::model::{Model, Obstacle};
use crate::problem::compiled::{ClosedRules, Method, Models, closed_rules, explain};
use crate::problem::{Request, Task, Tier, tier};
use crate::term::Term;

fn closed(text: &str) -> Result<Arc<ClosedRules>, Obstacle> {
    closed_rules(&task(text, Tier::Auto, Method::default()))
}

fn printed(text: &str) -> String {
    explain(&task(text, Tier::Auto, Method::default())).unwrap().text.unwrap()
}

const JUG: &str = "start(0-0). goal(4-_).
move(L-S, 5-S, fill, 1) :- L < 5.
move(L-S, M-T, pour(P), P) :- P is min(L, 3 - S), P > 0, M is L - P, T is S + P.
move(L-S, L-0, empty, 1) :- S > 0.";

#[test]
fn arithmetic_is_printed_as_guarded_rules() {
    snapbox::assert_data_eq!(printed(JUG), snapbox::file!["snapshots/jug.txt"]);
}

#[test]
fn rearrangements_are_printed_with_their_invariants() {
    let tiles = "start(0-[0,1,2]). goal(none).
        move(B-T, C-U) :- member(D, [-1, 1]), C is B + D, nth0(C, T, X), maplist(trade(X), T, U).
        trade(X, X, 0) :- !. trade(X, 0, X) :- !. trade(_, Y, Y).";
    let tiles = tiles.replace("nth0(C", "C >= 0, nth0(C");
    snapbox::assert_data_eq!(printed(&tiles), snapbox::file!["snapshots/tiles.txt"]);
}

#[test]
fn shapes_atoms_and_bails_are_printed() {
    let text = "start(shut). goal(none).
        move(shut, open(0)).
        move(open(N), open(M)) :- N < 3, M is N + 1.
        move(open(3), shut) :- writeln(slam).";
    snapbox::assert_data_eq!(printed(text), snapbox::file!["snapshots/door.txt"]);
}

#[test]
fn the_verifier_finds_each_broken_statement() {
    let model = closed(JUG).unwrap().model.clone();
    assert_eq!(model.verify(), Ok(()));
    type Breakage = fn(&mut Model);
    let breakages: [(Breakage, &str); 5] = [
        (|model| Arc::make_mut(&mut model.moves[0]).rules[0].effect.tag = 9, "a move leads to a known shape"),
        (
            |model| Arc::make_mut(&mut model.moves[0]).rules[0].effect.codes.clear(),
            "a move gives a code for each field",
        ),
        (|model| Arc::make_mut(&mut model.moves[0]).fields.truncate(1), "there is a value for each field"),
        (
            |model| Arc::make_mut(&mut model.moves[0]).rules[0].effect.fits = Condition::FALSE,
            "the moves of a closed model always fit",
        ),
        (|model| model.moves.clear(), "a closed model has moves for every shape"),
    ];
    for (breakage, statement) in breakages {
        let mut broken = model.clone();
        breakage(&mut broken);
        assert_eq!(broken.verify(), Err(statement));
    }
}

#[test]
fn a_bound_far_from_the_start_closes_a_model() {
    assert!(closed("start(0). goal(none). move(N, M) :- M is N + 1, M < 5000000.").is_ok());
    assert!(closed("start(0). goal(none). move(N, M) :- N // 10 < 99, M is N + 10.").is_ok());
    assert!(closed("start(0-0). goal(none). move(X-Y, U-Y) :- X =\\= 9, U is X + 1. move(X-Y, Y-X).").is_ok());
}

#[test]
fn a_way_out_however_rare_leaves_a_model_open() {
    for way_out in [
        "move(N, M) :- M is N + 1.",
        "move(99999, _) :- throw(rare).",
        "move(99999, 0) :- assertz(seen).",
        "move(N, 0) :- _ is 1 // (N - 77777).",
        "move(77777, 0.5). move(0.5, 1 << 62). move(1 << N, f(1 << N)). move(f(X), f(f(X))).",
    ] {
        let text = format!("start(0). goal(none). move(N, M) :- integer(N), M is N + 1, M < 100000. {way_out}");
        assert!(closed(&text).is_err(), "{way_out}");
    }
}

#[test]
fn the_fingerprint_follows_the_moves_and_not_their_wording() {
    let fingerprint = |text: &str| closed(text).unwrap().fingerprint().unwrap();
    assert_eq!(fingerprint(JUG), fingerprint(&format!("% A comment.\n\nother(zebra).\n{JUG}")));
    assert_ne!(fingerprint(JUG), fingerprint(&JUG.replace("S > 0", "S > 1")));
}

#[test]
fn the_fingerprint_covers_every_fact_and_every_member() {
    let fingerprint = |text: String| closed(&format!("goal(none). {text}")).unwrap().fingerprint().unwrap();
    let doors = |is_open: &dyn Fn(u32) -> bool| {
        let door = |room| format!("door({room}, {}).\n", u8::from(is_open(room)));
        let moves = "start(0). move(A, B) :- door(A, D), B is (A + D + 1) mod 2048.";
        fingerprint((0..2048).map(door).chain([moves.into()]).collect())
    };
    let is_odd = |room: u32| room.count_ones() % 2 == 1;
    assert_ne!(doors(&is_odd), doors(&|room| is_odd(room) || room == 1536));
    assert_ne!(doors(&is_odd), doors(&|room| !is_odd(room)));
    let picking =
        |last| fingerprint(format!("start([]). move(S, N) :- member(X, [a, b, {last}]), ord_add_element(S, X, N)."));
    assert_ne!(picking("c"), picking("d"));
}

#[test]
fn floats_are_printed_as_floats_though_their_bits_are_those_of_atoms() {
    let text = "start(0). goal(none). move(N, M, a, C) :- N < 1000, N * 2.000001 < 900, M is N + 1, C is N / 2.0.
        move(N, 0, b, C) :- N < 3, nth0(N, [2.0000001, 2.0, 7.5], C).";
    let printed = printed(text);
    assert!(["2.000001)", "2.0)", "then 2.0000001 else"].iter().all(|float| printed.contains(float)), "{printed}");
    closed(text).unwrap().fingerprint().unwrap();
}

#[test]
fn threads_share_a_closed_model() {
    let rules = closed("start(0). goal(none). move(N, M) :- member(D, [1, 7]), M is (N + D) mod 100.").unwrap();
    let neighbours = |number| {
        let (layout, mut keys) = (&rules.model.layout, Vec::new());
        rules.neighbours::<1>(&layout.pack(&Term::Integer(number)).unwrap(), &mut keys);
        keys.iter().map(|key| layout.unpack(key)).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        for number in [3, 95, 99] {
            scope
                .spawn(move || assert_eq!(neighbours(number), [1, 7].map(|step| Term::Integer((number + step) % 100))));
        }
    });
}

#[test]
fn loaded_rules_compile_once_until_their_clauses_change() {
    let loaded = program(":- dynamic step/1. step(1). goal(none). move(N, M) :- step(D), M is (N + D) mod 50.");
    let models = Models::default();
    let run = |machine: Machine, start| {
        let request = Request { from: Some(Term::Integer(start)), tier: Tier::Native, ..Request::default() };
        let mut task = Task::new(machine, &Request { models: models.clone(), ..request }).unwrap();
        let (lines, report) = tier::run(&mut task, &mut Transcribe { most_states: 100 }).unwrap();
        (lines.len(), closed_rules(&task).unwrap(), report.is_packed)
    };
    let (first, second) = (run(Machine::new(&loaded), 0), run(Machine::new(&loaded), 31));
    assert!(Arc::ptr_eq(&first.1, &second.1) && second.2);
    let mut changed = Machine::new(&loaded);
    changed.consult_text("more", ":- retract(step(1)), assertz(step(10)).").unwrap();
    assert_eq!((first.0, run(changed, 0).0), (50, 5));
}

#[test]
fn bounded_puzzles_are_closed() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let tiles = ["compound", "places", "rows", "search"].map(|style| format!("tests/data/styles/tiles_{style}.pl"));
    for file in tiles {
        let text = std::fs::read_to_string(root.join(&file)).unwrap();
        assert_eq!(closed(&text).err().map(|obstacle| obstacle.reason), None, "{file}");
    }
}

#[test]
fn picking_by_a_known_index_takes_work_in_step_with_the_list() {
    let work = |length: usize| {
        let text = format!(
            "start(L) :- findall(B, (between(1, {length}, N), B is N mod 2), L). goal(none).
             move(Old, New) :- numlist(2, {length}, Later), maplist(pick(Old), [1|Later], Same), reverse(Same, New).
             pick(List, Place, Item) :- nth1(Place, List, Item)."
        );
        closed(&text).unwrap().model.moves[0].work
    };
    let (short, long) = (work(20), work(80));
    assert!(long < 8 * short, "{short} and {long}");
}
