//! Tests of the engine through its Rust interface.

mod compiler;
mod constraints;
mod database;
mod debugger;
mod files;
mod interface;
mod limits;
mod loading;
mod messages;
mod swipl;
mod tabling;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::{Machine, Program, Stop};
use crate::syntax::{self, Severity, WriteOptions};
use crate::term::Term;

/// An output that a test can read back.
#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Printed {
    fn of(machine: &mut Machine) -> Self {
        let printed = Self::default();
        machine.set_output(Box::new(printed.clone()));
        printed
    }

    fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

fn loaded(text: &str) -> Machine {
    let mut machine = Machine::new(&Program::default());
    let diagnostics = machine.consult_text("t.pl", text).unwrap();
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error), "{diagnostics:?}");
    machine
}

fn term(text: &str) -> Term {
    syntax::read_term(text, &Default::default()).unwrap().term
}

fn show(term: &Term) -> String {
    syntax::write_term(term, &Default::default(), WriteOptions::QUOTED)
}

/// The value of the goal's first variable in each answer.
fn answers(machine: &mut Machine, goal: &str) -> Result<Vec<String>, Stop> {
    let (mut answers, mut found) = (machine.solve(&term(goal)), Vec::new());
    while answers.next()? {
        found.push(answers.terms()?.first().map(show).unwrap_or_default());
    }
    Ok(found)
}
