//! What the states of a search that does not end give away.

use crate::term::{Atom, Term};

/// How much of a state is looked at, in terms.
const MOST_TERMS: usize = 20_000;
/// States and numbers below these are no sign of anything.
const LARGE_STATE: usize = 200;
const LARGE_NUMBER: u64 = 1_000;

/// The likely reason why the states never run out. `earlier` is the start, or any state from before `recent`.
pub(crate) fn hint(earlier: &Term, recent: &Term) -> Option<&'static str> {
    let size = |state: &Term| state.subterms().take(MOST_TERMS).count();
    let largest = |state: &Term| {
        let numbers = state.subterms().take(MOST_TERMS).filter_map(Term::as_number);
        numbers.map(|number| number.to_float().abs() as u64).max().unwrap_or(0)
    };
    if holds_a_growing_sum(recent) {
        Some("`=` only builds an expression: write `is` to work it out")
    } else if size(recent) > LARGE_STATE.max(2 * size(earlier)) {
        Some("the states keep growing: if they hold the path so far, leave that to the search")
    } else if largest(recent) > LARGE_NUMBER.max(largest(earlier).saturating_mul(4)) {
        Some(
            "a number in the states keeps growing: unless that is meant, a bound is missing or a count of moves is in the state",
        )
    } else {
        None
    }
}

/// Whether a part near the top is like `1+1+1+1+1`: arithmetic on a number, four deep.
fn holds_a_growing_sum(state: &Term) -> bool {
    fn inner(term: &Term) -> Option<&Term> {
        match term.as_callable()? {
            (Atom::PLUS | Atom::MINUS | Atom::STAR, [inner, Term::Integer(_)] | [Term::Integer(_), inner]) => {
                Some(inner)
            }
            _ => None,
        }
    }
    state.subterms().take(1000).any(|term| (0..4).try_fold(term, |term, _| inner(term)).is_some())
}
