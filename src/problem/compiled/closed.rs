//! A closed model as a plain space: pure, shared by threads, and never in need of the engine or of a restart.

use std::hash::Hasher;
use std::sync::{Arc, OnceLock};

use super::code::{Backend, Code};
use super::pacing::on_large_stack;
use super::subject::{Allowance, Subject};
use super::{FORCED_BUDGET, Obstacle};
use crate::analysis::rank::Rank;
use crate::analysis::reversal;
use crate::model::routine::MoveOutput;
use crate::model::{Amount, Detail, Model, Purpose, Routine, RuleSet};
use crate::problem::Task;
use crate::problem::solve::Derivations;
use crate::syntax::Operators;
use crate::unfold::Refusal;

pub(crate) struct ClosedRules {
    pub(crate) model: Model,
    pub(in crate::problem) derivations: Derivations,
    backend: Backend,
    /// By tag, the code for [`Purpose::Neighbours`].
    code: Vec<OnceLock<Arc<Code>>>,
}

const NEVER_BAILS: &str = "the code of a closed model never bails";

impl ClosedRules {
    pub(super) fn new(model: Model, backend: Backend) -> Self {
        let code = model.moves.iter().map(|_| Default::default()).collect();
        Self { model, derivations: Derivations::default(), backend, code }
    }

    /// Keeps code that a search has made for this model.
    pub(super) fn adopt(&self, tag: usize, purpose: Purpose, code: &Arc<Code>) {
        if let (Purpose::Neighbours, Some(slot)) = (purpose, self.code.get(tag)) {
            slot.get_or_init(|| code.clone());
        }
    }

    /// The code of one shape, which is made on first use.
    #[inline]
    fn code(&self, tag: usize) -> &Code {
        self.code[tag].get_or_init(|| self.make_code(tag))
    }

    #[cold]
    fn make_code(&self, tag: usize) -> Arc<Code> {
        let output = MoveOutput { purpose: Purpose::Neighbours, is_unit: false, estimates: None };
        let routine = || Routine::of_moves(&self.model.layout, tag, &self.model.moves[tag], output);
        let generated = on_large_stack(|| Code::new(routine(), self.backend, FORCED_BUDGET, &|_| true).ok());
        Arc::new(generated.ok().flatten().unwrap_or_else(|| Code::interpreted(routine())))
    }

    /// Appends the successors of `key`, in the order of the rules. `WORDS` is that of the layout.
    #[inline]
    pub(crate) fn neighbours<const WORDS: usize>(&self, key: &[u64; WORDS], states: &mut Vec<[u64; WORDS]>) {
        debug_assert_eq!(WORDS, self.model.layout.words());
        self.code(self.model.layout.tag(key)).append(key, 0, states).expect(NEVER_BAILS);
    }

    /// Whether the moves of the first shape run as machine code.
    pub(crate) fn is_native(&self) -> bool {
        self.code(0).is_machine_code()
    }

    /// Numbers for all that `starts` may reach, unless there would be too many.
    pub(crate) fn rank<const WORDS: usize>(&self, starts: &[[u64; WORDS]]) -> Option<Rank<WORDS>> {
        on_large_stack(|| Rank::new(&self.model, starts)).ok().flatten()
    }

    /// Whether `budget` steps prove that one move undoes any move.
    pub(crate) fn is_reversible(&self, budget: usize) -> bool {
        on_large_stack(|| reversal::is_reversible(&self.model, budget)).unwrap_or(false)
    }

    /// A number that is the same wherever the keys and the moves are, on any machine, and else almost surely is not.
    pub(crate) fn fingerprint(&self) -> Result<u64, Obstacle> {
        let text = on_large_stack(|| self.model.text(Detail::Identity, &Operators::default()))?;
        let mut hasher = rustc_hash::FxHasher::default();
        hasher.write(text.as_bytes());
        Ok(hasher.finish())
    }

    /// The goal test of `task` for each tag: a state is a goal where some rule fires, unless it bails.
    pub(crate) fn goal_tests(&self, task: &Task) -> Result<Vec<RuleSet<()>>, Obstacle> {
        self.for_each_shape(task, |subject, tag, allowance| {
            subject.test(Purpose::GoalTest, &self.model.layout, tag, allowance)
        })
    }

    /// The heuristic of `task` for each tag.
    pub(crate) fn estimates(&self, task: &Task) -> Result<Vec<RuleSet<Amount>>, Obstacle> {
        self.for_each_shape(task, |subject, tag, allowance| subject.estimates(&self.model.layout, tag, None, allowance))
    }

    fn for_each_shape<T: Send>(
        &self,
        task: &Task,
        derive: impl Fn(&Subject, usize, Allowance) -> Result<T, Refusal> + Sync,
    ) -> Result<Vec<T>, Obstacle> {
        let subject = Subject::of(task);
        on_large_stack(|| {
            let allowance = Allowance { budget: FORCED_BUDGET, proceed: &|_| !subject.is_stopped() };
            let derive = |tag| derive(&subject, tag, allowance).map_err(|refusal| refusal.obstacle);
            (0..self.model.moves.len()).map(derive).collect()
        })?
    }
}
