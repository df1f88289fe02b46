//! Hash indexes over whole arguments, built when a call first binds those arguments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::cell::{Cell, Tag};

/// A clause's place in its table.
pub(super) type Position = u32;
pub(super) const END: Position = Position::MAX;

/// Only this many leading arguments are indexed.
pub(super) const INDEXED_ARGUMENTS: usize = 8;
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

/// The hashes of those leading arguments that have no variable.
pub(super) struct Fingerprint {
    /// One bit for each argument that has a hash.
    pub(super) known: u8,
    hashes: [u64; INDEXED_ARGUMENTS],
}

impl Fingerprint {
    pub(super) fn new(cells: &[Cell], arguments: &[Cell], wanted: u8) -> Self {
        let mut fingerprint = Self { known: 0, hashes: [0; INDEXED_ARGUMENTS] };
        for (position, &argument) in arguments.iter().take(INDEXED_ARGUMENTS).enumerate() {
            if wanted >> position & 1 != 0
                && let Some(hash) = hash_term(cells, argument)
            {
                fingerprint.known |= 1 << position;
                fingerprint.hashes[position] = hash;
            }
        }
        fingerprint
    }

    pub(super) fn hash(&self, arguments: u8) -> Option<u64> {
        let chosen = (0..INDEXED_ARGUMENTS).filter(|position| arguments >> position & 1 != 0);
        (arguments & !self.known == 0)
            .then(|| chosen.fold(0u64, |hash, position| hash.rotate_left(23) ^ self.hashes[position]))
    }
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
    /// One bit for each argument that it covers.
    pub(super) arguments: u8,
    buckets: FxHashMap<u64, Chain>,
    /// The clauses with a variable in a covered argument, which any call may match.
    pub(super) open: Chain,
    pub(super) next: Vec<Position>,
}

impl Index {
    pub(super) fn new(arguments: u8, size: usize) -> Self {
        Self { arguments, buckets: FxHashMap::default(), open: Chain::default(), next: vec![END; size] }
    }

    pub(super) fn first(&self, hash: u64) -> Position {
        self.buckets.get(&hash).map_or(END, |chain| chain.first)
    }

    pub(super) fn add(&mut self, position: Position, fingerprint: &Fingerprint, at_front: bool) {
        if position as usize == self.next.len() {
            self.next.push(END);
        }
        let chain = match fingerprint.hash(self.arguments) {
            Some(hash) => self.buckets.entry(hash).or_default(),
            None => &mut self.open,
        };
        chain.link(&mut self.next, position, at_front);
    }

    /// Trims the chain of a clause that has been erased.
    pub(super) fn trim(&mut self, fingerprint: &Fingerprint, is_erased: impl Fn(Position) -> bool) {
        let Some(hash) = fingerprint.hash(self.arguments) else { return self.open.trim(&self.next, is_erased) };
        if let Some(chain) = self.buckets.get_mut(&hash) {
            chain.trim(&self.next, is_erased);
            if chain.first == END {
                self.buckets.remove(&hash);
            }
        }
    }
}
