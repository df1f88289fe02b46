//! Where the rules put their states on a board.

use super::Fault;
use super::conventions::own;
use crate::engine::{Answers, Ground, Machine, Prepared, Stop};
use crate::term::{Atom, Term};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Board {
    pub(crate) rows: u64,
    pub(crate) columns: u64,
}

impl Board {
    /// What `board/2` gives. Without `square/3`, or with other answers than two sizes, the name means something else.
    pub(super) fn of(machine: &mut Machine) -> Result<Option<Self>, Fault> {
        let program = machine.program();
        let Some(goal) = own(program, "board", &[0, 1]).filter(|_| program.defines(Atom::new("square"), 3)) else {
            return Ok(None);
        };
        let size = first_pair(machine.solve(&goal))?.filter(|&(rows, columns)| rows > 0 && columns > 0);
        Ok(size.map(|(rows, columns)| Self { rows, columns }))
    }

    /// The row and column of `state`, where `square/3` puts it on this board.
    pub(crate) fn square(self, machine: &mut Machine, state: &Term) -> Result<Option<(u64, u64)>, Fault> {
        let goal = Term::compound(Atom::new("square"), [state.clone(), Term::Variable(0), Term::Variable(1)]);
        self.square_among(machine.solve(&goal))
    }

    /// [`Board::square`] for each of many states.
    pub(crate) fn squares(
        self,
        machine: &mut Machine,
        states: &[Ground],
    ) -> impl Iterator<Item = Result<Option<(u64, u64)>, Fault>> {
        let goal = Self::prepare_square(machine);
        states.iter().map(move |&state| self.square_among(machine.call(goal, &[state])))
    }

    /// `square/3` as a goal that takes a state, and whose answers go to [`Board::square_among`].
    pub(super) fn prepare_square(machine: &mut Machine) -> Prepared {
        machine.prepare(&Term::compound(Atom::new("square"), [0, 1, 2].map(Term::Variable)), &[0], &[1, 2])
    }

    pub(super) fn square_among(self, answers: Answers) -> Result<Option<(u64, u64)>, Fault> {
        match first_pair(answers) {
            // An atom in place of a number is off the board like any other stranger.
            Err(Stop::Exception(exception)) if is_type_error(&exception.ball) => Ok(None),
            square => Ok(square?.filter(|&(row, column)| row < self.rows && column < self.columns)),
        }
    }
}

fn first_pair(mut answers: Answers) -> Result<Option<(u64, u64)>, Stop> {
    if !answers.next()? {
        return Ok(None);
    }
    let natural = |term| if let Term::Integer(value) = term { u64::try_from(value).ok() } else { None };
    Ok(natural(answers.term(0)?).zip(natural(answers.term(1)?)))
}

fn is_type_error(ball: &Term) -> bool {
    let formal = ball.as_callable().and_then(|(_, arguments)| arguments.first()?.as_callable());
    formal.is_some_and(|(name, _)| name.name() == "type_error")
}
