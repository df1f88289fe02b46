//! A relation between cells that each move breaks in few places, and the heuristic that follows from it.
//!
//! Call some pairs of cells *links*, and a link a *gap* where it holds two pieces that no link holds in a goal. A move
//! carries most links to links, gap and all, and can mend only those that it breaks. So the gaps, divided by the most
//! that a move breaks for its cost, never overestimate. Any set of links will do; the search below looks for a large
//! one that breaks little. On a stack of pancakes it finds the neighbours, of which a flip parts only one pair.

use rustc_hash::FxHashSet;

use super::pieces::Pieces;
use super::puzzle::{Change, Rule};

/// The most rules times cells cubed that are spent in looking for links.
const MOST_WORK: usize = 200_000_000;

/// Two cells, the lower first. One more cell than the puzzle has stands for something fixed, such as the plate.
pub(crate) type Link = (usize, usize);

pub(crate) struct Relation {
    pub(crate) links: Vec<Link>,
    /// By rule, the links that it breaks, and the pairs of cells that it makes links of.
    pub(crate) exchanges: Vec<Vec<(Link, Link)>>,
    /// By cell and content, the kind of piece.
    kinds: Vec<Vec<usize>>,
    /// By two kinds, 1 where they are a gap.
    is_gap: Vec<Vec<u8>>,
    /// The least that mending each number of gaps costs.
    prices: Vec<u64>,
}

impl Relation {
    pub(crate) fn of(pieces: &Pieces) -> Option<Self> {
        let (puzzle, cells) = (&pieces.puzzle, pieces.puzzle.sizes.len());
        let shuffle = |rule: &Rule| (0..=cells).map(|cell| rule.destination(cell)).collect::<Vec<usize>>();
        let shuffles: Vec<Vec<usize>> = puzzle.rules.iter().map(shuffle).collect();
        let travels = puzzle.rules.iter().any(|rule| rule.changes.iter().any(Change::travels));
        (travels && shuffles.len() * cells.pow(3) <= MOST_WORK).then_some(())?;
        let links = best_links(&shuffles, cells)?;
        let exchanges: Vec<Vec<(Link, Link)>> = shuffles.iter().map(|shuffle| exchanges(shuffle, &links)).collect();

        let plate = pieces.kinds.iter().max()? + 1;
        let of_cell = |cell: usize| {
            (0..puzzle.sizes[cell]).map(|content| pieces.kinds[pieces.numbering.of((cell, content as u8))]).collect()
        };
        let kinds: Vec<Vec<usize>> = (0..cells).map(of_cell).chain([vec![plate]]).collect();
        let mut is_gap = vec![vec![1; plate + 1]; plate + 1];
        for goal in &puzzle.goals {
            let wanted = |cell: usize| match goal.get(cell) {
                Some(allowed) => allowed.iter().map(|content| kinds[cell][usize::from(content)]).collect(),
                None => vec![plate],
            };
            for (first, second) in links.iter().map(|link| (wanted(link.0), wanted(link.1))) {
                for (&one, &other) in first.iter().flat_map(|one| second.iter().map(move |other| (one, other))) {
                    (is_gap[one][other], is_gap[other][one]) = (0, 0);
                }
            }
        }
        let price = |gaps: u64| {
            let menders = puzzle.rules.iter().zip(&exchanges).filter(|(_, broken)| !broken.is_empty());
            menders.map(|(rule, broken)| (gaps * u64::from(rule.cost)).div_ceil(broken.len() as u64)).min().unwrap_or(0)
        };
        let prices = (0..=links.len() as u64).map(price).collect();
        Some(Self { links, exchanges, kinds, is_gap, prices })
    }

    /// 1 where the two cells of `state` hold a gap.
    #[inline]
    pub(crate) fn gap(&self, state: &[u8], (first, second): Link) -> usize {
        let kind = |cell: usize| self.kinds[cell][usize::from(state.get(cell).copied().unwrap_or(0))];
        usize::from(self.is_gap[kind(first)][kind(second)])
    }

    pub(crate) fn gaps(&self, state: &[u8]) -> usize {
        self.links.iter().map(|&link| self.gap(state, link)).sum()
    }

    #[inline]
    pub(crate) fn price(&self, gaps: usize) -> u64 {
        self.prices[gaps]
    }

    /// The most links that one move breaks.
    pub(crate) fn most_broken(&self) -> usize {
        self.exchanges.iter().map(Vec::len).max().unwrap_or(0)
    }
}

fn carried(shuffle: &[usize], (first, second): Link) -> Link {
    (shuffle[first].min(shuffle[second]), shuffle[first].max(shuffle[second]))
}

fn exchanges(shuffle: &[usize], links: &[Link]) -> Vec<(Link, Link)> {
    let mut back = vec![0; shuffle.len()];
    shuffle.iter().enumerate().for_each(|(from, &to)| back[to] = from);
    let broken = links.iter().copied().filter(|&link| !links.contains(&carried(shuffle, link)));
    let made = links.iter().map(|&link| carried(&back, link)).filter(|pair| !links.contains(pair));
    broken.zip(made).collect()
}

fn most_broken(shuffles: &[Vec<usize>], links: &[Link]) -> usize {
    let set: FxHashSet<Link> = links.iter().copied().collect();
    let broken = |shuffle: &Vec<usize>| links.iter().filter(|&&link| !set.contains(&carried(shuffle, link))).count();
    shuffles.iter().map(broken).max().unwrap_or(0)
}

/// The set with the most links for each that a move breaks. Any good set links the first cell to some other.
fn best_links(shuffles: &[Vec<usize>], cells: usize) -> Option<Vec<Link>> {
    let grown = (1..cells).map(|other| grow(shuffles, cells, (0, other)));
    let (_, mut links) = grown.max_by(|first, second| first.0.total_cmp(&second.0))?;
    let broken = most_broken(shuffles, &links);
    for cell in (0..cells).rev() {
        links.push((cell, cells));
        if most_broken(shuffles, &links) > broken {
            links.pop();
        }
    }
    Some(links)
}

/// Adds, again and again, the pair that moves most often carry a link to. Gives the best set met, with its worth.
fn grow(shuffles: &[Vec<usize>], cells: usize, seed: Link) -> (f64, Vec<Link>) {
    let index = |(first, second): Link| first * cells + second;
    // For each pair that is no link, the moves that carry a link to it.
    let mut arrivals: Vec<Vec<usize>> = vec![Vec::new(); cells * cells];
    let (mut is_link, mut broken) = (vec![false; cells * cells], vec![0_usize; shuffles.len()]);
    let (mut links, mut next, mut best) = (Vec::new(), Some(seed), (0.0, 0));
    while let Some(link) = next.filter(|_| links.len() < 2 * cells) {
        links.push(link);
        is_link[index(link)] = true;
        std::mem::take(&mut arrivals[index(link)]).into_iter().for_each(|rule| broken[rule] -= 1);
        for (rule, shuffle) in shuffles.iter().enumerate() {
            let image = index(carried(shuffle, link));
            if !is_link[image] {
                broken[rule] += 1;
                arrivals[image].push(rule);
            }
        }
        // Where many pairs are links, few pairs of pieces are gaps.
        let share_of_gaps = 1.0 - links.len() as f64 / (cells * (cells - 1) / 2) as f64;
        let worth = links.len() as f64 * share_of_gaps / broken.iter().copied().max().unwrap_or(0).max(1) as f64;
        if worth > best.0 {
            best = (worth, links.len());
        }
        let commonest =
            (0..arrivals.len()).filter(|&pair| !arrivals[pair].is_empty()).max_by_key(|&pair| arrivals[pair].len());
        next = commonest.map(|pair| (pair / cells, pair % cells));
    }
    links.truncate(best.1);
    (best.0, links)
}
