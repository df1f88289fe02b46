//! A ground term as its shape and the words in its slots.

use super::graph::{INTEGERS, atom_word, word_atom};
use crate::term::{Atom, Term};

/// A shape is its tokens, parents first and left to right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    /// An integer, an atom or a box.
    Slot,
    Compound(Atom, usize),
    /// What no word stands for: `[]`, a float, a string or a huge integer.
    Fixed(Term),
}

/// The word for an integer or an atom. `[]` has none, so that where a list ends is always part of the shape.
pub(crate) fn scalar_word(term: &Term) -> Option<i64> {
    match *term {
        Term::Integer(value) if INTEGERS.holds(value) => Some(value),
        Term::Atom(atom) if atom != Atom::NIL => Some(atom_word(atom)),
        _ => None,
    }
}

pub(crate) fn scalar_term(word: i64) -> Term {
    word_atom(word).map_or(Term::Integer(word), Term::Atom)
}

/// The token for the root of `term`, and its word if it is a slot.
pub(crate) fn token(term: &Term) -> (Token, Option<i64>) {
    match (term, scalar_word(term)) {
        (Term::Compound(compound), _) => (Token::Compound(compound.name, compound.arguments.len()), None),
        (_, None) => (Token::Fixed(term.clone()), None),
        (_, word) => (Token::Slot, word),
    }
}

/// The shape and words of `term`, unless it has more than `most` tokens.
pub(crate) fn take_apart(term: &Term, most: usize) -> Option<(Vec<Token>, Vec<i64>)> {
    let (mut shape, mut words) = (Vec::new(), Vec::new());
    for (token, word) in term.subterms().take(most + 1).map(token) {
        shape.push(token);
        words.extend(word);
    }
    (shape.len() <= most).then_some((shape, words))
}

pub(crate) fn slot_count(shape: &[Token]) -> usize {
    shape.iter().filter(|&token| *token == Token::Slot).count()
}

/// The shape of the term that `tokens` begin with.
pub(crate) fn first_part(tokens: &[Token]) -> &[Token] {
    let (mut length, mut wanted) = (0, 1);
    while length < wanted {
        wanted += if let Token::Compound(_, arity) = tokens[length] { arity } else { 0 };
        length += 1;
    }
    &tokens[..length]
}

/// Builds a tree of the given shape, taking `slots` from the last to the first.
pub(crate) fn assemble<Tree>(
    shape: &[Token],
    mut slots: Vec<Tree>,
    fixed: impl Fn(&Term) -> Tree,
    compound: impl Fn(Atom, Vec<Tree>) -> Tree,
) -> Tree {
    let mut built: Vec<Tree> = Vec::new();
    for token in shape.iter().rev() {
        let tree = match token {
            Token::Slot => slots.pop().expect("there is a value for each slot"),
            Token::Fixed(term) => fixed(term),
            Token::Compound(name, arity) => compound(*name, built.drain(built.len() - arity..).rev().collect()),
        };
        built.push(tree);
    }
    built.pop().expect("a shape has a root")
}
