//! What a search may spend.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use web_time::Instant;

use crate::engine;
use crate::problem::{DEFAULT_INFERENCES, LOADING_INFERENCES, engine_limits};
use crate::search::Budget;

/// What a search may spend before it ends as [`Outcome::Stopped`](crate::Outcome::Stopped).
///
/// By default it may take half of the free memory, and one call of the rules may make 50 million inferences.
///
/// ```
/// use std::time::Duration;
/// use kdsearch::{Limit, Limits, Outcome, Rules};
///
/// let endless = Rules::parse("move(N, M) :- M is N + 1.")?;
/// let limits = Limits::new().max_expanded(1000).timeout(Duration::from_secs(60));
/// let outcome = endless.search().from(0).to(-1).limits(limits).run()?;
/// assert!(matches!(outcome, Outcome::Stopped { limit: Limit::Expanded, .. }));
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    budget: Budget,
    timeout: Option<Duration>,
    inferences: Option<u64>,
}

impl Limits {
    /// The default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most states to expand.
    pub fn max_expanded(mut self, states: u64) -> Self {
        self.budget.expanded = Some(states);
        self
    }

    /// The most memory to take. Heap memory that the states of a [`Problem`](crate::Problem) own is not counted.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.budget.memory = Some(bytes);
        self
    }

    /// The most work for one call of the rules: a state's moves, its estimate, or a test.
    pub fn max_inferences(mut self, inferences: u64) -> Self {
        self.inferences = Some(inferences);
        self
    }

    /// The longest time, counted from the start of each search.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// A flag that another thread can set to stop the search.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.budget.interrupt = Some(flag);
        self
    }

    /// For a search inside a query, whose time is already running.
    pub(super) fn until(mut self, deadline: Option<Instant>) -> Self {
        (self.timeout, self.budget.deadline) = (None, deadline);
        self
    }

    /// The limits of a search that starts now.
    pub(crate) fn budget(&self) -> Budget {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Budget { deadline: deadline.or(self.budget.deadline), ..self.budget.clone() }
    }

    pub(super) fn inferences(&self) -> u64 {
        self.inferences.unwrap_or(DEFAULT_INFERENCES)
    }

    /// A directive may build tables, so it gets more work than a move.
    pub(super) fn for_loading(&self) -> engine::Limits {
        engine_limits(&self.budget(), Some(self.inferences.unwrap_or(0).max(LOADING_INFERENCES)))
    }

    /// A query that starts now may do any amount of work, unless a limit is given.
    pub(crate) fn for_query(&self) -> engine::Limits {
        engine_limits(&self.budget(), self.inferences)
    }
}
