//! A routine that is ready to run: as machine code, or else in the model's interpreter.

use crate::model::{Obstacle, Routine};
use crate::unfold::Refusal;

/// What runs the routines of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    /// Where the system does not run generated code, the interpreter stands in.
    Machine,
    Interpreter,
}

pub(crate) struct Code {
    runner: Runner,
    /// By the number of the bail.
    obstacles: Vec<Obstacle>,
}

enum Runner {
    #[cfg(feature = "native")]
    Machine(crate::jit::Function),
    Interpreter(Box<Routine>),
}

impl Code {
    /// `budget` and `proceed` count steps of work, as in unfolding.
    pub(super) fn new(
        routine: Routine,
        backend: Backend,
        budget: usize,
        proceed: &dyn Fn(usize) -> bool,
    ) -> Result<Self, Refusal> {
        match backend {
            Backend::Machine => Self::generated(routine, budget, proceed),
            Backend::Interpreter => Ok(Self::interpreted(routine)),
        }
    }

    pub(super) fn interpreted(routine: Routine) -> Self {
        Self { obstacles: routine.obstacles(), runner: Runner::Interpreter(Box::new(routine)) }
    }

    #[cfg(feature = "native")]
    fn generated(mut routine: Routine, budget: usize, proceed: &dyn Fn(usize) -> bool) -> Result<Self, Refusal> {
        use crate::jit::{Failure, Function, STEPS_PER_INSTRUCTION};

        const MOST_INSTRUCTIONS: usize = 300_000;

        let most = MOST_INSTRUCTIONS.min(budget / STEPS_PER_INSTRUCTION);
        match Function::compile(&mut routine, most, proceed) {
            Ok(function) => Ok(Self { obstacles: routine.obstacles(), runner: Runner::Machine(function) }),
            Err(Failure::Unavailable) => Ok(Self::interpreted(routine)),
            Err(Failure::Cancelled) => Err(Obstacle::stopped().into()),
            Err(Failure::TooLarge) => Err(Refusal {
                obstacle: Obstacle::too_much_code(routine.records.len()),
                least_budget: if most == MOST_INSTRUCTIONS { usize::MAX } else { budget },
            }),
        }
    }

    #[cfg(not(feature = "native"))]
    fn generated(routine: Routine, _budget: usize, _proceed: &dyn Fn(usize) -> bool) -> Result<Self, Refusal> {
        Ok(Self::interpreted(routine))
    }

    pub(super) fn is_machine_code(&self) -> bool {
        !matches!(self.runner, Runner::Interpreter(_))
    }

    /// Appends the output for the state `key`, in groups of words, or leaves `output` as it was and says why it bails.
    #[inline]
    pub(crate) fn append<const GROUP: usize>(
        &self,
        key: &[u64],
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> Result<(), &Obstacle> {
        let ran = match &self.runner {
            #[cfg(feature = "native")]
            Runner::Machine(function) => function.append(key, estimate, output),
            Runner::Interpreter(routine) => interpret(routine, key, estimate, output),
        };
        ran.map_err(|bail| &self.obstacles[bail])
    }
}

#[inline(never)]
fn interpret<const GROUP: usize>(
    routine: &Routine,
    key: &[u64],
    estimate: i64,
    output: &mut Vec<[u64; GROUP]>,
) -> Result<(), usize> {
    let (length, mut group, mut filled) = (output.len(), [0; GROUP], 0);
    let ran = routine.interpret(key, estimate, &mut |word| {
        group[filled] = word;
        filled = (filled + 1) % GROUP;
        if filled == 0 {
            output.push(group);
        }
    });
    ran.inspect_err(|_| output.truncate(length))
}
