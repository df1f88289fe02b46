//! Distances in a closed model whose moves all cost the same: on threads, in a store and in several processes.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

use super::compiled::{ClosedRules, closed_rules};
use super::{Fault, Spread, Task, Tier, TierReport, Visitor, Watcher};
use crate::analysis::rank::Rank;
use crate::model::{Model, Obstacle};
use crate::search::sweep::{self, Beyond, Halt, Key, Means, PureSpace, Ranking, Swept, Trouble};
#[cfg(feature = "cluster")]
use crate::search::sweep::{Cluster, Membership};
use crate::search::{Cost, Limit, Stop, usable_threads};
use crate::syntax::Diagnostic;
use crate::term::Number;

/// A proof that moves are reversible gets a step of work for this many ranks, and so never takes long beside a search.
const RANKS_FOR_A_STEP: u64 = 64;
const LONGEST_PROOF: usize = 2_000_000;

/// How far a search for distances may spread beyond one thread and its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scale {
    /// One for each core, unless it is given.
    pub(crate) threads: Option<NonZeroUsize>,
    /// A folder for the layers.
    pub(crate) store: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    pub(crate) hosts: Option<Hosts>,
}

/// This process among several.
#[cfg(feature = "cluster")]
#[derive(Clone, Debug)]
pub(crate) struct Hosts {
    pub(crate) file: PathBuf,
    pub(crate) process: usize,
    pub(crate) secret: Vec<u8>,
}

impl Scale {
    /// The option for which states must mean the same outside this process, if one is given.
    pub(crate) fn outward_option(&self) -> Option<&'static str> {
        #[cfg(feature = "cluster")]
        if self.hosts.is_some() {
            return Some("--hosts");
        }
        self.store.as_ref().map(|_| "--store")
    }

    /// Whether this process is alone, or the first of several.
    pub(crate) fn gets_the_result(&self) -> bool {
        #[cfg(feature = "cluster")]
        if let Some(hosts) = &self.hosts {
            return hosts.process == 0;
        }
        true
    }
}

impl<const WORDS: usize> Ranking<WORDS> for Rank<WORDS> {
    fn size(&self) -> u64 {
        self.size()
    }

    fn rank(&self, keys: &[Key<WORDS>], ranks: &mut Vec<u64>) {
        self.rank(keys, ranks);
    }

    fn unrank(&self, ranks: &[u64], keys: &mut Vec<Key<WORDS>>) {
        self.unrank(ranks, keys);
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Self {
        trouble.hint.into_iter().fold(Diagnostic::error(trouble.message), Diagnostic::with_hint).into()
    }
}

impl TierReport {
    pub(super) fn of_closed(rules: &ClosedRules, compile_time: Duration) -> Self {
        Self { native: rules.is_native(), is_packed: true, compile_time, ..Self::default() }
    }
}

/// The cost that every move has, which is above 0.
fn equal_cost(model: &Model) -> Result<Number, Obstacle> {
    let mut common = None;
    for (moves, rule) in model.moves.iter().flat_map(|moves| moves.rules.iter().map(move |rule| (moves, rule))) {
        let (kind, value) = rule.effect.cost;
        let reason = match moves.graph.as_constant(value).map(|word| kind.read(word)) {
            None => "the cost of this move depends on the state",
            Some(cost) if cost.to_float() <= 0.0 => "this move costs nothing",
            Some(cost) if *common.get_or_insert(cost) != cost => "this move does not cost the same as an earlier one",
            Some(_) => continue,
        };
        return Err(Obstacle { place: rule.place.clone(), ..Obstacle::new(reason) });
    }
    Ok(common.unwrap_or(Number::Integer(1)))
}

/// Rules that a sweep can search.
pub(super) struct Sweep<'a> {
    task: &'a Task,
    rules: &'a ClosedRules,
    cost: Number,
    scale: &'a Scale,
}

/// Searches with a store or with other processes, as `option` has asked.
pub(super) fn outward(
    option: &str,
    task: &Task,
    scale: &Scale,
    visitor: Option<Visitor>,
    watcher: &mut dyn Watcher,
) -> Result<(Spread, TierReport), Fault> {
    if task.tier == Tier::Engine {
        return Err(Diagnostic::error(format!("{option} needs compiled moves, which --tier engine rules out")).into());
    }
    let refusal = |need: &str, obstacle: Obstacle| Diagnostic {
        place: obstacle.place,
        ..Diagnostic::error(format!("{option} needs {need}: {}", obstacle.reason))
    };
    let began = Instant::now();
    let rules = match (closed_rules(task), task.budget.check()) {
        (_, Err(limit)) => return Ok((unbegun(task, limit), TierReport::default())),
        (Ok(rules), _) => rules,
        (Err(obstacle), _) => {
            return Err(refusal("a closed model", obstacle).with_hint("`explain` shows the model of the rules").into());
        }
    };
    let sweep = Sweep::new(task, &rules, scale).map_err(|obstacle| refusal("equal costs", obstacle))?;
    let fingerprint = rules.fingerprint().map_err(|obstacle| refusal("a closed model", obstacle))?;
    let tier = TierReport::of_closed(&rules, began.elapsed());
    let spread = match rules.model.layout.words() {
        1 => sweep.outward::<1>(fingerprint, visitor, watcher),
        2 => sweep.outward::<2>(fingerprint, visitor, watcher),
        4 => sweep.outward::<4>(fingerprint, visitor, watcher),
        _ => sweep.outward::<8>(fingerprint, visitor, watcher),
    };
    Ok((spread?, tier))
}

/// The result of a search that met a limit before its first state.
fn unbegun(task: &Task, limit: Limit) -> Spread {
    let stop = Stop { limit, lower_bound: None, recent: task.start.clone() };
    Spread { layers: Vec::new(), stop: Some(stop), counts: Default::default() }
}

impl<'a> Sweep<'a> {
    /// Refuses moves whose costs differ.
    pub(super) fn new(task: &'a Task, rules: &'a ClosedRules, scale: &'a Scale) -> Result<Self, Obstacle> {
        Ok(Self { task, rules, cost: equal_cost(&rules.model)?, scale })
    }

    /// Counts the layers in the memory of this process.
    pub(super) fn count(&self, watcher: &mut dyn Watcher) -> Result<Spread, Fault> {
        match self.rules.model.layout.words() {
            1 => self.count_keys::<1>(watcher),
            2 => self.count_keys::<2>(watcher),
            4 => self.count_keys::<4>(watcher),
            _ => self.count_keys::<8>(watcher),
        }
    }

    fn count_keys<const WORDS: usize>(&self, watcher: &mut dyn Watcher) -> Result<Spread, Fault> {
        let starts = self.starts::<WORDS>();
        let rank = self.rules.rank(&starts);
        let proof_steps = rank.as_ref().map_or(0, |rank| (rank.size() / RANKS_FOR_A_STEP).min(LONGEST_PROOF as u64));
        let ranking = rank.as_ref().map(|rank| rank as &dyn Ranking<WORDS>);
        self.run(&starts, proof_steps as usize, watcher, |space, means| Ok(sweep::sweep(space, ranking, means)?))
    }

    fn outward<const WORDS: usize>(
        &self,
        fingerprint: u64,
        visitor: Option<Visitor>,
        watcher: &mut dyn Watcher,
    ) -> Result<Spread, Fault> {
        let starts = self.starts::<WORDS>();
        let problem = format!("{fingerprint:016x} from {:016x}", sweep::fingerprint(&starts));
        let beyond = Beyond { store: self.scale.store.as_deref().map(|folder| (folder, &*problem)), peers: None };
        #[cfg(feature = "cluster")]
        let mut cluster = match self.scale.hosts.as_ref().map(|hosts| self.join(hosts, &problem)).transpose() {
            Ok(cluster) => cluster,
            Err(Halt::Limit(limit)) => return Ok(unbegun(self.task, limit)),
            Err(Halt::Failed(trouble)) => return Err(trouble.into()),
        };
        #[cfg(feature = "cluster")]
        let beyond = Beyond { peers: cluster.as_mut().map(|cluster| cluster as &mut dyn sweep::Peers), ..beyond };

        self.run(&starts, LONGEST_PROOF, watcher, |space, means| {
            let Some(visitor) = visitor else { return Ok(sweep::sweep_beyond(space, means, beyond, None)?) };
            let (mut fault, mut distances, mut reached) = (None, self.distances(), Vec::new());
            let mut visit = |depth: usize, keys: &[Key<WORDS>]| {
                reached.extend(distances.by_ref().take(depth + 1 - reached.len()));
                let distance = *reached.get(depth).ok_or(Limit::CostOverflow)?;
                let visited = keys.iter().try_for_each(|key| visitor(&self.rules.model.layout.unpack(key), distance));
                fault = visited.err();
                if fault.is_none() { Ok(()) } else { Err(Halt::Failed(Trouble::new("it could not list the states"))) }
            };
            let swept = sweep::sweep_beyond(space, means, beyond, Some(&mut visit));
            fault.map_or_else(|| Ok(swept?), Err)
        })
    }

    #[cfg(feature = "cluster")]
    fn join(&self, hosts: &Hosts, problem: &str) -> Result<Cluster, Halt> {
        let membership = Membership { hosts: &hosts.file, process: hosts.process, secret: &hosts.secret, problem };
        Cluster::join(&membership, &self.task.budget)
    }

    fn starts<const WORDS: usize>(&self) -> Vec<Key<WORDS>> {
        let pack = |start| self.rules.model.layout.pack(start).expect("a closed model holds all its starts");
        self.task.starts().map(pack).collect()
    }

    /// The distance of each layer, added up move by move as every other search does, for as long as it fits.
    fn distances(&self) -> impl Iterator<Item = Number> {
        std::iter::successors(Some(Number::ZERO), |distance| distance.plus(self.cost))
    }

    fn run<const WORDS: usize>(
        &self,
        starts: &[Key<WORDS>],
        proof_steps: usize,
        watcher: &mut dyn Watcher,
        search: impl FnOnce(&PureSpace<WORDS>, Means) -> Result<Swept<WORDS>, Fault>,
    ) -> Result<Spread, Fault> {
        let neighbours = |key: &Key<WORDS>, states: &mut Vec<Key<WORDS>>| self.rules.neighbours(key, states);
        let proof = LazyLock::new(|| self.rules.is_reversible(proof_steps));
        let mut reached = self.distances().enumerate().peekable();
        let mut tick = |counts, depth| {
            while reached.next_if(|&(layer, _)| layer < depth).is_some() {}
            watcher.tick(counts, reached.peek().map(|&(_, distance)| distance));
        };
        let means = Means { budget: &self.task.budget, threads: usable_threads(self.scale.threads), tick: &mut tick };
        let Swept { layers: sizes, stop, counts } =
            search(&PureSpace { starts, neighbours: &neighbours, is_reversible: &|| *proof }, means)?;
        watcher.finish();
        let layers: Vec<(Number, u64)> = self.distances().zip(sizes.iter().copied()).collect();
        let stop = match stop {
            _ if layers.len() < sizes.len() => {
                Some(Stop { limit: Limit::CostOverflow, lower_bound: None, recent: self.task.start.clone() })
            }
            Some(stop) => {
                let recent = self.rules.model.layout.unpack(&stop.recent);
                Some(Stop { limit: stop.limit, lower_bound: self.distances().nth(stop.distance), recent })
            }
            None => None,
        };
        Ok(Spread { layers, stop, counts })
    }
}
