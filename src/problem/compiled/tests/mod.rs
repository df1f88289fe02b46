//! The engine is the oracle for compiled code.

mod collections;
mod constraints;
mod control;
mod generator;
mod models;
mod sweeps;
mod tables;

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use super::Method;
use super::code::Backend;
use crate::engine::{Machine, Program};
use crate::problem::{Break, Fault, Job, Request, RuleSpace, Task, Tier, TierReport, tier};
use crate::term::Term;
use crate::unfold::Approach;
use generator::{Generator, Material};

/// Writes down all that a space says about some of its states, errors included.
struct Transcribe {
    most_states: usize,
}

/// An error as text, unless the tiers are to act on it.
fn noted<T>(result: Result<T, Break>) -> Result<Result<T, String>, Break> {
    match result {
        Err(Break::Fault(fault)) if fault.forbidden_effect().is_none() => Ok(Err(fault.render(false))),
        other => other.map(Ok),
    }
}

impl Job for Transcribe {
    type Output = Vec<String>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Vec<String>, Break> {
        let (mut seen, mut open, mut lines) = (HashSet::from([start]), VecDeque::from([start]), Vec::new());
        // Wide at first and then deep, which leaves the states that the layout was guessed from.
        while let Some(state) = if lines.len() < self.most_states / 2 { open.pop_front() } else { open.pop_back() }
            && lines.len() < self.most_states
        {
            let (estimate, is_goal) = (noted(space.estimate(&state))?, noted(space.is_goal(&state))?);
            let (mut steps, mut neighbours) = (Vec::new(), Vec::new());
            let mut moves = noted(space.steps(&state, estimate.clone().ok(), &mut steps))?.map(|()| Vec::new());
            if let Ok(moves) = &mut moves {
                noted(space.neighbours(&state, &mut neighbours))?.unwrap_or_else(|_| neighbours.clear());
                for step in steps {
                    let estimate =
                        step.estimate.map_or_else(|| noted(space.estimate(&step.state)), |known| Ok(Ok(known)))?;
                    moves.push((space.term(&step.state), step.cost, estimate));
                    open.extend(seen.insert(step.state).then_some(step.state));
                }
            }
            let state: Term = space.term(&state);
            let neighbours: Vec<Term> = neighbours.iter().map(|state| space.term(state)).collect();
            lines.push(format!("{state:?}: {estimate:?} {is_goal:?} {moves:?} {neighbours:?}"));
        }
        Ok(lines)
    }
}

fn program(text: &str) -> Program {
    let mut machine = Machine::new(&Default::default());
    let diagnostics = machine.consult_text("rules", text).unwrap();
    assert!(
        diagnostics.iter().all(|found| found.severity != crate::syntax::Severity::Error),
        "{diagnostics:?}\n{text}"
    );
    machine.program().clone()
}

fn task(text: &str, tier: Tier, method: Method) -> Task {
    let mut request = Request { tier, inferences: Some(200_000), ..Request::default() };
    request.models.method = method;
    Task::new(Machine::new(&program(text)), &request).unwrap()
}

fn transcribe(text: &str, tier: Tier, method: Method, most_states: usize) -> Result<(Vec<String>, TierReport), Fault> {
    tier::run(&mut task(text, tier, method), &mut Transcribe { most_states })
}

/// Holds the machine code and the interpreter to the engine, and says how the first fared unless it refused the rules.
fn agree(program: &str, most_states: usize) -> Option<TierReport> {
    agree_by(program, Method::default().approaches, most_states)
}

fn agree_by(program: &str, approaches: &'static [Approach], most_states: usize) -> Option<TierReport> {
    let (expected, _) = transcribe(program, Tier::Engine, Method::default(), most_states).unwrap();
    let compare = |backend| {
        let (found, report) = match transcribe(program, Tier::Native, Method { approaches, backend }, most_states) {
            Err(fault) if fault.render(false).contains("cannot be compiled") => return None,
            other => other.unwrap(),
        };
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "{backend:?}\n{program}");
        }
        assert_eq!(found.len(), expected.len(), "{backend:?}\n{program}");
        Some(report)
    };
    compare(Backend::Interpreter);
    compare(Backend::Machine)
}

/// Tries `rounds` programs, and then more until `KDSEARCH_FUZZ_SECONDS` have passed.
fn agree_on_generated(rounds: u64, generate: impl Fn(u64) -> String) {
    let deadline = crate::fuzz::deadline();
    let (mut tried, mut compiled) = (0, 0);
    while tried < rounds || Instant::now() < deadline {
        // Generated programs are too small to need the later approaches, so some are given only one of those.
        let approaches = match tried % 4 {
            2 => &[Approach::Speculative],
            3 => &[Approach::Merging],
            _ => Method::default().approaches,
        };
        compiled += u64::from(agree_by(&generate(tried), approaches, 60).is_some());
        tried += 1;
    }
    eprintln!("{compiled} of {tried} programs compiled");
    assert!(compiled * 10 > tried * 8, "only {compiled} of {tried} programs compiled");
}

#[test]
fn tiers_agree_on_generated_arithmetic() {
    agree_on_generated(150, |seed| Generator::program(seed, Material::Integers));
}

#[test]
fn tiers_agree_on_generated_lists_atoms_and_compounds() {
    agree_on_generated(100, |seed| Generator::program(seed, Material::Structures));
}

#[test]
fn tiers_agree_on_generated_lists_of_mixed_items() {
    agree_on_generated(60, |seed| Generator::program(seed, Material::MixedItems));
}

#[test]
fn tiers_agree_on_generated_modules_exceptions_effects_and_built_goals() {
    agree_on_generated(150, control::program);
}

#[test]
fn a_field_may_take_every_integer_that_compiles() {
    let program =
        "start(0). goal(7). move(0, -2305843009213693952). move(0, 2305843009213693952). move(N, M) :- M is N // 2.";
    assert!(agree(program, 100).is_some());
}

#[test]
fn an_unsafe_move_still_needs_a_valid_cost() {
    assert!(agree("start(3). goal(9). move(N, M, down, N) :- M is N - 1. unsafe(-2).", 10).is_some());
}

#[test]
fn a_change_in_place_is_not_lost() {
    for change in ["setarg", "nb_setarg"] {
        agree(
            &format!("start(b(0)). goal(b(9)). move(b(A), T) :- T = b(A), B is (A + 1) mod 3, {change}(1, T, B)."),
            10,
        );
    }
}

/// Holds the tiers together on a goal that gives `Y` a digit for each `X`. The start's other moves make room for every
/// digit, since compiled code hands a wrong value back to the engine where it does not fit.
fn agree_on_goal(goal: &str) {
    let first_moves = "start(0). goal(none). move(0, N) :- member(N, [1, 2, 3, 39]).";
    agree(&format!("{first_moves} move(X, N) :- between(1, 3, X), {goal}, N is 10 * X + Y."), 20);
}

#[test]
fn a_change_that_outlasts_backtracking_is_not_lost() {
    agree_on_goal("T = f(_), (nb_setarg(1, T, X), fail ; arg(1, T, A)), (var(A) -> Y = 0 ; Y = A)");
    agree_on_goal(r"T = f(0), \+ limit(1, (nb_setarg(1, T, X), fail)), T = f(Y)");
}

#[test]
fn a_variable_in_an_enclosed_construct_means_what_it_does_to_the_engine() {
    for goal in [
        "G = (true -> Y = 1), user:(G ; Y = 2)",
        "G = (true -> Y = 1), a:b:(G ; Y = 2)",
        "call((G = (true -> Y = 1), user:(G ; Y = 2)))",
        r"G = (true -> fail), (\+ (G ; true) -> Y = 1 ; Y = 2)",
        r"(call((G = (true -> fail), \+ (G ; true))) -> Y = 1 ; Y = 2)",
        r"(call((G = !, \+ (member(A, [1, 2]), G, A > 1))) -> Y = 1 ; Y = 2)",
        r"G = (X > 1), (\+ (G, X < 3) -> Y = 1 ; Y = 2)",
    ] {
        agree_on_goal(goal);
    }
}

#[test]
fn what_the_engine_takes_for_an_error_is_never_compiled_as_an_answer() {
    for goal in
        [r#"G = (true ; fail, "text"), G"#, "G = (true ; fail, 0.5), G", "between(1, inf(3), X)", "'$integers'([X])"]
    {
        agree_on_goal(&format!("{goal}, Y = 1"));
    }
}

#[test]
fn text_that_only_names_a_move_is_not_made() {
    let program = |goal| format!("start(0-0). goal(x). move(X-Y, U-V, L, 1) :- U is X + 999, V is Y - 77 * X, {goal}.");
    for goal in
        ["format(atom(L), 'to ~w,~a', [U, V])", "atomic_list_concat([to, U, V], '_', L)", "atom_concat(U, V, L)"]
    {
        assert!(agree(&program(goal), 30).unwrap().reason.is_none(), "{goal}");
    }
    for goal in [
        "format(atom(L), '~c', [V])",
        "format(atom(L), '~s', [[V]])",
        "string_concat([V], a, L)",
        "atom_concat(U, V, L), L \\== '19980'",
        "atom_concat(U, _, L)",
    ] {
        agree(&program(goal), 30);
    }
}

/// Rules that shuffle `items`, so that the compounds among them are boxed, and reset a count where `test` holds of `A`.
fn shuffling(items: &str, test: &str) -> String {
    format!(
        "start(s(0, [{items}])). goal(none).
         move(s(K, [A|T]), s(K, N)) :- append(T, [A], N).
         move(s(K, [A, B|T]), s(J, [B, A|T])) :- J is (K + 1) mod 2000.
         move(s(K, [A|T]), s(0, [A|T])) :- K >= 0, {test}."
    )
}

#[test]
fn control_constructs_in_a_state_keep_their_meaning() {
    for items in
        ["(true -> fail), true, fail, (true -> true), true", "(!, fail), true, fail, (fail, !), true", "!, fail, true"]
    {
        for test in ["call((A ; true))", "findall(x, ((A, fail) ; true), [_])"] {
            assert!(agree(&shuffling(items, test), 200).is_some());
        }
    }
}

#[test]
fn a_box_is_ordered_against_any_compound() {
    for test in ["A @< at(K)", "at(K) @=< A", "A @> ab(K)", "compare(=, at(K), A)"] {
        let report = agree(&shuffling("at(1), e, at(3), z(1, 2), 7", test), 200).unwrap();
        assert!(report.reason.is_none(), "{test}: {:?}", report.reason);
    }
}

#[test]
fn a_state_has_one_key_however_much_its_boxes_hold() {
    let program = |length, places, more| {
        format!(
            "start(S) :- length(S, {places}), maplist(=(e), S). goal(none).
             big(b(L)) :- length(L, {length}), maplist(=(0), L).
             move(S, N) :- big(B), select(e, S, B, N).
             {more}"
        )
    };
    // The arithmetic sends a state to the engine, whose successor must get the key that compiled code gave it.
    let few_large = r"move([e, X, Y, Z], [e, X, Y, Z]) :- X \== e, Y \== e, Z \== e, catch(_ is X, _, true).";
    let many_small = r"move(S, N) :- big(B), same_length(S, N), maplist(=(B), N).
                       move([X|T], [X|T]) :- X \== e, catch(_ is X, _, true).";
    assert!(agree(&program(300, 4, few_large), 20).is_some());
    assert!(agree(&program(14, 80, many_small), 20).is_some());
}

#[test]
fn a_count_calls_the_users_own_predicates() {
    let program =
        "start(0). goal(9). member(x, _). move(N, M) :- N < 9, aggregate_all(count, member(_, [a, b]), K), M is N + K.";
    assert!(agree(program, 10).is_some());
}

#[test]
fn puzzles_in_many_styles_compile_whole() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/styles")).unwrap() {
        let path = file.unwrap().path();
        let report =
            agree(&std::fs::read_to_string(&path).unwrap(), 120).unwrap_or_else(|| panic!("{path:?} is refused"));
        assert!(report.reason.is_none(), "{path:?}: {:?}", report.reason);
    }
}
