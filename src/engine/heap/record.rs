//! Terms kept outside the heap: clauses, global variables, collected answers.

use smallvec::SmallVec;

use super::{Heap, convert, grow};
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};
use crate::term::Term;

/// Cells laid out as on a heap that starts at address 0. The first few are its terms.
#[derive(Clone, Debug)]
pub(crate) struct Record(Box<[Cell]>);

/// What a copy does with the goals that wait on its variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attributes {
    Dropped,
    /// Such a copy must not outlast the goal, and is followed by [`Heap::watch_all`] when it comes back in.
    Kept,
}

impl Record {
    pub(crate) fn from_terms<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Self {
        let mut cells = Vec::new();
        convert::encode(&mut cells, terms);
        Self(cells.into())
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Its first `count` terms, with their variables numbered from 0.
    pub(crate) fn terms(&self, count: usize) -> Vec<Term> {
        let mut number = convert::numbering();
        self.0[..count]
            .iter()
            .map(|&root| convert::decode_finite(|address| self.0[address], root, &mut number))
            .collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Heap {
    pub(crate) fn record(&mut self, roots: &[Cell]) -> Step<Record> {
        self.record_with(roots, Attributes::Dropped)
    }

    pub(crate) fn record_with(&mut self, roots: &[Cell], attributes: Attributes) -> Step<Record> {
        let mut cells = Vec::with_capacity(roots.len());
        self.copy_out(roots, &mut cells, &mut self.available(), attributes)?;
        Ok(Record(cells.into()))
    }

    /// Appends a copy of `roots`, and then of all that they hold, to cells that start at address 0.
    pub(crate) fn copy_out(
        &mut self,
        roots: &[Cell],
        copy: &mut Vec<Cell>,
        room: &mut usize,
        attributes: Attributes,
    ) -> Step<()> {
        let keeps_attributes = attributes == Attributes::Kept && self.is_watching();
        // While it lasts, each variable seen holds the address of its copy, tagged as a functor.
        let mut variables = SmallVec::<[Cell; 8]>::new();
        let start = copy.len();
        let mut finished = self.scan(roots, copy, room, &mut variables, self.cells.len(), keeps_attributes);
        if let Ok(false) = finished {
            // A copy larger than the heap has sharing, which is fine, or a cycle.
            self.release(&mut variables);
            copy.truncate(start);
            finished = match roots.iter().any(|&root| self.is_cyclic(root)) {
                true => Err(signal::cyclic()),
                false => self.scan(roots, copy, room, &mut variables, usize::MAX, keeps_attributes),
            };
        }
        self.release(&mut variables);
        self.note_work(copy.len() - start);
        finished.map(|_| ())
    }

    fn release(&mut self, variables: &mut SmallVec<[Cell; 8]>) {
        for variable in variables.drain(..) {
            self.cells[variable.address()] = variable;
        }
    }

    /// Copies breadth first, and gives up past `patience` cells.
    fn scan(
        &mut self,
        roots: &[Cell],
        copy: &mut Vec<Cell>,
        room: &mut usize,
        variables: &mut SmallVec<[Cell; 8]>,
        patience: usize,
        keeps_attributes: bool,
    ) -> Step {
        let mut next = copy.len();
        grow(copy, roots.len(), room)?;
        copy.extend_from_slice(roots);
        let end = copy.len().saturating_add(patience);
        while let Some(&original) = copy.get(next) {
            if original.is_pointer() {
                let cell = self.resolve(original);
                copy[next] = match cell.tag() {
                    Tag::Reference if keeps_attributes && let Some(structure) = self.attributes(cell) => {
                        let (own, block) = (copy.len() + 1, structure.block(&self.cells));
                        grow(copy, block.len(), room)?;
                        copy.extend_from_slice(&self.cells[block]);
                        self.cells[cell.address()] = Cell::pointer(Tag::Functor, own);
                        variables.push(cell);
                        Cell::reference(own)
                    }
                    Tag::Reference => {
                        self.cells[cell.address()] = Cell::pointer(Tag::Functor, next);
                        variables.push(cell);
                        Cell::reference(next)
                    }
                    Tag::Functor => Cell::reference(cell.address()),
                    Tag::Integer | Tag::Atom | Tag::Text => cell,
                    Tag::Structure | Tag::List | Tag::Boxed => {
                        let (address, block) = (copy.len(), cell.block(&self.cells));
                        if address > end {
                            return Ok(false);
                        }
                        grow(copy, block.len(), room)?;
                        // A marked variable is copied as a reference to it, since its mark looks like a functor.
                        let first_argument = block.start + usize::from(!cell.is(Tag::List));
                        copy.extend(block.map(|source| match self.cells[source] {
                            mark if mark.is(Tag::Functor) && source >= first_argument => Cell::reference(source),
                            cell => cell,
                        }));
                        cell.moved_to(address)
                    }
                };
            }
            next += 1;
        }
        Ok(true)
    }

    /// Copies in cells that start at address 0, and returns their new start.
    #[inline]
    pub(crate) fn copy_in(&mut self, cells: &[Cell]) -> Step<usize> {
        self.reserve(cells.len())?;
        let start = self.cells.len();
        self.cells.extend(cells.iter().map(|cell| cell.shifted(start)));
        self.note_work(cells.len());
        Ok(start)
    }

    /// A copy of the first term of a record.
    pub(crate) fn recall(&mut self, record: &Record) -> Step<Cell> {
        self.copy_in(record.cells()).map(|start| self.cells[start])
    }

    /// A copy with fresh variables.
    pub(crate) fn duplicate(&mut self, term: Cell, attributes: Attributes) -> Step<Cell> {
        let record = self.record_with(&[term], attributes)?;
        let copy = self.recall(&record)?;
        if self.is_watching() {
            self.watch_all();
        }
        Ok(copy)
    }
}
