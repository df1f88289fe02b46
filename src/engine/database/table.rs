//! The clauses of one predicate, under the logical update view: a call sees them as they were when it began.

use std::sync::{Arc, OnceLock};

use super::Clause;
use super::index::{
    Chain, END, Fingerprint, INDEXED_ARGUMENTS, Index, PARTS, PartSet, Position, Route, members, routes_within,
};
use crate::engine::cell::Cell;
use crate::engine::compile::Address;
use crate::engine::heap::Record;
use crate::syntax::Span;

/// Counts the changes to a program's clauses.
pub(crate) type Generation = u64;

const NEVER: Generation = Generation::MAX;
/// Up to this many clauses, comparing first arguments beats hashing.
pub(super) const SCANNED: usize = 8;
const MAX_INDEXES: usize = 6;
/// What a clause takes besides its record: its entry and links with room to grow, and its share of an index.
const OVERHEAD_BYTES: usize = 2 * size_of::<Entry>() + 48;

#[derive(Clone)]
pub(crate) struct Entry {
    /// The head's arguments, and then the body.
    pub(crate) record: Record,
    /// Without code, the record is interpreted.
    pub(crate) code: Option<Address>,
    /// Kept for clauses from files, except ground facts, which come by the million.
    pub(crate) written: Option<Arc<Clause>>,
    /// Its position among the program's sources, and its text there.
    pub(crate) origin: Option<(u32, Span)>,
    key: Cell,
    created: Generation,
    erased: Generation,
    at_front: bool,
}

impl Entry {
    pub(crate) fn new(record: Record) -> Self {
        let (key, at_front) = (Cell::ANY, false);
        Self { record, code: None, written: None, origin: None, key, created: 0, erased: NEVER, at_front }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.record.bytes() + OVERHEAD_BYTES
    }

    pub(super) fn argument_key(&self, position: usize) -> Cell {
        let cells = self.record.cells();
        cells[position].resolve(cells).key(cells)
    }

    /// Clauses are tried in the order of this number.
    fn rank(&self) -> i64 {
        if self.at_front { -(self.created as i64) } else { self.created as i64 }
    }

    fn is_erased(&self) -> bool {
        self.erased != NEVER
    }
}

/// A walk over the clauses that may match a call.
#[derive(Clone, Copy)]
pub(crate) struct Scan {
    generation: Generation,
    /// The next clause in each of two chains, which are merged by rank.
    cursors: [Position; 2],
    index: Option<u8>,
}

impl Scan {
    pub(crate) fn is_finished(&self) -> bool {
        self.cursors == [END; 2]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    arity: usize,
    /// In order of arrival. Erased ones stay until the table is compacted.
    entries: Vec<Entry>,
    chain: Chain,
    next: Vec<Position>,
    live: usize,
    /// The erased entries that the last compaction had to keep.
    pinned: usize,
    /// The parts that can be indexed, and the routes to those that are not whole arguments.
    parts: PartSet,
    routes: Vec<Route>,
    /// For each part, how many live clauses have a variable in it.
    open: [u32; PARTS],
    /// Threads that share the table also share the work of indexing it.
    indexes: [OnceLock<Box<Index>>; MAX_INDEXES],
}

impl Table {
    pub(super) fn new(arity: usize) -> Self {
        Self { arity, parts: (1 << arity.min(INDEXED_ARGUMENTS)) - 1, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.live
    }

    pub(crate) fn entry(&self, position: Position) -> &Entry {
        &self.entries[position as usize]
    }

    fn linked(&self) -> impl Iterator<Item = Position> {
        let valid = |position: Position| (position != END).then_some(position);
        std::iter::successors(valid(self.chain.first), move |&position| valid(self.next[position as usize]))
    }

    /// The live clauses, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Position, &Entry)> {
        self.linked().map(|position| (position, self.entry(position))).filter(|(_, entry)| !entry.is_erased())
    }

    fn fingerprint(&self, entry: &Entry, wanted: PartSet) -> Fingerprint {
        let cells = entry.record.cells();
        Fingerprint::new(cells, &cells[..self.arity], &self.routes, wanted)
    }

    /// Makes parts of the ground terms inside those arguments of a new clause that hold variables, while there is room.
    /// The arguments take turns, so that a long one leaves room for the others.
    fn add_routes(&mut self, entry: &Entry, open: PartSet) {
        let compounds = members(open).filter(|&part| part < INDEXED_ARGUMENTS && entry.argument_key(part) != Cell::ANY);
        let mut routes: Vec<(usize, Route)> =
            compounds.flat_map(|part| routes_within(entry.record.cells(), part).into_iter().enumerate()).collect();
        routes.sort_by_key(|&(turn, _)| turn);
        for (_, route) in routes {
            let part = INDEXED_ARGUMENTS + self.routes.len();
            if part < PARTS && !self.routes.contains(&route) {
                self.routes.push(route);
                self.parts |= 1 << part;
                let open = self.iter().filter(|(_, entry)| self.fingerprint(entry, 1 << part).known == 0);
                self.open[part] = open.count() as u32;
            }
        }
    }

    pub(super) fn add(&mut self, mut entry: Entry, generation: Generation, at_front: bool) {
        let (position, mut fingerprint) = (self.entries.len() as Position, self.fingerprint(&entry, self.parts));
        if fingerprint.known != self.parts && INDEXED_ARGUMENTS + self.routes.len() < PARTS {
            self.add_routes(&entry, self.parts & !fingerprint.known);
            fingerprint = self.fingerprint(&entry, self.parts);
        }
        (entry.created, entry.erased, entry.at_front) = (generation, NEVER, at_front);
        entry.key = if self.arity == 0 { Cell::ANY } else { entry.argument_key(0) };
        self.entries.push(entry);
        self.next.push(END);
        self.chain.link(&mut self.next, position, at_front);
        for index in self.indexes.iter_mut().map_while(OnceLock::get_mut) {
            index.add(position, &fingerprint, at_front);
        }
        self.count(&fingerprint, 1);
    }

    fn count(&mut self, fingerprint: &Fingerprint, change: i32) {
        self.live = self.live.wrapping_add_signed(change as isize);
        for part in members(self.parts & !fingerprint.known) {
            self.open[part] = self.open[part].wrapping_add_signed(change);
        }
    }

    pub(super) fn erase(&mut self, position: Position, generation: Generation) {
        let entry = &mut self.entries[position as usize];
        if entry.is_erased() {
            return;
        }
        entry.erased = generation;
        let fingerprint = self.fingerprint(self.entry(position), self.parts);
        self.count(&fingerprint, -1);
        let is_erased = |position: Position| self.entries[position as usize].is_erased();
        self.chain.trim(&self.next, is_erased);
        for index in self.indexes.iter_mut().map_while(OnceLock::get_mut) {
            index.trim(&fingerprint, is_erased);
        }
    }

    /// Starts a walk over the clauses that may match `arguments`, which point into `cells`.
    pub(crate) fn scan(&self, cells: &[Cell], arguments: &[Cell], generation: Generation) -> Scan {
        let mut scan = Scan { generation, cursors: [self.chain.first, END], index: None };
        if self.live > SCANNED {
            let is_selective = |&part: &usize| self.open[part] as usize <= self.live / 2;
            let wanted = members(self.parts).filter(is_selective).map(|part| 1 << part).sum();
            let fingerprint = Fingerprint::new(cells, arguments, &self.routes, wanted);
            if let Some((number, index)) = self.index_for(self.worthwhile(fingerprint.known))
                && let Some(hash) = fingerprint.hash(index.parts)
            {
                (scan.cursors, scan.index) = ([index.first(hash), index.open.first], Some(number as u8));
            }
        }
        let key = first_key(cells, arguments);
        scan.cursors = [self.skip(&scan, scan.cursors[0], key), self.skip(&scan, scan.cursors[1], key)];
        scan
    }

    /// Leaves out the inner parts of known arguments, and those that would put more clauses on the open chain.
    #[inline]
    fn worthwhile(&self, known: PartSet) -> PartSet {
        let inner = known >> INDEXED_ARGUMENTS << INDEXED_ARGUMENTS;
        if inner == 0 {
            return known;
        }
        let least_open = members(known).map(|part| self.open[part]).min().unwrap_or(0);
        let is_covered = |part: usize| {
            let argument = usize::from(self.routes[part - INDEXED_ARGUMENTS][0]);
            known >> argument & 1 != 0 && self.open[argument] <= self.open[part]
        };
        let is_useless = |&part: &usize| is_covered(part) || self.open[part] > least_open;
        known - members(inner).filter(is_useless).map(|part| 1 << part).sum::<PartSet>()
    }

    /// The index on exactly these parts or, once there is no room for more, the widest within them.
    fn index_for(&self, parts: PartSet) -> Option<(usize, &Index)> {
        if parts == 0 {
            return None;
        }
        let indexes = self.indexes.iter().map(|index| &**index.get_or_init(|| self.build_index(parts))).enumerate();
        let usable = indexes.filter(|(_, index)| index.parts & !parts == 0);
        usable
            .clone()
            .find(|(_, index)| index.parts == parts)
            .or_else(|| usable.max_by_key(|(_, index)| index.parts.count_ones()))
    }

    fn build_index(&self, parts: PartSet) -> Box<Index> {
        let mut index = Box::new(Index::new(parts, self.entries.len()));
        for position in self.linked() {
            index.add(position, &self.fingerprint(self.entry(position), parts), false);
        }
        index
    }

    #[inline]
    fn links(&self, scan: &Scan) -> &[Position] {
        scan.index.and_then(|number| self.indexes[usize::from(number)].get()).map_or(&self.next, |index| &index.next)
    }

    /// The first clause from `cursor` on that the scan can see and the key admits.
    #[inline]
    fn skip(&self, scan: &Scan, mut cursor: Position, key: Cell) -> Position {
        while let Some(entry) = self.entries.get(cursor as usize) {
            if entry.key.admits(key) && (entry.created..entry.erased).contains(&scan.generation) {
                break;
            }
            cursor = self.links(scan)[cursor as usize];
        }
        cursor
    }

    /// Takes the next clause, and looks ahead so that the last one leaves no choice point.
    #[inline]
    pub(crate) fn advance(&self, scan: &mut Scan, cells: &[Cell], arguments: &[Cell]) -> Option<Position> {
        let chain = match scan.cursors {
            [END, END] => return None,
            [_, END] => 0,
            [END, _] => 1,
            [first, second] => usize::from(self.entry(second).rank() < self.entry(first).rank()),
        };
        let position = scan.cursors[chain];
        scan.cursors[chain] = self.skip(scan, self.links(scan)[position as usize], first_key(cells, arguments));
        Some(position)
    }

    /// Whether enough clauses have been erased to pay for a compaction that first takes `effort` steps.
    pub(crate) fn is_sparse(&self, effort: usize) -> bool {
        self.entries.len() > 2 * (self.live + self.pinned) + effort + 32
    }

    /// Drops the erased clauses that none of the open scans can see, and returns the bytes freed.
    pub(super) fn compact(&mut self, scans: &mut [&mut Scan]) -> usize {
        let mut generations: Vec<Generation> = scans.iter().map(|scan| scan.generation).collect();
        generations.sort_unstable();
        let is_needed = |entry: &Entry| {
            let first_to_see = generations.get(generations.partition_point(|&generation| generation < entry.created));
            !entry.is_erased() || first_to_see.is_some_and(|&generation| generation < entry.erased)
        };
        let (mut moved, mut kept, mut freed) = (Vec::with_capacity(self.entries.len()), 0, 0);
        self.entries.retain(|entry| {
            moved.push(kept);
            let keeps = is_needed(entry);
            kept += Position::from(keeps);
            freed += if keeps { 0 } else { entry.bytes() };
            keeps
        });
        for cursor in scans.iter_mut().flat_map(|scan| &mut scan.cursors).filter(|cursor| **cursor != END) {
            *cursor = moved[*cursor as usize];
        }
        (self.chain, self.next, self.pinned) = (Chain::default(), vec![END; kept as usize], kept as usize - self.live);
        for (position, entry) in (0..).zip(&self.entries) {
            self.chain.link(&mut self.next, position, entry.at_front);
        }
        for number in 0..MAX_INDEXES {
            if let Some(parts) = self.indexes[number].take().map(|index| index.parts) {
                self.indexes[number] = self.build_index(parts).into();
            }
        }
        freed
    }
}

#[inline]
fn first_key(cells: &[Cell], arguments: &[Cell]) -> Cell {
    arguments.first().map_or(Cell::ANY, |argument| argument.resolve(cells).key(cells))
}
