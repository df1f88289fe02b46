//! Hash indexes over parts of heads, built when a call first binds those parts.
//!
//! A part is a whole argument or, where clauses hold variables inside an argument, a ground term within it: facts such
//! as `move(s(17, K), s(18, K))` are found by the 17.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::cell::{Cell, Tag};

/// A clause's place in its table.
pub(super) type Position = u32;
pub(super) const END: Position = Position::MAX;

/// Only this many leading arguments are indexed.
pub(super) const INDEXED_ARGUMENTS: usize = 8;
/// How many parts there may be, the whole arguments first.
pub(super) const PARTS: usize = PartSet::BITS as usize;
/// Only this many subterms of an argument are looked at for parts to index.
const SEARCHED_SUBTERMS: usize = 32;
/// Only this many leading cells of an argument are hashed, which also ends the walk on a cyclic term.
const HASHED_CELLS: usize = 512;

/// The ends of a linked list of clauses.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub(super) first: Position,
    last: Position,
}

impl Default for Chain {
    fn default() -> Self {
        Self { first: END, last: END }
    }
}

impl Chain {
    pub(super) fn link(&mut self, next: &mut [Position], position: Position, at_front: bool) {
        if self.first == END {
            *self = Self { first: position, last: position };
        } else if at_front {
            next[position as usize] = std::mem::replace(&mut self.first, position);
        } else {
            next[std::mem::replace(&mut self.last, position) as usize] = position;
        }
    }

    /// Drops erased clauses from the front, where queues and stacks leave them. Their own links stay, for open scans.
    pub(super) fn trim(&mut self, next: &[Position], is_erased: impl Fn(Position) -> bool) {
        while self.first != END && is_erased(self.first) {
            self.first = next[self.first as usize];
        }
    }
}

/// One bit for each part.
pub(super) type PartSet = u16;

pub(super) fn members(mut parts: PartSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (parts != 0).then(|| parts.trailing_zeros())?;
        parts &= parts - 1;
        Some(first as usize)
    })
}

/// The way to a part inside an argument: the position of the argument, and then of a cell in each compound's block.
pub(super) type Route = SmallVec<[u8; 8]>;

/// The routes to the largest ground terms inside an argument that holds variables, the shortest first.
pub(super) fn routes_within(cells: &[Cell], position: usize) -> Vec<Route> {
    let (mut found, mut visited) = (Vec::new(), 0);
    let mut queue = vec![(Route::from_slice(&[position as u8]), cells[position].resolve(cells))];
    while let Some((route, cell)) = queue.get(visited).filter(|_| visited < SEARCHED_SUBTERMS).cloned() {
        visited += 1;
        if hash_term(cells, cell).is_some() {
            found.push(route);
        } else if cell.is_compound() {
            let inner = (0u8..).zip(&cells[cell.block(cells)]).take(SEARCHED_SUBTERMS);
            for (offset, inner) in inner.filter(|(_, inner)| !inner.is(Tag::Functor)) {
                queue.push((route.iter().copied().chain([offset]).collect(), inner.resolve(cells)));
            }
        }
    }
    found
}

/// The hashes of those parts that have no variable.
pub(super) struct Fingerprint {
    pub(super) known: PartSet,
    hashes: [u64; PARTS],
}

impl Fingerprint {
    /// `routes` lead to the parts after the whole arguments.
    #[inline]
    pub(super) fn new(cells: &[Cell], arguments: &[Cell], routes: &[Route], wanted: PartSet) -> Self {
        let mut fingerprint = Self { known: 0, hashes: [0; PARTS] };
        for part in members(wanted) {
            let hash = match part.checked_sub(INDEXED_ARGUMENTS) {
                None => hash_term(cells, arguments[part]),
                Some(inner) => hash_inner(cells, arguments, &routes[inner]),
            };
            if let Some(hash) = hash {
                fingerprint.known |= 1 << part;
                fingerprint.hashes[part] = hash;
            }
        }
        fingerprint
    }

    pub(super) fn hash(&self, parts: PartSet) -> Option<u64> {
        (parts & !self.known == 0)
            .then(|| members(parts).fold(0u64, |hash, part| hash.rotate_left(23) ^ self.hashes[part]))
    }
}

/// All terms that have no such part get one hash, which is enough: none unifies with a term that has it.
fn hash_inner(cells: &[Cell], arguments: &[Cell], route: &Route) -> Option<u64> {
    let mut cell = arguments[usize::from(route[0])].resolve(cells);
    for &offset in &route[1..] {
        if cell.is(Tag::Reference) {
            return None;
        }
        let Some(address) = cell.is_compound().then(|| cell.block(cells).nth(offset.into())).flatten() else {
            return Some(0);
        };
        cell = cells[address].resolve(cells);
    }
    hash_term(cells, cell)
}

#[inline]
fn hash_term(cells: &[Cell], root: Cell) -> Option<u64> {
    let root = root.resolve(cells);
    if !root.is_pointer() {
        return Some(root.mixed_into(0));
    }
    let mut pending: SmallVec<[Cell; 32]> = smallvec::smallvec![root];
    let mut hash = 1;
    for _ in 0..HASHED_CELLS {
        let Some(cell) = pending.pop().map(|cell| cell.resolve(cells)) else { break };
        if cell.is(Tag::Reference) {
            return None;
        } else if cell.is_pointer() {
            hash = cell.moved_to(0).mixed_into(hash);
            pending.extend(cells[cell.block(cells)].iter().take(HASHED_CELLS).rev().copied());
        } else {
            hash = cell.mixed_into(hash);
        }
    }
    Some(hash)
}

#[derive(Clone)]
pub(super) struct Index {
    pub(super) parts: PartSet,
    buckets: FxHashMap<u64, Chain>,
    /// The clauses with a variable in one of its parts, which any call may match.
    pub(super) open: Chain,
    pub(super) next: Vec<Position>,
}

impl Index {
    pub(super) fn new(parts: PartSet, size: usize) -> Self {
        Self { parts, buckets: FxHashMap::default(), open: Chain::default(), next: vec![END; size] }
    }

    pub(super) fn first(&self, hash: u64) -> Position {
        self.buckets.get(&hash).map_or(END, |chain| chain.first)
    }

    pub(super) fn add(&mut self, position: Position, fingerprint: &Fingerprint, at_front: bool) {
        if position as usize == self.next.len() {
            self.next.push(END);
        }
        let chain = match fingerprint.hash(self.parts) {
            Some(hash) => self.buckets.entry(hash).or_default(),
            None => &mut self.open,
        };
        chain.link(&mut self.next, position, at_front);
    }

    /// Trims the chain of a clause that has been erased.
    pub(super) fn trim(&mut self, fingerprint: &Fingerprint, is_erased: impl Fn(Position) -> bool) {
        let Some(hash) = fingerprint.hash(self.parts) else { return self.open.trim(&self.next, is_erased) };
        if let Some(chain) = self.buckets.get_mut(&hash) {
            chain.trim(&self.next, is_erased);
            if chain.first == END {
                self.buckets.remove(&hash);
            }
        }
    }
}
