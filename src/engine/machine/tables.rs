//! What tabling keeps: for each call, up to the names of its variables, the answers so far and who waits for more.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::engine::cell::Cell;
use crate::engine::compile::Address;
use crate::engine::database::PredicateId;
use crate::engine::heap::Record;

/// Numbers runs of cells, each of which is kept once. Copies of variants are equal cell for cell.
#[derive(Default)]
pub(super) struct Variants {
    cells: Vec<Cell>,
    /// Where each run ends.
    ends: Vec<u32>,
    /// The high half of a run's hash, and its number.
    index: HashTable<(u32, u32)>,
}

impl Variants {
    /// What a run takes besides its cells, with room to grow.
    pub(super) const OVERHEAD_BYTES: usize = 32;

    pub(super) fn get(&self, number: u32) -> &[Cell] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.cells[start as usize..self.ends[number as usize] as usize]
    }

    /// The number of a run, and whether it is new.
    pub(super) fn insert(&mut self, run: &[Cell]) -> (u32, bool) {
        let hash = (run.iter().fold(0, |hash, cell| cell.mixed_into(hash)) >> 32) as u32;
        let spread = |hash: u32| FxBuildHasher.hash_one(hash);
        if let Some(&(_, number)) =
            self.index.find(spread(hash), |&(other, number)| other == hash && self.get(number) == run)
        {
            return (number, false);
        }
        let number = self.ends.len() as u32;
        self.cells.extend_from_slice(run);
        self.ends.push(self.cells.len() as u32);
        self.index.insert_unique(spread(hash), (hash, number), |&(hash, _)| spread(hash));
        (number, true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// With its position among the incomplete tables.
    Incomplete(u32),
    Complete,
    /// Complete, with its answers in the standard order.
    Sorted,
    /// An exception cut its evaluation short.
    Abandoned,
}

pub(super) struct Table {
    pub(super) predicate: PredicateId,
    pub(super) status: Status,
    /// Numbers of answers, in order of arrival. One that improves is listed again.
    pub(super) answers: SmallVec<[u32; 4]>,
    pub(super) consumers: Vec<Consumer>,
}

/// The rest of a clause, and of its callers, that is to run on each answer of an incomplete table.
pub(super) struct Consumer {
    /// Where each frame goes on, outermost first.
    pub(super) continuations: SmallVec<[Address; 4]>,
    /// The call's skeleton, and then the live slots of each frame.
    pub(super) record: Record,
    /// How many of the table's answers it has had.
    pub(super) seen: u32,
    pub(super) is_queued: bool,
}

impl Consumer {
    pub(super) fn bytes(&self) -> usize {
        self.record.bytes() + 2 * size_of::<Self>() + size_of_val(&self.continuations[..])
    }
}

/// A table whose first call is still running.
pub(super) struct Generator {
    /// Its position among the incomplete tables, and that of the oldest on which it depends.
    pub(super) position: u32,
    pub(super) oldest: u32,
    /// The number of choice points, its own included.
    pub(super) level: usize,
    /// The number of bags that were open.
    pub(super) bags: usize,
    /// Where its part of the queue starts, and how far it has got in it.
    pub(super) queue_start: usize,
    pub(super) queue_next: usize,
}

#[derive(Default)]
pub(in crate::engine) struct Tables {
    pub(super) calls: Variants,
    /// The table of each call.
    pub(super) table_of: Vec<u32>,
    pub(super) tables: Vec<Table>,
    /// Each starts with the number of its table. Arguments that have a mode are left out.
    pub(super) answers: Variants,
    /// For an answer with modes: where it was last listed in its table, and the whole of it.
    pub(super) aggregates: FxHashMap<u32, (u32, Record)>,
    /// Oldest first.
    pub(super) incomplete: Vec<u32>,
    pub(super) generators: Vec<Generator>,
    /// The consumers that have answers to see, each as a table and a position in it.
    pub(super) queue: Vec<(u32, u32)>,
    /// What has been paid to the memory limit.
    pub(super) bytes: usize,
    /// The tables are to be dropped as soon as none is being filled.
    pub(super) is_stale: bool,
    pub(super) scratch: Vec<Cell>,
}

impl Tables {
    pub(super) fn answer(&self, number: u32) -> &[Cell] {
        self.aggregates.get(&number).map_or_else(|| self.answers.get(number), |(_, record)| record.cells())
    }

    /// Whether the answer at this position of its table has not been improved on since.
    pub(super) fn is_current(&self, number: u32, position: u32) -> bool {
        self.aggregates.get(&number).is_none_or(|&(latest, _)| latest == position)
    }

    /// Lists a new or improved answer, and queues those who wait for it.
    pub(super) fn announce(&mut self, table: u32, answer: u32) {
        let Table { answers, consumers, .. } = &mut self.tables[table as usize];
        answers.push(answer);
        for (position, consumer) in (0..).zip(consumers) {
            if !std::mem::replace(&mut consumer.is_queued, true) {
                self.queue.push((table, position));
            }
        }
    }

    /// The next table, consumer and answer for the newest generator to bring together.
    pub(super) fn next_work(&mut self) -> Option<(u32, u32, u32)> {
        loop {
            let generator = self.generators.last_mut()?;
            let done = generator.queue_next - generator.queue_start;
            // The queue is kept in proportion to what is still to do.
            if done > 1024 && 2 * done > self.queue.len() - generator.queue_start {
                self.queue.drain(generator.queue_start..generator.queue_next);
                generator.queue_next = generator.queue_start;
            }
            let &(table, position) = self.queue.get(generator.queue_next)?;
            let Table { answers, consumers, .. } = &mut self.tables[table as usize];
            // An abandoned table has lost its consumers.
            if let Some(consumer) = consumers.get_mut(position as usize) {
                if let Some(&answer) = answers.get(consumer.seen as usize) {
                    let seen = consumer.seen;
                    consumer.seen += 1;
                    if self.is_current(answer, seen) {
                        return Some((table, position, answer));
                    }
                    continue;
                }
                consumer.is_queued = false;
            }
            generator.queue_next += 1;
        }
    }

    /// Gives a generator's table, and all that are newer and incomplete, their last status. Returns the bytes freed.
    pub(super) fn close(&mut self, generator: &Generator, status: Status) -> usize {
        let mut freed = 0;
        for table in self.incomplete.drain(generator.position as usize..) {
            let table = &mut self.tables[table as usize];
            table.status = status;
            freed += std::mem::take(&mut table.consumers).iter().map(Consumer::bytes).sum::<usize>();
        }
        self.bytes -= freed;
        freed
    }
}
