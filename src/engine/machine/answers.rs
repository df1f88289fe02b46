//! Goals that Rust asks for, and their answers.

use std::sync::Arc;

use super::Machine;
use super::choice::Barrier;
use crate::engine::cell::Cell;
use crate::engine::compile::{self, Address, Extent, FAIL};
use crate::engine::database::{Clause, Resolved, Scope};
use crate::engine::heap::{Ground, GroundTerms, Heap, Record};
use crate::engine::load::written_goal;
use crate::engine::signal::Step;
use crate::engine::stop::Stop;
use crate::syntax::{self, Diagnostic, Place, Source};
use crate::term::{Atom, Number, Term};

/// What the name of a copy from [`Machine::number_clauses`] starts with.
pub(super) const NUMBERED: &str = "$numbered ";

/// A goal that is ready to be called many times, on the machine that prepared it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prepared {
    body: Body,
    outputs: u32,
}

#[derive(Clone, Copy, Debug)]
enum Body {
    Compiled(Address),
    /// The position among the program's records of the inputs, the outputs and the goal.
    Interpreted(u32),
}

enum Progress {
    Ready(Step<Address>),
    Answered,
    Finished,
}

/// A running goal. Dropping it undoes all that the goal has bound and built.
pub(crate) struct Answers<'a> {
    machine: &'a mut Machine,
    barrier: Barrier,
    /// The addresses of the outputs.
    outputs: std::ops::Range<usize>,
    progress: Progress,
    /// For a goal that is called once, the extent of the code before and after it was compiled.
    temporary: Option<(Extent, Extent)>,
}

impl Machine {
    /// Starts a goal. Output `i` is its variable `i`.
    pub(crate) fn solve(&mut self, goal: &Term) -> Answers<'_> {
        self.solve_clause(Clause::new(Term::NIL, goal.clone()))
    }

    /// As [`Machine::solve`], for a goal that was read from `source`, so that errors can name its variables.
    pub(crate) fn solve_written(&mut self, goal: syntax::Clause, source: Option<&Arc<Source>>) -> Answers<'_> {
        self.solve_in(Scope::User, written_goal(goal, source))
    }

    /// Starts a query or a directive, under the debugger if that is on.
    pub(in crate::engine) fn solve_in(&mut self, scope: Scope, mut clause: Clause) -> Answers<'_> {
        let qualified = |scope: Scope, goal| Term::compound(Atom::COLON, [Term::Atom(scope.name()), goal]);
        if self.debugger.start_query() {
            let goal = Term::compound(Atom::new("debug_"), [clause.body, Term::Atom(scope.name())]);
            clause.body = qualified(Scope::Library, goal);
        } else if scope != Scope::User {
            clause.body = qualified(scope, clause.body);
        }
        self.solve_clause(clause)
    }

    fn solve_clause(&mut self, clause: Clause) -> Answers<'_> {
        let before = self.program.code.extent();
        let variables: Vec<u32> = (0..clause.variable_count).collect();
        let prepared = self.prepare_clause(clause, &[], &variables);
        let temporary = Some((before, self.program.code.extent()));
        let mut answers = self.call(prepared, &[]);
        answers.temporary = temporary;
        answers
    }

    /// `inputs` and `outputs` are numbers of variables. Any others are fresh at each call.
    pub(crate) fn prepare(&mut self, goal: &Term, inputs: &[u32], outputs: &[u32]) -> Prepared {
        self.prepare_clause(Clause::new(Term::NIL, goal.clone()), inputs, outputs)
    }

    fn prepare_clause(&mut self, mut clause: Clause, inputs: &[u32], outputs: &[u32]) -> Prepared {
        let arguments: Vec<Term> = inputs.iter().chain(outputs).map(|&variable| Term::Variable(variable)).collect();
        clause.head = Term::compound(Atom::QUERY, arguments.clone());
        clause.variable_count =
            inputs.iter().chain(outputs).map(|variable| variable + 1).fold(clause.variable_count, u32::max);
        let clause = Arc::new(clause);
        let compiled =
            compile::is_body(&clause.body).then(|| compile::compile(&mut self.program, Scope::User, &clause));
        let body = compiled.flatten().map(Body::Compiled).unwrap_or_else(|| {
            self.program.code.records.push(Record::from_terms(arguments.iter().chain([&clause.body])));
            Body::Interpreted(self.program.code.records.len() as u32 - 1)
        });
        Prepared { body, outputs: outputs.len() as u32 }
    }

    /// Starts a prepared goal, with one term for each of its inputs.
    #[inline]
    pub(crate) fn call(&mut self, goal: Prepared, inputs: &[Ground]) -> Answers<'_> {
        let first_output = self.heap.cells.len();
        let outputs = first_output..first_output + goal.outputs as usize;
        outputs.clone().for_each(|_| _ = self.heap.variable());
        if self.depth == 0 {
            self.meter.start_goal(outputs.end);
            (self.library_call, self.interpreted) = (FAIL, None);
        }
        let barrier = self.push_barrier(0);
        self.entry_level = self.choices.len();
        let arguments = inputs.iter().map(|input| input.0).chain(outputs.clone().map(Cell::reference));
        let start = self.check_depth().and_then(|()| match goal.body {
            Body::Compiled(address) => {
                self.registers.0.iter_mut().zip(arguments).for_each(|(register, argument)| *register = argument);
                Ok(address)
            }
            Body::Interpreted(record) => self.start_interpreted(record, &arguments.collect::<Vec<_>>()),
        });
        Answers { machine: self, barrier, outputs, progress: Progress::Ready(start), temporary: None }
    }

    fn start_interpreted(&mut self, record: u32, arguments: &[Cell]) -> Step<Address> {
        self.raised_at = FAIL;
        let start = self.heap.copy_in(self.program.code.records[record as usize].cells())?;
        let unified =
            (start..).zip(arguments).all(|(address, &given)| self.heap.unify(Cell::reference(address), given));
        if unified { self.interpret(Scope::User, self.heap.cells[start + arguments.len()]) } else { Ok(FAIL) }
    }

    /// `None` where the term holds a variable.
    pub(crate) fn intern(&mut self, term: &Term) -> Option<Ground> {
        let (length, room) = (self.heap.cells.len(), std::mem::replace(&mut self.heap.room, usize::MAX / 2));
        let cell = self.heap.build(term);
        // The term is in memory already, and a tree has no cycle, so nothing is left to refuse it for.
        let ground = self.ground.intern(&mut self.heap, cell).ok().flatten();
        self.heap.cells.truncate(length);
        self.heap.room = room;
        if self.depth == 0 {
            self.ground.settle(&mut self.heap);
        }
        ground
    }

    pub(crate) fn to_term(&self, ground: Ground) -> Term {
        self.ground.term(&self.heap, ground)
    }

    /// For a message: the term with `...` for whatever lies deep in a large one.
    pub(crate) fn outline(&self, ground: Ground) -> Term {
        self.ground.outline(&self.heap, ground)
    }

    /// Frees every ground term, after which their handles must not be used.
    pub(crate) fn forget_ground(&mut self) {
        (self.ground, self.heap) = (GroundTerms::default(), Heap::new(0));
        self.update_room();
    }

    /// Defines a copy of a predicate with one more argument, the position from 0 of the clause that answers.
    /// Returns its name. It is out of the user's reach, and calls the original where that is recursive.
    pub(crate) fn number_clauses(&mut self, name: Atom, arity: usize) -> Atom {
        let numbered = Atom::new(&format!("{NUMBERED}{}", name.name()));
        let clauses = match self.program.resolve(Scope::User, name, arity) {
            Resolved::Predicate(definition) => definition.clauses(),
            _ => Vec::new(),
        };
        let id = self.program.identify(Scope::User, numbered, arity + 1);
        self.program.erase_where(id, |_| true);
        self.program.change(id).is_declared = true;
        for (number, mut clause) in (0..).zip(clauses) {
            let arguments = clause.head.as_callable().map_or(&[][..], |(_, arguments)| arguments);
            clause.head = Term::compound(numbered, [arguments, &[Term::Integer(number)]].concat());
            self.program.add_written(id, clause, None);
        }
        numbered
    }
}

impl Answers<'_> {
    /// Finds the next answer. After `false` or an error there are no more.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<bool, Stop> {
        let start = match std::mem::replace(&mut self.progress, Progress::Finished) {
            Progress::Ready(start) => start,
            Progress::Answered if self.may_have_more() => Ok(FAIL),
            Progress::Answered | Progress::Finished => return Ok(false),
        };
        let mut answered = self.machine.solve_from(start)?;
        while answered && self.machine.heap.is_watching() && !self.is_sound()? {
            answered = self.machine.solve_from(Ok(FAIL))?;
        }
        if answered {
            self.progress = Progress::Answered;
        }
        Ok(answered)
    }

    /// Ends a goal that gives answers without end, and says which predicate makes them, and where.
    #[cold]
    pub(crate) fn blame(self) -> Option<(String, Option<Place>)> {
        self.machine.end_allowance();
        self.machine.raised_at = FAIL;
        // Answers that take no inference come from a clause's disjunctions, so they run out.
        let mut outcome = Ok(true);
        while let Ok(true) = outcome {
            outcome = self.machine.run(FAIL);
        }
        self.machine.culprit(&self.machine.runaway_origin())
    }

    /// Whether an answer stands, in view of the constraints that are still open. A goal that is called once always
    /// does, with a warning for those that its variables do not show.
    #[cold]
    fn is_sound(&mut self) -> Result<bool, Stop> {
        if self.temporary.is_none() {
            return self.ask_library("is_satisfiable_", &[], false);
        }
        let shown = self.output_list()?;
        if self.ask_library("hides_constraints_", &[shown], false)? {
            let warning = Diagnostic::warning("constraints are still open, and may have no solution");
            self.machine.warn(warning.with_hint("give their variables values with label/1"))?;
        }
        Ok(true)
    }

    fn output_list(&mut self) -> Result<Cell, Stop> {
        let outputs: Vec<Cell> = self.outputs.clone().map(Cell::reference).collect();
        self.machine.heap.list(&outputs).map_err(|signal| self.machine.stop_for(*signal))
    }

    fn ask_library(&mut self, name: &str, arguments: &[Cell], keeps: bool) -> Result<bool, Stop> {
        let goal = self.machine.library_goal(name, arguments);
        self.machine.prove(goal, keeps).map_err(|signal| self.machine.stop_for(*signal))
    }

    /// Whether the goal has made any goal wait for a variable, on its way to this answer or to an earlier one.
    pub(crate) fn has_waited(&self) -> bool {
        self.machine.heap.is_watching()
    }

    /// As [`Answers::terms`], and then the goals that still wait on their variables, numbered jointly with them.
    pub(crate) fn terms_and_goals(&mut self) -> Result<(Vec<Term>, Vec<Term>), Stop> {
        if !self.has_waited() {
            return Ok((self.terms()?, Vec::new()));
        }
        let (shown, goals) = (self.output_list()?, self.machine.heap.variable());
        self.ask_library("residual_goals_", &[shown, goals], true)?;
        let heap = &self.machine.heap;
        let terms =
            heap.items(goals).and_then(|goals| heap.terms(&[&heap.cells[self.outputs.clone()], &goals].concat()));
        let mut terms = terms.map_err(|signal| self.machine.stop_for(*signal))?;
        let goals = terms.split_off(self.outputs.len());
        Ok((terms, goals))
    }

    /// Whether the last answer left a choice point.
    #[inline]
    pub(crate) fn may_have_more(&self) -> bool {
        self.machine.choices.len() > self.machine.base_level
    }

    #[inline]
    fn output(&self, position: usize) -> Cell {
        debug_assert!(position < self.outputs.len());
        self.machine.heap.at(self.outputs.start + position)
    }

    /// `None` where the output holds a variable.
    #[inline]
    pub(crate) fn ground(&mut self, position: usize) -> Result<Option<Ground>, Stop> {
        let cell = self.output(position);
        self.machine.ground.intern(&mut self.machine.heap, cell).map_err(|signal| self.machine.stop_for(*signal))
    }

    #[inline]
    pub(crate) fn number(&self, position: usize) -> Option<Number> {
        self.machine.heap.as_number(self.output(position))
    }

    pub(crate) fn term(&self, position: usize) -> Result<Term, Stop> {
        let terms = self.machine.heap.terms(&[self.output(position)]);
        terms.map(|mut terms| terms.swap_remove(0)).map_err(|signal| self.machine.stop_for(*signal))
    }

    /// All the outputs, with their variables numbered jointly from 0.
    pub(crate) fn terms(&self) -> Result<Vec<Term>, Stop> {
        let cells = &self.machine.heap.cells[self.outputs.clone()];
        self.machine.heap.terms(cells).map_err(|signal| self.machine.stop_for(*signal))
    }

    /// The machine, for its streams and its program. Terms interned during this goal cannot be inputs until it ends.
    pub(crate) fn machine(&mut self) -> &mut Machine {
        self.machine
    }
}

impl Drop for Answers<'_> {
    #[inline]
    fn drop(&mut self) {
        let machine = &mut *self.machine;
        machine.pop_barrier(self.barrier);
        machine.heap.cells.truncate(self.outputs.start);
        if machine.depth == 0 {
            machine.ground.settle(&mut machine.heap);
        }
        if let Some((before, after)) = self.temporary {
            if machine.program.code.extent() == after {
                machine.program.code.truncate(before);
                machine.library_call = FAIL;
            }
            if machine.depth == 0 {
                machine.release_memory();
            }
        }
    }
}
