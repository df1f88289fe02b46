//! Tables against fixed points that are worked out directly.

use fastrand::Rng;

use super::*;
use crate::engine::{Limit, Limits};

const NODES: usize = 7;

/// The three ways to recurse, each over least costs, and a pair of predicates that call each other.
const RULES: &str = "
    :- dynamic edge/3.
    :- table left(_, _, min), right(_, _, min), double(_, _, min), odd/2, even/2.
    left(X, Y, C) :- left(X, Z, A), edge(Z, Y, B), C is A + B.
    left(X, Y, C) :- edge(X, Y, C).
    right(X, Y, C) :- edge(X, Y, C) ; edge(X, Z, A), right(Z, Y, B), C is A + B.
    double(X, Y, C) :- double(X, Z, A), garbage_collect, double(Z, Y, B), C is A + B.
    double(X, Y, C) :- edge(X, Y, C).
    odd(X, Y) :- edge(X, Z, _), ( Y = Z ; even(Z, Y) ).
    even(X, Y) :- odd(X, Z), odd(Z, Y).
";

#[test]
fn least_costs_and_mutual_recursion_agree_with_floyd_and_warshall() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (mut text, mut costs) = (RULES.to_owned(), [[None::<u32>; NODES]; NODES]);
        let least = |cell: &mut Option<u32>, cost: u32| *cell = Some(cell.map_or(cost, |old| old.min(cost)));
        for _ in 0..random.usize(..16) {
            let (from, to, cost) = (random.usize(..NODES), random.usize(..NODES), random.u32(1..9));
            text += &format!("edge({from}, {to}, {cost}).\n");
            least(&mut costs[from][to], cost);
        }
        for (via, from, to) in (0..NODES.pow(3)).map(|n| (n / NODES.pow(2), n / NODES % NODES, n % NODES)) {
            if let Some((first, second)) = costs[from][via].zip(costs[via][to]) {
                least(&mut costs[from][to], first + second);
            }
        }
        let mut machine = loaded(&text);
        for _ in 0..6 {
            let from = random.usize(..NODES);
            let reached = || (0..NODES).filter_map(|to| Some((to, costs[from][to]?)));
            let name = random.choice(["left", "right", "double"]).unwrap();
            let found = answers(&mut machine, &format!("R = Y-C, {name}({from}, Y, C)")).unwrap();
            assert_eq!(found, reached().map(|(to, cost)| format!("{to}-{cost}")).collect::<Vec<_>>(), "seed {seed}");
            let either = format!("Y = Y, between(0, {NODES}, Y), once(( odd({from}, Y) ; even({from}, Y) ))");
            let expected: Vec<_> = reached().map(|(to, _)| to.to_string()).collect();
            assert_eq!(answers(&mut machine, &either).unwrap(), expected, "seed {seed}");
        }
    }
}

#[test]
fn a_cut_after_a_consumer_stays_inside_it() {
    let rules = ":- table p/1, q/1, r/1.
        p(0). p(N) :- p(M), M < 3, member(D, [1, 5]), !, N is M + D.
        q(0). q(N) :- ( q(M) *-> M < 3, N is M + 1 ; fail ).
        r(0). r(N) :- G = ( r(M), M < 3, member(D, [1, 5]), !, N is M + D ), G.";
    for name in ["p", "q", "r"] {
        assert_eq!(answers(&mut loaded(rules), &format!("{name}(N)")).unwrap(), ["0", "1", "2", "3"], "{name}");
    }
}

#[test]
fn tables_count_against_the_memory_limit_and_give_it_back() {
    let mut machine =
        loaded(":- table up/1, down/1. up(0). up(N) :- up(M), N is M + 1. down(0). down(N) :- M is N - 1, down(M).");
    machine.set_limits(Limits { memory: 8 << 20, ..Limits::default() });
    for goal in ["up(_)", "down(-1)"] {
        let outcome = answers(&mut machine, goal);
        assert!(matches!(outcome, Err(Stop::Limit(exceeded)) if exceeded.limit == Limit::Memory), "{goal}");
        assert_eq!(answers(&mut machine, "down(5000)").unwrap().len(), 1);
    }
}

#[test]
fn a_consumer_keeps_the_goals_that_wait_in_it() {
    let mut machine = loaded(":- table p/1. p(0). p(N) :- dif(N, 3), p(M), N is M + 1.");
    assert_eq!(answers(&mut machine, "p(N)").unwrap(), ["0", "1", "2"]);
}

#[test]
fn a_table_that_never_completes_is_blamed_and_not_its_caller() {
    let rules = ":- table cost/2.\ncost(a, 0).\ncost(a, C) :- cost(a, B), more(B, C).\nmore(B, C) :- C is B + 1.\n\
                 ask :- cost(_, _), true.";
    for limits in
        [Limits { inferences: Some(50_000), ..Limits::default() }, Limits { memory: 4 << 20, ..Limits::default() }]
    {
        let mut machine = loaded(rules);
        machine.set_limits(limits);
        let stop = answers(&mut machine, "ask").unwrap_err();
        assert!(stop.to_string().starts_with("t.pl:3: ") && stop.to_string().contains("in cost/2"), "{stop}");
        assert!(stop.diagnostic().hint.unwrap().contains("its table keeps growing"));
    }
}
