//! Choice points: making them, going back to them, and cutting them away.

use super::Machine;
use crate::data::Cursor;
use crate::engine::cell::Cell;
use crate::engine::compile::{ANSWER, Address, FAIL, Register};
use crate::engine::database::{PredicateId, Scan};
use crate::engine::signal::Step;

/// Why a predicate's clauses are being walked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Purpose {
    Call,
    /// These two find the body to match in the register after the arguments.
    Inspect,
    Retract,
}

/// What backtracking to a choice point does.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Resume {
    /// Ends a goal that Rust asked for.
    Barrier,
    Code(Address),
    Switch {
        next: u32,
        end: u32,
        key: Cell,
    },
    Table {
        predicate: PredicateId,
        purpose: Purpose,
        scan: Scan,
    },
    Rows {
        predicate: PredicateId,
        cursor: Cursor,
    },
    Builtin(fn(&mut Machine) -> Step),
    /// Keeps the catcher, and a variable that is bound while the goal is not running.
    Catch,
    /// Keeps a goal to run when this choice point goes, whichever way.
    Cleanup,
    /// Keeps the skeleton of a call that is filling its table.
    Generator,
    /// Keeps a skeleton, and a position in its complete table.
    Answers,
    /// Disarmed by a soft cut.
    Spent,
}

#[derive(Clone, Copy)]
pub(in crate::engine) struct Choice {
    pub(in crate::engine) resume: Resume,
    /// The lengths of the heap, the trail and the saved arguments when it was made.
    pub(in crate::engine) heap: u32,
    pub(super) trail: u32,
    pub(super) saved: u32,
    pub(super) frame: u32,
    pub(super) protected: u32,
    pub(super) continuation: Address,
}

impl Machine {
    /// Makes a choice point that restores the first `arity` registers.
    #[inline(always)]
    pub(in crate::engine) fn push_choice(&mut self, resume: Resume, arity: usize) {
        self.protected = self.protected.max(self.frame);
        self.heap.boundary = self.heap.cells.len();
        self.choices.push(Choice {
            resume,
            heap: self.heap.cells.len() as u32,
            trail: self.heap.trail.len() as u32,
            saved: self.saved.len() as u32,
            frame: self.frame as u32,
            protected: self.protected as u32,
            continuation: self.continuation,
        });
        // A call of memcpy costs more than these few words.
        for &argument in &self.registers.0[..arity] {
            self.saved.push(argument);
        }
    }

    pub(in crate::engine) fn push_cleanup(&mut self) {
        self.push_choice(Resume::Cleanup, 1);
        self.cleanup_level = self.choices.len();
    }

    /// Whether the newest choice point is that of the `catch/3` with this unbound outcome.
    pub(in crate::engine) fn newest_choice_catches(&self, outcome: Cell) -> bool {
        self.choices.last().is_some_and(|choice| {
            matches!(choice.resume, Resume::Catch)
                && self.heap.resolve(self.saved[choice.saved as usize + 1]) == outcome
        })
    }

    /// Makes all that the current goal has built so far survive backtracking.
    pub(in crate::engine) fn keep_heap(&mut self) {
        for choice in &mut self.choices[self.base_level..] {
            (choice.heap, self.heap.boundary) = (self.heap.cells.len() as u32, self.heap.cells.len());
        }
    }

    /// Puts the machine back as it was at the newest choice point, which stays.
    #[inline(always)]
    pub(super) fn restore(&mut self) -> Resume {
        let choice = self.choices.last().expect("every goal runs above a barrier");
        self.heap.undo(choice.trail as usize);
        self.heap.cells.truncate(choice.heap as usize);
        (self.frame, self.continuation) = (choice.frame as usize, choice.continuation);
        let saved = &self.saved[choice.saved as usize..];
        // Indexing by a byte keeps this a short loop, where a plain copy would become a call of memcpy.
        for (register, &argument) in saved.iter().enumerate() {
            self.registers[register as Register] = argument;
        }
        choice.resume
    }

    /// Drops the choice points from `level` up, without a look at cleanup handlers.
    #[inline(always)]
    pub(in crate::engine) fn drop_choices(&mut self, level: usize) {
        if let Some(first) = self.choices.get(level) {
            self.saved.truncate(first.saved as usize);
            self.choices.truncate(level);
            (self.heap.boundary, self.protected) =
                self.choices.last().map_or((0, 0), |choice| (choice.heap as usize, choice.protected as usize));
            self.heap.boundary = self.heap.boundary.max(self.heap.watched);
        }
    }

    #[inline(always)]
    pub(super) fn pop_choice(&mut self) {
        self.drop_choices(self.choices.len() - 1);
    }

    #[inline(always)]
    pub(in crate::engine) fn cut(&mut self, level: usize) -> Step<()> {
        if level < self.cleanup_level {
            return self.cut_through_cleanups(level);
        }
        self.drop_choices(level);
        Ok(())
    }

    #[cold]
    fn cut_through_cleanups(&mut self, level: usize) -> Step<()> {
        while let Some(offset) =
            self.choices[level..].iter().rposition(|choice| matches!(choice.resume, Resume::Cleanup))
        {
            let handler = self.saved[self.choices[level + offset].saved as usize];
            self.drop_choices(level + offset);
            self.cleanup_level = level + offset;
            self.prove(handler, false)?;
        }
        self.cleanup_level = level;
        self.drop_choices(level);
        Ok(())
    }

    pub(super) fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.choices.len() {
            self.pop_choice();
        } else {
            self.choices[level].resume = Resume::Spent;
        }
    }

    /// Returns the address to go on from, or `None` where the goal has no more answers.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Step<Option<Address>> {
        let resume = self.restore();
        let level = self.choices.len() - 1;
        match resume {
            Resume::Code(address) => {
                self.drop_choices(level);
                Ok(Some(address))
            }
            Resume::Switch { next, end, key } => {
                self.entry_level = level;
                match self.next_candidate(next + 1, end, key) {
                    Some(next) => self.choices[level].resume = Resume::Switch { next, end, key },
                    None => self.drop_choices(level),
                }
                Ok(Some(self.program.candidates[next as usize].code))
            }
            Resume::Barrier => Ok(None),
            _ => self.resume_slowly(resume, level).map(Some),
        }
    }

    #[inline(never)]
    fn resume_slowly(&mut self, resume: Resume, level: usize) -> Step<Address> {
        if self.meter.spend(1) {
            self.check_limits(None)?;
        }
        match resume {
            Resume::Table { predicate, purpose, scan } => {
                self.drop_choices(level);
                self.walk_table(predicate, purpose, scan)
            }
            Resume::Rows { predicate, cursor } => {
                self.drop_choices(level);
                self.walk_rows(predicate, Some(cursor))
            }
            Resume::Builtin(retry) => {
                self.drop_choices(level);
                Ok(if retry(self)? { self.continuation } else { FAIL })
            }
            Resume::Generator => self.continue_generator(),
            Resume::Answers => {
                self.drop_choices(level);
                self.next_tabled_answer()
            }
            _ => self.cut(level).map(|()| FAIL),
        }
    }

    /// Starts a goal from Rust, which can neither backtrack nor collect past this point.
    #[inline]
    pub(super) fn push_barrier(&mut self, arity: usize) -> Barrier {
        self.push_choice(Resume::Barrier, arity);
        let barrier = Barrier {
            outer_level: self.base_level,
            outer_entry: self.entry_level,
            heap: self.heap.cells.len(),
            watched: self.heap.watched,
        };
        (self.base_level, self.continuation) = (self.choices.len(), ANSWER);
        self.depth += 1;
        barrier
    }

    /// Undoes all that the goal has bound and built.
    #[inline]
    pub(super) fn pop_barrier(&mut self, barrier: Barrier) {
        // The goal is over, so a cleanup handler that raises has nobody to tell.
        while self.cut(self.base_level).is_err() {}
        self.close_scopes(self.base_level);
        if !self.live_globals.is_empty() {
            self.record_globals();
        }
        self.restore();
        self.heap.cells.truncate(barrier.heap);
        (self.heap.watched, self.heap.scanned) = (barrier.watched, self.heap.trail.len());
        self.leave_barrier(barrier);
    }

    /// Ends a goal from Rust at an answer, whose bindings stay.
    pub(super) fn commit_barrier(&mut self, barrier: Barrier) -> Step<()> {
        let outcome = self.cut(self.base_level);
        while self.cut(self.base_level).is_err() {}
        let choice = self.choices[self.base_level - 1];
        // What the goal has made to survive backtracking must now do so in the goal around it.
        let has_kept = !self.live_globals.is_empty();
        (self.frame, self.continuation) = (choice.frame as usize, choice.continuation);
        self.leave_barrier(barrier);
        if has_kept {
            self.live_globals.hand_over(self.depth);
            self.keep_heap();
        }
        outcome
    }

    #[inline]
    fn leave_barrier(&mut self, barrier: Barrier) {
        self.pop_choice();
        (self.base_level, self.entry_level) = (barrier.outer_level, barrier.outer_entry);
        self.depth -= 1;
    }

    /// Abandons the bags, tables and captured output that were opened at this level or above.
    #[inline]
    pub(super) fn close_scopes(&mut self, level: usize) {
        while self.bags.pop_if(|bag| bag.level >= level).is_some() {}
        self.abandon_tables(level);
        self.streams.abandon_captures(level);
    }

    /// Drops a predicate's erased clauses, if there are enough of them.
    pub(in crate::engine) fn tidy(&mut self, id: PredicateId) {
        if self.program.predicate(id).table.is_sparse(self.choices.len() / 8) {
            let scans = self.choices.iter_mut().filter_map(|choice| match &mut choice.resume {
                Resume::Table { predicate, scan, .. } if *predicate == id => Some(scan),
                _ => None,
            });
            let freed = self.program.compact(id, &mut scans.collect::<Vec<_>>());
            self.meter.stored = self.meter.stored.saturating_sub(freed);
        }
    }
}

/// What a goal from Rust puts back when it ends.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    outer_level: usize,
    outer_entry: usize,
    heap: usize,
    watched: usize,
}
