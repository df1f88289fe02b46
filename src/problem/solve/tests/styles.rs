//! Known puzzles: each way of writing one gets the same help, and threads change nothing.

use num_bigint::BigUint;

use super::*;
use crate::api::bundled;

const SLIDE: &str = "
    beside(P, Q) :- P > 2, Q is P - 3.    beside(P, Q) :- P < 6, Q is P + 3.
    beside(P, Q) :- P mod 3 > 0, Q is P - 1.    beside(P, Q) :- P mod 3 < 2, Q is P + 1.
    slide(Old, P, Q, New) :- nth0(P, Old, 0), beside(P, Q), nth0(Q, Old, Tile), maplist(swap(Tile), Old, New).
    swap(Tile, Tile, 0) :- !.    swap(Tile, 0, Tile) :- !.    swap(_, Other, Other).";

/// One of the two hardest positions of the 8-puzzle, in several ways.
const EIGHT_PUZZLES: [&str; 6] = [
    "start([8,6,7,2,5,4,3,0,1]). goal([1,2,3,4,5,6,7,8,0]). move(Old, New) :- slide(Old, _, _, New).",
    "start(7-[8,6,7,2,5,4,3,0,1]). goal(8-[1,2,3,4,5,6,7,8,0]). move(P-Old, Q-New) :- slide(Old, P, Q, New).",
    "start([[8,6,7],[2,5,4],[3,0,1]]). goal([[1,2,3],[4,5,6],[7,8,0]]).
     move(Rows, [[A,B,C],[D,E,F],[G,H,I]]) :- append(Rows, Old), slide(Old, _, _, [A,B,C,D,E,F,G,H,I]).",
    "start([7,8,3,6,5,4,1,2,0]). goal([8,0,1,2,3,4,5,6,7]).
     move([P|Old], [Q|New]) :- beside(P, Q), select(Q, Old, P, New).",
    "start([2/1,2/2,1/0,2/0,1/2,1/1,0/1,0/2,0/0]). goal([2/2,0/0,0/1,0/2,1/0,1/1,1/2,2/0,2/1]).
     move([R/C|Old], [S/D|New]) :- select(S/D, Old, R/C, New), abs(R - S) + abs(C - D) =:= 1.",
    "start([8,3,6,5,4,1,2,0]). goal([0,1,2,3,4,5,6,7]).
     move(Old, New) :- select(P, Old, Q, New), beside(P, Q), \\+ memberchk(Q, Old).",
];

fn plain_form(text: &str) -> Derived {
    derived(&task(text, &Request::default())).unwrap_or_else(|| panic!("no plain form:\n{text}"))
}

fn cost(derived: &Derived, methods: Methods, threads: usize) -> u64 {
    let (solver, budget) = (Solver::new(derived.solver.plain.clone(), methods), Budget::default());
    let solution = solver.solve(&derived.start, None, &Control::new(&budget, threads), &mut |_, _, _| {});
    solver.plain.puzzle.cost_of(&solution.ending.unwrap().unwrap())
}

#[test]
fn a_puzzle_has_one_plain_form_however_it_is_written() {
    for style in EIGHT_PUZZLES {
        let derived = plain_form(&format!("{style}{SLIDE}"));
        let (puzzle, pieces) = (&derived.solver.plain.puzzle, derived.solver.pieces());
        assert_eq!((&puzzle.sizes[..], puzzle.rules.len()), (&[9; 9][..], 24), "{style}");
        assert!(pieces.mover.is_some() && symmetry::symmetries(pieces).len() == 2, "{style}");
        assert_eq!(cost(&derived, Methods { two_way: false, ..Methods::ALL }, 1), 31, "{style}");
    }
}

#[test]
fn costs_that_depend_on_the_tile_leave_the_blank_and_the_parity() {
    let moves = "move(Old, New, Tile, Tile) :- slide(Old, _, Q, New), nth0(Q, Old, Tile).";
    let derived = plain_form(&format!("start([2,1,3,4,5,6,7,8,0]). goal([1,2,3,4,5,6,7,8,0]). {moves}{SLIDE}"));
    let pieces = derived.solver.pieces();
    let mismatch = Group::of(pieces).unwrap().mismatch(pieces, &pieces.number(&derived.start)).unwrap();
    assert_eq!(mismatch.arrangements, BigUint::from(181_440_u32));
}

#[test]
fn groups_have_their_published_orders() {
    for (name, order, symmetries) in [
        ("puzzle15", "10461394944000", 2),
        ("topspin", "239500800", 24),
        ("cube2", "3674160", 6),
        ("cube3", "43252003274489856000", 48),
    ] {
        let derived = plain_form(bundled(name).unwrap());
        let (pieces, mut state) = (derived.solver.pieces(), derived.start.clone());
        let group = Group::of(pieces).unwrap();
        assert_eq!(group.mismatch(pieces, &pieces.number(&state)), None, "{name}");
        // One piece is turned where it stands, or else two are exchanged.
        let kind = |fact| derived.solver.plain.kinds.kind(fact);
        match (0..pieces.puzzle.sizes[0] as u8)
            .find(|&other| other != state[0] && kind((0, other)) == kind((0, state[0])))
        {
            Some(turned) => state[0] = turned,
            None => state.swap(0, 1),
        }
        let mismatch = group.mismatch(pieces, &pieces.number(&state)).unwrap();
        assert_eq!(mismatch.arrangements, order.parse::<BigUint>().unwrap(), "{name}");
        assert_eq!(symmetry::symmetries(pieces).len(), symmetries, "{name}");
    }
}

#[test]
fn the_neighbours_in_a_stack_are_found() {
    let derived = plain_form(bundled("pancakes").unwrap());
    let relation = Relation::of(derived.solver.pieces()).unwrap();
    let mut links = relation.links.clone();
    links.sort_unstable();
    assert_eq!((links, relation.most_broken()), ((0..7).map(|place| (place, place + 1)).collect(), 1));
}

#[test]
fn threads_change_no_table_and_no_cost() {
    let derived = plain_form(bundled("puzzle15").unwrap());
    let pieces = derived.solver.pieces();
    let means = [1, 3].map(|threads| {
        let (solver, budget) = (Solver::new(derived.solver.plain.clone(), Methods::ALL), Budget::default());
        let control = Control::new(&budget, threads);
        let guidance = solver.guidance(&derived.start, 10_000_000, &mut Pace::new(&control, &mut |_| {})).unwrap();
        assert!(guidance.bytes() > 1 << 16 && guidance.estimator.estimate(pieces, &derived.start) <= 34);
        guidance.estimator.tables().iter().map(|table| table.mean()).collect::<Vec<_>>()
    });
    assert_eq!(means[0], means[1]);

    let weak = Methods { two_way: false, sharings: &[Sharing::Whole], ..Methods::ALL };
    assert_eq!(cost(&derived, weak, 3), 34);
    // The least number of moves for twelve discs on four pegs is 81.
    let discs = plain_form(
        "start([0,0,0,0,0,0,0,0,0,0,0,0]). goal([3,3,3,3,3,3,3,3,3,3,3,3]).
         move(Old, New) :- shift(Old, New, []).
         shift([P|Rest], [Q|Rest], Seen) :- \\+ memberchk(P, Seen), between(0, 3, Q), \\+ memberchk(Q, [P|Seen]).
         shift([P|Old], [P|New], Seen) :- shift(Old, New, [P|Seen]).",
    );
    assert_eq!(cost(&discs, Methods::ALL, 3), 81);
}
