//! The trace, held against the search in `examples/course/`. It runs in this process, as there are 8,192 of them.

use std::path::Path;

use super::print_traced;
use super::watch::Watch;
use crate::engine::{Machine, Program};
use crate::problem::{Request, Task, load, shortest_path};
use crate::search::{Ending, Strategy};
use crate::syntax::read_term;
use crate::term::Term;

fn printed_by(machine: &mut Machine, goal: &str) -> String {
    let goal = read_term(&format!("with_output_to(string(Text), ({goal}))"), machine.program().operators()).unwrap();
    let mut answers = machine.solve(&goal.term);
    assert!(answers.next().unwrap());
    let Term::Text(text) = answers.term(0).unwrap() else { panic!("the output is not a string") };
    text.to_string()
}

fn trace(program: &Program, from: i64, to: i64) -> String {
    let request = Request { from: Some(Term::Integer(from)), to: Some(Term::Integer(to)), ..Request::default() };
    let (mut task, mut text) = (Task::new(Machine::new(program), &request).unwrap(), Vec::new());
    let mut watch = Watch::new(&task, Some(&mut text), None);
    let (report, _) = shortest_path(&mut task, Strategy::BestFirst, &mut watch).unwrap();
    drop(watch);
    let Ending::Found(route) = report.ending else { panic!("no path from {from} to {to}") };
    print_traced(&task, &route, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn start_prints_the_trace_of_path_for_every_pair() {
    let mut machine = Machine::new(&Program::default());
    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/course/driver.pl");
    assert!(load(&mut machine, Some(&driver), &[]).unwrap().is_empty());
    for loading in ["setup", "[heuristic]"] {
        printed_by(&mut machine, loading);
        let program = machine.program().clone();
        for (from, to) in (1..=64).flat_map(|from| (1..=64).map(move |to| (from, to))) {
            assert_eq!(printed_by(&mut machine, &format!("start({from}, {to})")), trace(&program, from, to));
        }
    }
}
