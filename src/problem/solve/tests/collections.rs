//! Puzzles whose states are sets and stacks, or whose moves are a large table.

use std::fmt::Write;

use fastrand::Rng;

use super::*;

const STACKS: &str = "
    put(1, [_|Rest], Item, [Item|Rest]).
    put(N, [First|Old], Item, [First|New]) :- N > 1, M is N - 1, put(M, Old, Item, New).
    move(Old, New) :- nth1(I, Old, [Top|Below]), nth1(J, Old, Stack), I =\\= J, fits(Top, Stack),
        put(I, Old, Below, Lifted), put(J, Lifted, [Top|Stack], New).";

const BLOCKS: &str = "
    move(Old, New) :- select([Top|Below], Old, Others), place(Top, Below, Others, Stacks), msort(Stacks, New).
    place(Top, [Next|Below], Others, [[Top], [Next|Below]|Others]).
    place(Top, Below, Others, Stacks) :- select(Stack, Others, Rest),
        ( Below == [] -> Stacks = [[Top|Stack]|Rest] ; Stacks = [[Top|Stack], Below|Rest] ).";

const BOXES: &str = "
    step(0, 1). step(1, 0). step(0, -1). step(-1, 0).
    floor(R-C) :- between(1, 3, R), between(1, 4, C), \\+ wall(R-C).
    move(s(R-C, Old), s(S-D, New), m, Cost) :- step(Down, Right), S is R + Down, D is C + Right, floor(S-D),
        (   select(S-D, Old, Others)
        ->  T is S + Down, E is D + Right, floor(T-E), \\+ member(T-E, Old), sort([T-E|Others], New), push(Cost)
        ;   New = Old, Cost = 1
        ).";

/// `items` dealt to three stacks.
fn dealt(random: &mut Rng, items: &[u32]) -> Vec<Vec<u32>> {
    let mut stacks = vec![Vec::new(); 3];
    items.iter().for_each(|&item| stacks[random.usize(..3)].push(item));
    stacks
}

fn puzzle(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut items = vec![1, 2, 3, 4];
    let mut ends = |is_ordered: bool| {
        [(); 2].map(|()| {
            if !is_ordered {
                random.shuffle(&mut items);
            }
            dealt(random, &items)
        })
    };
    match seed % 6 {
        0 => {
            let [start, goal] = ends(true);
            format!("start({start:?}). goal({goal:?}). fits(_, []). fits(Disc, [Top|_]) :- Disc < Top. {STACKS}")
        }
        1 => {
            let [start, goal] = ends(false);
            format!("start({start:?}). goal({goal:?}). fits(_, _). {STACKS}")
        }
        2 => {
            let [start, goal] = ends(false).map(|mut stacks| {
                stacks.retain(|stack| !stack.is_empty());
                stacks.sort();
                stacks
            });
            format!("start({start:?}). goal({goal:?}). {BLOCKS}")
        }
        3 | 4 => {
            let goal = ["goal(s(_, [2-1, 3-3]))", "goal(s(_, Boxes)) :- member(1-4, Boxes)"][random.usize(..2)];
            let (wall, push) = (["0-0", "3-1", "3-4"][random.usize(..3)], random.usize(..3));
            format!("start(s(1-1, [2-2, 2-3])). {goal}. wall({wall}). push({push}). {BOXES}")
        }
        // A network of so many facts that they are read from an array.
        _ => {
            let mut text =
                format!("start(1). goal({}). move(A, B, m, Cost) :- road(A, B, Cost).\n", random.u32(2..200));
            for from in 1..200 {
                for _ in 0..random.usize(5..8) {
                    writeln!(text, "road({from}, {}, {}).", random.u32(1..200), random.u32(1..30)).unwrap();
                }
            }
            text
        }
    }
}

/// It goes on with more puzzles until `KDSEARCH_FUZZ_SECONDS` have passed.
#[test]
fn every_method_is_right_on_sets_stacks_and_tables() {
    let deadline = crate::fuzz::deadline();
    for seed in (0..).take_while(|&seed| seed < 6 || Instant::now() < deadline) {
        let (text, mut tally) = (puzzle(seed), BTreeMap::new());
        examine(&text, seed, 20_000, &mut tally);
        assert!(tally.contains_key("a plain form"), "{text}");
    }
}

#[test]
fn a_goal_of_stacks_is_one_state_and_boxes_are_pieces() {
    let solver = |seed: u64| derived(&task(&puzzle(seed), &Request::default())).unwrap().solver;
    for seed in [0, 1, 2] {
        let plain = &solver(seed).plain;
        assert_eq!(plain.kinds.goal_states(&plain.puzzle, 100).map(|goals| goals.len()), Some(1), "{}", puzzle(seed));
    }
    let boxes = solver(3);
    assert!(boxes.pieces().mover.is_some() && boxes.pieces().values.len() == 3);
}

#[test]
fn facts_give_the_goals_where_a_test_of_a_large_set_has_too_many_cases() {
    let text = "start(s(1, [])). goal(s(5, [2, 5])). goal(s(4, [4])). goal(elsewhere).
        move(s(Place, Lit), s(Next, Now)) :- member(Step, [1, 3]), Next is (Place + Step - 1) mod 18 + 1,
            ( select(Next, Lit, Now) -> true ; sort([Next|Lit], Now) ).";
    let plain = &derived(&task(text, &Request::default())).unwrap().solver.plain;
    assert_eq!(plain.kinds.goal_states(&plain.puzzle, 100).map(|goals| goals.len()), Some(2));
}
