//! A sweep that keeps the states themselves, in [parts](super::parts) by their hash.
//!
//! Threads take pieces of the last layer and expand them. Each thread sorts the neighbours into a tray for each part,
//! and takes that part's lock only when the tray is full. A neighbour that another process owns goes into a parcel.
//! When the parcels are full all processes exchange them, so no more is ever on its way than has room at its end.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::crew::{Crew, Queue, Shift, Watch};
use super::disk::{Layer, Reader, Store};
use super::parts::{Overflow, Part, Sorter};
use super::set::{Hashed, PARTS, hash, owner_of, part_of, sort, unhash};
use super::team::{Seat, Team};
use super::{Beyond, Halt, Key, PureSpace, Swept, Trouble, Visitor};
use crate::search::Limit;

/// A thread takes this many states at a time from memory.
const PIECE: usize = 2048;
/// With this many, a thread seldom waits for a lock.
const PARTS_OF_A_THREAD: usize = 16;
/// The least and the most states in a tray.
const TRAY: Range<usize> = 8..256;
/// A thread that expands states looks at the limits after this many neighbours.
const NEIGHBOURS: usize = 2048;
/// The most bytes that a thread puts into parcels between two exchanges.
const PARCEL_BYTES: usize = 1 << 20;
/// A parcel is held this often at once: as it is made, sent, received and read.
const PARCEL_COPIES: usize = 4;

pub(super) fn sweep<const WORDS: usize>(
    space: &PureSpace<WORDS>,
    mut crew: Crew,
    beyond: Beyond,
    visitor: Option<Visitor<WORDS>>,
) -> Result<Swept<WORDS>, Trouble> {
    let team = Team(beyond.peers);
    if let Some(peers) = &team.0 {
        crew.watch.alarm = peers.alarm();
    }
    // Few large tables get huge pages sooner than many small ones.
    let parts =
        if beyond.store.is_some() { PARTS } else { (crew.threads * PARTS_OF_A_THREAD).next_power_of_two().min(PARTS) };
    let mut sweep = Sweep {
        space,
        crew,
        team,
        parts: (0..parts).map(|number| Mutex::new(Part::new(number, parts))).collect(),
        scratches: Vec::new(),
        store: None,
        stored: Vec::new(),
        frontier: Frontier::default(),
        recent: space.starts[0],
    };
    let ending = sweep.prepare(beyond.store).and_then(|()| sweep.spread(visitor));
    if let (Err(halt), Some(peers)) = (&ending, &mut sweep.team.0) {
        peers.leave(halt);
    }
    sweep.crew.finish(ending, sweep.recent)
}

struct Sweep<'a, 'b, 'c, const WORDS: usize> {
    space: &'a PureSpace<'a, WORDS>,
    crew: Crew<'b>,
    team: Team<'c>,
    parts: Vec<Mutex<Part<WORDS>>>,
    scratches: Vec<Scratch<WORDS>>,
    store: Option<Store>,
    /// With a store, every layer so far.
    stored: Vec<Layer>,
    /// Without one, the last layer.
    frontier: Frontier<WORDS>,
    recent: Key<WORDS>,
}

/// A layer in memory.
#[derive(Default)]
struct Frontier<const WORDS: usize> {
    lists: Vec<Vec<Hashed<WORDS>>>,
    /// Each piece as its list and its first place there.
    pieces: Vec<(usize, usize)>,
}

/// What a thread has to itself.
#[repr(align(128))]
struct Scratch<const WORDS: usize> {
    router: Router<WORDS>,
    neighbours: Vec<Key<WORDS>>,
    sorter: Sorter<WORDS>,
}

/// States on their way to their parts.
struct Router<const WORDS: usize> {
    /// The trays one after another, each with room for `tray` states.
    trays: Vec<Hashed<WORDS>>,
    tray: usize,
    filled: [usize; PARTS],
    /// By process.
    parcels: Vec<Vec<u64>>,
    /// The words in all parcels at which a thread waits for the next exchange.
    most_words: usize,
}

/// What threads share while they make a layer.
struct Shared<'a, const WORDS: usize> {
    parts: &'a [Mutex<Part<WORDS>>],
    overflow: Option<Overflow<'a>>,
    seat: Seat,
}

/// The last layer, wherever it is.
#[derive(Clone, Copy)]
enum Source<'a, const WORDS: usize> {
    Memory(&'a Frontier<WORDS>),
    Disk(&'a Layer),
}

impl<'a, const WORDS: usize> Source<'a, WORDS> {
    fn new(stored: &'a [Layer], frontier: &'a Frontier<WORDS>) -> Self {
        stored.last().map_or(Self::Memory(frontier), Self::Disk)
    }

    fn pieces(self) -> usize {
        match self {
            Self::Memory(frontier) => frontier.pieces.len(),
            Self::Disk(layer) => layer.blocks(),
        }
    }

    fn read<'b>(self, piece: usize, reader: &'b mut Reader<WORDS>) -> Result<&'b [Hashed<WORDS>], Halt>
    where
        'a: 'b,
    {
        match self {
            Self::Memory(frontier) => {
                let (list, first) = frontier.pieces[piece];
                let rest = &frontier.lists[list][first..];
                Ok(&rest[..rest.len().min(PIECE)])
            }
            Self::Disk(layer) => Ok(layer.read(piece, reader)?),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// With a store, the parts get half of the memory. Sorting gets an eighth, and so do the threads and the parcels.
fn allowance(watch: &Watch) -> usize {
    watch.memory / 2 / PARTS
}

impl<const WORDS: usize> Router<WORDS> {
    /// Puts a state of this process in its tray.
    #[inline]
    fn keep(&mut self, state: Hashed<WORDS>, shared: &Shared<WORDS>, watch: &Watch) -> Result<(), Halt> {
        let part = part_of(&state, shared.parts.len());
        self.trays[part * self.tray + self.filled[part]] = state;
        self.filled[part] += 1;
        if self.filled[part] == self.tray { self.empty_tray(part, shared, watch) } else { Ok(()) }
    }

    /// Sends each of `keys` on its way, and leaves none.
    fn route(&mut self, keys: &mut Vec<Key<WORDS>>, shared: &Shared<WORDS>, watch: &Watch) -> Result<(), Halt> {
        let Seat { process, processes } = shared.seat;
        if processes == 1 {
            return keys.drain(..).try_for_each(|key| self.keep(hash(key), shared, watch));
        }
        // The owner cannot be predicted, so this process too gets a parcel, which needs no branch.
        keys.drain(..).map(hash).for_each(|state| self.parcels[owner_of(&state, processes)].extend(state));
        let mut own = std::mem::take(&mut self.parcels[process]);
        own.as_chunks().0.iter().try_for_each(|&state| self.keep(state, shared, watch))?;
        own.clear();
        self.parcels[process] = own;
        Ok(())
    }

    fn empty_tray(&mut self, part: usize, shared: &Shared<WORDS>, watch: &Watch) -> Result<(), Halt> {
        let states = &mut self.trays[part * self.tray..][..std::mem::take(&mut self.filled[part])];
        lock(&shared.parts[part]).offer(states, shared.overflow, watch)
    }

    fn empty_trays(&mut self, shared: &Shared<WORDS>, watch: &Watch) -> Result<(), Halt> {
        for part in 0..shared.parts.len() {
            if self.filled[part] > 0 {
                self.empty_tray(part, shared, watch)?;
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.parcels.iter().map(Vec::len).sum::<usize>() >= self.most_words
    }
}

impl<const WORDS: usize> Sweep<'_, '_, '_, WORDS> {
    /// Opens the store, and shares out the memory.
    fn prepare(&mut self, store: Option<(&std::path::Path, &str)>) -> Result<(), Halt> {
        let (seat, watch) = (self.team.seat(), &self.crew.watch);
        self.store = store.map(|(folder, problem)| Store::open(folder, problem, seat)).transpose()?;
        let (eighth, state_bytes, parts) = (watch.memory / 8, size_of::<Hashed<WORDS>>(), self.parts.len());
        let fixed_bytes = 2 * NEIGHBOURS * state_bytes + if store.is_some() { Reader::<WORDS>::BYTES } else { 0 };
        let bytes_with = |tray: usize| fixed_bytes + parts * tray * state_bytes;
        let threads = self.crew.threads.min(eighth / bytes_with(TRAY.end / 4)).max(1);
        let tray = (eighth / 2 / threads / parts / state_bytes).clamp(TRAY.start, TRAY.end);
        watch.claim(threads * bytes_with(tray))?;
        // What a process is sent must fit there, so the one with the least room sets the pace.
        let sent_bytes = self.team.least((eighth / PARCEL_COPIES).min(threads * PARCEL_BYTES) as u64, watch)? as usize;
        watch.claim(if seat.processes > 1 { sent_bytes * PARCEL_COPIES } else { 0 })?;
        let scratch = |_| Scratch {
            router: Router {
                trays: vec![[0; WORDS]; parts * tray],
                tray,
                filled: [0; PARTS],
                parcels: vec![Vec::new(); seat.processes],
                most_words: (sent_bytes / threads / size_of::<u64>()).max(1),
            },
            neighbours: Vec::new(),
            sorter: Sorter::new(eighth / threads),
        };
        self.scratches = (0..threads).map(scratch).collect();
        Ok(())
    }

    fn spread(&mut self, mut visitor: Option<Visitor<WORDS>>) -> Result<(), Halt> {
        let is_first = self.team.seat().process == 0;
        let is_visited = self.team.sum((is_first && visitor.is_some()).into(), &self.crew.watch)? > 0;
        let mut own_size = 0;
        loop {
            self.crew.watch.check()?;
            let is_stored = self.store.as_ref().is_some_and(|store| store.has(self.stored.len()));
            own_size = if self.team.all(is_stored, &self.crew.watch)? {
                self.recall()?
            } else {
                self.expand(own_size)?;
                if self.store.is_some() { self.settle_on_disk()? } else { self.settle_in_memory(is_visited) }
            };
            let size = self.team.sum(own_size, &self.crew.watch)?;
            if size == 0 {
                return Ok(());
            }
            self.note_recent()?;
            let allowed = self.crew.add_layer(size)?;
            if is_visited {
                let mut visited = 0;
                let ending = self.visit(&mut visitor, allowed, &mut visited);
                ending.inspect_err(|_| self.crew.shorten_layer(visited))?;
            }
            if allowed < size {
                // The others come to this limit too, and must have got here before any of them leaves.
                let _ = self.team.all(false, &self.crew.watch);
                return Err(Limit::Expanded.into());
            }
        }
    }

    /// Offers every neighbour of the last layer, of which `own_size` states are here, to its part in its process.
    fn expand(&mut self, own_size: u64) -> Result<(), Halt> {
        let Self { space, crew, team, scratches, .. } = self;
        let overflow = self.store.as_ref().map(|store| Overflow { store, allowance: allowance(&crew.watch) });
        let shared = Shared { parts: &self.parts, overflow, seat: team.seat() };
        if crew.layers.is_empty() && shared.seat.process == 0 {
            scratches[0].router.route(&mut space.starts.to_vec(), &shared, &crew.watch)?;
        }
        let source = Source::new(&self.stored, &self.frontier);
        let (pieces, mut parcels) = (Queue::new(source.pieces()), Vec::<Vec<u64>>::new());
        let mut has_more = true;
        loop {
            let received: Vec<&[Hashed<WORDS>]> =
                parcels.iter().flat_map(|parcel| parcel.as_chunks().0.chunks(PIECE)).collect();
            let deliveries = Queue::new(received.len());
            let work = if pieces.is_empty() { 0 } else { own_size } + (received.len() * PIECE / 8) as u64;
            crew.share(scratches, work, |scratch, shift| {
                while let Some(piece) = shift.take(&deliveries)? {
                    received[piece].iter().try_for_each(|&state| scratch.router.keep(state, &shared, shift.watch))?;
                }
                scratch.expand(space, source, &pieces, &shared, shift)
            })?;
            if !has_more || shared.seat.processes == 1 {
                break;
            }
            let mut outgoing = vec![Vec::new(); shared.seat.processes];
            for Scratch { router, .. } in scratches.iter_mut() {
                outgoing.iter_mut().zip(&mut router.parcels).for_each(|(all, parcel)| all.append(parcel));
            }
            (parcels, has_more) = team.exchange(outgoing, !pieces.is_empty(), &crew.watch)?;
        }
        scratches.iter_mut().try_for_each(|scratch| scratch.router.empty_trays(&shared, &crew.watch))
    }

    /// Makes the new states the last layer, and gives their number.
    fn settle_in_memory(&mut self, needs_order: bool) -> u64 {
        let Frontier { lists, pieces } = &mut self.frontier;
        lists.drain(..).for_each(|list| self.crew.watch.free(list));
        pieces.clear();
        for part in self.parts.iter_mut().map(unlocked).filter(|part| !part.fresh.is_empty()) {
            if needs_order {
                sort(&mut part.fresh);
            }
            pieces.extend((0..part.fresh.len()).step_by(PIECE).map(|first| (lists.len(), first)));
            lists.push(std::mem::take(&mut part.fresh));
        }
        lists.iter().map(|list| list.len() as u64).sum()
    }

    /// Writes the new states as the next layer of the store, and gives their number.
    fn settle_on_disk(&mut self) -> Result<u64, Halt> {
        let (Some(store), depth) = (&self.store, self.stored.len()) else { return Ok(0) };
        // Where moves can be undone, a neighbour is at most one move nearer to the start.
        let looks_back = self.parts.iter_mut().any(|part| unlocked(part).has_overflowed());
        let earlier =
            &self.stored[if looks_back && (self.space.is_reversible)() { depth.saturating_sub(2) } else { 0 }..];
        let waiting = self.parts.iter_mut().map(|part| unlocked(part).waiting()).sum();
        let busy: Vec<_> = self.parts.iter().filter(|part| lock(part).waiting() > 0).collect();
        let (writer, queue) = (store.begin_layer(depth)?, Queue::new(busy.len()));
        self.crew.share(&mut self.scratches, waiting, |scratch, shift| {
            while let Some(part) = shift.take(&queue)? {
                lock(busy[part]).settle(earlier, &writer, &mut scratch.sorter, shift)?;
            }
            Ok(())
        })?;
        self.add_stored(writer.finish::<WORDS>()?)
    }

    /// Takes the next layer from an earlier run, and gives its size. Reading it all finds any damage.
    fn recall(&mut self) -> Result<u64, Halt> {
        let Some(store) = &self.store else { return Ok(0) };
        let layer = store.open_layer::<WORDS>(self.stored.len())?;
        let (parts, queue) = (&self.parts, Queue::new(PARTS));
        self.crew.share(&mut self.scratches, layer.size(), |scratch, shift| {
            while let Some(part) = shift.take(&queue)? {
                for block in layer.blocks_of(part) {
                    shift.check()?;
                    let states = layer.read(block, &mut scratch.sorter.reader)?;
                    lock(&parts[part]).recall(states, allowance(shift.watch), shift.watch)?;
                }
            }
            Ok(())
        })?;
        self.add_stored(layer)
    }

    fn add_stored(&mut self, layer: Layer) -> Result<u64, Halt> {
        self.crew.watch.claim(layer.bytes())?;
        let size = layer.size();
        self.stored.push(layer);
        Ok(size)
    }

    /// Picks the state of the last layer with the least hash, which no thread has a say in.
    fn note_recent(&mut self) -> Result<(), Halt> {
        let least = match self.stored.last() {
            Some(layer) if layer.blocks() > 0 => layer.read(0, &mut self.scratches[0].sorter.reader)?.first().copied(),
            _ => self.frontier.lists.first().and_then(|list| list.iter().min().copied()),
        };
        self.recent = least.map_or(self.recent, unhash);
        Ok(())
    }

    /// Brings the last layer to the first process, from one process after another, and visits `most` of its states.
    fn visit(&mut self, visitor: &mut Option<Visitor<WORDS>>, most: u64, visited: &mut u64) -> Result<(), Halt> {
        let (source, seat) = (Source::new(&self.stored, &self.frontier), self.team.seat());
        let (watch, distance) = (&self.crew.watch, self.crew.layers.len() - 1);
        for sender in 0..seat.processes {
            let mut pieces = if sender == seat.process { 0..source.pieces() } else { 0..0 };
            let mut has_more = true;
            while has_more {
                watch.check()?;
                let mut parcels = vec![Vec::new(); seat.processes];
                while parcels[0].len() < PIECE * WORDS
                    && let Some(piece) = pieces.next()
                {
                    let states = source.read(piece, &mut self.scratches[0].sorter.reader)?;
                    parcels[0].extend(states.iter().copied().flat_map(unhash));
                }
                (parcels, has_more) = self.team.exchange(parcels, !pieces.is_empty(), watch)?;
                let keys = parcels[sender].as_chunks().0;
                let wanted = &keys[..(most - *visited).min(keys.len() as u64) as usize];
                visitor.as_mut().map_or(Ok(()), |visitor| visitor(distance, wanted))?;
                *visited += wanted.len() as u64;
            }
        }
        Ok(())
    }
}

impl<const WORDS: usize> Scratch<WORDS> {
    /// Expands pieces of `source` until there are none left, or the parcels are full.
    fn expand(
        &mut self,
        space: &PureSpace<WORDS>,
        source: Source<WORDS>,
        pieces: &Queue,
        shared: &Shared<WORDS>,
        shift: &mut Shift,
    ) -> Result<(), Halt> {
        while !self.router.is_full()
            && let Some(piece) = shift.take(pieces)?
        {
            let states = source.read(piece, &mut self.sorter.reader)?;
            for &state in states {
                (space.neighbours)(&unhash(state), &mut self.neighbours);
                if self.neighbours.len() >= NEIGHBOURS {
                    self.router.route(&mut self.neighbours, shared, shift.watch)?;
                    shift.check()?;
                }
            }
            shift.watch.count_expanded(states.len());
        }
        self.router.route(&mut self.neighbours, shared, shift.watch)
    }
}
