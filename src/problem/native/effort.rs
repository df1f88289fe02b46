//! How much compiling a search has earned. Each rung costs about as long as the engine has already taken.

use std::time::{Duration, Instant};

/// What a step of compiling takes at most, on a slow machine.
const TIME_PER_STEP: Duration = Duration::from_nanos(400);

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The calls that the engine answers first.
    pub(super) calls: u64,
    /// The work that one function may take.
    pub(super) budget: usize,
}

const LADDER: [Effort; 3] = [
    Effort { calls: 2000, budget: 500_000 },
    Effort { calls: 25_000, budget: 3_000_000 },
    Effort { calls: 300_000, budget: 18_000_000 },
];

impl Effort {
    pub(super) const FIRST: Self = LADDER[0];
    /// Where the user asked for compiled code.
    pub(super) const FORCED: Self = Self { calls: 0, budget: 30_000_000 };

    /// The next rung that has at least `least_budget`.
    pub(super) fn next(self, least_budget: usize) -> Option<Self> {
        LADDER.into_iter().find(|rung| rung.budget > self.budget.max(least_budget))
    }

    /// Whether there is time to compile and to start again. Otherwise the search would end with less than it had.
    pub(super) fn fits_before(self, deadline: Option<Instant>) -> bool {
        deadline.is_none_or(|deadline| Instant::now() + TIME_PER_STEP * self.budget as u32 * 2 < deadline)
    }
}
