//! Waking the goals that wait for a variable.
//!
//! Until a goal makes an attributed variable, none of this runs. From then on the machine watches the trail, and at the
//! start of the first goal after such a variable is bound it pauses the clause: it keeps the live registers in a frame,
//! calls the library's `wake_/1`, and goes on when that returns. In `dif(X, a), X = a, write(X)`, the wake-up comes
//! just before `write(X)`, and fails.

use super::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{Address, FAIL, Instruction, PAUSED, Pause, Relation};
use crate::engine::database::Scope;
use crate::engine::signal::Step;
use crate::term::Atom;

impl Machine {
    /// Comes before each instruction while there are attributed variables. Returns where to go instead, if anywhere.
    #[inline]
    pub(super) fn watch(&mut self, here: Address) -> Step<Option<Address>> {
        if self.heap.scanned < self.heap.trail.len()
            && let Some(pause) = self.program.code.sites[here as usize].pause
            && let Some(woken) = self.heap.take_woken()?
        {
            return self.pause(here, pause, woken).map(Some);
        }
        // These two try a binding with no choice point to go back to, so the wake-up cannot be left for later.
        let (left, right, on_success, on_failure, keeps) = match self.program.code.instructions[here as usize] {
            Instruction::Fail => {
                let newest = self.choices.last().map_or(0, |choice| choice.trail as usize);
                self.heap.scanned = self.heap.scanned.min(newest);
                return Ok(None);
            }
            Instruction::GetConstant { from, constant, otherwise } if otherwise != FAIL => {
                (self.registers[from], constant, here + 1, otherwise, true)
            }
            Instruction::Relate { relation: Relation::NotUnifiable, left, right, otherwise } => {
                (self.registers[left], self.registers[right], otherwise, here + 1, false)
            }
            _ => return Ok(None),
        };
        if !self.heap.would_wake(left, right) {
            return Ok(None);
        }
        let unification = self.heap.compound(Atom::EQUALS, &[left, right]);
        Ok(Some(if self.prove(unification, keeps)? { on_success } else { on_failure }))
    }

    fn pause(&mut self, here: Address, pause: u32, woken: Cell) -> Step<Address> {
        let pause = self.program.code.pauses[pause as usize];
        let mut kept = vec![Cell::count(here as usize), Cell::level(self.entry_level)];
        kept.extend(pause.registers().map(|register| self.registers[register]));
        let kept = self.heap.compound(Atom::CURLY, &kept);
        if pause.has_frame {
            // The clause's frame holds the real continuation. This one tells the collector which slots are live.
            self.continuation = here + 1;
        }
        self.push_frame(kept, PAUSED)?;
        self.registers[0] = woken;
        self.enter_library("wake_", 1)
    }

    /// Goes on with the clause that [`Machine::pause`] left.
    #[inline(never)]
    pub(super) fn resume_paused(&mut self) -> Address {
        let kept = self.pop_frame();
        debug_assert!(kept.is(Tag::Structure));
        let kept = &self.heap.cells[kept.block(&self.heap.cells)];
        let here = kept[1].address() as Address;
        self.entry_level = kept[2].as_level();
        let pause = self.program.code.sites[here as usize].pause.map(|pause| self.program.code.pauses[pause as usize]);
        let registers = pause.into_iter().flat_map(Pause::registers);
        registers.zip(&kept[3..]).for_each(|(register, &cell)| self.registers[register] = cell);
        here
    }

    /// Calls a predicate of the library on the registers.
    pub(super) fn enter_library(&mut self, name: &str, arity: usize) -> Step<Address> {
        let id = self.program.identify(Scope::Library, Atom::new(name), arity);
        self.enter(id, FAIL)
    }

    /// `system:name(arguments...)`, which can be called from anywhere.
    pub(super) fn library_goal(&mut self, name: &str, arguments: &[Cell]) -> Cell {
        let goal = self.heap.compound(Atom::new(name), arguments);
        self.heap.compound(Atom::COLON, &[Cell::atom(Atom::new("system")), goal])
    }
}
