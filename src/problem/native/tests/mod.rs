//! The engine is the oracle for compiled code.

mod generator;

use std::time::Instant;

use indexmap::IndexSet;

use crate::engine::Machine;
use crate::problem::{Fault, Job, Request, RuleSpace, Task, Tier, TierReport, tier};
use crate::term::Term;
use generator::Generator;

/// Writes down all that a space says about its first states, errors included.
struct Transcribe {
    most_states: usize,
}

/// An error as text, unless the tiers are to act on it.
fn noted<T>(result: Result<T, Fault>) -> Result<Result<T, String>, Fault> {
    match result {
        Err(fault @ Fault::Restart(_)) => Err(fault),
        other => Ok(other.map_err(|fault| fault.render(false))),
    }
}

impl Job for Transcribe {
    type Output = Vec<String>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Vec<String>, Fault> {
        let (mut states, mut lines) = (IndexSet::from([start]), Vec::new());
        while let Some(&state) = states.get_index(lines.len()).filter(|_| lines.len() < self.most_states) {
            let (estimate, is_goal) = (noted(space.estimate(&state))?, noted(space.is_goal(&state))?);
            let (mut steps, mut neighbours) = (Vec::new(), Vec::new());
            let mut moves = noted(space.steps(&state, estimate.clone().ok(), &mut steps))?.map(|()| Vec::new());
            if let Ok(moves) = &mut moves {
                space.neighbours(&state, &mut neighbours)?;
                assert!(steps.iter().map(|step| &step.state).eq(&neighbours), "neighbours differ from steps");
                for step in steps {
                    let estimate =
                        step.estimate.map_or_else(|| noted(space.estimate(&step.state)), |known| Ok(Ok(known)))?;
                    moves.push((space.term(&step.state), step.cost, estimate));
                    states.insert(step.state);
                }
            }
            let state: Term = space.term(&state);
            lines.push(format!("{state:?}: {estimate:?} {is_goal:?} {moves:?}"));
        }
        Ok(lines)
    }
}

fn transcribe(program: &str, tier: Tier, most_states: usize) -> Result<(Vec<String>, TierReport), Fault> {
    let mut machine = Machine::new(&Default::default());
    let diagnostics = machine.consult_text("rules", program)?;
    assert!(
        diagnostics.iter().all(|found| found.severity != crate::syntax::Severity::Error),
        "{diagnostics:?}\n{program}"
    );
    let mut task = Task::new(machine, &Request { tier, inferences: Some(200_000), ..Request::default() })?;
    tier::run(&mut task, &mut Transcribe { most_states })
}

/// Compares the tiers, and says how the compiled one fared unless it refused the rules.
fn agree(program: &str, most_states: usize) -> Option<TierReport> {
    let (expected, _) = transcribe(program, Tier::Engine, most_states).unwrap();
    let (found, report) = match transcribe(program, Tier::Native, most_states) {
        Err(fault) if fault.render(false).contains("cannot be compiled") => return None,
        other => other.unwrap(),
    };
    for (found, expected) in found.iter().zip(&expected) {
        assert_eq!(found, expected, "\n{program}");
    }
    assert_eq!(found.len(), expected.len(), "\n{program}");
    Some(report)
}

/// Tries `rounds` programs, and then more until `KDSEARCH_FUZZ_SECONDS` have passed.
fn agree_on_generated(rounds: u64, is_arithmetic: bool) {
    let deadline = crate::fuzz::deadline();
    let (mut tried, mut compiled) = (0, 0);
    while tried < rounds || Instant::now() < deadline {
        compiled += u64::from(agree(&Generator::program(tried, is_arithmetic), 60).is_some());
        tried += 1;
    }
    eprintln!("{compiled} of {tried} programs compiled");
    assert!(compiled * 10 > tried * 8, "only {compiled} of {tried} programs compiled");
}

#[test]
fn tiers_agree_on_generated_arithmetic() {
    agree_on_generated(150, true);
}

#[test]
fn tiers_agree_on_generated_lists_atoms_and_compounds() {
    agree_on_generated(100, false);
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
