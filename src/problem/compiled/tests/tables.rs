//! Generated programs over tables that are too large to unfold.

use fastrand::Rng;

use super::{Method, agree, agree_on_generated, task};
use crate::model::Detail;
use crate::problem::Tier;
use crate::problem::compiled::closed_rules;

/// How the numbers from 0 are written in a column: dense, far apart, as atoms, mixed, and inside a compound.
const SPELLINGS: [fn(u32) -> String; 6] = [
    |number| number.to_string(),
    |number| (i64::from(number) - 40).to_string(),
    |number| (u64::from(number) * 1_000_000_007).to_string(),
    |number| format!("n{number}"),
    |number| if number % 3 == 0 { format!("n{number}") } else { number.to_string() },
    |number| format!("p({}, {})", number / 20, number % 20),
];

/// Costs that are few or many, and integers, floats or both.
const COSTS: [fn(&mut Rng) -> String; 6] = [
    |_| "1".into(),
    |random| random.u32(..9).to_string(),
    |random| random.u32(..100_000).to_string(),
    |random| format!("{}.25", random.u32(..5000)),
    |random| format!("{}{}", random.u32(..700), if random.bool() { ".5" } else { "" }),
    |random| {
        ["2", "0.5", "3", "7", "-1", "toll"][if random.u8(..200) == 0 { random.usize(4..6) } else { random.usize(..4) }]
            .into()
    },
];

/// Ways from `A` to `B` at the cost `C`.
const WAYS: &[&str] = &[
    "arc(A, B, C)",
    "arc(B, A, C)",
    "(arc(A, B, C) ; arc(B, A, C))",
    "(arc(A, B, C) ; A = B, C = 0 ; arc(A, B, _), C = 2)",
    "way(A, B, C)",
    "cut_way(A, B, C)",
    "once(arc(A, B, C))",
    "arc(A, B, C), !",
    "(arc(A, B, C) -> true ; arc(B, A, C))",
    "(arc(A, B, C) *-> true ; B = A, C = 1)",
    "(kind(A, red) -> arc(A, B, C) ; arc(B, A, C))",
    "member(K, [red, 3]), arc(A, B, C), kind(B, K)",
    "arc(A, M, C), once(arc(M, B, _))",
    "arc(A, M, C), kind(M, blue), arc(M, B, 1)",
    "arc(A, B, C), arc(B, A, _)",
    "arc(A, B, C), member(_, [x, y])",
    "arc(A, _, _), start(B), C = 1",
    "arc(A, B, 3), C = 3",
    "arc(A, A, C), B = A",
    "arc(A, M, C), once(arc(_, B, C)), B \\== M",
    "call(arc, A, B, C)",
    "kind(B, red), arc(A, B, C)",
    "findall(x, arc(A, _, _), [_, _|_]), arc(A, B, C)",
];

const TESTS: &[&str] = &[
    "true",
    "true",
    "\\+ kind(B, red)",
    "kind(B, K1), K1 \\== blue",
    "kind(A, K1), \\+ kind(B, K1)",
    "\\+ arc(B, A, _)",
    "C * 1.5 < 4000",
    "A @< B",
    "(C > 3 ; C < 5)",
];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn network(random: &mut Rng) -> String {
    let (name, cost, nodes) = (pick(random, &SPELLINGS), pick(random, &COSTS), pick(random, &[40, 300, 1100]));
    // Where some nodes are hubs, a loop runs over their arcs.
    let hubs = pick(random, &[0, 0, 60, 150]);
    let mut text = format!("start({}). goal({}).\n", name(0), name(7));
    for arc in 0..1100 {
        let mut end = |shift: u32| if random.u8(..) < hubs { random.u32(..3) } else { (arc + shift) % nodes };
        let (from, to) = (end(0), end(1 + arc * arc % 5));
        text += &format!("arc({}, {}, {}).\n", name(from), name(to), cost(random));
    }
    for node in (0..pick(random, &[20, 1200])).filter(|node| node % 11 != 5) {
        text += &format!("kind({}, {}).\n", name(node), pick(random, &["red", "blue", "green", "3", "2.5"]));
    }
    text += "way(A, B, C) :- arc(A, B, C).\nway(A, A, 5).\nway(A, B, C) :- kind(A, blue), arc(B, A, C).\n";
    text += "cut_way(A, B, C) :- arc(A, B, C), kind(B, green), !.\ncut_way(A, B, C) :- arc(A, B, C).\n";
    for _ in 0..random.usize(1..3) {
        text += &format!("move(A, B, go, C) :- {}, {}.\n", pick(random, WAYS), pick(random, TESTS));
    }
    text + pick(
        random,
        &["", "", "unsafe(S) :- kind(S, green).", "heuristic(S, H) :- arc(S, _, H), number(H) ; H = 0."],
    )
}

fn map(random: &mut Rng) -> String {
    let signs: &[&str] =
        pick(random, &[&["'.'", "'.'", "'#'"][..], &["1", "2", "9", "'#'"], &["a", "'A'", "0.5", "4"]]);
    let (is_rich, spacing) = (random.u8(..4) == 0, pick(random, &[1, 1, 1000]));
    let mut text = String::from("start(0-0). goal(9-9).\n");
    for (row, column) in (-3..40).flat_map(|row| (0..30 + row % 4).map(move |column| (row, column))) {
        let sign = if is_rich { random.u32(..2000).to_string() } else { pick(random, signs).into() };
        text += &format!("cell({}, {column}, {sign}).\n", row * spacing);
    }
    let test = pick(
        random,
        &[
            "cell(R1, C1, S), S \\== '#', Cost = 1",
            "cell(R1, C1, Cost), number(Cost)",
            "cell(R1, C1, S), cell(R, C, T), (S == T -> Cost = 1 ; Cost is sqrt(2))",
            "cell(R1, C1, S), \\+ cell(R1, C, '#'), \\+ cell(R, C1, S), Cost is abs(D) / 2.0",
            "cell(R1, C1, S), (atom(S) -> \\+ char_type(S, upper), Cost = 2 ; Cost is floor(S * 1.5))",
            "cell(R1, C1, S), once(cell(R1, First, S)), Cost is C1 - First",
            "cell(R1, C1, _), cell(0, C1, S), cell(R1, Other, S), Cost = Other",
        ],
    );
    text + &format!(
        "move(R-C, R1-C1, D/E, Cost) :- between(-1, 1, D), between(-1, 1, E), R1 is R + D * {spacing}, C1 is C + E, {test}."
    )
}

#[test]
fn tiers_agree_on_generated_tables() {
    agree_on_generated(30, |seed| {
        let mut random = Rng::with_seed(seed);
        if seed % 4 == 3 { map(&mut random) } else { network(&mut random) }
    });
}

/// Ways from the list `L` to `M`, having met `X`.
const COLLECTING: &[&str] = &[
    "ord_add_element(L, X, M)",
    "sort([X|L], M)",
    "\\+ member(X, L), M = [X|L]",
    "(memberchk(X, L) -> M = L ; append(L, [X], M))",
    "(select(X, L, M) -> true ; M = [X|L])",
    "length(L, N), N < 3, M = [X|L]",
    "length(L, N), N < 4, msort([X|L], M)",
    "ord_symdiff(L, [X], M)",
    "member(Y, L), Y @< X, delete(L, Y, K), sort([X|K], M)",
    "findall(Y, (member(Y, L), Y \\== X), K), sort([X|K], M)",
];

/// A list that is carried through a network, where a state may also be a bare atom.
fn journey(random: &mut Rng) -> String {
    let (prize, nodes) = (pick(random, &SPELLINGS), pick(random, &[12, 40, 300]));
    let mut text = format!("start({}). goal(home).\n", pick(random, &["at(0, [])", "at(0, [])", "away"]));
    for arc in 0..pick(random, &[30, 1100, 1100]) {
        let found = if random.u8(..) == 0 { random.u32(..9) } else { random.u32(..4) };
        text += &format!("arc({}, {}, {}).\n", arc % nodes, random.u32(..nodes), prize(found));
    }
    let ways = ["arc(A, B, X)", "(arc(A, B, X) ; arc(B, A, X))", "member(X, L), arc(A, B, X)", "once(arc(A, B, X))"];
    for (way, changes) in [(ways[0], COLLECTING), (pick(random, &ways), &COLLECTING[..4])] {
        // Without a bound the list may grow for ever, and each wider layout is compiled anew.
        text += &format!("move(at(A, L), at(B, M)) :- {way}, {}, \\+ length(M, 6).\n", pick(random, changes));
    }
    text += "move(away, at(A, [X])) :- arc(1, A, X).\n";
    text + pick(
        random,
        &[
            "",
            "move(at(A, [_, _|_]), home) :- A < 3.",
            "move(at(A, [_|_]), A). move(A, at(A, [X])) :- integer(A), arc(A, _, X).",
            "unsafe(at(A, L)) :- arc(A, 2, X), memberchk(X, L).",
        ],
    )
}

#[test]
fn tiers_agree_on_generated_lists_beside_tables() {
    agree_on_generated(8, |seed| journey(&mut Rng::with_seed(seed)));
}

#[test]
fn a_hub_is_compiled_whole_unless_its_arcs_are_counted() {
    let arcs: String = (1..3000).map(|node| format!("arc(0, {node}). arc({node}, {}).\n", node / 2)).collect();
    let reason = |moves: &str| agree(&format!("start(5). goal(x).\n{arcs}{moves}"), 40).unwrap().reason;
    assert!(reason("move(A, B) :- link(A, B), B mod 7 > 0 ; arc(B, A). link(A, B) :- arc(A, B).").is_none());
    let counted = reason("move(A, B) :- findall(x, arc(A, _), [_|_]), arc(A, B).").unwrap();
    assert!(counted.message.contains("more than 64 facts"), "{counted}");
}

#[test]
fn a_set_takes_a_member_that_only_a_late_turn_of_a_loop_gives() {
    let arc = |number: u32| {
        let (node, turn) = (number / 20, number % 20);
        let prize = if (node, turn) == (599, 19) { 9 } else { turn % 2 };
        format!("arc({node}, {}, {prize}).\n", if turn == 0 { (node + 1) % 600 } else { node })
    };
    let arcs: String = (0..600 * 20).map(arc).collect();
    let rules = "start(0-[0]). goal(x). move(A-Old, B-New) :- arc(A, B, Prize), ord_add_element(Old, Prize, New).";
    assert!(agree(&format!("{rules}\n{arcs}"), 2400).is_some());
}

#[test]
fn a_map_gives_a_closed_model_with_no_more_values_than_it_has() {
    let cells: String =
        (0..300 * 9).map(|cell| format!("cell({}, {}, free).\n", cell / 9 - 5, cell % 9 + 1000)).collect();
    let moves =
        "move(R-C, R1-C1) :- member(D/E, [1/0, 0/1, -1/0, 0/(-1)]), R1 is R + D, C1 is C + E, cell(R1, C1, free).";
    let task = task(&format!("start(100-1000). goal(x).\n{cells}{moves}"), Tier::Native, Method::default());
    let text = closed_rules(&task).unwrap().model.text(Detail::Reader, task.operators());
    assert!(text.starts_with("State: A-B\n  A in -5..294\n  B in 1000..1008\n"), "{text}");
}

#[test]
fn states_may_be_any_of_many_thousand_atoms() {
    let arcs: String = (0..6000).map(|node| format!("arc(town{node}, town{}).\n", (node * 7 + 1) % 6000)).collect();
    let report = agree(&format!("start(town0). goal(x).\n{arcs}move(A, B) :- arc(A, B) ; arc(B, A)."), 2000).unwrap();
    assert!(report.reason.is_none(), "{:?}", report.reason);
}
