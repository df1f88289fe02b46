//! All that is derived is held to the engine: its whole graph of states, and Dijkstra's algorithm on that.

mod collections;
mod generator;
mod styles;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use indexmap::IndexSet;
use pathfinding::prelude::dijkstra_all;

use super::derivations::Derived;
use super::solver::{Methods, Proof, Search, Solution, Solver};
use crate::analysis::abstraction::Sharing;
use crate::analysis::group::Group;
use crate::analysis::relation::Relation;
use crate::analysis::symmetry;
use crate::engine::Machine;
use crate::problem::compiled::closed_rules;
use crate::problem::{EngineSpace, Request, Task, Tier};
use crate::search::solve::{Control, DEAD_END, Hint, Pace};
use crate::search::{Budget, Ending, Space};
use crate::term::{Number, Term};

fn task(text: &str, request: &Request) -> Task {
    let mut machine = Machine::new(&Default::default());
    machine.consult_text("rules", text).unwrap();
    Task::new(Machine::new(machine.program()), request)
        .unwrap_or_else(|fault| panic!("{}\n{text}", fault.render(false)))
}

fn derived(task: &Task) -> Option<Derived> {
    Derived::of(task, closed_rules(task).ok()?, Methods::ALL).ok()
}

/// Every state that the start reaches, with the start first.
struct Truth {
    states: IndexSet<Term>,
    moves: Vec<Vec<(usize, u64)>>,
    is_goal: Vec<bool>,
    distances: Vec<Option<u64>>,
}

impl Truth {
    fn of(task: &mut Task) -> Self {
        let (mut states, mut moves, mut is_goal) = (IndexSet::from([task.start.clone()]), Vec::new(), Vec::new());
        let mut engine = EngineSpace::new(task);
        while let Some(term) = states.get_index(moves.len()) {
            let (state, mut steps) = (engine.state(term).unwrap(), Vec::new());
            engine.steps(&state, None, &mut steps).unwrap();
            is_goal.push(engine.is_goal(&state).unwrap());
            let steps =
                steps.iter().map(|step| (states.insert_full(engine.term(&step.state)).0, step.cost.to_float() as u64));
            moves.push(steps.collect::<Vec<_>>());
        }
        // One more state stands behind all the goals.
        let mut back = vec![Vec::new(); moves.len()];
        back.push((0..moves.len()).filter(|&state| is_goal[state]).map(|goal| (goal, 0)).collect());
        for (from, moves) in moves.iter().enumerate() {
            moves.iter().for_each(|&(to, cost)| back[to].push((from, cost)));
        }
        let reached = dijkstra_all(&moves.len(), |&state| back[state].clone());
        let distances = (0..moves.len()).map(|state| reached.get(&state).map(|way| way.1)).collect();
        Self { states, moves, is_goal, distances }
    }
}

/// One generated puzzle, and a count of what the puzzles so far have exercised.
struct Examination<'a> {
    text: &'a str,
    truth: Truth,
    derived: Derived,
    /// The states of the truth in plain form.
    states: Vec<Vec<u8>>,
    tally: &'a mut BTreeMap<&'static str, u64>,
}

impl Examination<'_> {
    fn count(&mut self, what: &'static str, happened: bool) {
        *self.tally.entry(what).or_default() += u64::from(happened);
    }

    fn the_plain_form_has_the_same_moves_and_goals(&self) {
        let (puzzle, text) = (&self.derived.solver.plain.puzzle, self.text);
        let reversed = puzzle.reversed_rules();
        for (number, state) in self.states.iter().enumerate() {
            assert_eq!(self.derived.term(state), self.truth.states[number], "{text}");
            assert_eq!(puzzle.is_goal(state), self.truth.is_goal[number], "{text}");
            let mut found = BTreeSet::new();
            for (rule, back) in puzzle.rules.iter().zip(&reversed).filter(|(rule, _)| rule.admits(state)) {
                let next = rule.apply(state);
                assert!(back.admits(&next) && back.apply(&next) == *state, "{text}");
                found.extend((next != *state).then_some((next, u64::from(rule.cost))));
            }
            let moves = self.truth.moves[number].iter().filter(|step| step.0 != number);
            assert_eq!(found, moves.map(|&(to, cost)| (self.states[to].clone(), cost)).collect(), "{text}");
        }
    }

    fn the_group_and_the_relation_say_nothing_false(&mut self) {
        let solver = self.derived.solver.clone();
        let pieces = solver.pieces();
        let (group, relation) = (Group::of(pieces), Relation::of(pieces));
        self.count("symmetry", symmetry::symmetries(pieces).len() > 1);
        self.count("dual", symmetry::dual(pieces).is_some());
        for (state, distance) in self.states.iter().map(|state| pieces.number(state)).zip(&self.truth.distances) {
            let Some(distance) = *distance else { continue };
            assert_eq!(group.as_ref().and_then(|group| group.mismatch(pieces, &state)), None, "{}", self.text);
            assert!(relation.iter().all(|links| links.price(links.gaps(&state)) <= distance), "{}", self.text);
        }
    }

    /// Grows the tables of `solver` to some size, and holds every estimate to the true distance.
    fn estimates_are_admissible(&mut self, solver: &Solver, work: u64, is_consistent: bool) {
        let budget = Budget::default();
        let (control, pieces) = (Control::new(&budget, 1), solver.pieces());
        let guidance = solver.guidance(&self.states[0], work, &mut Pace::new(&control, &mut |_| {})).unwrap();
        let estimate = |state: &Vec<u8>| guidance.estimator.estimate(pieces, &pieces.number(state));
        let estimates: Vec<u64> = self.states.iter().map(estimate).collect();
        let has_like_pieces = solver.plain.kinds.counts.iter().any(|&count| count > 1);
        for (number, &estimate) in estimates.iter().enumerate() {
            assert!(estimate <= self.truth.distances[number].unwrap_or(DEAD_END), "{}", self.text);
            let mut steps = self.truth.moves[number].iter().filter(|_| is_consistent && !has_like_pieces);
            assert!(steps.all(|&(to, cost)| estimate <= cost + estimates[to]), "{}", self.text);
        }
        self.count("a useful estimate", estimates.iter().any(|estimate| (1..DEAD_END).contains(estimate)));
        self.count("a mirrored view", guidance.is_mirrored);
        self.count("an inverted view", guidance.is_inverted);
        self.count("the relation", guidance.estimator.relation.is_some());
    }

    /// Solves from the start and some other states. The hint is true half of the time, and otherwise 0.
    fn answers_are_cheapest(&mut self, solver: &Solver, has_hint: bool) {
        let budget = Budget { expanded: Some(30_000), ..Budget::default() };
        for number in (0..self.states.len()).step_by(1 + self.states.len() / 3) {
            let mut hint = |state: &[u8]| {
                let number =
                    self.states.iter().position(|known| known == state).expect("only real states are asked about");
                self.truth.distances[number].unwrap_or(DEAD_END) * (number as u64 % 2)
            };
            let (start, distance, puzzle) = (&self.states[number], self.truth.distances[number], &solver.plain.puzzle);
            let hint = has_hint.then_some(&mut hint as Hint);
            let Solution { ending, lower_bound, search, .. } =
                solver.solve(start, hint, &Control::new(&budget, 2), &mut |_, _, _| {});
            assert!(distance.is_none_or(|distance| lower_bound <= distance), "{}", self.text);
            match &ending {
                Ok(Ok(path)) => {
                    let states = puzzle.states_along(start, path);
                    assert!(
                        path.iter().zip(&states).all(|(&rule, state)| puzzle.rules[rule].admits(state)),
                        "{}",
                        self.text
                    );
                    assert!(puzzle.is_goal(&states[path.len()]), "{}", self.text);
                    assert_eq!(Some(puzzle.cost_of(path)), distance, "{search:?} from {number}\n{}", self.text);
                }
                Ok(Err(proof)) => assert_eq!(distance, None, "{proof:?} from {number}\n{}", self.text),
                Err(_) => {}
            }
            let kind = match (&ending, search) {
                (Err(_), _) => "stopped",
                (Ok(Err(Proof::Group(_))), _) => "no path by the group",
                (Ok(Err(Proof::Abstraction)), _) => "no path by a table",
                (Ok(Err(_)), _) => "no path otherwise",
                (_, Some(Search::TwoWay)) => "a path by two-way search",
                (_, Some(Search::OneWay)) => "a path by one-way search",
                (_, Some(Search::Deepening)) => "a path by IDA*",
                (_, Some(Search::BestFirst)) => "a path by A*",
                (_, None) => "an empty path",
            };
            self.count(kind, true);
        }
    }
}

/// `most_work` is that of the largest tables.
fn examine(text: &str, seed: u64, most_work: u64, tally: &mut BTreeMap<&'static str, u64>) {
    let mut task = task(
        text,
        &Request { tier: if cfg!(feature = "native") { Tier::Native } else { Tier::Auto }, ..Request::default() },
    );
    let (truth, derived) = (Truth::of(&mut task), derived(&task));
    // Now that a solver is kept, `solve` uses it at once.
    match super::solve(&mut task, None, &mut ()).map_err(|fault| fault.render(false)).unwrap().0.0.ending {
        Ending::Found(route) => {
            assert_eq!(Some(route.cost), truth.distances[0].map(|cost| Number::Integer(cost as i64)), "{text}")
        }
        ending => assert!(matches!(ending, Ending::Unreachable) && truth.distances[0].is_none(), "{text}"),
    }
    *tally.entry(if derived.is_some() { "a plain form" } else { "no plain form" }).or_default() += 1;
    let Some(derived) = derived else { return };
    let plain = derived.solver.plain.clone();
    let states = truth
        .states
        .iter()
        .map(|term| derived.encode(term))
        .collect::<Option<_>>()
        .unwrap_or_else(|| panic!("a state is lost\n{text}"));
    let mut examination = Examination { text, truth, derived, states, tally };
    examination.the_plain_form_has_the_same_moves_and_goals();
    examination.the_group_and_the_relation_say_nothing_false();
    examination.answers_are_cheapest(&Solver::new(plain.clone(), Methods::ALL), false);
    examination.answers_are_cheapest(&Solver::new(plain.clone(), Methods { most_goals: 0, ..Methods::ALL }), false);
    let random = &mut fastrand::Rng::with_seed(seed);
    for sharings in [&[Sharing::Whole], &[Sharing::Even], &[Sharing::Busiest]] {
        let (is_consistent, first_entries) = (random.usize(..4) == 0, [1, 1, 8][random.usize(..3)]);
        let search = [Search::Deepening, Search::Deepening, Search::BestFirst][random.usize(..3)];
        let methods = Methods {
            two_way: false,
            proofs: false,
            search: Some(search),
            sharings,
            first_entries,
            is_consistent,
            ..Methods::ALL
        };
        let solver = Solver::new(plain.clone(), methods);
        for work in [0, 1500, 8000, most_work] {
            examination.estimates_are_admissible(&solver, work, is_consistent);
            if random.bool() {
                examination.answers_are_cheapest(&solver, random.usize(..5) == 0);
            }
        }
    }
}

/// It goes on with more puzzles until `KDSEARCH_FUZZ_SECONDS` have passed.
#[test]
fn every_method_is_right_on_generated_puzzles() {
    const PUZZLES: u64 = 150;
    let (deadline, mut tally) = (crate::fuzz::deadline(), BTreeMap::new());
    for seed in (0..).take_while(|&seed| seed < PUZZLES || Instant::now() < deadline) {
        examine(&generator::puzzle(seed), seed, u64::MAX, &mut tally);
    }
    eprintln!("{tally:#?}");
    assert!(tally.len() >= 16 && tally.values().all(|&count| count > 0), "some method was hardly tried: {tally:#?}");
    assert!(
        tally["a plain form"] > 5 * tally["no plain form"] && tally["stopped"] * 5 < tally["a path by IDA*"],
        "{tally:#?}"
    );
}
