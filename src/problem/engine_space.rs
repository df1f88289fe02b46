//! The space of a task, run by the Prolog engine.

use super::conventions::{ACTION, COST, ESTIMATE, NEXT, STATE};
use super::fault::Raised;
use super::{Fault, Task};
use crate::engine::{self, Answers, Exceeded, Ground, Prepared, Resolved, Scope, Stop};
use crate::search::{Limit, Space, Step, StepOf};
use crate::syntax::{Diagnostic, Place};
use crate::term::{Atom, Number, Term};

const ONE: Number = Number::Integer(1);
/// The successors of one state may take this fraction of the memory limit.
const SHARE_OF_SUCCESSORS: usize = 8;

pub(crate) struct EngineSpace<'a> {
    task: &'a mut Task,
    moves: Prepared,
    unsafe_test: Option<Prepared>,
    goal: GoalTest,
    heuristic: Option<Prepared>,
    spare_steps: Vec<Step<Ground, Option<Ground>, Number>>,
}

#[derive(Clone, Copy)]
enum GoalTest {
    None,
    State(Ground),
    Call(Prepared),
}

/// What is wrong with a call of the moves.
enum BadMove {
    Stop(Stop),
    Open(Term),
    Cost(Term, Term),
    /// So many answers, and the predicate that makes them.
    Endless(engine::Limit, usize, Option<(String, Option<Place>)>),
}

impl From<Stop> for BadMove {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl<'a> EngineSpace<'a> {
    pub(crate) fn new(task: &'a mut Task) -> Self {
        let (machine, conventions) = (&mut task.machine, &task.conventions);
        let goal =
            match (conventions.goal_state.as_ref().and_then(|state| machine.intern(state)), &conventions.goal_test) {
                (Some(state), _) => GoalTest::State(state),
                (None, Some(test)) => GoalTest::Call(machine.prepare(test, &[STATE], &[])),
                (None, None) => GoalTest::None,
            };
        let outputs = [(NEXT, true), (ACTION, conventions.named), (COST, conventions.costed)];
        let outputs: Vec<u32> = outputs.into_iter().filter_map(|(output, is_used)| is_used.then_some(output)).collect();
        Self {
            moves: machine.prepare(&conventions.moves, &[STATE], &outputs),
            unsafe_test: conventions.unsafe_test.as_ref().map(|test| machine.prepare(test, &[STATE], &[])),
            heuristic: conventions.heuristic.as_ref().map(|goal| machine.prepare(goal, &[STATE], &[ESTIMATE])),
            goal,
            spare_steps: Vec::new(),
            task,
        }
    }

    /// For a search over packed states in which the rules may have effects. The task keeps the moves that the engine
    /// makes, so that confirming a path asks for none of them again.
    pub(super) fn remembering(task: &'a mut Task) -> Self {
        task.made = Some(Default::default());
        Self::new(task)
    }

    pub(crate) fn task(&mut self) -> &mut Task {
        self.task
    }

    pub(crate) fn state(&mut self, term: &Term) -> Result<Ground, Fault> {
        let state = self.task.machine.intern(term);
        state.ok_or_else(|| Diagnostic::error(format!("the state {} holds a variable", self.task.abridge(term))).into())
    }

    pub(crate) fn term(&mut self, state: &Ground) -> Term {
        self.task.machine.to_term(*state)
    }

    /// As much of the state as a message shows.
    pub(crate) fn outline(&mut self, state: &Ground) -> Term {
        self.task.machine.outline(*state)
    }

    pub(crate) fn action(&mut self, action: &Option<Ground>) -> Option<Term> {
        action.map(|action| self.task.machine.to_term(action))
    }

    /// Appends the safe moves from `state`, up to the first that reaches `last`.
    pub(super) fn steps_until(
        &mut self,
        state: Ground,
        last: Option<Ground>,
        steps: &mut Vec<StepOf<Self>>,
    ) -> Result<(), Fault> {
        let first = steps.len();
        self.moves_until(state, last, steps).map_err(|bad| self.bad_move(state, bad))?;
        self.unsafe_test.map_or(Ok(()), |test| self.drop_unsafe(test, steps, first))
    }

    fn moves_until(
        &mut self,
        state: Ground,
        last: Option<Ground>,
        steps: &mut Vec<StepOf<Self>>,
    ) -> Result<(), BadMove> {
        let (named, costed, first) = (self.task.conventions.named, self.task.conventions.costed, steps.len());
        let limits = self.task.machine.limits();
        let by_memory = limits.memory / SHARE_OF_SUCCESSORS / size_of::<StepOf<Self>>();
        let by_inferences = limits.inferences.map_or(usize::MAX, |most| most as usize);
        let mut answers = self.task.machine.call(self.moves, &[state]);
        while answers.next()? {
            let Some(next) = answers.ground(0)? else { return Err(BadMove::Open(answers.term(0)?)) };
            let action = if named { action(&mut answers)? } else { None };
            let place = 1 + usize::from(named);
            let cost = match if costed { answers.number(place) } else { Some(ONE) } {
                Some(cost) if (0.0..f64::INFINITY).contains(&cost.to_float()) => cost,
                _ => return Err(BadMove::Cost(answers.term(0)?, answers.term(place)?)),
            };
            let count = steps.len() - first;
            if count >= by_memory.min(by_inferences) {
                let limit = if count >= by_memory { engine::Limit::Memory } else { engine::Limit::Inferences };
                return Err(BadMove::Endless(limit, count, answers.blame()));
            }
            steps.push(Step { state: next, action, cost, estimate: None });
            if Some(next) == last {
                break;
            }
        }
        Ok(())
    }

    #[cold]
    fn bad_move(&mut self, state: Ground, bad: BadMove) -> Fault {
        let moves = self.task.conventions.moves.clone();
        let from = self.task.machine.outline(state);
        let from = self.task.abridge(&from);
        let (message, hint) = match bad {
            BadMove::Stop(stop) => return self.raised(stop, Some(moves), state),
            BadMove::Endless(limit, count, culprit) => {
                let predicate = match moves.as_callable() {
                    Some((name, arguments)) if name.name().starts_with(char::is_alphabetic) => {
                        format!("{name:?}/{}", arguments.len())
                    }
                    _ => "the goal of the moves".into(),
                };
                let (maker, place) = culprit.unzip();
                let within = maker.filter(|maker| *maker != predicate).map(|maker| format!(" in {maker}"));
                let message =
                    format!("{predicate} gave {count} answers for {from}, with no end{}", within.unwrap_or_default());
                let hint = "does a rule count with no upper end, or call itself, as `move(A, B) :- move(B, A).` does? \
                            `:- table move/2.` ends such a cycle";
                let mut diagnostic = self.about(&moves, message).with_hint(hint);
                diagnostic.place = place.flatten().or(diagnostic.place);
                return self.raised(Stop::Limit(Box::new(Exceeded { limit, diagnostic })), None, state);
            }
            BadMove::Open(next) => (
                format!("a move from {from} leads to {}, which holds a variable", self.task.abridge(&next)),
                "every part of the next state must be given a value; `check` shows the clause at fault",
            ),
            BadMove::Cost(next, cost) => (
                format!("the move from {from} to {} costs {}", self.task.abridge(&next), self.task.abridge(&cost)),
                number_hint(&cost).unwrap_or("a cost must be an integer or a float, zero or more"),
            ),
        };
        self.about(&moves, message).with_hint(hint).into()
    }

    #[cold]
    fn bad_estimate(&mut self, state: Ground, answer: Option<Term>) -> Fault {
        let goal = self.task.conventions.heuristic.clone().unwrap_or(Term::NIL);
        let call = self.call_text(&goal, state);
        let (message, hint) = match answer {
            None => (
                format!("the heuristic has no answer for {call}"),
                "it must answer for every state; a last clause that gives 0 is always safe",
            ),
            Some(answer) => (
                format!("the heuristic's answer for {call} is {}, which is not a number", self.task.abridge(&answer)),
                number_hint(&answer).unwrap_or("the last argument of a heuristic is its estimate"),
            ),
        };
        self.about(&goal, message).with_hint(hint).into()
    }

    #[cold]
    fn raised(&mut self, stop: Stop, goal: Option<Term>, state: Ground) -> Fault {
        if matches!(stop, Stop::Limit(_)) {
            self.task.exceeded = Some(stop.diagnostic());
        }
        let call = goal.map(|goal| self.call_text(&goal, state));
        Fault::Engine(Box::new(Raised { stop, call }))
    }

    fn call_text(&mut self, goal: &Term, state: Ground) -> String {
        let state = self.task.machine.outline(state);
        self.task
            .abridge(&goal.replace_variables(|number| if number == STATE { state.clone() } else { Term::Variable(0) }))
    }

    /// An error that points at the clause of `goal`, where it has only one.
    fn about(&self, goal: &Term, message: String) -> Diagnostic {
        let program = self.task.machine.program();
        let resolved = goal.as_callable().map(|(name, arguments)| program.resolve(Scope::User, name, arguments.len()));
        let place = match resolved {
            Some(Resolved::Predicate(definition)) if definition.clause_count() == 1 => {
                definition.clauses().first().and_then(|clause| clause.place())
            }
            _ => None,
        };
        Diagnostic { place, ..Diagnostic::error(message) }
    }

    fn drop_unsafe(&mut self, test: Prepared, steps: &mut Vec<StepOf<Self>>, first: usize) -> Result<(), Fault> {
        let mut kept = first;
        for index in first..steps.len() {
            let state = steps[index].state;
            let is_unsafe = self.task.machine.call(test, &[state]).next();
            if !is_unsafe.map_err(|stop| self.raised(stop, self.task.conventions.unsafe_test.clone(), state))? {
                steps.swap(kept, index);
                kept += 1;
            }
        }
        steps.truncate(kept);
        Ok(())
    }
}

/// An action is only ever shown, so it need not be ground: an unbound one is `none`, and its variables get letters.
fn action(answers: &mut Answers<'_>) -> Result<Option<Ground>, Stop> {
    if let Some(action) = answers.ground(1)? {
        return Ok(Some(action));
    }
    let shown = match answers.term(1)? {
        Term::Variable(_) => Term::atom("none"),
        open => open.replace_variables(|number| Term::compound(Atom::new("$VAR"), [Term::Integer(number.into())])),
    };
    Ok(answers.machine().intern(&shown))
}

pub(crate) fn number_hint(answer: &Term) -> Option<&'static str> {
    let is_sum = matches!(answer.as_callable(), Some((Atom::PLUS | Atom::MINUS | Atom::STAR | Atom::SLASH, [_, _])));
    is_sum.then_some("`=` only builds the expression: write `is` to work it out")
}

impl Space for EngineSpace<'_> {
    type State = Ground;
    type Action = Option<Ground>;
    type Cost = Number;
    type Error = Fault;

    fn steps(&mut self, state: &Ground, _: Option<Number>, steps: &mut Vec<StepOf<Self>>) -> Result<(), Fault> {
        let first = steps.len();
        let moved = self.steps_until(*state, None, steps);
        if let Some(made) = &mut self.task.made {
            made.note(*state, &steps[first..]);
        }
        moved
    }

    fn neighbours(&mut self, state: &Ground, states: &mut Vec<Ground>) -> Result<(), Fault> {
        let mut steps = std::mem::take(&mut self.spare_steps);
        self.steps(state, None, &mut steps)?;
        states.extend(steps.drain(..).map(|step| step.state));
        self.spare_steps = steps;
        Ok(())
    }

    fn estimate(&mut self, state: &Ground) -> Result<Number, Fault> {
        let Some(heuristic) = self.heuristic else { return Ok(Number::Integer(0)) };
        let mut answers = self.task.machine.call(heuristic, &[*state]);
        let wrong = match answers.next() {
            Ok(true) => match answers.number(0) {
                Some(estimate) if !estimate.to_float().is_nan() => return Ok(estimate),
                _ => answers.term(0).map(Some),
            },
            other => other.map(|_| None),
        };
        drop(answers);
        Err(match wrong {
            Ok(answer) => self.bad_estimate(*state, answer),
            Err(stop) => self.raised(stop, self.task.conventions.heuristic.clone(), *state),
        })
    }

    fn is_goal(&mut self, state: &Ground) -> Result<bool, Fault> {
        match self.goal {
            GoalTest::None => Ok(false),
            GoalTest::State(goal) => Ok(goal == *state),
            GoalTest::Call(test) => {
                let holds = self.task.machine.call(test, &[*state]).next();
                holds.map_err(|stop| self.raised(stop, self.task.conventions.goal_test.clone(), *state))
            }
        }
    }

    fn unit_move(&self) -> Option<(Option<Ground>, Number)> {
        (!self.task.conventions.named && !self.task.conventions.costed).then_some((None, ONE))
    }

    fn is_blind(&self) -> bool {
        self.heuristic.is_none()
    }

    fn code(state: &Ground) -> Option<u64> {
        Some(state.code())
    }

    fn limit_behind(fault: &Fault) -> Option<Limit> {
        fault.limit()
    }

    fn memory(&self) -> usize {
        self.task.machine.bytes() + self.task.made.as_ref().map_or(0, |made| made.bytes)
    }
}
