//! Maps of the facts that take every state to one that is just as far from a goal.
//!
//! A table can be read through any of them, for a second opinion that costs no memory. There are two sorts:
//!
//! - A *symmetry* renames cells, pieces and rules so that the rules and the goal stay as they are, as mirroring the
//!   15-puzzle in its diagonal does. They are found by colour refinement with backtracking, as graph automorphisms are,
//!   and each is checked in full before it is used.
//! - The *dual* takes the scramble that leads from the goal to a state, and applies its inverse to the goal. Where there
//!   are no guards and each move can be undone at its cost, the moves of a path in reverse order solve the dual.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::Pieces;
use super::puzzle::Fact;

const MOST_SYMMETRIES: usize = 64;
/// The most edges that refinement follows: a few hundredths of a second.
const MOST_WORK: usize = 8_000_000;

/// By the number of a fact, the number of its image.
pub(crate) type FactMap = Vec<usize>;

/// Some of the symmetries, with the identity first.
pub(crate) fn symmetries(pieces: &Pieces) -> Vec<FactMap> {
    let mut found = vec![(0..pieces.numbering.count()).collect()];
    if pieces.puzzle.goals.len() == 1 && pieces.numbering.count() * pieces.puzzle.rules.len() <= MOST_WORK {
        let (structure, colours) = Structure::of(pieces);
        let mut search = Search { structure, first_branch: Vec::new(), first_leaf: None, found: Vec::new(), work: 0 };
        search.descend(colours, 0);
        found.extend(search.found);
    }
    found
}

/// The puzzle as a coloured hypergraph. Its vertices are the facts, then the rules, the cells and the pieces.
struct Structure<'a> {
    pieces: &'a Pieces,
    facts: Vec<Fact>,
    /// A rule with a fact and its new image, or a rule or a fact with what it bars or belongs to, given twice.
    edges: Vec<[usize; 3]>,
    rules: std::ops::Range<usize>,
}

impl<'a> Structure<'a> {
    fn of(pieces: &'a Pieces) -> (Self, Vec<u64>) {
        let (puzzle, facts): (_, Vec<Fact>) = (&pieces.puzzle, pieces.puzzle.facts().collect());
        let rules = facts.len()..facts.len() + puzzle.rules.len();
        let first_piece = rules.end + puzzle.sizes.len();
        let mut edges = Vec::new();
        for (number, &fact) in facts.iter().enumerate() {
            let wholes = [Some(rules.end + fact.0), pieces.owner(fact).map(|(piece, _)| first_piece + piece)];
            edges.extend(wholes.into_iter().flatten().map(|whole| [number, whole, whole]));
            for (vertex, rule) in rules.clone().zip(&puzzle.rules) {
                match rule.image(fact) {
                    Some(image) if image == fact => {}
                    Some(image) => edges.push([vertex, number, pieces.numbering.of(image)]),
                    None => edges.push([number, vertex, vertex]),
                }
            }
        }
        let colours = (facts.iter().map(|&(cell, content)| mix(1, puzzle.goals[0][cell].has(content))))
            .chain(puzzle.rules.iter().map(|rule| mix(2, rule.cost)))
            .chain(puzzle.sizes.iter().map(|_| 3))
            .chain(pieces.values.iter().map(|_| 4))
            .collect();
        (Self { pieces, facts, edges, rules }, colours)
    }

    /// Whether a bijection of the vertices keeps everything that distances depend on.
    fn is_kept_by(&self, images: &[usize]) -> bool {
        let (puzzle, numbering) = (&self.pieces.puzzle, &self.pieces.numbering);
        let cells = self.rules.end..self.rules.end + puzzle.sizes.len();
        let all_pieces = cells.end..images.len();
        let sorts = [0..self.facts.len(), self.rules.clone(), cells.clone(), all_pieces.clone()];
        let image = |fact: Fact| self.facts[images[numbering.of(fact)]];
        let piece = |fact: Fact| self.pieces.owner(fact).map(|(piece, _)| all_pieces.start + piece);
        let is_goal = |(cell, content): Fact| puzzle.goals[0][cell].has(content);
        let keeps_fact = |&fact: &Fact| {
            cells.start + image(fact).0 == images[cells.start + fact.0]
                && piece(image(fact)) == piece(fact).map(|vertex| images[vertex])
                && is_goal(image(fact)) == is_goal(fact)
        };
        let keeps_rule = |vertex: usize| {
            let [rule, other] = [vertex, images[vertex]].map(|vertex| &puzzle.rules[vertex - self.rules.start]);
            rule.cost == other.cost
                && self.facts.iter().all(|&fact| other.image(image(fact)) == rule.image(fact).map(image))
        };
        images.iter().collect::<FxHashSet<_>>().len() == images.len()
            && sorts.iter().all(|sort| sort.clone().all(|vertex| sort.contains(&images[vertex])))
            && self.facts.iter().all(keeps_fact)
            && self.rules.clone().all(keeps_rule)
    }
}

/// Singles out one vertex after another until all colours differ. Two such colourings pair up the vertices.
struct Search<'a> {
    structure: Structure<'a>,
    /// At each depth of the first descent, the sum of the colours.
    first_branch: Vec<u64>,
    first_leaf: Option<Vec<u64>>,
    found: Vec<FactMap>,
    work: usize,
}

impl Search<'_> {
    fn descend(&mut self, mut colours: Vec<u64>, depth: usize) {
        self.refine(&mut colours);
        let sum = colours.iter().fold(0_u64, |sum, colour| sum.wrapping_add(*colour));
        match self.first_branch.get(depth) {
            None if self.first_leaf.is_none() => self.first_branch.push(sum),
            Some(&first) if first == sum => {}
            _ => return,
        }
        let mut counts = FxHashMap::<u64, usize>::default();
        colours.iter().for_each(|&colour| *counts.entry(colour).or_default() += 1);
        let is_rule = |vertex: usize| self.structure.rules.contains(&vertex);
        let shared = (0..colours.len()).filter(|&vertex| counts[&colours[vertex]] > 1);
        let Some(chosen) = shared.min_by_key(|&vertex| (!is_rule(vertex), colours[vertex])) else {
            return self.reach_leaf(colours);
        };
        // Once every rule has its image, what is left only exchanges like pieces, and one way will do.
        let tries = if is_rule(chosen) { usize::MAX } else { 1 };
        for vertex in (0..colours.len()).filter(|&vertex| colours[vertex] == colours[chosen]).take(tries) {
            if self.work > MOST_WORK || self.found.len() + 1 >= MOST_SYMMETRIES {
                return;
            }
            let mut singled = colours.clone();
            singled[vertex] = mix(singled[vertex], depth);
            self.descend(singled, depth + 1);
        }
    }

    /// Gives each vertex a colour that tells those around it, until that parts no more of them.
    fn refine(&mut self, colours: &mut Vec<u64>) {
        let mut count = 0;
        loop {
            let mut next: Vec<u64> = colours.iter().map(|&colour| scramble(colour)).collect();
            for &[first, second, third] in &self.structure.edges {
                let edge = scramble(colours[first] ^ colours[second].rotate_left(21) ^ colours[third].rotate_left(42));
                for (vertex, role) in [(first, 3), (second, 5), (third, 7)] {
                    next[vertex] = next[vertex].wrapping_add(edge.wrapping_mul(role));
                }
            }
            self.work += self.structure.edges.len() + 4 * next.len();
            *colours = next;
            let finer = colours.iter().collect::<FxHashSet<_>>().len();
            if finer <= std::mem::replace(&mut count, finer) {
                return;
            }
        }
    }

    fn reach_leaf(&mut self, colours: Vec<u64>) {
        let Some(first) = &self.first_leaf else { return self.first_leaf = Some(colours) };
        let vertices: FxHashMap<u64, usize> = colours.into_iter().zip(0..).collect();
        let images: Option<Vec<usize>> = first.iter().map(|colour| vertices.get(colour).copied()).collect();
        self.work += self.structure.facts.len() * self.structure.rules.len();
        if let Some(mut images) = images.filter(|images| self.structure.is_kept_by(images)) {
            images.truncate(self.structure.facts.len());
            self.found.push(images);
        }
    }
}

fn scramble(word: u64) -> u64 {
    let word = (word ^ word >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (word ^ word >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

fn mix(colour: u64, mark: impl Hash) -> u64 {
    scramble(rustc_hash::FxBuildHasher.hash_one((colour, mark)))
}

/// The dual, where each fact of a state decides one fact of its dual.
pub(crate) fn dual(pieces: &Pieces) -> Option<FactMap> {
    let puzzle = &pieces.puzzle;
    let [goal] = &puzzle.goals[..] else { return None };
    let goal: Vec<u8> = goal.iter().map(|allowed| allowed.only()).collect::<Option<_>>()?;
    let is_free =
        |guard: &[super::puzzle::Contents]| guard.iter().zip(&puzzle.sizes).all(|(set, &size)| set.len() == size);
    (puzzle.rules.iter().all(|rule| is_free(&rule.guard)) && puzzle.is_reversible()).then_some(())?;
    let mut images = vec![None; pieces.numbering.count()];
    for home in goal.iter().copied().enumerate() {
        // For each fact of the piece, how the moves that lead there map all the contents of its home. The dual is well
        // defined only if every way there maps them alike.
        let mut maps = FxHashMap::<Fact, Vec<u8>>::default();
        let mut pending = vec![(home, (0..puzzle.sizes[home.0]).map(|content| content as u8).collect::<Vec<u8>>())];
        while let Some((fact @ (cell, _), map)) = pending.pop() {
            if let Some(known) = maps.get(&fact) {
                (*known == map).then_some(())?;
                continue;
            }
            for change in puzzle.rules.iter().filter_map(|rule| rule.change_from(cell)) {
                pending.push((
                    (change.to, change.apply(fact.1)),
                    map.iter().map(|&content| change.apply(content)).collect(),
                ));
            }
            let arrival = map.iter().position(|&content| content == goal[cell])?;
            let earlier = images[pieces.numbering.of(fact)].replace(pieces.numbering.of((home.0, arrival as u8)));
            earlier.is_none().then_some(())?;
            maps.insert(fact, map);
        }
    }
    images.into_iter().collect()
}
