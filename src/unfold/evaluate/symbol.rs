//! Terms whose integers, atoms and floats may depend on the state.

use std::rc::Rc;

use super::lists::{Contents, List};
use crate::model::graph::{Condition, Graph, Kind, Value, word_atom};
use crate::model::shape::{self, Token};
use crate::term::{Atom, Term};

/// The most nodes in a symbol. It also bounds every recursion over one.
pub(super) const LARGEST: usize = 20_000;

#[derive(Clone, Debug)]
pub(crate) enum Symbol {
    Variable(u32),
    /// An integer, an atom or a box.
    Scalar(Value),
    Float(Value),
    /// An atomic term that is the same in every state.
    Fixed(Term),
    Compound(Rc<Structure>),
    /// A list whose length or order depends on the state.
    List(Rc<List>),
}

#[derive(Debug)]
pub(crate) struct Structure {
    pub(super) name: Atom,
    pub(super) arguments: Vec<Symbol>,
    is_ground: bool,
    contents: Contents,
    size: usize,
}

impl Symbol {
    pub(super) const NIL: Self = Self::Fixed(Term::NIL);

    pub(super) fn compound(name: Atom, arguments: Vec<Self>) -> Self {
        if arguments.is_empty() {
            return Self::Fixed(Term::Atom(name));
        }
        let is_ground = arguments.iter().all(Self::is_ground);
        let size = arguments.iter().map(Self::size).fold(1, usize::saturating_add);
        let contents = arguments.iter().map(Self::contents).fold(Contents::default(), Contents::join);
        Self::Compound(Rc::new(Structure { name, arguments, is_ground, contents, size }))
    }

    /// Holds several symbols as one.
    pub(super) fn tuple(items: Vec<Self>) -> Self {
        Self::compound(Atom::CURLY, items)
    }

    pub(super) fn list(items: impl DoubleEndedIterator<Item = Self>, tail: Self) -> Self {
        items.rfold(tail, |rest, item| Self::compound(Atom::CONS, vec![item, rest]))
    }

    pub(super) fn number(kind: Kind, value: Value) -> Self {
        match kind {
            Kind::Integer => Self::Scalar(value),
            Kind::Float => Self::Float(value),
        }
    }

    /// `term`, with its variables numbered from `first_variable`, unless it is too large.
    pub(super) fn from_term(term: &Term, first_variable: u32, graph: &mut Graph) -> Option<Self> {
        fn convert(term: &Term, first: u32, graph: &mut Graph) -> Symbol {
            match (term, shape::scalar_word(term)) {
                (_, Some(word)) => Symbol::Scalar(graph.constant(word)),
                (Term::Variable(number), _) => Symbol::Variable(first + number),
                (Term::Float(value), _) => Symbol::Float(graph.constant(value.to_bits() as i64)),
                (Term::Compound(compound), _) => Symbol::compound(
                    compound.name,
                    compound.arguments.iter().map(|term| convert(term, first, graph)).collect(),
                ),
                _ => Symbol::Fixed(term.clone()),
            }
        }
        term.subterms().nth(LARGEST).is_none().then(|| convert(term, first_variable, graph))
    }

    /// The term, where no part of it depends on the state. Variables are numbered by their place in `variables`.
    pub(super) fn to_term(&self, variables: &[u32], graph: &Graph) -> Option<Term> {
        Some(match self {
            Self::Variable(number) => Term::Variable(variables.iter().position(|other| other == number)? as u32),
            Self::Scalar(value) => graph.boxes.term(graph.as_constant(*value)?),
            Self::Float(value) => Kind::Float.read(graph.as_constant(*value)?).into(),
            Self::Fixed(term) => term.clone(),
            Self::List(_) => return None,
            Self::Compound(structure) => {
                let arguments = structure.arguments.iter().map(|argument| argument.to_term(variables, graph));
                Term::compound(structure.name, arguments.collect::<Option<Vec<_>>>()?)
            }
        })
    }

    pub(crate) fn assemble(shape: &[Token], slots: Vec<Self>, graph: &mut Graph) -> Self {
        let unfinished = shape::assemble(shape, slots, |term| Self::Fixed(term.clone()), Self::compound);
        unfinished.replace(&mut |leaf| match leaf {
            Self::Fixed(term @ Term::Float(_)) => Self::from_term(term, 0, graph),
            _ => None,
        })
    }

    /// The shape and the values in its slots, unless there is a variable or a float that depends on the state.
    pub(super) fn take_apart(&self, graph: &Graph) -> Option<(Vec<Token>, Vec<Value>)> {
        let (mut shape, mut values) = (Vec::new(), Vec::new());
        for symbol in self.subterms() {
            shape.push(match symbol {
                Self::Scalar(value) => {
                    values.push(*value);
                    Token::Slot
                }
                Self::Compound(structure) => Token::Compound(structure.name, structure.arguments.len()),
                other => Token::Fixed(other.to_term(&[], graph)?),
            });
        }
        Some((shape, values))
    }

    /// The same with its boxes closed, unless one has too many combinations.
    pub(crate) fn take_apart_boxed(&self, graph: &mut Graph) -> Option<(Vec<Token>, Vec<Value>)> {
        let (shape, values) = self.take_apart(graph)?;
        graph.boxes.forms().fold(&shape, values, |form, slots| graph.close(form, &slots))
    }

    /// This symbol with its ground parts boxed where they can be, so that it merges with others that hold atoms there.
    pub(super) fn boxed(&self, graph: &mut Graph) -> Self {
        let Self::Compound(structure) = self else { return self.clone() };
        let has_form = |part: &Self| match part {
            Self::Compound(part) => graph.boxes.form(part.name, part.arguments.len()).is_some(),
            _ => false,
        };
        if graph.boxes.is_empty() || !self.subterms().any(has_form) {
            return self.clone();
        }
        graph.work += self.size() / 4;
        if self.is_ground()
            && let Some((shape, values)) = self.take_apart_boxed(graph)
        {
            return Self::assemble(&shape, values.into_iter().map(Self::Scalar).collect(), graph);
        }
        Self::compound(structure.name, structure.arguments.iter().map(|argument| argument.boxed(graph)).collect())
    }

    /// The condition that `value` is a box with the functor of `like`, and the compound in it.
    pub(super) fn opened(value: Value, like: &Structure, graph: &mut Graph) -> Option<(Condition, Self)> {
        let (form, shape) =
            graph.boxes.form(like.name, like.arguments.len()).map(|(form, shape)| (form, shape.to_vec()))?;
        let (is_there, slots) = graph.open(value, form)?;
        Some((is_there, Self::assemble(&shape, slots.into_iter().map(Self::Scalar).collect(), graph)))
    }

    pub(crate) fn is_ground(&self) -> bool {
        match self {
            Self::Variable(_) => false,
            Self::Compound(structure) => structure.is_ground,
            _ => true,
        }
    }

    pub(in crate::unfold) fn size(&self) -> usize {
        match self {
            Self::Compound(structure) => structure.size,
            Self::List(list) => list.size(),
            _ => 1,
        }
    }

    pub(super) fn contents(&self) -> Contents {
        match self {
            Self::Compound(structure) => structure.contents,
            Self::List(list) => list.contents(),
            _ => Contents::default(),
        }
    }

    pub(crate) fn arguments(&self) -> &[Self] {
        if let Self::Compound(structure) = self { &structure.arguments } else { &[] }
    }

    /// The name and arguments of a compound or of an atom that is the same in every state.
    pub(super) fn as_callable(&self, graph: &Graph) -> Option<(Atom, &[Self])> {
        match self {
            Self::Compound(structure) => Some((structure.name, &structure.arguments)),
            Self::Fixed(Term::Atom(name)) => Some((*name, &[])),
            Self::Scalar(value) => Some((word_atom(graph.as_constant(*value)?)?, &[])),
            _ => None,
        }
    }

    /// The leading items of a list and what follows them.
    pub(super) fn split_list(&self) -> (Vec<&Self>, &Self) {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Self::Compound(structure) = rest
            && let (Atom::CONS, [item, tail]) = (structure.name, &structure.arguments[..])
        {
            items.push(item);
            rest = tail;
        }
        (items, rest)
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self, Self::Fixed(Term::Atom(Atom::NIL)))
    }

    pub(super) fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let symbol = pending.pop()?;
            pending.extend(symbol.arguments().iter().rev());
            Some(symbol)
        })
    }

    /// In order of first occurrence.
    pub(super) fn variables(&self) -> Vec<u32> {
        fn gather(symbol: &Symbol, found: &mut Vec<u32>) {
            match symbol {
                Symbol::Variable(number) if !found.contains(number) => found.push(*number),
                _ if symbol.is_ground() => {}
                _ => symbol.arguments().iter().for_each(|argument| gather(argument, found)),
            }
        }
        let mut found = Vec::new();
        gather(self, &mut found);
        found
    }

    pub(super) fn mentions(&self, variable: u32) -> bool {
        match self {
            Self::Variable(number) => *number == variable,
            _ => !self.is_ground() && self.arguments().iter().any(|argument| argument.mentions(variable)),
        }
    }

    /// This symbol with each variable that `value` knows replaced, once.
    pub(super) fn bind(&self, value: &mut impl FnMut(u32) -> Option<Self>) -> Self {
        let mut leaf = |symbol: &Self| if let Self::Variable(number) = symbol { value(*number) } else { None };
        self.rebuilt(false, &mut leaf).unwrap_or_else(|| self.clone())
    }

    /// This symbol with each leaf that `replacement` knows replaced.
    pub(super) fn replace(&self, replacement: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        self.rebuilt(true, replacement).unwrap_or_else(|| self.clone())
    }

    /// `None` where nothing changes, so that parts stay shared.
    fn rebuilt(&self, enters_ground: bool, leaf: &mut impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let Self::Compound(structure) = self else { return leaf(self) };
        if structure.is_ground && !enters_ground {
            return None;
        }
        let mut arguments: Option<Vec<Self>> = None;
        for (position, argument) in structure.arguments.iter().enumerate() {
            if let Some(changed) = argument.rebuilt(enters_ground, leaf) {
                arguments.get_or_insert_with(|| structure.arguments.clone())[position] = changed;
            }
        }
        Some(Self::compound(structure.name, arguments?))
    }
}
