//! Which of the user's goals is in the way when there are too many cases.
//!
//! It is seldom the one that is running when the budget ends. In `between(1, 99, X), between(1, 99, Y), check(X, Y)`
//! the time goes to `check/2`, but only because the two goals before it have it unfolded 9,801 times. So an account is
//! kept for each goal, and if one was called very often, the blame goes to those that had many answers.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Answer;
use crate::model::Obstacle;
use crate::syntax::Place;
use crate::term::Atom;

/// A goal that is unfolded this often is costly through no fault of its own.
const MANY_CALLS: usize = 200;

#[derive(Default)]
struct Account {
    place: Option<Rc<Place>>,
    /// Whether it calls rules of the user's, whose goals have accounts of their own.
    has_inner_goals: bool,
    calls: usize,
    most_answers: usize,
    /// Whether one call gave terms of different sizes.
    varies_in_size: bool,
    /// Less that of its inner goals.
    work: usize,
}

#[derive(Default)]
pub(super) struct Accounts {
    /// By the address of the place, the name and the arity.
    accounts: IndexMap<(usize, Atom, usize), Account, FxBuildHasher>,
    /// The goals that are under way, the innermost last.
    open: Vec<usize>,
    booked_work: usize,
}

impl Accounts {
    /// Notes the start of a goal. `work` is all that has been done so far.
    pub(super) fn enter(&mut self, place: &Rc<Place>, name: Atom, arity: usize, work: usize) {
        self.book(work);
        if let Some(&outer) = self.open.last() {
            self.accounts[outer].has_inner_goals = true;
        }
        let entry = self.accounts.entry((Rc::as_ptr(place).addr(), name, arity));
        self.open.push(entry.index());
        entry.or_insert_with(|| Account { place: Some(place.clone()), ..Account::default() }).calls += 1;
    }

    pub(super) fn leave(&mut self, answers: &[Answer], work: usize) {
        self.book(work);
        let Some(account) = self.open.pop().map(|own| &mut self.accounts[own]) else { return };
        let mut sizes = answers.iter().flat_map(|answer| &answer.outcome).map(|values| values.size());
        let first = sizes.next();
        account.varies_in_size |= sizes.any(|size| Some(size) != first);
        account.most_answers = account.most_answers.max(answers.len());
    }

    fn book(&mut self, work: usize) {
        if let Some(&innermost) = self.open.last() {
            self.accounts[innermost].work += work - self.booked_work;
        }
        self.booked_work = work;
    }

    /// Why there are too many cases, and what to write instead.
    pub(super) fn obstacle(&mut self, work: usize) -> Obstacle {
        self.book(work);
        let name = |&(_, name, arity): &(usize, Atom, usize)| format!("{}/{arity}", name.name());
        let Some((costliest_key, costliest)) = self.accounts.iter().max_by_key(|(_, account)| account.work) else {
            return Obstacle::new("there are too many cases to compile");
        };
        let mut choices: Vec<_> = self.accounts.iter().filter(|(_, account)| account.most_answers > 1).collect();
        choices.sort_by_key(|(_, account)| (account.has_inner_goals, std::cmp::Reverse(account.most_answers)));
        let is_crowded = costliest.calls >= MANY_CALLS || costliest.work < work / 4;
        let (account, reason) = match choices[..] {
            [(key, widest), ref others @ ..] if is_crowded => {
                let other = others.iter().find(|(_, other)| !other.has_inner_goals);
                let multiplied = other.map_or_else(
                    || "the goals after it are too much to compile for each".into(),
                    |(key, other)| {
                        let line = other.place.as_ref().map_or(0, |place| place.line());
                        format!(
                            "with the {} of {} on line {line} that is too many cases",
                            other.most_answers,
                            name(key)
                        )
                    },
                );
                let advice = if widest.varies_in_size { NO_LIST } else { TEST_SOONER };
                (widest, format!("{} has {} answers here, and {multiplied}; {advice}", name(key), widest.most_answers))
            }
            _ => {
                let advice = if costliest.varies_in_size { NO_LIST } else { SMALL_STEPS };
                (costliest, format!("{} has too many cases of its own to compile; {advice}", name(costliest_key)))
            }
        };
        Obstacle { place: account.place.as_deref().cloned(), ..Obstacle::new(reason) }
    }
}

const TEST_SOONER: &str = "bind more of its arguments first, or make each choice a move of its own";
const NO_LIST: &str = "they differ in shape, so give them one, or count and test with aggregate_all/3 and forall/2";
const SMALL_STEPS: &str = "let each move change one thing, or work its answers out beforehand as facts";
