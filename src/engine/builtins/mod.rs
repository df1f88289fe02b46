//! The predicates that are written in Rust. A name that ends in an underscore is a primitive for the library.

mod atoms;
mod control;
mod database;
mod debugger;
mod files;
mod format;
mod globals;
mod input;
mod lists;
mod modules;
mod output;
mod system;
mod tabling;
mod terms;
mod text;
mod waiting;

use super::Machine;
use super::cell::Cell;
use super::signal::{self, Step};
use crate::term::{Atom, Number};

/// It finds its arguments in the first registers.
type Run = fn(&mut Machine) -> Step;

pub(crate) struct Builtin {
    name: &'static str,
    arity: usize,
    pub(super) run: Run,
    /// Whether it acts on the world, or reads more than its arguments and the clauses.
    pub(super) has_effect: bool,
}

const fn pure(name: &'static str, arity: usize, run: Run) -> Builtin {
    Builtin { name, arity, run, has_effect: false }
}

const fn effect(name: &'static str, arity: usize, run: Run) -> Builtin {
    Builtin { name, arity, run, has_effect: true }
}

fn all() -> impl Iterator<Item = &'static Builtin> {
    let tables = [
        control::BUILTINS,
        terms::BUILTINS,
        lists::BUILTINS,
        text::BUILTINS,
        atoms::BUILTINS,
        database::BUILTINS,
        output::BUILTINS,
        format::BUILTINS,
        input::BUILTINS,
        files::BUILTINS,
        system::BUILTINS,
        globals::BUILTINS,
        modules::BUILTINS,
        debugger::BUILTINS,
        tabling::BUILTINS,
        waiting::BUILTINS,
    ];
    tables.into_iter().flatten()
}

pub(super) fn find(name: Atom, arity: usize) -> Option<&'static Builtin> {
    let name = name.name();
    all().find(|builtin| builtin.arity == arity && builtin.name == name)
}

pub(super) fn names() -> impl Iterator<Item = (Atom, usize)> {
    all().map(|builtin| (Atom::new(builtin.name), builtin.arity)).chain((1..=8).map(|arity| (Atom::CALL, arity)))
}

/// Whether a program may not redefine it. As in SWI-Prolog, these are the ISO predicates.
pub(super) fn is_protected(name: Atom, arity: usize) -> bool {
    let names = match arity {
        0 => "! true fail false nl halt repeat flush_output",
        1 => {
            "\\+ once throw halt var nonvar atom number integer float atomic compound callable ground acyclic_term \
             asserta assertz retract retractall abolish current_predicate dynamic discontiguous multifile \
             initialization nl write writeq write_canonical put_char put_code flush_output read get_char get_code \
             peek_char peek_code current_input current_output"
        }
        2 => {
            ", ; | -> *-> = \\= == \\== @< @> @=< @>= is < > =< >= =:= =\\= =.. unify_with_occurs_check subsumes_term \
             copy_term term_variables length sort keysort clause predicate_property phrase atom_length atom_chars \
             atom_codes char_code number_chars number_codes write writeq write_canonical write_term put_char read \
             read_term get_char set_prolog_flag current_prolog_flag"
        }
        3 => {
            "catch findall bagof setof functor arg compare numbervars phrase atom_concat op current_op write_term \
             read_term"
        }
        5 => "sub_atom",
        _ => "",
    };
    name == Atom::CALL && arity > 0 || names.split(' ').any(|listed| listed == name.name()) && !names.is_empty()
}

/// Reading arguments, with the standard errors. All take resolved cells.
impl Machine {
    fn integer(&self, cell: Cell) -> Step<i64> {
        match self.heap.as_number(cell) {
            Some(Number::Integer(value)) => Ok(value),
            _ => Err(self.heap.wrong_type("integer", cell)),
        }
    }

    /// `None` for an unbound variable.
    fn optional_integer(&self, cell: Cell) -> Step<Option<i64>> {
        (!is_unbound(cell)).then(|| self.integer(cell)).transpose()
    }

    fn size(&self, cell: Cell) -> Step<usize> {
        usize::try_from(self.integer(cell)?).map_err(|_| self.heap.out_of_domain("not_less_than_zero", cell))
    }

    fn atom(&self, cell: Cell) -> Step<Atom> {
        cell.as_atom().ok_or_else(|| self.heap.wrong_type("atom", cell))
    }

    fn character(&self, code: i64) -> Step<char> {
        u32::try_from(code).ok().and_then(char::from_u32).ok_or_else(|| signal::unrepresentable("character_code"))
    }

    fn unify(&mut self, left: Cell, right: Cell) -> Step {
        Ok(self.heap.unify(left, right))
    }

    fn unify_integer(&mut self, cell: Cell, value: i64) -> Step {
        let value = self.heap.number(Number::Integer(value));
        self.unify(cell, value)
    }

    fn unify_list(&mut self, cell: Cell, items: &[Cell]) -> Step {
        let list = self.heap.list(items)?;
        self.unify(cell, list)
    }

    fn unify_term(&mut self, cell: Cell, term: &crate::term::Term) -> Step {
        let built = self.heap.build(term);
        self.unify(cell, built)
    }

    /// Leaves a choice point that runs `retry` on these arguments.
    fn retry_with(&mut self, retry: Run, arguments: &[Cell]) {
        self.registers.0[..arguments.len()].copy_from_slice(arguments);
        self.push_choice(super::machine::Resume::Builtin(retry), arguments.len());
    }
}

fn is_unbound(cell: Cell) -> bool {
    cell.is(super::cell::Tag::Reference)
}
