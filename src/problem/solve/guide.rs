//! Chooses the derived heuristic, and makes it stronger as the search earns that.
//!
//! Every candidate is admissible, so a choice can only cost time. Each is judged by its mean over some states from a
//! random walk. Tables start small, and the next size is built once the search has done about as much work as that will
//! take. So an easy problem stays quick, and a hard one loses at most a small factor to the best size.

use std::sync::{Arc, OnceLock};

use super::Methods;
use super::patterns::{Material, Scheme};
use crate::analysis::abstraction::Charges;
use crate::analysis::pieces::Pieces;
use crate::analysis::puzzle::Rule;
use crate::analysis::relation::Relation;
use crate::analysis::symmetry::{self, FactMap};
use crate::search::Limit;
use crate::search::solve::{Estimator, Pace, PatternTable, View, Walkway};

const SAMPLES: usize = 400;
const STEPS_BETWEEN_SAMPLES: usize = 15;
/// The least factor from one size of table to the next.
const GROWTH: usize = 8;
/// The most table entries that are read for one state.
const MOST_READINGS: usize = 48;
/// A scheme is dropped once its mean is below this share of the best.
const CONTENDING: f64 = 0.85;
/// With more work than this in its tables, only the best scheme is built.
const WORK_FOR_RIVALS: u64 = 4_000_000;
/// A view must raise the mean by this share of the cost of a move.
const LEAST_GAIN: f64 = 0.02;

/// States that random walks have reached.
pub(super) type Samples = Arc<[Vec<u8>]>;

/// The heuristic at one size, with what there is to say of it.
pub(super) struct Guidance {
    pub(super) estimator: Estimator,
    /// Whether some view goes through a symmetry, and whether some goes through the dual.
    pub(super) is_mirrored: bool,
    pub(super) is_inverted: bool,
    pub(super) way: OnceLock<Walkway>,
    strength: f64,
}

impl Guidance {
    pub(super) fn bytes(&self) -> usize {
        self.estimator.tables().iter().map(|table| table.bytes()).sum()
    }
}

pub(super) struct Guide {
    methods: Methods,
    reversed: Vec<Rule>,
    /// With their like pieces numbered.
    pub(super) samples: Samples,
    relation: Option<Arc<Relation>>,
    /// The identity first. The flag marks those that go through the dual.
    maps: Vec<(FactMap, bool)>,
    /// The best first.
    schemes: Vec<Scheme>,
    /// The most entries in the last tables, and in the next unless those hold every piece.
    limit: usize,
    next_limit: Option<usize>,
    pub(super) best: Option<Arc<Guidance>>,
    /// The work of searching since tables were last built.
    pub(super) credit: u64,
}

impl Guide {
    pub(super) fn new(pieces: &Pieces, start: &[u8], methods: Methods) -> Self {
        let mut schemes: Vec<Scheme> = Vec::new();
        for charges in methods.sharings.iter().map(|&sharing| Charges::new(pieces, sharing)) {
            if schemes.iter().all(|scheme| scheme.charges != charges) {
                let keeps_mover = methods.is_consistent || !charges.is_additive;
                schemes.push(Scheme { charges, keeps_mover, affinities: Vec::new() });
            }
        }
        Self {
            methods,
            reversed: pieces.puzzle.reversed_rules(),
            samples: wander(pieces, start),
            relation: Relation::of(pieces).map(Arc::new),
            maps: vec![((0..pieces.numbering.count()).collect(), false)],
            schemes,
            limit: 0,
            next_limit: Some(methods.first_entries),
            best: None,
            credit: 0,
        }
    }

    /// The work of the next tables, unless there are none or they would take more than `room` bytes.
    pub(super) fn price(&self, pieces: &Pieces, room: usize) -> Option<u64> {
        let (material, scheme) = (Material { pieces, reversed: &self.reversed }, &self.schemes[0]);
        let patterns = scheme.patterns(material, self.next_limit?);
        let largest = patterns.iter().map(|pattern| material.size(pattern)).max()?;
        let kept = if scheme.keeps_mover { largest } else { largest / material.size(&[]) };
        let fits = largest < u32::MAX as usize && largest.saturating_add(kept.saturating_mul(patterns.len())) <= room;
        fits.then(|| patterns.iter().map(|pattern| material.work(pattern)).sum())
    }

    /// Builds the next tables, and keeps them if they are stronger. Gives the work that it took.
    pub(super) fn grow(&mut self, pieces: &Pieces, pace: &mut Pace) -> Result<u64, Limit> {
        let (material, Some(limit)) = (Material { pieces, reversed: &self.reversed }, self.next_limit) else {
            return Ok(0);
        };
        if self.limit > 0 && self.schemes[0].affinities.is_empty() {
            self.schemes.iter_mut().try_for_each(|scheme| scheme.weigh(material, pace))?;
            self.maps = fact_maps(pieces, !self.methods.is_consistent);
        }
        let (mut work, mut rivals, claim) = (0, Vec::new(), pace.control.claim(0)?);
        let mut is_exact = false;
        for scheme in &self.schemes {
            if work > WORK_FOR_RIVALS {
                break;
            }
            let (patterns, mut tables) = (scheme.patterns(material, limit), Vec::new());
            for pattern in &patterns {
                let table = scheme.table(material, pattern, pace)?;
                claim.add(table.bytes())?;
                work += material.work(pattern);
                tables.push(Arc::new(table));
            }
            is_exact |= patterns[0].len() == material.candidates().len();
            rivals.push((self.guidance(pieces, scheme, &tables), scheme.clone()));
        }
        rivals.sort_by(|first, second| second.0.0.total_cmp(&first.0.0));
        let least = CONTENDING * rivals[0].0.0;
        self.schemes = rivals.iter().filter(|rival| rival.0.0 >= least).map(|rival| rival.1.clone()).collect();
        let ((_, guidance), _) = rivals.swap_remove(0);
        if self.best.as_ref().is_none_or(|best| guidance.strength >= best.strength) {
            self.best = Some(Arc::new(guidance));
        }
        let radix = material.candidates().iter().map(|&piece| pieces.values[piece].len()).max().unwrap_or(GROWTH);
        let factor = (1..).map(|power| radix.pow(power)).find(|&factor| factor >= GROWTH).unwrap_or(GROWTH);
        (self.limit, self.next_limit, self.credit) = (limit, limit.checked_mul(factor).filter(|_| !is_exact), 0);
        Ok(work)
    }

    /// The views of `tables` that pay, best first, and the relation if it does. It comes after the mean of the tables.
    fn guidance(&self, pieces: &Pieces, scheme: &Scheme, tables: &[Arc<PatternTable>]) -> (f64, Guidance) {
        let facts: Vec<Vec<usize>> =
            self.samples.iter().map(|state| pieces.numbering.of_state(state).collect()).collect();
        // A dead end counts as a long way.
        let values =
            |view: &View| facts.iter().map(|facts| scheme.charges.worth(view.sum(facts).unwrap_or(255))).collect();
        let sets: Vec<_> = tables.chunks(if scheme.charges.is_additive { tables.len() } else { 1 }).collect();
        let candidate = |(map, set): (usize, &[Arc<PatternTable>])| {
            let view = View::new(pieces, set, &self.maps[map].0);
            (values(&view), view, map)
        };
        let pairs = (0..self.maps.len()).flat_map(|map| sets.iter().map(move |&set| (map, set)));
        let mut candidates: Vec<(Vec<u64>, View, usize)> = pairs.map(candidate).collect();
        let mean = |values: &[u64], floor: &[u64]| {
            values.iter().zip(floor).map(|(&value, &floor)| value.max(floor) as f64).sum::<f64>() / values.len() as f64
        };
        let least_gain = LEAST_GAIN * pieces.puzzle.rules.iter().map(|rule| rule.cost).min().map_or(1.0, f64::from);
        let (mut floor, mut chosen) = (vec![0; facts.len()], Vec::<(View, usize)>::new());
        while chosen.is_empty() || (chosen.len() + 1) * sets[0].len() <= MOST_READINGS {
            let means = candidates.iter().map(|candidate| mean(&candidate.0, &floor)).enumerate().rev();
            let Some((index, best)) = means.max_by(|first, second| first.1.total_cmp(&second.1)) else { break };
            if !chosen.is_empty() && best <= mean(&floor, &floor) + least_gain {
                break;
            }
            let (values, view, map) = candidates.remove(index);
            floor.iter_mut().zip(values).for_each(|(floor, value)| *floor = value.max(*floor));
            chosen.push((view, map));
        }
        let by_tables = mean(&floor, &floor);
        let (mut strength, mut relation) = (by_tables, None);
        if let Some(links) = &self.relation {
            let by_gaps: Vec<u64> = self.samples.iter().map(|state| links.price(links.gaps(state))).collect();
            if mean(&by_gaps, &floor) > by_tables + least_gain {
                (strength, relation) = (mean(&by_gaps, &floor), Some(links.clone()));
                chosen.retain(|_| strength > mean(&by_gaps, &by_gaps) + least_gain);
            }
        }
        let is_inverted = chosen.iter().any(|(_, map)| self.maps[*map].1);
        let is_mirrored = chosen.iter().any(|&(_, map)| map > 0 && self.maps[map].1 == self.maps[map - 1].1);
        let views = chosen.into_iter().map(|(view, _)| view).collect();
        let estimator = Estimator { views, charges: scheme.charges.clone(), relation };
        (by_tables, Guidance { estimator, is_mirrored, is_inverted, way: OnceLock::new(), strength })
    }
}

/// The symmetries, and then each after the dual.
fn fact_maps(pieces: &Pieces, with_dual: bool) -> Vec<(FactMap, bool)> {
    let symmetries = symmetry::symmetries(pieces);
    let dual = with_dual.then(|| symmetry::dual(pieces)).flatten();
    let after_dual =
        dual.iter().flat_map(|dual| symmetries.iter().map(move |map| dual.iter().map(|&fact| map[fact]).collect()));
    symmetries.iter().map(|map| (map.clone(), false)).chain(after_dual.map(|map| (map, true))).collect()
}

/// States along a random walk, which goes back to `start` from a dead end.
fn wander(pieces: &Pieces, start: &[u8]) -> Samples {
    let (rules, mut random, mut state) = (&pieces.puzzle.rules, fastrand::Rng::with_seed(0), start.to_vec());
    let sample = |_| {
        for _ in 0..STEPS_BETWEEN_SAMPLES {
            // Rules are drawn until one applies. Only where few do are they all looked at.
            let drawn = (0..rules.len()).map(|_| &rules[random.usize(..rules.len())]).find(|rule| rule.admits(&state));
            let rule = drawn.or_else(|| rules.iter().find(|rule| rule.admits(&state)));
            state = rule.map_or_else(|| start.to_vec(), |rule| rule.apply(&state));
        }
        state.clone()
    };
    (0..SAMPLES).map(sample).collect()
}
