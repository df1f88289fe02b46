//! A search by rules, described step by step.

use std::fmt;
use std::num::NonZeroUsize;

use super::{Limits, Outcome, Question, Rules, Solved, Term};
use crate::Error;
use crate::problem::{self, Aim, Route, Task, Tier};
use crate::search::{self, Report, Strategy};
use crate::term::{self, Number};

/// A search for a path, made by [`Rules::search`]. Whatever is not set comes from the rules.
///
/// ```
/// use kdsearch::{Rules, Strategy};
///
/// let map = Rules::parse("road(a, b, 2). road(b, c, 2.5). road(a, c, 9).")?;
/// let search = map.search().from(map.term("a")?).to(map.term("c")?);
/// let outcome = search.moves("road(From, To, Cost)").strategy(Strategy::Ida).run()?;
/// assert_eq!(outcome.path().unwrap().cost().as_float(), Some(4.5));
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a> {
    rules: &'a Rules,
    question: Question,
    strategy: Strategy,
    guide: Guide<'a>,
    threads: Option<NonZeroUsize>,
}

enum Guide<'a> {
    Own,
    Named(String),
    Closure(Box<dyn FnMut(&Term) -> f64 + Send + 'a>),
}

impl<'a> Search<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { rules, question: Question::default(), strategy: Strategy::default(), guide: Guide::Own, threads: None }
    }

    /// The state to start from, in place of `start/1`.
    pub fn from(mut self, state: impl Into<Term>) -> Self {
        self.question.from = Some(state.into().0);
        self
    }

    /// The state to reach, in place of `goal/1`. It may hold variables, as a pattern.
    pub fn to(mut self, pattern: impl Into<Term>) -> Self {
        self.question.to = Some(pattern.into().0);
        self
    }

    /// The moves, in place of `move/2` or `move/4`: a goal over `From`, `To` and perhaps `Action` and `Cost`.
    pub fn moves(mut self, goal: &str) -> Self {
        self.question.moves = Some(goal.into());
        self
    }

    /// Estimates each state's cost to the goal in Rust, in place of `heuristic/3`. The moves are still compiled.
    ///
    /// It may be asked more than once about a state, and must give the same answer each time.
    pub fn heuristic(mut self, estimate: impl FnMut(&Term) -> f64 + Send + 'a) -> Self {
        self.guide = Guide::Closure(Box::new(estimate));
        self
    }

    /// Chooses the heuristic as `--heuristic` does: `zero`, `derived`, the name of a predicate, or a file.
    pub fn heuristic_named(mut self, name: &str) -> Self {
        self.guide = Guide::Named(name.into());
        self
    }

    /// The order of the search, which is best-first by default.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Where the rules run. It changes the speed, and never the result.
    pub fn tier(mut self, tier: Tier) -> Self {
        self.question.tier = tier;
        self
    }

    /// What the search may spend.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.question.limits = limits;
        self
    }

    /// Runs the search. It is an error where the rules lack moves, a start or a goal, or raise an error.
    pub fn run(self) -> Result<Outcome, Error> {
        let mut task = self.task()?;
        let (report, _) = match self.guide {
            Guide::Closure(mut guide) => {
                problem::guided_path(&mut task, self.strategy, &mut |state| guide(&Term(state)), &mut ())
            }
            _ => problem::shortest_path(&mut task, self.strategy, &mut ()),
        }?;
        Ok(outcome(report))
    }

    /// The most threads that [`Search::solve`] uses. By default it has one for each core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Finds a path of the least cost by whatever means is quickest, deriving a heuristic from the moves where it can.
    ///
    /// The strategy is ignored, and nothing is promised about which cheapest path it is. With a heuristic in Rust,
    /// nothing is derived. The [`Rules`] keep what is derived, for later searches towards the same goal.
    ///
    /// ```
    /// use kdsearch::{Outcome, Rules};
    ///
    /// let rules = Rules::load("puzzle15")?;
    /// let swapped = rules.term("[2,1,3,4,5,6,7,8,9,10,11,12,13,14,15,0]")?;
    /// let solved = rules.search().from(swapped).solve()?;
    /// assert!(matches!(solved.outcome, Outcome::Unreachable { .. }), "{}", solved.method.join(" "));
    /// # Ok::<(), kdsearch::Error>(())
    /// ```
    pub fn solve(self) -> Result<Solved, Error> {
        if matches!(self.guide, Guide::Closure(_)) {
            let method = "Searched with A* and the heuristic given, so the answer rests on its never overestimating.";
            return Ok(Solved { outcome: self.strategy(Strategy::BestFirst).run()?, method: vec![method.into()] });
        }
        let ((report, _), account) = problem::solve(&mut self.task()?, self.threads, &mut ())?;
        let proof = account.proof.map(|proof| format!("No path: {proof}."));
        Ok(Solved { outcome: outcome(report), method: account.method.into_iter().chain(proof).collect() })
    }

    fn task(&self) -> Result<Task, Error> {
        let choice = match &self.guide {
            Guide::Own => None,
            Guide::Named(name) => Some(name.as_str()),
            Guide::Closure(_) => Some("zero"),
        };
        let rules = self.rules.with_heuristic(choice, &self.question.limits, &mut Vec::new())?;
        Ok(rules.task(&self.question, Aim::Goal)?)
    }
}

fn outcome(report: Report<Route, term::Term, Number>) -> Outcome {
    let path = |route: Route| search::Path {
        states: route.states.into_iter().map(Term).collect(),
        actions: route.actions.into_iter().flatten().map(Term).collect(),
        cost: Term(route.cost.into()),
        totals: Vec::new(),
    };
    Outcome::of(report, path, |cost| Term(cost.into()))
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = [&self.question.from, &self.question.to].map(|end| end.clone().map(Term));
        let mut fields = formatter.debug_struct("Search");
        fields.field("from", &from).field("to", &to).field("strategy", &self.strategy).finish_non_exhaustive()
    }
}
