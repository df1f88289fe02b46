//! Which pieces share a table: those that get most in each other's way.

use crate::analysis::abstraction::{Abstraction, Charges};
use crate::analysis::pieces::Pieces;
use crate::analysis::puzzle::Rule;
use crate::search::Limit;
use crate::search::solve::{Pace, PatternTable};

/// The most work that goes into the tables of all pairs of pieces.
const WORK_FOR_PAIRS: u64 = 6_000_000;

/// One way to share out costs, with all that it takes to make tables by it.
#[derive(Clone)]
pub(super) struct Scheme {
    pub(super) charges: Charges,
    /// Whether tables have a digit for the mover. Without it they are smaller, and assume its best place.
    pub(super) keeps_mover: bool,
    /// By two pieces, how much more their table says than their two tables do. It is empty until it is weighed.
    pub(super) affinities: Vec<Vec<f64>>,
}

/// The pieces, and the rules run backwards.
#[derive(Clone, Copy)]
pub(super) struct Material<'a> {
    pub(super) pieces: &'a Pieces,
    pub(super) reversed: &'a [Rule],
}

impl Material<'_> {
    pub(super) fn candidates(self) -> Vec<usize> {
        (0..self.pieces.values.len()).filter(|&piece| Some(piece) != self.pieces.mover).collect()
    }

    fn entries(self, pattern: &[usize]) -> usize {
        pattern.iter().fold(1, |entries, &piece| entries.saturating_mul(self.pieces.values[piece].len()))
    }

    /// The bytes that it takes to build the table of `pattern`.
    pub(super) fn size(self, pattern: &[usize]) -> usize {
        self.entries(pattern).saturating_mul(self.entries(self.pieces.mover.as_slice()))
    }

    /// About the work of building it.
    pub(super) fn work(self, pattern: &[usize]) -> u64 {
        let pieces = self.pieces;
        let cells =
            |piece: usize| pieces.values[piece].chunk_by(|first, second| first.0 == second.0).map(|run| run[0].0);
        let (mut placed, mut states) = (Vec::new(), self.size(pattern) as f64);
        for &piece in pieces.mover.iter().chain(pattern) {
            let own: Vec<usize> = cells(piece).collect();
            let rivals = placed.iter().filter(|cell| own.contains(cell)).count();
            states *= (1.0 - rivals as f64 / own.len() as f64).max(0.05);
            placed.push(own[0]);
        }
        let rules = self.reversed.len() as f64 / self.entries(pieces.mover.as_slice()) as f64;
        let terms = self.reversed.len() * pattern.iter().map(|&piece| pieces.values[piece].len()).sum::<usize>();
        (states * (1.5 + rules * (0.2 + 0.02 * pattern.len() as f64))) as u64 + (self.size(pattern) / 3 + terms) as u64
    }
}

impl Scheme {
    pub(super) fn table(&self, material: Material, pattern: &[usize], pace: &mut Pace) -> Result<PatternTable, Limit> {
        let abstraction = Abstraction::new(material.pieces, material.reversed, &self.charges, pattern);
        let digits = material.pieces.mover.iter().filter(|_| self.keeps_mover).chain(pattern).copied().collect();
        PatternTable::build(&abstraction, digits, pace)
    }

    /// Fills in the affinities, unless that is too much work.
    pub(super) fn weigh(&mut self, material: Material, pace: &mut Pace) -> Result<(), Limit> {
        let (candidates, count) = (material.candidates(), material.pieces.values.len());
        let pairs = || {
            candidates
                .iter()
                .flat_map(|&one| candidates.iter().filter(move |&&other| other < one).map(move |&other| [one, other]))
        };
        let mut affinities = vec![vec![0.0; count]; count];
        if pairs().map(|pair| material.work(&pair)).sum::<u64>() <= WORK_FOR_PAIRS {
            for &piece in &candidates {
                affinities[piece][piece] = self.table(material, &[piece], pace)?.mean();
            }
            for [one, other] in pairs() {
                let alone = [affinities[one][one], affinities[other][other]];
                let apart = if self.charges.is_additive { alone[0] + alone[1] } else { alone[0].max(alone[1]) };
                let gain = self.table(material, &[one, other], pace)?.mean() - apart;
                (affinities[one][other], affinities[other][one]) = (gain, gain);
            }
        }
        self.affinities = affinities;
        Ok(())
    }

    /// How well `piece` goes with the others of `pattern`.
    fn pull(&self, piece: usize, pattern: &[usize]) -> f64 {
        let others = pattern.iter().filter(|&&other| other != piece);
        self.affinities.get(piece).map_or(0.0, |affinities| others.map(|&other| affinities[other]).sum())
    }

    /// Patterns of at most `limit` entries that hold every piece which the goal cares about, and others if there is room.
    pub(super) fn patterns(&self, material: Material, limit: usize) -> Vec<Vec<usize>> {
        let fits = |pattern: &[usize], piece: usize| {
            material.entries(pattern).saturating_mul(material.entries(&[piece])) <= limit
        };
        let fill = |pattern: &mut Vec<usize>, pool: &mut Vec<usize>| {
            loop {
                let fitting = (0..pool.len())
                    .rev()
                    .filter(|&index| fits(pattern, pool[index]) && !pattern.contains(&pool[index]));
                let pull = |index: usize| self.pull(pool[index], pattern);
                let Some(best) = fitting.max_by(|&first, &second| pull(first).total_cmp(&pull(second))) else { break };
                pattern.push(pool.remove(best));
            }
        };
        let (mut aimed, mut spare): (Vec<usize>, Vec<usize>) =
            material.candidates().into_iter().partition(|&piece| material.pieces.has_aim(piece));
        let mut patterns = Vec::new();
        while !aimed.is_empty() || patterns.is_empty() {
            let mut pattern: Vec<usize> = aimed.drain(..aimed.len().min(1)).collect();
            fill(&mut pattern, &mut aimed);
            patterns.push(pattern);
        }
        self.exchange(material, &mut patterns, limit);
        for pattern in &mut patterns {
            if !self.charges.is_additive {
                spare = material.candidates();
            }
            fill(pattern, &mut spare);
            pattern.sort_unstable();
        }
        patterns.sort_unstable();
        patterns.dedup();
        patterns
    }

    /// Exchanges pieces between patterns for as long as that raises the affinity within them.
    fn exchange(&self, material: Material, patterns: &mut [Vec<usize>], limit: usize) {
        let seats: Vec<(usize, usize)> = patterns
            .iter()
            .enumerate()
            .flat_map(|(pattern, pieces)| (0..pieces.len()).map(move |seat| (pattern, seat)))
            .collect();
        let mut has_gained = !self.affinities.is_empty();
        while std::mem::take(&mut has_gained) {
            for (&one, &other) in seats.iter().flat_map(|one| seats.iter().map(move |other| (one, other))) {
                let Ok([first, second]) = patterns.get_disjoint_mut([one.0, other.0]) else { continue };
                let before = self.pull(first[one.1], first) + self.pull(second[other.1], second);
                std::mem::swap(&mut first[one.1], &mut second[other.1]);
                let after = self.pull(first[one.1], first) + self.pull(second[other.1], second);
                if after > before + 1e-9 && material.entries(first).max(material.entries(second)) <= limit {
                    has_gained = true;
                } else {
                    std::mem::swap(&mut first[one.1], &mut second[other.1]);
                }
            }
        }
    }
}
