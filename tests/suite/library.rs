//! The public API.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kdsearch::{ErrorKind, Limit, Limits, Outcome, Problem, Rules, Strategy, Term, Tier};

struct Knight {
    goal: i64,
}

impl Problem for Knight {
    type State = i64;
    type Action = ();
    type Cost = u8;
    type Error = String;

    fn moves(&mut self, &square: &i64, mut add: impl FnMut(i64, (), u8)) -> Result<(), String> {
        for (down, across) in [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)] {
            let (row, column) = (square / 8 + down, square % 8 + across);
            if (0..8).contains(&row) && (0..8).contains(&column) {
                add(row * 8 + column, (), 1);
            }
        }
        if square < 64 { Ok(()) } else { Err(format!("{square} is off the board")) }
    }

    fn is_goal(&mut self, &square: &i64) -> Result<bool, String> {
        Ok(square == self.goal)
    }
}

#[test]
fn a_problem_in_rust_is_searched_as_the_same_rules_are() {
    let rules = Rules::load("knight8x8_from0").unwrap();
    for strategy in [Strategy::BestFirst, Strategy::Ida, Strategy::Greedy, Strategy::DepthFirst] {
        for goal in 0..64 {
            let written = Knight { goal }.search(2, strategy, &Limits::new()).unwrap();
            let by_rules = rules.search().from(2).to(goal).strategy(strategy).run().unwrap();
            let states: Vec<Term> = written.path().unwrap().states().iter().copied().map(Term::from).collect();
            assert_eq!((by_rules.path().unwrap().states(), by_rules.expanded()), (&states[..], written.expanded()));
        }
    }
    assert_eq!(Knight { goal: 1 }.search(70, Strategy::BestFirst, &Limits::new()), Err("70 is off the board".into()));
}

#[test]
fn a_closure_guides_the_search_as_the_same_predicate_does() {
    let rules = Rules::parse("move(N, M) :- M is N + 1 ; M is N - 1.\nhalf(N, H) :- H is abs(9000 - N) / 2.").unwrap();
    let half = |state: &Term| (9000.0 - state.as_float().unwrap()).abs() / 2.0;
    let expected = rules.search().from(0).to(9000).heuristic_named("half").tier(Tier::Engine).run().unwrap();
    assert_eq!(rules.search().from(0).to(9000).heuristic(half).run().unwrap(), expected);
    assert!(rules.search().from(0).to(1).heuristic(|_| f64::NAN).run().is_err());
}

#[test]
fn a_path_compares_and_prints_the_same_on_every_tier() {
    let rules = Rules::parse("move(N, M, by(D), C) :- N < 30, member(D-C, [1-2, 2-5, 2-3.5]), M is N + D.").unwrap();
    for strategy in [Strategy::BestFirst, Strategy::Ida, Strategy::DepthFirst] {
        let path =
            |tier| rules.search().from(0).to(9).strategy(strategy).tier(tier).run().unwrap().into_path().unwrap();
        let (engine, native) = (path(Tier::Engine), path(Tier::Native));
        assert_eq!((&engine, format!("{engine:?}")), (&native, format!("{native:?}")));
    }
}

#[test]
fn threads_share_one_set_of_rules() {
    let rules = Rules::load("knight8x8").unwrap().with("knight_heuristic").unwrap();
    let moves = |from, to| rules.search().from(from).to(to).run().unwrap().into_path().unwrap().moves();
    let found = std::thread::scope(|scope| {
        [(2, 15), (1, 63)].map(|(from, to)| scope.spawn(move || moves(from, to))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(found, [4, 5]);
}

#[test]
fn errors_limits_and_no_path_are_told_apart() {
    let error = Rules::parse("move(1, 2).\nmove(2 3).").unwrap_err();
    assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains("rules:2"), "{error}");
    assert!(Rules::load("nowhere.pl").unwrap_err().to_string().contains("nowhere.pl"));

    let rules = Rules::parse("move(1, 2). move(3, Y) :- repeat, fail.").unwrap();
    assert_eq!(rules.warnings().count(), 1);
    let search = |from, limits| rules.search().from(from).to(9).limits(limits).run().unwrap();
    assert!(matches!(search(1, Limits::new()), Outcome::Unreachable { expanded: 2, .. }));
    assert!(matches!(search(3, Limits::new().max_inferences(1000)), Outcome::Stopped { limit: Limit::Inferences, .. }));
    let interrupted = Limits::new().interrupt(Arc::new(AtomicBool::new(true)));
    assert!(matches!(search(3, interrupted), Outcome::Stopped { limit: Limit::Interrupt, .. }));
}

#[test]
fn variables_of_terms_that_were_read_apart_stay_apart() {
    let rules = Rules::parse("move([0,0], [1,2]).").unwrap();
    let anything: Term = "_".parse().unwrap();
    let pattern = Term::compound("[|]", [&anything, &Term::list([&anything])]);
    let outcome = rules.search().from(Term::list([1, 2])).to(pattern).run().unwrap();
    assert_eq!(outcome.path().unwrap().moves(), 0);
}
