//! Turns a state that gives the place of each piece into one that gives the piece at each place.
//!
//! "Tile 7 goes from 1/2 to 1/1, and the blank from 1/1 to 1/2" exchanges the contents of two places, and so do the
//! like rules for the other tiles, which can then be joined. It takes pieces that start in different places, and rules
//! that each rearrange the places whichever piece stands there. Two pieces then never share a place.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::draft::Label;
use super::{Change, Contents, Draft, MOST_CELLS, MOST_CONTENTS, Region, Rule};

/// A piece is an old cell and a new content. The content after the last piece is the empty place.
#[derive(Clone, Debug)]
pub(super) struct Places {
    /// By piece, then by its old content.
    place_of: Vec<Vec<usize>>,
    count: usize,
}

impl Places {
    /// Nothing may travel in the rules of `draft`.
    pub(super) fn of(draft: &Draft) -> Option<(Self, Draft)> {
        let mut labels = IndexSet::<&Label, FxBuildHasher>::default();
        let place_of = draft.labels.iter().map(|own| own.iter().map(|label| labels.insert_full(label).0).collect());
        let places = Self { place_of: place_of.collect(), count: labels.len() };
        let pieces = places.place_of.len();
        let are_shared = places.count < places.place_of.iter().map(Vec::len).sum();
        (are_shared && pieces < MOST_CONTENTS && places.count <= MOST_CELLS).then_some(())?;
        let start = places.encode(&draft.start)?;
        let mut rules = Vec::new();
        for rule in &draft.rules {
            if let Some(guard) = places.region(&rule.guard) {
                rules.push(places.rule(rule, guard)?);
            }
        }
        let labels = vec![(0..=pieces as i64).map(|piece| vec![piece]).collect(); places.count];
        let goals = draft.goals.iter().filter_map(|goal| places.region(goal)).collect();
        Some((places, Draft { labels, rules, goals, start }))
    }

    pub(super) fn encode(&self, state: &[u8]) -> Option<Vec<u8>> {
        let mut board = vec![self.empty(); self.count];
        for (piece, &content) in state.iter().enumerate() {
            let held = std::mem::replace(&mut board[self.place(piece, content)], piece as u8);
            (held == self.empty()).then_some(())?;
        }
        Some(board)
    }

    pub(super) fn decode(&self, board: &[u8]) -> Vec<u8> {
        let content = |(piece, places): (usize, &Vec<usize>)| {
            places.iter().position(|&place| usize::from(board[place]) == piece).expect("each piece has a place") as u8
        };
        self.place_of.iter().enumerate().map(content).collect()
    }

    fn empty(&self) -> u8 {
        self.place_of.len() as u8
    }

    fn place(&self, piece: usize, content: u8) -> usize {
        self.place_of[piece][usize::from(content)]
    }

    /// The same states as a region of the board, unless it puts two pieces in one place.
    fn region(&self, region: &Region) -> Option<Region> {
        let mut board = vec![Contents::all(self.place_of.len() + 1); self.count];
        for (piece, allowed) in region.iter().enumerate() {
            let itself = Contents::just(piece as u8);
            if let Some(content) = allowed.only() {
                let place = self.place(piece, content);
                board[place] = board[place].and(itself);
                continue;
            }
            for content in Contents::all(self.place_of[piece].len()).without(*allowed).iter() {
                let place = self.place(piece, content);
                board[place] = board[place].without(itself);
            }
        }
        // A piece that must be in one place is in no other. It is left out where a place must be empty, so that
        // the like rules for different pieces agree.
        let placed: Contents =
            (0..region.len()).filter(|&piece| region[piece].len() == 1).map(|piece| piece as u8).collect();
        for allowed in board.iter_mut().filter(|allowed| allowed.without(placed).len() == 1) {
            *allowed = allowed.without(placed);
        }
        board.iter().all(|allowed| !allowed.is_empty()).then_some(board)
    }

    /// `rule` as a rearrangement of the places, if it is one.
    fn rule(&self, rule: &Rule, guard: Region) -> Option<Rule> {
        let (mut destinations, mut is_filled) = (vec![None; self.count], vec![false; self.count]);
        for (piece, allowed) in rule.guard.iter().enumerate() {
            let change = rule.change_from(piece);
            for content in allowed.iter().filter(|&content| guard[self.place(piece, content)].has(piece as u8)) {
                let to = self.place(piece, change.map_or(content, |change| change.apply(content)));
                let is_consistent = match destinations[self.place(piece, content)].replace(to) {
                    Some(earlier) => earlier == to,
                    None => !std::mem::replace(&mut is_filled[to], true),
                };
                is_consistent.then_some(())?;
            }
        }
        // The other places are empty whenever the rule is used, so they may fill whatever is left.
        for place in 0..self.count {
            if destinations[place].is_none() && !std::mem::replace(&mut is_filled[place], true) {
                destinations[place] = Some(place);
            }
        }
        let mut vacated = (0..self.count).filter(|&place| !is_filled[place]);
        let change = |from: usize| {
            let to = destinations[from].or_else(|| vacated.next()).expect("as many places are left as are unfilled");
            (to != from).then(|| Change::new(from, to, guard[from], self.place_of.len() + 1, |piece| piece))
        };
        let changes = (0..self.count).filter_map(change).collect();
        Some(Rule { guard, changes, cost: rule.cost })
    }
}
