//! The policy of `solve` on a puzzle in plain form: what is tried, in what order, and for how long.
//!
//! A short search from both ends comes first, and settles small problems. Then a proof of "no path" is sought. After
//! that two searches take turns: the same blind one, and one that derived tables guide. Each proves a lower bound as it
//! goes, and the one whose bound is higher gets most of the time. So a wrong guess at which suits costs only a factor.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::guide::{Guidance, Guide, Samples};
use crate::analysis::abstraction::Sharing;
use crate::analysis::group::{Group, Mismatch};
use crate::analysis::pieces::Pieces;
use crate::analysis::pruning::Followers;
use crate::analysis::puzzle::Plain;
use crate::search::solve::{
    Control, DEAD_END, Deepening, Exhausted, Hint, Pace, Packing, TwoWay, TwoWayMoves, Verdict, Walkway, best_first,
};
use crate::search::{Counts, Limit};

/// The work of the first search from both ends, and of the first turn of the guided one.
const PROBE: u64 = 100_000;
/// States are kept where the tree of paths has more than this many nodes for each.
const MOST_DUPLICATION: f64 = 4.0;
/// The work that the leading search does for each of the other's.
const LEAD: u64 = 12;
/// The same for IDA* beside a blind search from the start alone. That is no quicker than `path`, so it cannot wait long.
const LEAD_OVER_ONE_WAY: u64 = 3;
/// The sampled states on which a hint is compared with the tables.
const TRIALS_OF_A_HINT: usize = 64;

/// What may be used. Every choice gives a cheapest path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Methods {
    pub(crate) two_way: bool,
    /// With more goals than this, no search starts from them.
    pub(crate) most_goals: usize,
    pub(crate) proofs: bool,
    /// The guided search, where it is not to be chosen by measuring.
    pub(crate) search: Option<Search>,
    /// At least one.
    pub(crate) sharings: &'static [Sharing],
    /// The most entries in each of the first tables.
    pub(crate) first_entries: usize,
    /// Leaves out what could make an estimate fall by more than the cost of a move.
    pub(crate) is_consistent: bool,
}

impl Methods {
    pub(crate) const ALL: Self = Self {
        two_way: true,
        most_goals: 20_000,
        proofs: true,
        search: None,
        sharings: &[Sharing::Even, Sharing::Whole, Sharing::Busiest],
        first_entries: 4096,
        is_consistent: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Search {
    TwoWay,
    /// The same, where there are too many goals to start from.
    OneWay,
    Deepening,
    BestFirst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Searching(Search),
    BuildingTables,
}

/// Why there is no path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Proof {
    /// No goal is made of what the start's pieces can become.
    NoSuchGoal,
    Group(Mismatch),
    /// A few pieces cannot get to their goal even with the others left out.
    Abstraction,
    Exhausted(Exhausted),
}

/// What `solve` came to, and how.
pub(crate) struct Solution {
    /// The numbers of the rules along a cheapest path.
    pub(crate) ending: Result<Result<Vec<usize>, Proof>, Limit>,
    pub(crate) lower_bound: u64,
    pub(crate) states: u64,
    /// The last search that ran, with what guided it.
    pub(crate) search: Option<Search>,
    pub(super) guidance: Option<Arc<Guidance>>,
    /// Whether the ending and the bound are right only if the hint never overestimates.
    pub(crate) rests_on_hint: bool,
}

/// All that is derived for one puzzle and goal. Searches from different starts share it, on any threads.
pub(crate) struct Solver {
    pub(crate) plain: Plain,
    methods: Methods,
    packing: Option<Packing>,
    goals: Option<Vec<Vec<u8>>>,
    two_way: OnceLock<TwoWayMoves>,
    pieces: OnceLock<Pieces>,
    group: OnceLock<Option<Group>>,
    pruning: OnceLock<Pruning>,
    guide: OnceLock<Mutex<Guide>>,
}

struct Pruning {
    followers: Followers,
    duplication: f64,
    is_reversible: bool,
}

impl Solver {
    pub(crate) fn new(plain: Plain, methods: Methods) -> Self {
        Self {
            methods,
            packing: Packing::of(&plain.puzzle),
            goals: plain.kinds.goal_states(&plain.puzzle, methods.most_goals),
            plain,
            two_way: OnceLock::new(),
            pieces: OnceLock::new(),
            group: OnceLock::new(),
            pruning: OnceLock::new(),
            guide: OnceLock::new(),
        }
    }

    /// Whether some search can be run: states that are too large to keep leave only IDA*, which no move may be free for.
    pub(crate) fn can_search(&self) -> bool {
        self.packing.is_some() || !self.has_free_moves()
    }

    fn blind_search(&self) -> Search {
        if self.goals.is_some() { Search::TwoWay } else { Search::OneWay }
    }

    fn has_free_moves(&self) -> bool {
        self.plain.puzzle.rules.iter().any(|rule| rule.cost == 0)
    }

    pub(crate) fn pieces(&self) -> &Pieces {
        self.pieces.get_or_init(|| Pieces::of(&self.plain))
    }

    /// How many pairs of moves IDA* leaves out.
    pub(super) fn pruned_pairs(&self) -> usize {
        self.pruning.get().map_or(0, |pruning| pruning.followers.pruned)
    }

    fn guide(&self, start: &[u8]) -> MutexGuard<'_, Guide> {
        let new = || Mutex::new(Guide::new(self.pieces(), &self.pieces().number(start), self.methods));
        self.guide.get_or_init(new).lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The heuristic whose tables take at most `work` to build, or else the smallest.
    pub(super) fn guidance(&self, start: &[u8], work: u64, pace: &mut Pace) -> Result<Arc<Guidance>, Limit> {
        let mut guide = self.guide(start);
        loop {
            match &guide.best {
                Some(best) if guide.price(self.pieces(), pace.control.room()).is_none_or(|price| price > work) => {
                    return Ok(best.clone());
                }
                _ => guide.grow(self.pieces(), pace)?,
            };
        }
    }

    /// `hint` is asked about plain states. `report` hears of the stage, the counts and the lower bound.
    pub(crate) fn solve(
        &self,
        start: &[u8],
        hint: Option<Hint>,
        control: &Control,
        report: &mut dyn FnMut(Stage, Counts, u64),
    ) -> Solution {
        let solution = Solution {
            ending: Ok(Ok(Vec::new())),
            lower_bound: 0,
            states: 1,
            search: None,
            guidance: None,
            rests_on_hint: false,
        };
        let mut race = Race { solver: self, start, hint, control, report, solution, guided_bound: 0, guided_work: 0 };
        let ending = race.run();
        Solution { ending, ..race.solution }
    }
}

/// One start's searches.
struct Race<'r, 'h, 'a> {
    solver: &'r Solver,
    start: &'r [u8],
    hint: Option<Hint<'h>>,
    control: &'r Control<'a>,
    report: &'r mut dyn FnMut(Stage, Counts, u64),
    solution: Solution,
    guided_bound: u64,
    /// With that of building tables.
    guided_work: u64,
}

type Ending = Result<Vec<usize>, Proof>;

impl<'r, 'a> Race<'r, '_, 'a> {
    fn run(&mut self) -> Result<Ending, Limit> {
        let (solver, puzzle) = (self.solver, &self.solver.plain.puzzle);
        if puzzle.is_goal(self.start) {
            return Ok(Ok(Vec::new()));
        }
        if solver.goals.as_ref().is_some_and(Vec::is_empty) {
            return Ok(Err(Proof::NoSuchGoal));
        }
        let mut two_way = match &solver.packing {
            Some(packing) if solver.methods.two_way => {
                let moves = solver.two_way.get_or_init(|| TwoWayMoves::new(puzzle, packing, solver.goals.as_deref()));
                Some(moves.begin(self.start, self.control)?)
            }
            _ => None,
        };
        let probed = self.two_way_turn(&mut two_way, PROBE)?;
        if let Some(Ok(path)) = probed {
            return Ok(Ok(path));
        }
        // The group explains more than "all were searched" does.
        let (pieces, numbered) = (solver.pieces(), solver.pieces().number(self.start));
        let group = solver.group.get_or_init(|| solver.methods.proofs.then(|| Group::of(pieces)).flatten());
        let mismatch = group.as_ref().and_then(|group| group.mismatch(pieces, &numbered));
        if let Some(ending) = mismatch.map(|mismatch| Err(Proof::Group(mismatch))).or(probed) {
            return Ok(ending);
        }
        self.take_turns(two_way, numbered)
    }

    fn take_turns(&mut self, mut two_way: Option<Box<dyn TwoWay + 'r>>, numbered: Vec<u8>) -> Result<Ending, Limit> {
        let solver = self.solver;
        let pruning = solver.pruning.get_or_init(|| {
            let (followers, puzzle) = (Followers::of(&solver.plain), &solver.plain.puzzle);
            let duplication = followers.duplication(&puzzle.rules, self.start);
            Pruning { followers, duplication, is_reversible: puzzle.is_reversible() }
        });
        let is_tree =
            solver.methods.search.map_or(pruning.duplication <= MOST_DUPLICATION, |search| search == Search::Deepening);
        let deepens = (is_tree || solver.packing.is_none()) && !solver.has_free_moves();
        let mut deepening = deepens.then(|| Deepening::new(solver.pieces(), &pruning.followers, numbered));
        let mut turn = PROBE;
        loop {
            match self.guided_turn(deepening.as_mut(), pruning, turn) {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => {}
                // IDA* runs out of memory only where a path is too long for the stack.
                Err(Limit::Memory) if solver.packing.is_some() && deepening.take().is_some() => {}
                // Each search gets a turn with all the memory.
                Err(Limit::Memory) if two_way.is_some() => {
                    if let Some(ending) = self.two_way_turn(&mut two_way, u64::MAX)? {
                        return Ok(ending);
                    }
                }
                Err(limit) => return Err(limit),
            }
            // A* starts each turn afresh, so its turns must grow quickly.
            turn = if deepening.is_some() { PROBE.max(self.guided_work / 2) } else { turn.saturating_mul(3) };
            let least_share = match (&deepening, solver.blind_search()) {
                // Where many paths lead to each state, a higher bound often saves few of them.
                (None, _) => self.guided_work,
                (_, Search::OneWay) => self.guided_work / LEAD_OVER_ONE_WAY,
                _ => 0,
            };
            let mut share = self.guided_work / LEAD;
            while let Some(search) = &two_way {
                let (bound, work) = (search.lower_bound(), search.work());
                if bound >= self.guided_bound {
                    share = self.guided_work.saturating_mul(LEAD);
                } else if 4 * bound < 3 * self.guided_bound {
                    share = self.guided_work / LEAD / 4;
                }
                if let Some(ending) = self.two_way_turn(&mut two_way, share.max(least_share))? {
                    return Ok(ending);
                }
                if two_way.as_ref().is_some_and(|search| search.work() == work) {
                    break;
                }
            }
        }
    }

    /// Calls `work` with a pace that reports `stage`.
    fn paced<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Pace, Option<Hint>) -> T) -> T {
        let Solution { lower_bound, states, .. } = self.solution;
        let mut report = |counts| (self.report)(stage, Counts { states, ..counts }, lower_bound);
        work(&mut Pace::new(self.control, &mut report), self.hint.as_mut().map(|hint| &mut **hint as Hint))
    }

    fn conclude(&mut self, search: Search, verdict: Verdict) -> Option<Ending> {
        self.solution.search = Some(search);
        match verdict {
            Verdict::Cheapest(path) => Some(Ok(path)),
            Verdict::NoPath(exhausted) => Some(Err(Proof::Exhausted(exhausted))),
            Verdict::Paused => None,
        }
    }

    /// Lets the search from both ends work until it has done `allowance` in all. It is dropped if memory runs out.
    fn two_way_turn(
        &mut self,
        two_way: &mut Option<Box<dyn TwoWay + 'r>>,
        allowance: u64,
    ) -> Result<Option<Ending>, Limit> {
        let Some(search) = two_way else { return Ok(None) };
        let (mut so_far, kind) = (search.work(), self.solver.blind_search());
        loop {
            // In steps, so that the bound that is reported keeps up.
            so_far = allowance.min(so_far.saturating_mul(2).max(PROBE));
            let verdict = self.paced(Stage::Searching(kind), |pace, _| search.advance(so_far, pace));
            self.solution.lower_bound = self.solution.lower_bound.max(search.lower_bound());
            self.solution.states = self.solution.states.max(search.states());
            match verdict {
                Ok(Verdict::Paused) if so_far < allowance => {}
                Ok(Verdict::Paused) => return Ok(None),
                Ok(verdict) => {
                    self.solution.rests_on_hint = false;
                    return Ok(self.conclude(kind, verdict));
                }
                Err(Limit::Memory) => return Ok(two_way.take().and(None)),
                Err(limit) => {
                    self.solution.search = Some(kind);
                    return Err(limit);
                }
            }
        }
    }

    /// The heuristic, made stronger if that is due, and the work after which the next is.
    fn grown_guidance(&mut self) -> Result<(Arc<Guidance>, Samples, u64), Limit> {
        let (pieces, mut guide) = (self.solver.pieces(), self.solver.guide(self.start));
        let held = self.control.claim(guide.best.as_ref().map_or(0, |best| best.bytes()))?;
        let price = guide.price(pieces, self.control.room());
        if guide.best.is_none() || price.is_some_and(|price| guide.credit >= price) {
            match self.paced(Stage::BuildingTables, |pace, _| guide.grow(pieces, pace)) {
                Ok(work) => self.guided_work += work,
                Err(Limit::Memory) if guide.best.is_some() => guide.credit = 0,
                Err(limit) => return Err(limit),
            }
        }
        let due = guide.price(pieces, self.control.room()).map_or(u64::MAX, |price| price.saturating_sub(guide.credit));
        drop(held);
        Ok((guide.best.clone().expect("tables have been built"), guide.samples.clone(), due))
    }

    fn guided_turn(
        &mut self,
        deepening: Option<&mut Deepening>,
        pruning: &Pruning,
        turn: u64,
    ) -> Result<Option<Ending>, Limit> {
        let (solver, start, pieces) = (self.solver, self.start, self.solver.pieces());
        let (guidance, samples, due) = self.grown_guidance()?;
        let (estimator, _tables) = (&guidance.estimator, self.control.claim(guidance.bytes())?);
        self.solution.guidance = Some(guidance.clone());
        let first = estimator.estimate(pieces, &pieces.number(start));
        if first == DEAD_END {
            return Ok(Some(Err(Proof::Abstraction)));
        }
        self.solution.lower_bound = self.solution.lower_bound.max(first);
        let uses_hint = self.hint.as_mut().is_some_and(|hint| {
            let mut trials = samples.iter().step_by(samples.len() / TRIALS_OF_A_HINT);
            hint(start) > first || trials.any(|state| hint(&pieces.unnumber(state)) > estimator.estimate(pieces, state))
        });
        self.solution.rests_on_hint |= uses_hint;
        let search = if deepening.is_some() { Search::Deepening } else { Search::BestFirst };
        self.solution.search = Some(search);
        let (verdict, bound, work, states) = self.paced(Stage::Searching(search), |pace, hint| {
            let mut hint = hint.filter(|_| uses_hint);
            if let Some(deepening) = deepening {
                let new_way = || Walkway::new(pieces, &pruning.followers, pruning.is_reversible, estimator.clone());
                let mut numbered_hint = hint.map(|hint| move |state: &[u8]| hint(&pieces.unnumber(state)));
                let (hint, before) = (numbered_hint.as_mut().map(|hint| hint as Hint), deepening.work);
                deepening.lower_bound = deepening.lower_bound.max(first);
                let verdict =
                    deepening.advance(guidance.way.get_or_init(new_way), hint, before + turn.min(due).max(1), pace);
                return (verdict, deepening.lower_bound, deepening.work - before, 0);
            }
            let packing = solver.packing.as_ref().expect("states are kept only where they pack");
            let mut estimate = |state: &[u8]| {
                let derived = estimator.estimate(pieces, &pieces.number(state));
                hint.as_mut().filter(|_| derived < DEAD_END).map_or(derived, |hint| hint(state).max(derived))
            };
            let (verdict, findings) = best_first((&solver.plain.puzzle, packing), start, &mut estimate, turn, pace);
            (verdict, findings.lower_bound, findings.work, findings.states)
        });
        solver.guide(start).credit += work * guidance.way.get().map_or(1, Walkway::work_per_child);
        (self.guided_bound, self.guided_work) = (self.guided_bound.max(bound), self.guided_work + work);
        self.solution.lower_bound = self.solution.lower_bound.max(bound);
        self.solution.states = self.solution.states.max(states);
        Ok(self.conclude(search, verdict?))
    }
}
