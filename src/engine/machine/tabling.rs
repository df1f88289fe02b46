//! Tabling, by SLG resolution with local scheduling.
//!
//! The first call of a goal is its generator: it runs the clauses to their end, and each answer goes into a table
//! instead of to the caller. A call that meets a table still being filled becomes a consumer: its frames are copied
//! out, to be run later on each answer. When a generator depends on nothing older and no consumer has an answer left to
//! see, its table and all newer ones are complete, and only then does the caller get answers.
//!
//! In `reach(X, Y) :- reach(X, Z), edge(Z, Y)`, the inner call leaves `edge(Z, Y)` as a consumer. The other clause
//! gives the first answers, and the consumer makes more from them until none is new.
//!
//! A call is known by its skeleton, `{}(Table, Values, Variables...)`, where Values lists the arguments with a mode.

use smallvec::SmallVec;

use super::run::unpack_header;
use super::tables::{Consumer, Generator, Status, Table, Tables, Variants};
use super::{Machine, Resume};
use crate::engine::cell::Cell;
use crate::engine::compile::{ANSWER, Address, FAIL, TABLED};
use crate::engine::database::PredicateId;
use crate::engine::heap::Attributes;
use crate::engine::signal::{self, Signal, Step};
use crate::term::Atom;

type Cells = SmallVec<[Cell; 8]>;

impl Machine {
    /// Calls a tabled predicate on the registers.
    #[inline(never)]
    pub(super) fn call_tabled(&mut self, id: PredicateId) -> Step<Address> {
        let predicate = self.program.predicate(id);
        let mut arguments = Cells::from_slice(&self.registers.0[..predicate.arity]);
        let moded: SmallVec<[usize; 4]> =
            predicate.tabling.iter().flat_map(|tabling| &tabling.moded).copied().collect();
        let mut key = Cells::from_slice(&[Cell::count(id.0 as usize)]);
        key.extend(
            (0..arguments.len()).filter(|position| !moded.contains(position)).map(|position| arguments[position]),
        );
        let (table, is_new) = self.find_table(id, &key)?;

        let goal = self.heap.compound(Atom::CURLY, &key);
        self.require_plain(goal)?;
        let values: Cells = moded.iter().map(|&position| arguments[position]).collect();
        let mut parts = Cells::from_slice(&[Cell::count(table as usize), self.heap.list(&values)?]);
        parts.extend(self.heap.variables(goal));
        self.heap.reserve(2 * parts.len() + 2)?;
        let skeleton = self.heap.compound(Atom::CURLY, &parts);
        if !is_new {
            return self.use_table(skeleton);
        }

        self.registers[0] = skeleton;
        self.push_choice(Resume::Generator, 1);
        let tables = &mut self.tables;
        let (position, queued) = (tables.incomplete.len() as u32, tables.queue.len());
        tables.incomplete.push(table);
        let (level, bags) = (self.choices.len(), self.bags.len());
        tables.generators.push(Generator {
            position,
            oldest: position,
            level,
            bags,
            queue_start: queued,
            queue_next: queued,
        });
        // The clauses must find the best values, whatever the caller expects.
        let fresh: Cells = moded.iter().map(|_| self.heap.variable()).collect();
        moded.iter().zip(&fresh).for_each(|(&position, &variable)| arguments[position] = variable);
        parts[1] = self.heap.list(&fresh)?;
        let own = self.heap.compound(Atom::CURLY, &parts);
        self.push_frame(own, TABLED)?;
        self.registers.0[..arguments.len()].copy_from_slice(&arguments);
        self.enter_clauses(id)
    }

    /// A table would lose the goals that wait on a variable.
    fn require_plain(&self, term: Cell) -> Step<()> {
        if self.heap.is_watching() && !self.heap.attributed_variables(term).is_empty() {
            return Err(self.heap.blame(term, |term| signal::wrong_type("free_of_attvar", term)));
        }
        Ok(())
    }

    /// Copies terms to the scratch cells.
    fn copy_variant(&mut self, roots: &[Cell]) -> Step<()> {
        let mut room = self.heap.available();
        self.tables.scratch.clear();
        self.heap.copy_out(roots, &mut self.tables.scratch, &mut room, Attributes::Dropped)?;
        self.charge_work();
        Ok(())
    }

    /// Pays for part of a table.
    fn store_tabled(&mut self, bytes: usize) -> Step<()> {
        self.store(bytes)?;
        self.tables.bytes += bytes;
        Ok(())
    }

    fn scratch_bytes(&self) -> usize {
        2 * size_of_val(&self.tables.scratch[..]) + Variants::OVERHEAD_BYTES
    }

    /// The table of a call, and whether this call is to fill it.
    fn find_table(&mut self, predicate: PredicateId, key: &[Cell]) -> Step<(u32, bool)> {
        self.drop_stale_tables();
        self.copy_variant(key)?;
        let tables = &mut self.tables;
        let (call, is_new) = tables.calls.insert(&tables.scratch);
        if is_new {
            tables.table_of.push(u32::MAX);
        }
        let known = tables.table_of[call as usize];
        if tables.tables.get(known as usize).is_some_and(|table| table.status != Status::Abandoned) {
            return Ok((known, false));
        }
        let table = tables.tables.len() as u32;
        tables.table_of[call as usize] = table;
        let status = Status::Incomplete(tables.incomplete.len() as u32);
        tables.tables.push(Table { predicate, status, answers: SmallVec::new(), consumers: Vec::new() });
        let bytes = self.scratch_bytes() + 2 * (size_of::<Table>() + size_of::<Generator>());
        self.store_tabled(bytes).inspect_err(|_| self.tables.tables[table as usize].status = Status::Abandoned)?;
        Ok((table, true))
    }

    fn skeleton_parts(&self, skeleton: Cell) -> (u32, Cells) {
        let parts = Cells::from_slice(&self.heap.cells[skeleton.block(&self.heap.cells)][1..]);
        (parts[0].address() as u32, parts)
    }

    /// Gives a call the answers of its table or, if more may come, makes it a consumer.
    fn use_table(&mut self, skeleton: Cell) -> Step<Address> {
        let (table, parts) = self.skeleton_parts(skeleton);
        match self.tables.tables[table as usize].status {
            Status::Incomplete(position) => return self.suspend(table, position, skeleton).map(|()| FAIL),
            Status::Complete => self.sort_answers(table, parts.len())?,
            Status::Sorted | Status::Abandoned => {}
        }
        (self.registers[0], self.registers[1]) = (skeleton, Cell::count(0));
        self.next_tabled_answer()
    }

    /// The order in which answers are found depends on earlier calls, so it must not show.
    fn sort_answers(&mut self, table: u32, width: usize) -> Step<()> {
        let (length, answers) = (self.heap.cells.len(), &self.tables.tables[table as usize].answers);
        if answers.len() > 1 {
            let mut copies = Vec::with_capacity(answers.len());
            for (_, &answer) in
                (0..).zip(answers).filter(|&(position, &answer)| self.tables.is_current(answer, position))
            {
                copies.push((self.heap.copy_in(self.tables.answer(answer))?, answer));
            }
            let heap = &self.heap;
            copies.sort_by(|&(left, _), &(right, _)| {
                let mut orders = (2..width).map(|part| heap.compare(heap.cells[left + part], heap.cells[right + part]));
                orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
            });
            self.heap.cells.truncate(length);
            self.tables.tables[table as usize].answers = copies.into_iter().map(|(_, answer)| answer).collect();
        }
        self.tables.tables[table as usize].status = Status::Sorted;
        Ok(())
    }

    /// The registers hold a skeleton, and a position in its complete table.
    pub(super) fn next_tabled_answer(&mut self) -> Step<Address> {
        let (skeleton, position) = (self.registers[0], self.registers[1].address());
        let answers = &self.tables.tables[self.heap.cells[skeleton.address() + 1].address()].answers;
        let Some(&answer) = answers.get(position) else { return Ok(FAIL) };
        if position + 1 < answers.len() {
            self.registers[1] = Cell::count(position + 1);
            self.push_choice(Resume::Answers, 2);
        }
        Ok(if self.unify_answer(skeleton, answer)? { self.continuation } else { FAIL })
    }

    fn unify_answer(&mut self, skeleton: Cell, answer: u32) -> Step {
        let (cells, block) = (self.tables.answer(answer), skeleton.block(&self.heap.cells));
        let is_flat = !cells[..block.len() - 1].iter().any(|cell| cell.is_pointer());
        let start = if is_flat { 0 } else { self.heap.copy_in(cells)? };
        let mut pairs = block.skip(1).zip(cells);
        Ok(pairs.all(|(address, stored)| self.heap.unify(self.heap.cells[address], stored.shifted(start))))
    }

    /// Copies out the frames down to that of the generator's skeleton, as a consumer of the table.
    fn suspend(&mut self, table: u32, position: u32, skeleton: Cell) -> Step<()> {
        let generator = self.tables.generators.last_mut().expect("an incomplete table has a running generator");
        generator.oldest = generator.oldest.min(position);
        if generator.bags != self.bags.len() {
            return Err(self.unfinished_table(table));
        }
        let (mut frames, mut innermost) = (SmallVec::<[(usize, Address); 4]>::new(), (self.frame, self.continuation));
        // The second of these is the first, paused for a wake-up.
        while !frames.last().is_some_and(|&(_, continuation)| [TABLED, TABLED + 1].contains(&continuation)) {
            if innermost.1 == ANSWER {
                return Err(self.unfinished_table(table));
            }
            frames.push(innermost);
            innermost = unpack_header(self.stack[innermost.0 - 1]);
        }
        let mut roots = Cells::from_slice(&[skeleton]);
        for &(frame, continuation) in frames.iter().rev() {
            let site = self.program.code.sites[continuation as usize - 1];
            roots.extend(site.slots().map(|slot| self.stack[frame - 2 - slot]));
        }
        let continuations = frames.iter().rev().map(|&(_, continuation)| continuation).collect();
        let record = self.heap.record_with(&roots, Attributes::Kept)?;
        let consumer = Consumer { continuations, record, seen: 0, is_queued: true };
        self.store_tabled(consumer.bytes())?;
        let consumers = &mut self.tables.tables[table as usize].consumers;
        self.tables.queue.push((table, consumers.len() as u32));
        consumers.push(consumer);
        Ok(())
    }

    fn unfinished_table(&self, table: u32) -> Signal {
        let predicate = self.program.predicate(self.tables.tables[table as usize].predicate);
        signal::forbidden("collect", "incomplete_table", signal::indicator(predicate.name, predicate.arity))
    }

    /// Backtracking has reached the choice point of the newest generator, whose skeleton is in the first register.
    pub(super) fn continue_generator(&mut self) -> Step<Address> {
        let leads = self.tables.generators.last().is_some_and(|generator| generator.oldest == generator.position);
        if leads && let Some((table, consumer, answer)) = self.tables.next_work() {
            return self.resume_consumer(table, consumer, answer);
        }
        self.pop_choice();
        let generator = self.tables.generators.pop().expect("a generator lasts as long as its choice point");
        if leads {
            self.tables.queue.truncate(generator.queue_start);
            self.close_tables(&generator, Status::Complete);
        } else if let Some(outer) = self.tables.generators.last_mut() {
            outer.oldest = outer.oldest.min(generator.oldest);
        }
        self.use_table(self.registers[0])
    }

    fn resume_consumer(&mut self, table: u32, consumer: u32, answer: u32) -> Step<Address> {
        let consumer = &self.tables.tables[table as usize].consumers[consumer as usize];
        let (continuations, start) = (consumer.continuations.clone(), self.heap.copy_in(consumer.record.cells())?);
        if self.heap.is_watching() {
            self.heap.watch_all();
        }
        self.renew_levels(start);
        let mut next = start + 1;
        for continuation in continuations {
            let site = self.program.code.sites[continuation as usize - 1];
            self.allocate(site.frame_slots)?;
            for slot in site.slots() {
                self.stack[self.frame - 2 - slot] = self.heap.cells[next];
                next += 1;
            }
            self.continuation = continuation;
        }
        self.charge_work();
        Ok(if self.unify_answer(self.heap.cells[start], answer)? { self.continuation } else { FAIL })
    }

    /// The choice points that a consumer's cuts go back to are gone, so each gets a stand-in.
    fn renew_levels(&mut self, start: usize) {
        let levels = self.heap.cells[start..].iter().filter(|cell| cell.is_level());
        let mut levels: SmallVec<[usize; 4]> = levels.map(|cell| cell.as_level()).collect();
        if levels.is_empty() {
            return;
        }
        levels.sort_unstable();
        levels.dedup();
        let first = self.choices.len();
        for cell in self.heap.cells[start..].iter_mut().filter(|cell| cell.is_level()) {
            *cell = Cell::level(first + levels.partition_point(|&level| level < cell.as_level()));
        }
        levels.iter().for_each(|_| self.push_choice(Resume::Spent, 0));
    }

    /// A clause of a tabled predicate has succeeded. Adds its answer to the table, and fails.
    #[inline(never)]
    pub(super) fn add_tabled_answer(&mut self) -> Step<Address> {
        let skeleton = self.pop_frame();
        let (table, mut key) = self.skeleton_parts(skeleton);
        if self.tables.tables[table as usize].status == Status::Abandoned {
            return Ok(FAIL);
        }
        self.require_plain(skeleton)?;
        let values = std::mem::replace(&mut key[1], Cell::NIL);
        self.copy_variant(&key)?;
        let (answer, is_new) = self.tables.answers.insert(&self.tables.scratch);
        if is_new && values == Cell::NIL {
            self.tables.announce(table, answer);
        } else if is_new {
            self.set_aggregate(answer, skeleton, values)?;
        } else if values != Cell::NIL {
            return self.aggregate(table, answer, skeleton, key.len());
        }
        if is_new {
            self.store_tabled(self.scratch_bytes())?;
        }
        // A call without variables has no other answer to find.
        if let Some(generator) = self.tables.generators.last().filter(|_| key.len() == 2 && values == Cell::NIL) {
            self.cut(generator.level)?;
        }
        Ok(FAIL)
    }

    /// Lets the library's `aggregate_answer_/4` join an answer with the one before it.
    fn aggregate(&mut self, table: u32, answer: u32, skeleton: Cell, width: usize) -> Step<Address> {
        let predicate = self.program.predicate(self.tables.tables[table as usize].predicate);
        let Some(tabling) = &predicate.tabling else { return Ok(FAIL) };
        let modes = self.heap.recall(&tabling.modes)?;
        let start = self.heap.copy_in(self.tables.answer(answer))?;
        let parts = Cells::from_slice(&self.heap.cells[start..start + width]);
        let old = self.heap.compound(Atom::CURLY, &parts);
        self.registers.0[..4].copy_from_slice(&[modes, old, skeleton, Cell::count(answer as usize)]);
        self.enter_library("aggregate_answer_", 4)
    }

    /// Makes `values` the values of an answer with modes.
    pub(in crate::engine) fn set_aggregate(&mut self, answer: u32, skeleton: Cell, values: Cell) -> Step<()> {
        let (table, mut parts) = self.skeleton_parts(skeleton);
        parts[1] = values;
        let record = self.heap.record(&parts)?;
        let before =
            self.tables.aggregates.get(&answer).map_or(0, |(_, old)| old.bytes() + 2 * Variants::OVERHEAD_BYTES);
        self.store_tabled(
            (record.bytes() + 2 * Variants::OVERHEAD_BYTES).saturating_sub(before) + 2 * size_of::<u32>(),
        )?;
        let position = self.tables.tables[table as usize].answers.len() as u32;
        self.tables.aggregates.insert(answer, (position, record));
        self.tables.announce(table, answer);
        Ok(())
    }

    fn close_tables(&mut self, generator: &Generator, status: Status) {
        let freed = self.tables.close(generator, status);
        self.meter.stored = self.meter.stored.saturating_sub(freed);
    }

    /// Gives up the tables whose generators are at this level of choice points or above.
    #[inline]
    pub(super) fn abandon_tables(&mut self, level: usize) {
        while let Some(generator) = self.tables.generators.pop_if(|generator| generator.level > level) {
            self.close_tables(&generator, Status::Abandoned);
            if let Some(outer) = self.tables.generators.last_mut() {
                outer.oldest = outer.oldest.min(generator.oldest);
            } else {
                self.tables.queue.clear();
            }
        }
    }

    /// Has every tabled goal evaluated anew, from the moment that no table is being filled.
    pub(in crate::engine) fn abolish_tables(&mut self) {
        self.tables.is_stale = true;
        self.drop_stale_tables();
    }

    #[inline]
    pub(super) fn drop_stale_tables(&mut self) {
        if !self.tables.is_stale || !self.tables.generators.is_empty() {
            return;
        }
        if self.choices.iter().any(|choice| matches!(choice.resume, Resume::Answers)) {
            // A call that is taking answers keeps them.
            (self.tables.calls, self.tables.table_of, self.tables.is_stale) = Default::default();
        } else {
            self.meter.stored = self.meter.stored.saturating_sub(self.tables.bytes);
            self.tables = Tables::default();
            self.update_room();
        }
    }
}
