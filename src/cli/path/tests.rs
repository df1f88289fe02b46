//! The trace, held against the search in `examples/course/`. It runs in this process, as there are 8,192 of them.

use super::print_traced;
use super::watch::Trace;
use crate::api::{self, Aim, Limits, PathOptions, Question, Rules, Sources, Streams};
use crate::engine::Machine;
use crate::syntax::read_term;
use crate::term::Term;

fn printed_by(machine: &mut Machine, goal: &str) -> String {
    let goal = read_term(&format!("with_output_to(string(Text), ({goal}))"), machine.program().operators()).unwrap();
    let mut answers = machine.solve(&goal.term);
    assert!(answers.next().unwrap());
    let Term::Text(text) = answers.term(0).unwrap() else { panic!("the output is not a string") };
    text.to_string()
}

fn trace(rules: &Rules, from: i64, to: i64) -> String {
    let question = Question { from: Some(Term::Integer(from)), to: Some(Term::Integer(to)), ..Question::default() };
    let (mut task, mut text) = (rules.task(&question, Aim::Goal).unwrap(), Vec::new());
    let mut watcher = Trace::new(&task, &mut text);
    let answer = api::path(&mut task, PathOptions::default(), &mut watcher).unwrap();
    print_traced(&task, answer.route().unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn start_prints_the_trace_of_path_for_every_pair() {
    let (sources, mut warnings) =
        (Sources::file(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/course/driver.pl")), vec![]);
    let driver = Rules::empty(Streams::default()).extended(&sources, &Limits::new(), &mut warnings).unwrap();
    assert!(warnings.is_empty());
    let mut machine = driver.machine();
    for loading in ["setup", "[heuristic]"] {
        printed_by(&mut machine, loading);
        let rules = driver.with_program(machine.program());
        for (from, to) in (1..=64).flat_map(|from| (1..=64).map(move |to| (from, to))) {
            assert_eq!(printed_by(&mut machine, &format!("start({from}, {to})")), trace(&rules, from, to));
        }
    }
}
