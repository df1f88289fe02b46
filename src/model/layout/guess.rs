//! A layout from sample states: which slots draw on the same values, and how far those may yet grow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::framing::Framing;
use super::{Classes, Collections, Domain, LARGEST_STATE, Layout, Marker, WIDEST, are_distinct, boxing, place_fields};
use crate::model::boxes::Boxes;
use crate::model::graph::{FIRST_BOX, INTEGERS, Range, atom_word};
use crate::model::shape::{self, Token};
use crate::term::{Atom, Term};

/// The bits of a tag: as many as the key has room for.
const TAG_BITS: [u32; 3] = [16, 12, 8];
/// Runs of integers this short are taken for one kind of thing if they overlap at all.
const SHORT_RUN: u128 = 64;
/// With more atoms than this, and still finding new ones, a slot is taken to hold any atom.
const FEW_ATOMS: usize = 32;

/// With more boxes than this in the samples, or after this many layouts have failed, compounds are not boxed.
const MOST_BOXES: usize = 512;
const MOST_BOXED_MISSES: u32 = 3;

/// The samples that a layout keeps.
const KEPT_SAMPLES: usize = 512;

/// States that a search can meet, in the order they were found.
#[derive(Clone, Default)]
pub(crate) struct Samples {
    pub(super) shapes: IndexSet<Vec<Token>, FxBuildHasher>,
    pub(super) states: Vec<(usize, Vec<i64>)>,
    /// How many states came after a layout had failed on them.
    pub(super) misses: u32,
    /// A state that the search may never reach, which counts only if it needs no new shape.
    pub(super) hoped_for: Option<Term>,
    boxes: Boxes,
    /// Whether slots get only the values that they were seen to hold, with no room to grow.
    is_tight: bool,
    /// Where the states are frames, the lists that they lack and the whole states.
    pub(super) collections: Collections,
    pub(super) framing: Option<Arc<Framing>>,
}

/// The words seen in some slots.
#[derive(Clone, Default, PartialEq)]
struct Seen {
    integers: Option<Range>,
    atoms: BTreeSet<i64>,
    boxes: BTreeSet<i64>,
}

impl Seen {
    fn add(&mut self, word: i64) {
        if INTEGERS.holds(word) {
            self.integers = Some(self.integers.unwrap_or(Range::point(word)).join(Range::point(word)));
        } else if word < FIRST_BOX {
            self.atoms.insert(word);
        } else {
            self.boxes.insert(word);
        }
    }

    fn absorb(&mut self, other: &Self) {
        let ends = other.integers.into_iter().flat_map(|range| [range.low, range.high]);
        ends.chain(other.atoms.iter().chain(&other.boxes).copied()).for_each(|word| self.add(word));
    }

    fn resembles(&self, other: &Self) -> bool {
        let overlap = self.integers.zip(other.integers).is_some_and(|(left, right)| {
            let (small, large) = (left.size().min(right.size()), left.size().max(right.size()));
            left.low <= right.high && right.low <= left.high && (large <= SHORT_RUN || large <= 2 * small)
        });
        overlap || !self.atoms.is_disjoint(&other.atoms) || !self.boxes.is_disjoint(&other.boxes)
    }

    /// What has grown since `early` is given room to grow `2^headroom` times over.
    fn domain(&self, early: &Self, headroom: u32, takes_any_atom: bool, boxes: &Boxes) -> Domain {
        let mut atoms: Vec<i64> = self.atoms.iter().copied().collect();
        if self.atoms != early.atoms && (takes_any_atom || atoms.len() > FEW_ATOMS) {
            atoms = (0..Atom::count()).map(Atom::from_index).filter(|&atom| atom != Atom::NIL).map(atom_word).collect();
        }
        let is_growing = self.boxes != early.boxes;
        atoms.extend(boxes.entries().map(|(word, ..)| word).filter(|word| is_growing || self.boxes.contains(word)));
        let Some(Range { mut low, mut high }) = self.integers else {
            return Domain::new(0, 0, atoms);
        };
        if self.integers != early.integers {
            let size = (Range { low, high }.size() << headroom).next_power_of_two().min(INTEGERS.size()) as i64;
            let spare = size - (high - low + 1);
            // Counts and coordinates seldom turn negative, and arithmetic on them is cheaper for knowing it.
            let below = if early.integers.is_some_and(|early| early.low == low) { 0 } else { spare / 2 };
            low = (low - below).max(if low >= 0 { 0 } else { INTEGERS.low });
            high = (low + (size - 1)).clamp(high, INTEGERS.high);
        }
        Domain::new(low, high - low + 1, atoms)
    }
}

impl Samples {
    /// Adds `state`, unless it is too large to pack.
    pub(crate) fn add(&mut self, state: &Term) -> bool {
        let Some((shape, words)) = shape::take_apart(state, LARGEST_STATE) else { return false };
        self.states.push((self.shapes.insert_full(shape).0, words));
        true
    }

    pub(crate) fn hope_for(&mut self, state: Option<Term>) {
        self.hoped_for = state;
    }

    /// Adds a state that the last layout did not hold, which makes the next one more generous.
    pub(crate) fn add_miss(&mut self, state: &Term) -> bool {
        if let Some(framing) = self.framing.clone() {
            return framing.with_miss(state).map(|wider| *self = wider).is_some();
        }
        self.misses += 1;
        self.add(state)
    }

    /// The same states, for a layout with no room to grow. Spare codes can hold states that no rule keeps in bounds.
    pub(crate) fn tight(&self) -> Self {
        Self { is_tight: true, ..self.clone() }
    }

    /// A layout for these states and their like, unless the first is too wide. With `needs_tags` it can hold any state.
    pub(crate) fn layout(&self, needs_tags: bool) -> Option<Layout> {
        let mut samples = self.boxed().unwrap_or_else(|| self.clone());
        let hoped_for = self.hoped_for.as_ref().and_then(|state| samples.boxes.take_apart(state, LARGEST_STATE));
        if let Some((shape, words)) = hoped_for {
            samples.states.extend(samples.shapes.get_index_of(&shape).map(|shape| (shape, words)));
        }
        samples.guess(needs_tags, &self.collections)
    }

    /// The same states with fewer shapes, if boxes give that.
    fn boxed(&self) -> Option<Self> {
        if self.misses > MOST_BOXED_MISSES {
            return None;
        }
        let forms = boxing::choose(&self.shapes)?;
        let mut boxed = Self { misses: self.misses, is_tight: self.is_tight, boxes: forms.clone(), ..Self::default() };
        for (shape, words) in &self.states {
            let close = |form, slots| boxed.boxes.intern(form, slots);
            let (shape, words) = forms.fold(&self.shapes[*shape], words.clone(), close)?;
            boxed.states.push((boxed.shapes.insert_full(shape).0, words));
        }
        if boxed.boxes.entries().len() > MOST_BOXES {
            return None;
        }
        boxing::complete(&mut boxed.boxes);
        Some(boxed)
    }

    fn guess(&self, needs_tags: bool, collections: &Collections) -> Option<Layout> {
        let is_open = needs_tags || self.shapes.len() > 1;
        let mut classes = Classes::default();
        let slot_classes: Vec<Vec<usize>> = self.shapes.iter().map(|shape| classes.of_slots(shape)).collect();
        // A unit is what gets a domain: a class where shapes vary, and otherwise each slot.
        let units = if is_open { slot_classes.clone() } else { vec![(0..slot_classes.first()?.len()).collect()] };
        let unit_count = if is_open { classes.0.len() } else { units[0].len() };
        let constant = match is_open || self.misses > 1 {
            true => Vec::new(),
            // Beside a set stand a few coordinates, each of which keeps to its own side of a map.
            false if self.is_tight && !collections.is_empty() && unit_count <= 4 => {
                (0..unit_count).map(|unit| vec![unit]).collect()
            }
            false => self.constant(&slot_classes[0]),
        };
        let (unit_domains, _) = self.observe(&units, unit_count, &constant);
        let distinct = if is_open { Vec::new() } else { self.distinct(&unit_domains, &slot_classes[0], &classes) };
        let (unit_domains, seen) = self.observe(&units, unit_count, &[constant, distinct.clone()].concat());
        let list_domains = collections.domains();
        let slots_of = |units: &Vec<usize>| {
            units
                .iter()
                .filter_map(|&unit| unit_domains[unit])
                .chain(seen.len()..seen.len() + list_domains.len())
                .collect()
        };
        let slots: Vec<Vec<usize>> = units.iter().map(slots_of).collect();

        let domains = |headroom| {
            seen.iter()
                .map(|(early, all)| {
                    all.domain(if self.is_tight { all } else { early }, headroom, self.misses > 1, &self.boxes)
                })
                .chain(list_domains.iter().cloned())
                .collect::<Vec<_>>()
        };
        let words = |domains: &[Domain], tag_bits| {
            let widest = slots.iter().map(|slots| place_fields(slots, domains, tag_bits).1).max();
            widest.unwrap_or(1).next_power_of_two()
        };
        let tag_choices = if is_open { &TAG_BITS[..] } else { &[0] };
        let (least_headroom, least_tag) = (2 * self.misses.min(16), tag_choices[tag_choices.len() - 1]);
        let needed = words(&domains(least_headroom), least_tag);
        let domains = (least_headroom..=least_headroom + 3)
            .rev()
            .map(domains)
            .find(|domains| words(domains, least_tag) <= needed)?;
        let tag_bits = tag_choices.iter().copied().find(|&bits| words(&domains, bits) <= needed)?;

        let (fields, first_words) = place_fields(slots.first()?, &domains, tag_bits);
        let shapes = [(self.shapes[0].clone(), fields)].into_iter().collect();
        let mut layout = Layout {
            domains,
            classes,
            class_domains: unit_domains,
            samples: self.spread().into(),
            shapes,
            tag_bits,
            words: needed.min(WIDEST),
            distinct,
            marker: None,
            boxes: self.boxes.clone(),
            collections: collections.clone(),
        };
        if collections.is_empty() {
            layout.marker = Marker::guess(&layout, self.states.iter().map(|(_, words)| &words[..]));
        }
        (first_words <= WIDEST).then_some(layout)
    }

    /// Joins units that resemble each other, but those of the `groups` only with their group. Gives each unit's set, and each
    /// set's words in the first half of the samples and in all.
    fn observe(
        &self,
        units: &[Vec<usize>],
        unit_count: usize,
        groups: &[Vec<usize>],
    ) -> (Vec<Option<usize>>, Vec<(Seen, Seen)>) {
        let (mut early, mut all) = (Vec::new(), vec![Seen::default(); unit_count]);
        for (count, (shape, words)) in (1..).zip(&self.states) {
            units[*shape].iter().zip(words).for_each(|(&unit, &word)| all[unit].add(word));
            if count == self.states.len().saturating_sub(self.misses as usize).div_ceil(2).max(1) {
                early = all.clone();
            }
        }
        let mut sets: Vec<(Vec<usize>, Seen, Seen)> = Vec::new();
        for (unit, (early, all)) in
            early.into_iter().zip(all).enumerate().filter(|(_, (_, all))| *all != Seen::default())
        {
            let mut set = (vec![unit], early, all);
            let group = |unit: usize| groups.iter().position(|slots| slots.contains(&unit));
            let joins = |other: &(Vec<usize>, Seen, Seen), seen: &Seen| {
                group(other.0[0]) == group(unit) && (group(unit).is_some() || other.2.resembles(seen))
            };
            while let Some(position) = sets.iter().position(|other| joins(other, &set.2)) {
                let (members, early, all) = sets.remove(position);
                set.0.extend(members);
                set.1.absorb(&early);
                set.2.absorb(&all);
            }
            sets.push(set);
        }
        let set_of = (0..unit_count).map(|unit| sets.iter().position(|set| set.0.contains(&unit))).collect();
        (set_of, sets.into_iter().map(|(_, early, all)| (early, all)).collect())
    }

    /// A group of its own for each slot of a class that never changes, such as the names in a list of pieces.
    fn constant(&self, slot_classes: &[usize]) -> Vec<Vec<usize>> {
        let changes = |slot: &usize| self.states.iter().any(|(_, words)| words[*slot] != self.states[0].1[*slot]);
        let changing: BTreeSet<usize> =
            (0..slot_classes.len()).filter(changes).map(|slot| slot_classes[slot]).collect();
        (0..slot_classes.len()).filter(|&slot| !changing.contains(&slot_classes[slot])).map(|slot| vec![slot]).collect()
    }

    /// Evenly spaced samples, by shape.
    fn spread(&self) -> FxHashMap<Vec<Token>, Vec<Vec<i64>>> {
        let mut samples = FxHashMap::<_, Vec<_>>::default();
        for (shape, words) in self.states.iter().step_by(self.states.len().div_ceil(KEPT_SAMPLES)) {
            samples.entry(self.shapes[*shape].clone()).or_default().push(words.clone());
        }
        samples
    }

    /// The sets of sibling slots of one domain whose words differ in every sample.
    fn distinct(&self, domains: &[Option<usize>], slot_classes: &[usize], classes: &Classes) -> Vec<Vec<usize>> {
        let mut siblings = BTreeMap::<(Option<usize>, usize), Vec<usize>>::new();
        for (slot, (&domain, &class)) in domains.iter().zip(slot_classes).enumerate() {
            siblings.entry((domain, classes.0[class].0)).or_default().push(slot);
        }
        let always_differ =
            |slots: &Vec<usize>| slots.len() > 2 && self.states.iter().all(|(_, words)| are_distinct(slots, words));
        siblings.into_values().filter(always_differ).collect()
    }
}
