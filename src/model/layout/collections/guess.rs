//! Which lists to pack as collections, and how: from sample states, and from what unfolding the moves has shown.
//!
//! Samples show that a list is always in order, but seldom all that it can hold. The moves tell that: unfolding them
//! finds each term that they could put in a list, and it is added to the members until no more are found.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    Collection, Collections, Counters, Encoding, Path, SLOT_BITS, has_no_repeats, is_bare, is_each_once, items,
};
use crate::term::{Atom, Term};

/// The most bits for one set or one list of counts, the most members of any other list, and the longest row.
const MOST_BITS: usize = 420;
const MOST_MEMBERS: usize = 1024;
const LONGEST_ROW: usize = 64;
const MOST_LINKED: usize = 30;
/// The most nodes in a member.
const LARGEST_MEMBER: usize = 64;
/// So many different lists of several items are not all in order by chance.
const CONVINCING: usize = 16;

/// Something that the moves do with the list at `path`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lesson {
    pub(crate) path: Path,
    pub(crate) finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Finding {
    /// They can put this term in it.
    Member(Term),
    /// They look for a member that depends on the state, which is quickest where the bits share a word.
    Searched,
    /// Nothing shows that they keep it in order.
    Unsorted,
    /// They change how many items it and its fellows hold.
    Unbalanced,
    /// They do not plainly share its members out again.
    Unshared,
    /// Nothing shows that they keep its items different.
    Repeated,
    /// They put more in it than can be listed.
    Unbounded,
}

/// What the samples show of the list at one path.
struct Column<'a> {
    path: Path,
    /// Its items in each sample.
    lists: Vec<Vec<&'a Term>>,
    /// The list of the start, if it is out of order and there are others.
    exception: Option<Vec<&'a Term>>,
    members: BTreeSet<Term>,
    findings: Vec<&'a Finding>,
    /// Whether it is one of a list of stacks, which are all treated alike.
    is_stack: bool,
}

impl<'a> Column<'a> {
    fn new(path: &[usize], lists: Vec<Vec<&'a Term>>, lessons: &'a [Lesson], is_stack: bool) -> Self {
        let own = lessons.iter().filter(|lesson| *lesson.path == *path);
        let findings: Vec<&Finding> = own.map(|lesson| &lesson.finding).collect();
        let learnt = findings.iter().filter_map(|finding| match finding {
            Finding::Member(member) => Some(member),
            _ => None,
        });
        let seen: FxHashSet<&Term> = lists.iter().flatten().copied().chain(learnt).collect();
        let exception =
            Some(lists[0].clone()).filter(|first| !first.is_sorted() && lists.iter().any(|list| list != first));
        Self { path: path.into(), exception, members: seen.into_iter().cloned().collect(), lists, findings, is_stack }
    }

    fn has(&self, finding: &Finding) -> bool {
        self.findings.contains(&finding)
    }

    /// Its lists but the exception.
    fn regular(&self) -> impl Iterator<Item = &Vec<&'a Term>> + Clone {
        self.lists.iter().filter(|&list| self.exception.as_ref() != Some(list))
    }

    /// A collection of this list alone, which is to be sorted.
    fn alone(&self, encoding: Encoding, members: BTreeSet<Term>) -> Collection {
        let exception = self.exception.as_ref().map(|list| Term::list(list.iter().copied().cloned()));
        Collection { exception, ..collection(encoding, &[self], members) }
    }

    fn longest(&self) -> usize {
        self.lists.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn has_one_length(&self) -> bool {
        self.lists.iter().all(|list| list.len() == self.lists[0].len() && !list.is_empty())
    }

    /// Whether it is always in order, by the moves' design.
    fn is_sorted(&self) -> bool {
        self.regular().all(|list| list.is_sorted())
            && (!self.has(&Finding::Unsorted) || (self.is_convincing() && !self.has_one_length()))
    }

    fn is_convincing(&self) -> bool {
        let mut different = FxHashSet::default();
        self.lists.iter().any(|list| list.len() > 1 && different.insert(list) && different.len() == CONVINCING)
    }

    fn has_repeats(&self) -> bool {
        self.exception.as_ref().is_some_and(|list| !has_no_repeats(list))
            || self.regular().any(|list| list.windows(2).any(|pair| pair[0] == pair[1]))
    }

    /// Whether sorting is seen to move an item. If not, a list of one length is better packed cell by cell.
    fn is_shuffled(&self) -> bool {
        // Among equal items, as where all start in one place, no move can be seen.
        let is_mixed = |list: &&Vec<&Term>| list.windows(2).any(|pair| pair[0] != pair[1]);
        let first = self.regular().find(is_mixed).unwrap_or(&self.lists[0]);
        let has_moved =
            |list: &Vec<&Term>| list.iter().zip(first).any(|(item, old)| item != old && first.contains(item));
        self.regular().any(has_moved)
    }

    fn holds_lists(&self) -> bool {
        self.members.iter().any(|member| member.subterms().any(|part| *part == Term::NIL))
    }

    fn is_bounded(&self) -> bool {
        !self.has(&Finding::Unbounded)
            && self.members.len() <= MOST_MEMBERS
            && self.members.iter().all(|member| member.subterms().nth(LARGEST_MEMBER).is_none())
    }

    /// The encoding of a sorted list on its own.
    fn sorted_encoding(&self, member_count: usize, headroom: usize) -> Option<Encoding> {
        if !self.has_repeats() {
            let per_slot = if self.has(&Finding::Searched) { SLOT_BITS } else { 1 };
            return (member_count <= MOST_BITS).then_some(Encoding::Bits { per_slot });
        }
        let is_full = self.has_one_length();
        let capacity = if is_full { self.longest() } else { self.capacity(headroom) };
        let fits = member_count * Counters::up_to(capacity).bits <= MOST_BITS / 2 && capacity <= LONGEST_ROW;
        fits.then_some(Encoding::Counts { capacity, is_full })
    }

    /// The longest length seen, with room to grow if it was still growing.
    fn capacity(&self, headroom: usize) -> usize {
        let early = self.lists[..self.lists.len().div_ceil(2)].iter().map(Vec::len).max().unwrap_or(0);
        if self.longest() == early { early.max(1) } else { self.longest() + headroom * self.longest().div_ceil(2) }
    }

    fn linked(&self) -> Option<Collection> {
        let stacks = |list: &Vec<&'a Term>| list.iter().map(|stack| items(stack)).collect::<Option<Vec<_>>>();
        let members: BTreeSet<Term> = stacks(&self.lists[0])?.concat().into_iter().cloned().collect();
        let is_suited = (2..=MOST_LINKED).contains(&members.len())
            && members.iter().all(|member| crate::model::shape::scalar_word(member).is_some())
            && !self.has(&Finding::Unshared);
        let collection = self.alone(Encoding::Links, members);
        let holds = |list: &Vec<&Term>| collection.encode(&[&Term::list(list.iter().copied().cloned())]).is_some();
        (is_suited && self.lists.iter().all(holds)).then_some(collection)
    }
}

fn collection(encoding: Encoding, columns: &[&Column], members: impl IntoIterator<Item = Term>) -> Collection {
    let paths = columns.iter().map(|column| column.path.clone()).collect();
    Collection { encoding, paths, members: Arc::new(members.into_iter().collect()), exception: None }
}

struct Guess<'a> {
    lessons: &'a [Lesson],
    /// How generous to be with lists that may yet grow.
    headroom: usize,
    columns: Vec<Column<'a>>,
    collections: Vec<Collection>,
}

impl Collections {
    /// The collections for states like these. `headroom` is 0 for no room to grow.
    pub(in crate::model::layout) fn guess(states: &[Term], lessons: &[Lesson], headroom: usize) -> Self {
        let mut guess = Guess { lessons, headroom, columns: Vec::new(), collections: Vec::new() };
        let with_lists: Vec<&Term> = states.iter().filter(|state| !is_bare(state)).collect();
        let Some(&first) = with_lists.first() else { return Self::default() };
        let has_bare_states = with_lists.len() < states.len();
        guess.find_lists(with_lists, &mut Vec::new(), false);
        for family in families(&std::mem::take(&mut guess.columns)) {
            guess.encode(&family);
        }
        guess.collections.sort_by(|left, right| left.paths.cmp(&right.paths));
        let learnt = Arc::new(lessons.iter().cloned().collect());
        let collections = Self { all: guess.collections, learnt, ..Self::default() };
        Self { bare_codes: collections.encode(first).filter(|_| has_bare_states), ..collections }
    }
}

impl<'a> Guess<'a> {
    /// Looks for lists in `parts`, which are what the samples have at `path`. One that stands among others of varying
    /// length `may_vary` too.
    fn find_lists(&mut self, parts: Vec<&'a Term>, path: &mut Vec<usize>, may_vary: bool) {
        let depth = path.len();
        let Some(lists) = parts.iter().map(|part| items(part)).collect::<Option<Vec<_>>>() else {
            let functor = |part: &Term| part.as_callable().map(|(name, arguments)| (name, arguments.len()));
            let shared = functor(parts[0]).filter(|&shared| parts.iter().all(|part| functor(part) == Some(shared)));
            for position in 0..shared.filter(|shared| shared.0 != Atom::CONS).map_or(0, |shared| shared.1) {
                path.push(position);
                let arguments = parts.iter().filter_map(|part| part.as_callable()?.1.get(position));
                self.find_lists(arguments.collect(), path, false);
                path.truncate(depth);
            }
            return;
        };
        let column = Column::new(path, lists, self.lessons, may_vary);
        if let Some(collection) = column.linked() {
            return self.collections.push(collection);
        }
        let is_set = column.is_sorted()
            && !column.holds_lists()
            && column.is_shuffled()
            && column.is_bounded()
            && column.sorted_encoding(column.members.len(), self.headroom).is_some();
        if may_vary || is_set || !column.has_one_length() {
            return self.columns.extend(column.is_bounded().then_some(column));
        }
        let at = |position: usize| column.lists.iter().map(move |list| list[position]);
        let length = |list: &Term| items(list).map(|items| items.len());
        let are_stacks = column.members.iter().all(|member| length(member).is_some())
            && (0..column.longest())
                .any(|position| at(position).any(|list| length(list) != length(column.lists[0][position])));
        for position in 0..column.longest() {
            path.extend(std::iter::repeat_n(1, position).chain([0]));
            self.find_lists(at(position).collect(), path, are_stacks);
            path.truncate(depth);
        }
    }

    fn encode(&mut self, family: &[&Column]) {
        let members: BTreeSet<Term> = family.iter().flat_map(|column| &column.members).cloned().collect();
        if let Some(collection) = shared_out(family, &members) {
            return self.collections.push(collection);
        }
        let are_all_sorted = family.iter().all(|column| column.is_sorted());
        let mut rows = Vec::new();
        for &column in family {
            let is_plainly_sorted = column.is_sorted() && column.is_convincing() && !column.has(&Finding::Unsorted);
            let is_sorted = are_all_sorted || (is_plainly_sorted && !column.is_stack);
            match column.sorted_encoding(members.len(), self.headroom).filter(|_| is_sorted) {
                Some(encoding) => self.collections.push(column.alone(encoding, members.clone())),
                None => rows.push(column),
            }
        }
        if !rows.is_empty() && !rows.iter().any(|column| column.holds_lists()) {
            let encoding = self.row_encoding(&rows, members.len());
            self.collections.extend(encoding.map(|encoding| collection(encoding, &rows, members)));
        }
    }

    fn row_encoding(&self, rows: &[&Column], member_count: usize) -> Option<Encoding> {
        let count = |sample: usize| rows.iter().map(|column| column.lists[sample].len()).sum::<usize>();
        let is_balanced = (0..rows[0].lists.len()).all(|sample| count(sample) == count(0))
            && !rows.iter().any(|column| column.has(&Finding::Unbalanced));
        let total = Some(count(0)).filter(|&total| is_balanced && total > 0);
        let guessed = rows.iter().map(|column| column.capacity(self.headroom)).max()?;
        // Few items that are all different may well end up in one list.
        let capacity = total
            .map_or(guessed, |total| if total == member_count && total <= 12 { total } else { guessed.min(total) });
        // A list of what has been visited grows until it has every member.
        let is_distinct = total.is_none()
            && (1..=capacity).contains(&member_count)
            && matches!(rows, [only] if !only.has(&Finding::Repeated) && only.lists.iter().all(|list| has_no_repeats(list)));
        let capacity = if is_distinct { member_count } else { capacity };
        (capacity <= LONGEST_ROW).then_some(Encoding::Rows { capacity, total, is_distinct })
    }
}

/// The columns, with those together that hold some of the same members. One that is always empty joins its neighbour.
fn families<'a, 'b>(columns: &'a [Column<'b>]) -> Vec<Vec<&'a Column<'b>>> {
    let mut families: Vec<Vec<&Column>> = Vec::new();
    for column in columns {
        let is_related = |family: &mut Vec<&Column>| {
            family.iter().all(|other| other.members.is_empty())
                || family.iter().any(|other| !other.members.is_disjoint(&column.members))
        };
        let mut family: Vec<&Column> = match column.members.is_empty() {
            true => families.pop().unwrap_or_default(),
            false => families.extract_if(.., is_related).flatten().collect(),
        };
        family.push(column);
        family.sort_by(|left, right| left.path.cmp(&right.path));
        families.push(family);
    }
    families
}

/// A place for each member, if the lists always share them out and keep them in one order.
fn shared_out(family: &[&Column], members: &BTreeSet<Term>) -> Option<Collection> {
    let is_refused = |column: &&Column| {
        column.has(&Finding::Unshared) || (column.has(&Finding::Unsorted) && !column.is_convincing())
    };
    if family.len() < 2 || members.is_empty() || family.iter().any(is_refused) {
        return None;
    }
    let whole = family.iter().flat_map(|column| &column.lists).find(|list| list.len() == members.len());
    let orders: [Vec<&Term>; 3] =
        [members.iter().collect(), members.iter().rev().collect(), whole.cloned().unwrap_or_default()];
    orders.into_iter().find_map(|order| {
        let collection = collection(Encoding::Places, family, order.into_iter().cloned());
        let holds = |sample: usize| {
            let indices = |column: &&Column| {
                let indices = column.lists[sample].iter().map(|&item| collection.members.get_index_of(item));
                indices.collect::<Option<Vec<usize>>>().filter(|indices| indices.is_sorted())
            };
            family
                .iter()
                .map(indices)
                .collect::<Option<Vec<_>>>()
                .is_some_and(|lists| is_each_once(&lists, members.len()))
        };
        (0..family[0].lists.len()).all(holds).then_some(collection)
    })
}
