//! Between cells and the [`Term`] trees that other layers see.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Heap;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Signal, Step};
use crate::term::{Atom, Number, Term};

/// The memory that one argument of a [`Term`] may take, with its share of the text written from it, in cells.
const CELLS_PER_NODE: usize = 8;

#[inline]
pub(super) fn encode_number(cells: &mut Vec<Cell>, number: Number) -> Cell {
    let (functor, bits) = match number {
        Number::Integer(value) => match Cell::integer(value) {
            Some(cell) => return cell,
            None => (Cell::INTEGER_BOX, value as u64),
        },
        Number::Float(value) => (Cell::FLOAT_BOX, value.get().to_bits()),
    };
    cells.extend_from_slice(&[functor, Cell::small((bits >> 32) as i64), Cell::small((bits as u32).into())]);
    Cell::pointer(Tag::Boxed, cells.len() - 3)
}

#[inline]
pub(super) fn decode_number(read: impl Fn(usize) -> Cell, cell: Cell) -> Option<Number> {
    if !cell.is(Tag::Boxed) {
        return cell.as_small().map(Number::Integer);
    }
    let start = cell.address();
    let bits = read(start + 1).as_small()? << 32 | read(start + 2).as_small()?;
    Some(if read(start) == Cell::FLOAT_BOX {
        Number::float(f64::from_bits(bits as u64))
    } else {
        Number::Integer(bits)
    })
}

/// Appends one cell for each term, and then all that they hold. The terms share their variables.
pub(super) fn encode<'a>(cells: &mut Vec<Cell>, terms: impl IntoIterator<Item = &'a Term>) {
    let mut pending: SmallVec<[(usize, &Term); 8]> = (cells.len()..).zip(terms).collect();
    cells.reserve(pending.len());
    cells.resize(cells.len() + pending.len(), Cell::NIL);
    pending.reverse();
    let mut variables = FxHashMap::default();
    while let Some((address, term)) = pending.pop() {
        cells[address] = match term {
            Term::Variable(number) => *variables.entry(*number).or_insert(Cell::reference(address)),
            Term::Integer(value) => encode_number(cells, Number::Integer(*value)),
            Term::Float(value) => encode_number(cells, Number::float(*value)),
            Term::Atom(name) => Cell::atom(*name),
            Term::Text(text) => Cell::text(Atom::new(text)),
            Term::Compound(compound) => {
                let functor = Cell::functor(compound.name, compound.arguments.len());
                let pointer =
                    Cell::pointer(if functor == Cell::CONS { Tag::List } else { Tag::Structure }, cells.len());
                if functor != Cell::CONS {
                    cells.push(functor);
                }
                let addresses = cells.len()..cells.len() + compound.arguments.len();
                cells.resize(addresses.end, Cell::NIL);
                pending.extend(addresses.zip(&compound.arguments).rev());
                pointer
            }
        };
    }
}

/// What to do about a term that is larger as a tree than as cells.
#[derive(Clone, Copy)]
enum Sharing {
    /// Share subtrees as the cells do.
    Keep,
    GiveUpAfter(usize),
    /// Write `...` for the compounds that follow so many nodes.
    CutAfter(usize),
}

fn decode(
    read: impl Fn(usize) -> Cell,
    root: Cell,
    sharing: Sharing,
    mut number_variable: impl FnMut(usize) -> u32,
) -> Option<Term> {
    /// Below this size a table of shared subtrees costs more than it saves.
    const SMALL: usize = 256;
    let mut pending: SmallVec<[(Cell, bool); 16]> = smallvec::smallvec![(root, false)];
    let mut built = SmallVec::<[Term; 8]>::new();
    let (mut shared, mut nodes) = (FxHashMap::<Cell, Term>::default(), 0);
    while let Some((cell, has_arguments)) = pending.pop() {
        let start = cell.address();
        let term = match cell.tag() {
            Tag::Reference if read(start) == cell => Term::Variable(number_variable(start)),
            Tag::Reference => {
                pending.push((read(start), false));
                continue;
            }
            Tag::Integer | Tag::Boxed => decode_number(&read, cell)?.into(),
            Tag::Atom | Tag::Functor => Term::Atom(cell.name()),
            Tag::Text => Term::Text(cell.name().name().to_owned().into()),
            Tag::Structure | Tag::List => {
                let (functor, first) = if cell.is(Tag::List) { (Cell::CONS, start) } else { (read(start), start + 1) };
                if has_arguments {
                    let arguments: Box<[Term]> = built.drain(built.len() - functor.arity()..).collect();
                    let term = Term::compound(functor.name(), arguments);
                    if matches!(sharing, Sharing::Keep) && nodes > SMALL {
                        shared.insert(cell, term.clone());
                    }
                    term
                } else if let Some(term) = shared.get(&cell) {
                    term.clone()
                } else if matches!(sharing, Sharing::CutAfter(limit) if nodes > limit) {
                    Term::atom("...")
                } else {
                    nodes += functor.arity();
                    if matches!(sharing, Sharing::GiveUpAfter(limit) if nodes > limit) {
                        return None;
                    }
                    pending.push((cell, true));
                    pending.extend((first..first + functor.arity()).rev().map(|address| (read(address), false)));
                    continue;
                }
            }
        };
        built.push(term);
    }
    built.pop()
}

/// Decodes a term that is known to have no cycle.
pub(super) fn decode_finite(
    read: impl Fn(usize) -> Cell,
    root: Cell,
    number_variable: impl FnMut(usize) -> u32,
) -> Term {
    decode(read, root, Sharing::Keep, number_variable).expect("only a limit makes decoding give up")
}

/// Decodes as much of a term as a message can show, which takes little memory however large the term is.
pub(super) fn decode_outline(read: impl Fn(usize) -> Cell, root: Cell) -> Term {
    decode(read, root, Sharing::CutAfter(10_000), numbering()).expect("a term that is cut short is never given up")
}

/// Numbers the addresses of variables from 0, in order of first appearance.
pub(super) fn numbering() -> impl FnMut(usize) -> u32 {
    let mut addresses = IndexSet::with_hasher(FxBuildHasher);
    move |address| addresses.insert_full(address).0 as u32
}

impl Heap {
    /// Builds terms that share their variables, and returns the address of the first.
    pub(crate) fn build_all<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) -> usize {
        let start = self.cells.len();
        encode(&mut self.cells, terms);
        start
    }

    pub(crate) fn build(&mut self, term: &Term) -> Cell {
        let address = self.build_all([term]);
        self.cells[address]
    }

    /// Variables are numbered by address, so that different ones are written differently.
    pub(crate) fn term(&self, root: Cell) -> Step<Term> {
        self.term_numbered(root, |address| address as u32)
    }

    /// Variables are numbered from 0 across all the terms, in order of first appearance.
    pub(crate) fn terms(&self, roots: &[Cell]) -> Step<Vec<Term>> {
        let mut number = numbering();
        roots.iter().map(|&root| self.term_numbered(root, &mut number)).collect()
    }

    fn term_numbered(&self, root: Cell, mut number_variable: impl FnMut(usize) -> u32) -> Step<Term> {
        let mut attempt =
            |limit| decode(|address| self.cells[address], root, Sharing::GiveUpAfter(limit), &mut number_variable);
        let affordable = (self.available() / CELLS_PER_NODE).max(1024);
        match attempt(self.cells.len().min(affordable)) {
            Some(term) => Ok(term),
            None if self.is_cyclic(root) => Err(signal::cyclic()),
            None => attempt(affordable).ok_or_else(signal::out_of_memory),
        }
    }

    /// The error that `describe` makes of a term, or else the error met in reading that term.
    pub(crate) fn blame(&self, culprit: Cell, describe: impl FnOnce(Term) -> Signal) -> Signal {
        self.term(culprit).map_or_else(|signal| signal, describe)
    }

    /// A type error or, for a variable, an instantiation error.
    #[cold]
    pub(crate) fn wrong_type(&self, expected: &str, culprit: Cell) -> Signal {
        if self.resolve(culprit).is(Tag::Reference) {
            return signal::unbound();
        }
        self.blame(culprit, |term| signal::wrong_type(expected, term))
    }

    #[cold]
    pub(crate) fn out_of_domain(&self, domain: &str, culprit: Cell) -> Signal {
        self.blame(culprit, |term| signal::out_of_domain(domain, term))
    }
}
