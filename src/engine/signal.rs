//! What interrupts the normal course of a goal, and the standard error terms.

use super::stop::{Limit, Stop};
use crate::term::arithmetic::ArithmeticError;
use crate::term::{Atom, Term};

pub(crate) enum Cause {
    /// The first argument of an `error/2` term; the machine adds the context.
    Error(Term),
    Throw(Term),
    Limit(Limit),
    /// A built-in with an effect was about to run where effects are forbidden.
    Effect,
    /// A built-in has succeeded and made the first attributed variable, so the machine must now watch for wake-ups.
    Watch,
    /// Ends the run as it is.
    Stop(Stop),
}

/// Boxed, so that a result fits in registers.
pub(crate) type Signal = Box<Cause>;

/// By default, whether a goal succeeded.
pub(crate) type Step<T = bool> = Result<T, Signal>;

impl From<Stop> for Signal {
    fn from(stop: Stop) -> Self {
        Box::new(match stop {
            Stop::Exception(exception) => Cause::Throw(exception.ball),
            stop => Cause::Stop(stop),
        })
    }
}

pub(crate) fn indicator(name: Atom, arity: usize) -> Term {
    Term::compound(Atom::SLASH, [Term::Atom(name), Term::Integer(arity as i64)])
}

#[cold]
pub(crate) fn error(kind: &str, words: &[&str], culprit: Option<Term>) -> Signal {
    let arguments: Vec<Term> = words.iter().map(|word| Term::atom(word)).chain(culprit).collect();
    Box::new(Cause::Error(Term::compound(Atom::new(kind), arguments)))
}

pub(crate) fn unbound() -> Signal {
    error("instantiation_error", &[], None)
}

pub(crate) fn wrong_type(expected: &str, culprit: Term) -> Signal {
    error("type_error", &[expected], Some(culprit))
}

pub(crate) fn out_of_domain(domain: &str, culprit: Term) -> Signal {
    error("domain_error", &[domain], Some(culprit))
}

pub(crate) fn missing(kind: &str, culprit: Term) -> Signal {
    error("existence_error", &[kind], Some(culprit))
}

pub(crate) fn forbidden(action: &str, kind: &str, culprit: Term) -> Signal {
    error("permission_error", &[action, kind], Some(culprit))
}

pub(crate) fn unrepresentable(what: &str) -> Signal {
    error("representation_error", &[what], None)
}

pub(crate) fn cyclic() -> Signal {
    unrepresentable("acyclic_term")
}

pub(crate) fn out_of_memory() -> Signal {
    error("resource_error", &["memory"], None)
}

/// The error term for a failure of the function `name/arity`.
pub(crate) fn arithmetic(failure: ArithmeticError, name: Atom, arity: usize) -> Signal {
    let evaluation = |what| error("evaluation_error", &[what], None);
    match failure {
        ArithmeticError::UnknownFunction if name == Atom::NIL => wrong_type("evaluable", Term::NIL),
        ArithmeticError::UnknownFunction => wrong_type("evaluable", indicator(name, arity)),
        ArithmeticError::ZeroDivisor => evaluation("zero_divisor"),
        ArithmeticError::IntegerOverflow => evaluation("int_overflow"),
        ArithmeticError::FloatOverflow => evaluation("float_overflow"),
        ArithmeticError::Undefined => evaluation("undefined"),
        ArithmeticError::NotInteger(value) => wrong_type("integer", Term::Float(value)),
        ArithmeticError::NotPositive(value) => out_of_domain("not_less_than_one", Term::Integer(value)),
    }
}

impl From<ArithmeticError> for Signal {
    /// For the failure of a function that exists.
    fn from(failure: ArithmeticError) -> Self {
        arithmetic(failure, Atom::NIL, 0)
    }
}
