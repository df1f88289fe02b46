//! Lists that are packed by what they hold, and not cell by cell, so that every length and order has one shape.
//!
//! The state `s(2-3, [a, c])` becomes the *frame* `s(2-3, "list 1")`, which is packed as any state is, and after the
//! frame's slots come those of the list. If it is an ordered set of `a`, `b` and `c`, they are the bits 1, 0, 1.
//!
//! A state such as `done`, which is one atom or integer among states with lists, is *bare*: it is its own frame.

mod guess;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Domain;
use crate::model::shape::scalar_word;
use crate::term::Term;
pub(crate) use guess::{Finding, Lesson};

/// The most bits in one slot, which leaves its codes among the integers of compiled code.
pub(crate) const SLOT_BITS: usize = 60;

/// The argument positions that lead from a state to one of its lists.
pub(crate) type Path = Arc<[usize]>;

/// The terms that the lists of a collection may hold. A member's *index* is its position here.
pub(crate) type Members = Arc<IndexSet<Term, FxBuildHasher>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Ordered sets. Each has a bit for each member, `per_slot` to a slot.
    Bits { per_slot: usize },
    /// Lists that share the members out, each in the members' order. A slot for each member says which list has it.
    Places,
    /// Sorted lists with repeats, of `capacity` items at most, or exactly if `is_full`. Each has a count for each member.
    Counts { capacity: usize, is_full: bool },
    /// Any lists of at most `capacity` items. Each has a slot for its length, and one for the index of each item.
    /// Where items only pass from one to another, `total` is how many there are in all. A list that
    /// `is_distinct` has no item twice, which bounds its length by the number of members.
    Rows { capacity: usize, total: Option<usize>, is_distinct: bool },
    /// A sorted list of stacks that share the members out. A slot for each member has the index of the one after it.
    Links,
}

/// Some lists of a state that draw on the same members.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collection {
    pub(crate) encoding: Encoding,
    pub(crate) paths: Vec<Path>,
    /// In the standard order, except that [`Encoding::Places`] has them in the order of its lists.
    pub(crate) members: Members,
    /// The list of the start, where it is the only one that is out of order. It has the codes that it would have if
    /// it were sorted, and one more slot tells the two apart.
    pub(crate) exception: Option<Term>,
}

/// How a list of counts lies in slots.
#[derive(Clone, Copy)]
pub(crate) struct Counters {
    pub(crate) bits: usize,
    pub(crate) per_slot: usize,
}

impl Counters {
    pub(crate) fn up_to(capacity: usize) -> Self {
        let bits = (usize::BITS - capacity.max(1).leading_zeros()) as usize;
        Self { bits, per_slot: SLOT_BITS / bits }
    }

    /// The slot of a member's count, and its shift there.
    pub(crate) fn place(self, index: usize) -> (usize, usize) {
        (index / self.per_slot, index % self.per_slot * self.bits)
    }
}

impl Collection {
    /// How the counts lie, where each list is one for each member. A bit is a count of at most 1.
    pub(crate) fn counters(&self) -> Option<Counters> {
        match self.encoding {
            Encoding::Bits { per_slot } => Some(Counters { bits: 1, per_slot }),
            Encoding::Counts { capacity, .. } => Some(Counters::up_to(capacity)),
            _ => None,
        }
    }

    /// How many codes each slot has.
    pub(crate) fn slot_sizes(&self) -> Vec<i64> {
        self.regular_sizes().into_iter().chain(self.exception.as_ref().map(|_| 2)).collect()
    }

    /// Its slots as those of its encoding, and the one for the exception.
    pub(crate) fn split_flag<'a, Slot>(&self, slots: &'a [Slot]) -> (&'a [Slot], Option<&'a Slot>) {
        let (regular, flag) = slots.split_at(slots.len() - usize::from(self.exception.is_some()));
        (regular, flag.first())
    }

    fn regular_sizes(&self) -> Vec<i64> {
        let count = self.members.len();
        let of_one_list: Vec<i64> = match (self.encoding, self.counters()) {
            (_, Some(Counters { bits, per_slot })) => {
                (0..count).step_by(per_slot).map(|first| 1 << (bits * per_slot.min(count - first))).collect()
            }
            (Encoding::Rows { capacity, .. }, _) => {
                [capacity as i64 + 1].into_iter().chain(vec![count.max(1) as i64; capacity]).collect()
            }
            (Encoding::Links, _) => vec![count as i64 + 1; count],
            _ => return vec![self.paths.len() as i64; count],
        };
        of_one_list.repeat(self.paths.len())
    }

    /// The slots of each list, where each has its own.
    pub(crate) fn by_list<'a, Slot>(&self, slots: &'a [Slot]) -> impl Iterator<Item = &'a [Slot]> + use<'a, Slot> {
        let width = slots.len() / self.paths.len();
        (0..self.paths.len()).map(move |list| &slots[list * width..][..width])
    }

    fn indices(&self, list: &Term) -> Option<Vec<usize>> {
        items(list)?.into_iter().map(|item| self.members.get_index_of(item)).collect()
    }

    fn list(&self, indices: impl IntoIterator<Item = usize>) -> Term {
        Term::list(indices.into_iter().filter_map(|index| self.members.get_index(index).cloned()).collect::<Vec<_>>())
    }

    /// The codes for these lists, if they are of the kind that the encoding holds.
    pub(crate) fn encode(&self, lists: &[&Term]) -> Option<Vec<i64>> {
        let Some(exception) = &self.exception else { return self.encode_regular(lists) };
        let is_exception = lists[0] == exception;
        let list = if is_exception { sorted(&items(exception)?) } else { lists[0].clone() };
        Some([self.encode_regular(&[&list])?, vec![i64::from(is_exception)]].concat())
    }

    fn encode_regular(&self, lists: &[&Term]) -> Option<Vec<i64>> {
        let sizes = self.regular_sizes();
        if self.encoding == Encoding::Links {
            return self.links(lists[0]);
        }
        let lists: Vec<Vec<usize>> = lists.iter().map(|list| self.indices(list)).collect::<Option<_>>()?;
        let item_count: usize = lists.iter().map(Vec::len).sum();
        let are_sets = || lists.iter().all(|list| list.is_sorted_by(|left, right| left < right));
        let is_held = match self.encoding {
            Encoding::Places => are_sets() && is_each_once(&lists, self.members.len()),
            Encoding::Counts { capacity, is_full } => lists
                .iter()
                .all(|list| list.is_sorted() && list.len() <= capacity && (!is_full || list.len() == capacity)),
            Encoding::Rows { capacity, total, is_distinct } => {
                lists.iter().all(|list| list.len() <= capacity && (!is_distinct || has_no_repeats(list)))
                    && total.is_none_or(|total| total == item_count)
            }
            Encoding::Bits { .. } | Encoding::Links => are_sets(),
        };
        let (mut codes, width) = (vec![0; sizes.len()], sizes.len() / lists.len());
        for (number, list) in lists.iter().enumerate().filter(|_| is_held) {
            for (position, &index) in list.iter().enumerate() {
                match (self.encoding, self.counters().map(|counters| counters.place(index))) {
                    (_, Some((slot, shift))) => codes[number * width + slot] += 1 << shift,
                    (Encoding::Places, _) => codes[index] = number as i64,
                    _ => {
                        (codes[number * width], codes[number * width + 1 + position]) =
                            (list.len() as i64, index as i64)
                    }
                }
            }
        }
        is_held.then_some(codes)
    }

    fn links(&self, list: &Term) -> Option<Vec<i64>> {
        let stacks: Vec<Vec<usize>> =
            items(list)?.into_iter().map(|stack| self.indices(stack)).collect::<Option<_>>()?;
        let count = self.members.len();
        let mut codes = vec![count as i64; count];
        for pair in stacks.iter().flat_map(|stack| stack.windows(2)) {
            codes[pair[0]] = pair[1] as i64;
        }
        (stacks.is_sorted() && !stacks.iter().any(Vec::is_empty) && is_each_once(&stacks, count)).then_some(codes)
    }

    /// The lists that `codes` stand for. Codes that no lists have give some lists all the same.
    fn decode(&self, codes: &[i64]) -> Vec<Term> {
        let (codes, None | Some(0)) = self.split_flag(codes) else { return self.exception.iter().cloned().collect() };
        let count = self.members.len();
        match (self.encoding, self.counters()) {
            (_, Some(counters)) => {
                let repeated = |slots: &[i64], index: usize| {
                    let (slot, shift) = counters.place(index);
                    std::iter::repeat_n(index, (slots[slot] >> shift) as usize & ((1 << counters.bits) - 1))
                };
                self.by_list(codes)
                    .map(|slots| self.list((0..count).flat_map(|index| repeated(slots, index))))
                    .collect()
            }
            (Encoding::Places, _) => {
                let list = |number| self.list((0..count).filter(|&index| codes[index] == number));
                (0..self.paths.len() as i64).map(list).collect()
            }
            (Encoding::Links, _) => {
                let next = |&index: &usize| Some(codes[index] as usize).filter(|&next| next < count);
                let tops = (0..count).filter(|&index| !codes.contains(&(index as i64)));
                let stacks = tops.map(|top| self.list(std::iter::successors(Some(top), next).take(count)));
                vec![Term::list(stacks.collect::<Vec<_>>())]
            }
            _ => {
                let row =
                    |slots: &[i64]| self.list(slots[1..].iter().take(slots[0] as usize).map(|&code| code as usize));
                self.by_list(codes).map(row).collect()
            }
        }
    }
}

/// The lists of a state that have slots of their own, which follow those of its frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collections {
    pub(crate) all: Vec<Collection>,
    /// What unfolding the moves has shown that this guess lacks.
    pub(crate) lessons: Vec<Lesson>,
    /// The lessons that it already allows for, as well as it can.
    learnt: Arc<FxHashSet<Lesson>>,
    /// The codes in every bare state, if there are such states. They are those of some real lists, since the moves
    /// work new codes out from the old.
    pub(crate) bare_codes: Option<Vec<i64>>,
}

impl Collections {
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Keeps those of `lessons` that are new.
    pub(crate) fn note(&mut self, mut lessons: Vec<Lesson>) {
        lessons.retain(|lesson| !self.learnt.contains(lesson));
        self.lessons = lessons;
    }

    /// Each list's path, with what stands for it in a frame.
    pub(crate) fn holes(&self) -> impl Iterator<Item = (&Path, Term)> {
        let paths = self.all.iter().flat_map(|collection| &collection.paths);
        paths.zip(1..).map(|(path, number)| (path, Term::Text(format!("list {number}").into())))
    }

    pub(super) fn domains(&self) -> Vec<Domain> {
        self.all.iter().flat_map(Collection::slot_sizes).map(|size| Domain::new(0, size, Vec::new())).collect()
    }

    /// A state's slots as those of its frame, and those of each collection.
    pub(crate) fn split<'a, Slot>(&self, mut slots: &'a [Slot]) -> (&'a [Slot], Vec<&'a [Slot]>) {
        let mut parts = Vec::new();
        for collection in self.all.iter().rev() {
            let (earlier, own) = slots.split_at(slots.len() - collection.slot_sizes().len());
            parts.insert(0, own);
            slots = earlier;
        }
        (slots, parts)
    }

    pub(super) fn frame(&self, state: &Term) -> Option<Term> {
        if self.bare_codes.is_some() && is_bare(state) {
            return Some(state.clone());
        }
        self.holes().try_fold(state.clone(), |frame, (path, hole)| replaced(&frame, path, hole))
    }

    /// The codes for the lists of `state`.
    pub(super) fn encode(&self, state: &Term) -> Option<Vec<i64>> {
        if self.bare_codes.is_some() && is_bare(state) {
            return self.bare_codes.clone();
        }
        let mut codes = Vec::new();
        for collection in &self.all {
            let lists: Vec<&Term> = collection.paths.iter().map(|path| part_at(state, path)).collect::<Option<_>>()?;
            codes.extend(collection.encode(&lists)?);
        }
        Some(codes)
    }

    /// The state with this frame, whose last slots hold the last of `codes`.
    pub(super) fn fill(&self, mut frame: Term, codes: &[i64]) -> Term {
        if is_bare(&frame) {
            return frame;
        }
        for (collection, codes) in self.all.iter().zip(self.split(codes).1) {
            for (path, list) in collection.paths.iter().zip(collection.decode(codes)) {
                frame = replaced(&frame, path, list).expect("a frame has every hole");
            }
        }
        frame
    }
}

fn is_bare(state: &Term) -> bool {
    scalar_word(state).is_some()
}

fn has_no_repeats<Item: Ord>(list: &[Item]) -> bool {
    list.iter().collect::<BTreeSet<_>>().len() == list.len()
}

fn is_each_once(lists: &[Vec<usize>], count: usize) -> bool {
    let mut all = lists.concat();
    all.sort_unstable();
    all.into_iter().eq(0..count)
}

fn sorted(items: &[&Term]) -> Term {
    let mut items: Vec<Term> = items.iter().copied().cloned().collect();
    items.sort();
    Term::list(items)
}

/// The items of a proper list.
fn items(list: &Term) -> Option<Vec<&Term>> {
    let (items, tail) = list.split_list();
    (*tail == Term::NIL).then_some(items)
}

fn part_at<'a>(term: &'a Term, path: &[usize]) -> Option<&'a Term> {
    path.iter().try_fold(term, |term, &position| term.as_callable()?.1.get(position))
}

fn replaced(term: &Term, path: &[usize], part: Term) -> Option<Term> {
    let Some((&position, rest)) = path.split_first() else { return Some(part) };
    let (name, arguments) = term.as_callable()?;
    let mut arguments = arguments.to_vec();
    arguments[position] = replaced(arguments.get(position)?, rest, part)?;
    Some(Term::compound(name, arguments))
}
