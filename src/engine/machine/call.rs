//! Entering a predicate, and calling a term.

use super::{Machine, Purpose, Resume};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{Address, FAIL, MAX_ARITY, is_connective};
use crate::engine::database::{Link, OnUnknown, Positions, PredicateId, Scan, Scope, Switch};
use crate::engine::signal::{self, Cause, Step};
use crate::syntax::Diagnostic;
use crate::term::{Atom, Term};

impl Machine {
    /// Calls a predicate on the registers from the instruction at `site`, and returns the address to go on from.
    #[inline(always)]
    pub(super) fn enter(&mut self, id: PredicateId, site: Address) -> Step<Address> {
        if self.meter.spend(1) {
            self.check_limits(Some(id))?;
        }
        self.entry_level = self.choices.len();
        match self.program.links[id.0 as usize] {
            Link::Code(address) => Ok(address),
            Link::Switch(switch) => Ok(self.switch(switch)),
            _ => self.enter_slowly(id, site),
        }
    }

    #[inline(always)]
    fn switch(&mut self, Switch { argument, arity, count, start, on_list }: Switch) -> Address {
        // Without arguments the register is stale.
        let value = if arity == 0 { Cell::NIL } else { self.heap.resolve(self.registers[argument]) };
        if value.is(Tag::List) && on_list != FAIL {
            return on_list;
        }
        let (key, end) = (value.key(&self.heap.cells), start + u32::from(count));
        let mut candidates = self.program.candidates[start as usize..end as usize].iter();
        let Some(code) = candidates.find(|candidate| candidate.key.admits(key)).map(|first| first.code) else {
            return FAIL;
        };
        if candidates.any(|candidate| candidate.key.admits(key)) {
            let next = end - 1 - candidates.len() as u32;
            self.push_choice(Resume::Switch { next, end, key }, arity.into());
        }
        code
    }

    #[inline(always)]
    pub(super) fn next_candidate(&self, start: u32, end: u32, key: Cell) -> Option<u32> {
        let candidates = &self.program.candidates[start as usize..end as usize];
        candidates.iter().position(|candidate| candidate.key.admits(key)).map(|offset| start + offset as u32)
    }

    #[inline(never)]
    pub(super) fn enter_slowly(&mut self, mut id: PredicateId, site: Address) -> Step<Address> {
        loop {
            match self.program.links[id.0 as usize] {
                Link::Code(address) => return Ok(address),
                Link::Switch(switch) => return Ok(self.switch(switch)),
                Link::Table => return self.scan_table(id, Purpose::Call),
                Link::Tabled => return self.call_tabled(id),
                Link::Library(target) => {
                    self.note_library_call(site);
                    id = target;
                }
                Link::Qualified(target, positions) => {
                    self.note_library_call(site);
                    self.qualify_arguments(self.program.predicate(id).scope, positions);
                    id = target;
                }
                Link::Call => {
                    self.note_library_call(site);
                    id = self.unpack_goal(self.program.predicate(id).arity - 1)?;
                    // A term such as `X = call(X)` loops here.
                    if self.meter.spend(1) {
                        self.check_limits(Some(id))?;
                    }
                }
                Link::Builtin(builtin) => return self.run_builtin(id, builtin.has_effect, builtin.run),
                Link::Foreign => return self.run_builtin(id, false, |machine| machine.run_foreign(id)),
                Link::Missing => {
                    if let Link::Missing = self.program.link(id) {
                        return self.call_unknown(id);
                    }
                }
            }
        }
    }

    /// Calls the clauses of a tabled predicate.
    pub(super) fn enter_clauses(&mut self, id: PredicateId) -> Step<Address> {
        self.entry_level = self.choices.len();
        match self.program.tabled_links[&id.0] {
            Link::Code(address) => Ok(address),
            Link::Switch(switch) => Ok(self.switch(switch)),
            _ => self.scan_table(id, Purpose::Call),
        }
    }

    #[inline]
    fn note_library_call(&mut self, site: Address) {
        if self.program.code.sites[site as usize].goal.is_some() {
            self.library_call = site;
        }
    }

    #[inline]
    fn run_builtin(&mut self, id: PredicateId, has_effect: bool, run: impl FnOnce(&mut Self) -> Step) -> Step<Address> {
        let outcome = if has_effect { self.permit_effect().and_then(|()| run(self)) } else { run(self) };
        let succeeded = outcome.inspect_err(|_| self.callee = Some(id))?;
        self.charge_work();
        Ok(if succeeded { self.continuation } else { FAIL })
    }

    #[inline]
    pub(in crate::engine) fn permit_effect(&self) -> Step<()> {
        if self.effects_are_forbidden { Err(Box::new(Cause::Effect)) } else { Ok(()) }
    }

    fn run_foreign(&mut self, id: PredicateId) -> Step {
        let predicate = self.program.predicate(id);
        let (foreign, has_effect) = self.program.foreign[&(predicate.name, predicate.arity)].clone();
        if has_effect {
            self.permit_effect()?;
        }
        let cells = self.registers.0[..predicate.arity].to_vec();
        let Some(results) = foreign(self, &self.heap.terms(&cells)?)? else { return Ok(false) };
        let start = self.heap.build_all(&results);
        Ok(cells
            .iter()
            .zip(start..start + results.len())
            .all(|(&cell, result)| self.heap.unify(cell, Cell::reference(result))))
    }

    #[cold]
    fn call_unknown(&mut self, id: PredicateId) -> Step<Address> {
        let predicate = self.program.predicate(id);
        let indicator = signal::indicator(predicate.name, predicate.arity);
        match (self.program.on_unknown, predicate.scope) {
            (OnUnknown::Fail, _) => Ok(FAIL),
            (OnUnknown::Warning, _) => {
                let text = format!("unknown procedure {}", self.program.indicator(predicate.name, predicate.arity));
                self.permit_effect()?;
                self.warn(Diagnostic::warning(text))?;
                Ok(FAIL)
            }
            (OnUnknown::Error, Scope::Module(module)) => {
                Err(signal::missing("procedure", Term::compound(Atom::COLON, [Term::Atom(module), indicator])))
            }
            (OnUnknown::Error, _) => Err(signal::missing("procedure", indicator)),
        }
    }

    /// `scope:term`, unless the term names a module already.
    pub(in crate::engine) fn qualified(&mut self, scope: Scope, term: Cell) -> Cell {
        match self.heap.as_pair(self.heap.resolve(term), Atom::COLON) {
            Some(_) => term,
            None => self.heap.compound(Atom::COLON, &[Cell::atom(scope.name()), term]),
        }
    }

    fn qualify_arguments(&mut self, scope: Scope, mut positions: Positions) {
        while positions != 0 {
            let position = positions.trailing_zeros() as usize;
            self.registers.0[position] = self.qualified(scope, self.registers.0[position]);
            positions &= positions - 1;
        }
    }

    /// Turns the registers of `call/N` into those of the predicate that it calls.
    fn unpack_goal(&mut self, extra: usize) -> Step<PredicateId> {
        let (scope, goal) = self.split_module(Scope::User, self.registers[0])?;
        let Some((name, arguments)) = self.heap.as_callable(goal) else {
            return Err(self.heap.wrong_type("callable", goal));
        };
        let (own, arity) = (arguments.len(), arguments.len() + extra);
        if arity > MAX_ARITY {
            return Err(signal::unrepresentable("max_procedure_arity"));
        }
        if extra > 0 && own != 1 {
            self.registers.0.copy_within(1..=extra, own);
        }
        for (register, address) in self.registers.0.iter_mut().zip(arguments) {
            *register = self.heap.cells[address];
        }
        if arity == 2 && is_connective(name) {
            let body = if extra == 0 { goal } else { self.heap.compound(name, &self.registers.0[..2]) };
            return self.prepare_interpreter(scope, body);
        }
        Ok(self.program.identify(scope, name, arity))
    }

    /// The scope of the innermost `module:` before a term, or else `scope`, and the rest of the term resolved.
    #[inline]
    pub(in crate::engine) fn split_module(&self, mut scope: Scope, term: Cell) -> Step<(Scope, Cell)> {
        let mut term = self.heap.resolve(term);
        for _ in 0..=self.heap.cells.len() {
            match self.heap.as_pair(term, Atom::COLON) {
                Some((module, inner)) if module.is(Tag::Atom) => {
                    (scope, term) = (self.program.module_scope(module.name()), inner)
                }
                _ => return Ok((scope, term)),
            }
        }
        Err(signal::cyclic())
    }

    /// Sets the registers for the library's interpreter, so that a cut in `body` cuts the predicate being entered.
    fn prepare_interpreter(&mut self, scope: Scope, body: Cell) -> Step<PredicateId> {
        self.registers[0] = self.checked_body(matches!(scope, Scope::Module(_)).then_some(scope), body)?;
        self.registers[1] = Cell::level(self.entry_level);
        if self.heap.is_watching() {
            return Ok(self.program.identify(Scope::Library, Atom::new("interpret_woken_"), 2));
        }
        Ok(self.interpreter)
    }

    pub(super) fn interpret(&mut self, scope: Scope, body: Cell) -> Step<Address> {
        let interpreter = self.prepare_interpreter(scope, body)?;
        self.entry_level = self.choices.len();
        self.enter_slowly(interpreter, FAIL)
    }

    /// A copy of a body's connectives in which a variable goal is inside `call/1`; an error if a goal is not callable.
    /// With a `qualifier`, each goal but a cut is qualified by it.
    pub(in crate::engine) fn checked_body(&mut self, qualifier: Option<Scope>, body: Cell) -> Step<Cell> {
        let root = self.heap.cells.len();
        self.heap.cells.push(body);
        let mut pending: smallvec::SmallVec<[usize; 8]> = smallvec::smallvec![root];
        let mut patience = Some(root);
        while let Some(address) = pending.pop() {
            let goal = self.heap.at(address);
            self.heap.reserve(5)?;
            self.heap.cells[address] = match self.heap.as_callable(goal) {
                Some((name, arguments)) if arguments.len() == 2 && is_connective(name) => {
                    if patience == Some(0) && self.heap.is_cyclic(body) {
                        return Err(signal::cyclic());
                    }
                    patience = patience.and_then(|steps| steps.checked_sub(1));
                    let copy =
                        self.heap.compound(name, &[self.heap.at(arguments.start), self.heap.at(arguments.start + 1)]);
                    pending.extend([copy.address() + 1, copy.address() + 2]);
                    copy
                }
                Some((Atom::CUT, _)) => goal,
                Some(_) => qualifier.map_or(goal, |scope| self.qualified(scope, goal)),
                None if goal.is(Tag::Reference) => {
                    let call = self.heap.compound(Atom::CALL, &[goal]);
                    qualifier.map_or(call, |scope| self.qualified(scope, call))
                }
                None => return Err(self.heap.wrong_type("callable", body)),
            };
        }
        Ok(self.heap.cells[root])
    }

    /// Starts a walk over the clauses that match the registers.
    pub(in crate::engine) fn scan_table(&mut self, id: PredicateId, purpose: Purpose) -> Step<Address> {
        let predicate = self.program.predicate(id);
        if predicate.is_packed {
            return self.scan_rows(id, purpose);
        }
        let scan =
            predicate.table.scan(&self.heap.cells, &self.registers.0[..predicate.arity], self.program.generation);
        self.walk_table(id, purpose, scan)
    }

    /// Tries the next clause of a walk.
    pub(super) fn walk_table(&mut self, id: PredicateId, purpose: Purpose, mut scan: Scan) -> Step<Address> {
        let predicate = self.program.predicate(id);
        let (arity, arguments) = (predicate.arity, &self.registers.0[..predicate.arity]);
        let position = loop {
            let Some(position) = predicate.table.advance(&mut scan, &self.heap.cells, arguments) else {
                return Ok(FAIL);
            };
            let agrees = |(&stored, &given): (&Cell, &Cell)| {
                stored.is_pointer() || stored.admits(self.heap.resolve(given).key(&self.heap.cells))
            };
            if predicate.table.entry(position).record.cells().iter().zip(arguments).all(agrees) {
                break position;
            }
            self.meter.spend(1);
        };
        let matched = arity + usize::from(purpose != Purpose::Call);
        self.entry_level = self.choices.len();
        if !scan.is_finished() {
            self.push_choice(Resume::Table { predicate: id, purpose, scan }, matched);
        }
        let entry = self.program.predicate(id).table.entry(position);
        if let (Some(code), Purpose::Call) = (entry.code, purpose) {
            return Ok(code);
        }
        let cells = entry.record.cells();
        // A record of constants alone need not be copied.
        let start = if cells[..=arity].iter().any(|cell| cell.is_pointer()) { self.heap.copy_in(cells)? } else { 0 };
        let mut pairs = cells.iter().zip(&self.registers.0[..matched]);
        if !pairs.all(|(stored, &given)| self.heap.unify(stored.shifted(start), given)) {
            return Ok(FAIL);
        }
        let body = cells[arity].shifted(start);
        match purpose {
            Purpose::Call if body != Cell::TRUE => {
                self.interpreted = Some(id);
                return self.interpret(self.program.predicate(id).scope, body);
            }
            Purpose::Retract => {
                self.program.erase(id, position);
                self.tidy(id);
            }
            _ => {}
        }
        self.charge_work();
        Ok(self.continuation)
    }
}
