//! Perfect ranks: the states that some starts may reach, numbered from 0 without gaps.
//!
//! A rank is a number with a digit for each slot, where each digit has a base of its own. For most slots the digit is
//! the code, and the base is the size of its [range](super::reach). Three things that a closed model proves make ranks far fewer:
//!
//! - A slot that no move changes needs no digit.
//! - Moves only rearrange distinct slots. Their digit counts the smaller codes that have not yet appeared, which is the
//!   Lehmer code. The stack `[3,1,4,2]` has the digits 2, 0, 1, 0 to the bases 4, 3, 2, 1, and so is number
//!   `2*6 + 0*2 + 1*1 = 13` of 24, where a digit for each code would give 256.
//! - A marker, such as the place of the blank beside a board, follows from the distinct slots and needs no digit.
//!
//! States of several shapes are numbered one shape after another.

use std::array;

use super::reach;
use crate::model::Model;
use crate::model::graph::Range;
use crate::model::layout::{Field, Layout};

/// A word holds a count of four bits for each code of a group. 16! states would take 5 TB.
const MOST_DISTINCT: usize = 16;
/// The count of each code before any has appeared, which is its place among the codes.
const FIRST_COUNTS: u64 = 0xFEDC_BA98_7654_3210;
/// Takes one from the counts of all codes but the lowest.
const ONE_FEWER: u64 = 0x1111_1111_1111_1110;
/// The codes of a group are looked up in a table, which may be this long.
const LONGEST_TABLE: i64 = 1 << 20;
/// With more, a fraction of 64 bits could not tell every two apart.
const MOST_RANKS: u64 = 1 << 62;
/// States are worked on side by side, since each digit must wait for the one before.
const LANES: usize = 4;

pub(crate) struct Rank<const WORDS: usize> {
    /// By tag.
    shapes: Vec<ShapeRank<WORDS>>,
    tag_mask: u64,
    size: u64,
}

struct ShapeRank<const WORDS: usize> {
    first: u64,
    /// 2^128 divided by the number of ranks, rounded up.
    reciprocal: u128,
    /// The tag, and the fields that are the same in all states.
    fixed: [u64; WORDS],
    /// The most significant digits come first, and those of the groups before these.
    digits: Vec<Digit>,
    groups: Vec<Group<WORDS>>,
}

#[derive(Clone, Copy)]
struct Digit {
    word: usize,
    shift: u32,
    mask: u64,
    /// The code that the digit 0 stands for.
    least: u64,
    base: u64,
    weight: u64,
}

/// Distinct slots.
struct Group<const WORDS: usize> {
    /// Those with a base above 1.
    digits: Vec<Digit>,
    /// The slot that takes the one code which is left, if there are no more codes than slots.
    last: Option<Digit>,
    /// The codes that the slots can hold, rising.
    codes: Vec<u64>,
    /// For each code, four times its place in `codes`.
    nibbles: Vec<u8>,
    /// A code, and for each slot the fields of a marker which says that it stands there.
    marker: Option<(u64, Vec<[u64; WORDS]>)>,
}

impl Digit {
    fn new(field: Field, base: usize) -> Self {
        Self { word: field.word, shift: field.shift, mask: field.mask(), least: 0, base: base as u64, weight: 0 }
    }

    #[inline]
    fn code<const WORDS: usize>(&self, key: &[u64; WORDS]) -> u64 {
        key[self.word % WORDS] >> self.shift & self.mask
    }

    #[inline]
    fn put<const WORDS: usize>(&self, code: u64, key: &mut [u64; WORDS]) {
        key[self.word % WORDS] |= code << self.shift;
    }

    /// Takes this digit off the top of a rank, given as a `fraction` of all ranks. That needs no division: the first
    /// decimal digit of 0.37 is the whole part of ten times as much, and the others are the rest.
    #[inline]
    fn take(&self, fraction: &mut u64) -> u64 {
        let product = u128::from(*fraction) * u128::from(self.base);
        *fraction = product as u64;
        (product >> 64) as u64
    }
}

impl<const WORDS: usize> Rank<WORDS> {
    /// The ranks of a closed model, unless there are too many. All that `starts` can reach has a rank. And each rank is
    /// that of codes which fit the model, and whose successors have ranks too. Where there are collections, some codes
    /// stand for no list. Rules and proofs take them as they do any others, and no move from a state leads to one.
    pub(crate) fn new(model: &Model, starts: &[[u64; WORDS]]) -> Option<Self> {
        let (mut shapes, mut size) = (Vec::new(), 0_u64);
        for tag in 0..model.moves.len() {
            let mut shape = ShapeRank::new(model, tag, starts)?;
            let count = shape.weigh()?;
            (shape.first, shape.reciprocal) = (size, (u128::MAX / u128::from(count)).wrapping_add(1));
            size = size.checked_add(count).filter(|&size| size <= MOST_RANKS)?;
            shapes.push(shape);
        }
        Some(Self { shapes, tag_mask: (1 << model.layout.tag_bits()) - 1, size })
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// Appends the rank of each key.
    pub(crate) fn rank(&self, mut keys: &[[u64; WORDS]], ranks: &mut Vec<u64>) {
        while let ([shape], Some((lanes, rest))) = (&self.shapes[..], keys.split_first_chunk::<LANES>()) {
            ranks.extend(shape.rank(lanes));
            keys = rest;
        }
        ranks.extend(keys.iter().map(|&key| self.shapes[(key[0] & self.tag_mask) as usize].rank(&[key])[0]));
    }

    /// Appends the key of each rank.
    pub(crate) fn unrank(&self, mut ranks: &[u64], keys: &mut Vec<[u64; WORDS]>) {
        while let ([shape], Some((&lanes, rest))) = (&self.shapes[..], ranks.split_first_chunk::<LANES>()) {
            keys.extend(shape.unrank(lanes));
            ranks = rest;
        }
        keys.extend(ranks.iter().map(|&rank| {
            let shape = &self.shapes[self.shapes.partition_point(|shape| shape.first <= rank) - 1];
            shape.unrank([rank - shape.first])[0]
        }));
    }
}

/// The codes that each slot of a shape may hold.
fn ranges<const WORDS: usize>(model: &Model, tag: usize, starts: &[[u64; WORDS]]) -> Vec<Range> {
    let (layout, fields) = (&model.layout, model.layout.shape(tag).1);
    let domain = |slot: usize| layout.domain(&fields[slot]).codes();
    let [moves] = &model.moves[..] else { return (0..fields.len()).map(domain).collect() };
    // These get their digits in another way, which may give them any code.
    let marks = layout.marker.iter().flat_map(|marker| &marker.slots);
    let arranged: Vec<usize> = layout.distinct.iter().flatten().chain(marks).copied().collect();
    let first_range = |slot: usize| {
        let held = Range::around(starts.iter().map(|start| fields[slot].code(start).into()));
        let is_fixed = held.size() == 1 && moves.rules.iter().all(|rule| rule.effect.codes[slot] == moves.fields[slot]);
        if arranged.contains(&slot) && !is_fixed { domain(slot) } else { held }
    };
    let mut region = (0..fields.len()).map(first_range).collect();
    reach::widen_until_closed(moves, &mut region);
    region
}

impl<const WORDS: usize> ShapeRank<WORDS> {
    fn new(model: &Model, tag: usize, starts: &[[u64; WORDS]]) -> Option<Self> {
        let (layout, fields) = (&model.layout, model.layout.shape(tag).1);
        let mut shape =
            Self { first: 0, reciprocal: 0, fixed: layout.key(tag, &[]), digits: Vec::new(), groups: Vec::new() };
        let ranges = ranges(model, tag, starts);
        let mut free: Vec<usize> = (0..fields.len()).collect();
        for slots in &layout.distinct {
            let moving: Vec<usize> = slots.iter().copied().filter(|&slot| ranges[slot].size() > 1).collect();
            let mut group = Group::new(fields, &moving, starts)?;
            free.retain(|slot| !moving.contains(slot));
            if let Some(marker) = layout.marker.as_ref().filter(|_| group.adopt_marker(layout, &moving)) {
                free.retain(|slot| !marker.slots.contains(slot));
            }
            shape.groups.push(group);
        }
        // Otherwise some ranks would stand for states with a false marker, of which the rules know nothing.
        if layout.marker.is_some() && shape.groups.iter().all(|group| group.marker.is_none()) {
            return None;
        }
        for slot in free {
            let base = usize::try_from(ranges[slot].size()).ok()?;
            let digit = Digit { least: ranges[slot].low as u64, ..Digit::new(fields[slot], base) };
            if base == 1 {
                digit.put(digit.least, &mut shape.fixed);
            } else {
                shape.digits.push(digit);
            }
        }
        Some(shape)
    }

    /// Gives each digit its weight, and says how many ranks there are.
    fn weigh(&mut self) -> Option<u64> {
        let digits = self.groups.iter_mut().flat_map(|group| &mut group.digits).chain(&mut self.digits);
        digits.rev().try_fold(1_u64, |weight, digit| {
            digit.weight = weight;
            weight.checked_mul(digit.base)
        })
    }

    #[inline]
    fn rank<const N: usize>(&self, keys: &[[u64; WORDS]; N]) -> [u64; N] {
        let mut ranks = [self.first; N];
        for group in &self.groups {
            let mut counts = [FIRST_COUNTS; N];
            for digit in &group.digits {
                for lane in 0..N {
                    let nibble = group.nibbles[digit.code(&keys[lane]) as usize];
                    ranks[lane] += (counts[lane] >> nibble & 0xF) * digit.weight;
                    counts[lane] -= ONE_FEWER << nibble;
                }
            }
        }
        for digit in &self.digits {
            ranks = array::from_fn(|lane| ranks[lane] + (digit.code(&keys[lane]) - digit.least) * digit.weight);
        }
        ranks
    }

    #[inline]
    fn unrank<const N: usize>(&self, ranks: [u64; N]) -> [[u64; WORDS]; N] {
        // Rounded up, so that each lies between its own rank and the next.
        let mut fractions = ranks.map(|rank| ((u128::from(rank) * self.reciprocal) >> 64) as u64 + 1);
        let mut keys = [self.fixed; N];
        for group in &self.groups {
            // The places of the codes that have not yet appeared, four bits each.
            let mut left = [FIRST_COUNTS; N];
            for digit in &group.digits {
                for lane in 0..N {
                    let nibble = 4 * digit.take(&mut fractions[lane]);
                    digit.put(group.codes[(left[lane] >> nibble & 0xF) as usize], &mut keys[lane]);
                    let below = (1 << nibble) - 1;
                    left[lane] = left[lane] & below | left[lane] >> 4 & !below;
                }
            }
            keys.iter_mut().zip(left).for_each(|(key, left)| group.complete(key, left));
        }
        for digit in &self.digits {
            for (key, fraction) in keys.iter_mut().zip(&mut fractions) {
                digit.put(digit.least + digit.take(fraction), key);
            }
        }
        keys
    }
}

impl<const WORDS: usize> Group<WORDS> {
    /// Since moves only rearrange `slots`, these hold no code that they do not hold in some start.
    fn new(fields: &[Field], slots: &[usize], starts: &[[u64; WORDS]]) -> Option<Self> {
        let mut codes: Vec<u64> =
            starts.iter().flat_map(|start| slots.iter().map(|&slot| fields[slot].code(start) as u64)).collect();
        codes.sort_unstable();
        codes.dedup();
        let highest = codes.last().copied().unwrap_or(0);
        if codes.len() > MOST_DISTINCT || highest >= LONGEST_TABLE as u64 {
            return None;
        }
        let mut nibbles = vec![0; highest as usize + 1];
        codes.iter().zip(0..).for_each(|(&code, place)| nibbles[code as usize] = 4 * place);
        let mut digits: Vec<Digit> =
            slots.iter().enumerate().map(|(before, &slot)| Digit::new(fields[slot], codes.len() - before)).collect();
        let last = digits.pop_if(|digit| digit.base == 1);
        Some(Self { digits, last, codes, nibbles, marker: None })
    }

    /// Takes over the layout's marker, if its code always stands in one of `slots` and it can say so for each.
    fn adopt_marker(&mut self, layout: &Layout, slots: &[usize]) -> bool {
        let Some(marker) = &layout.marker else { return false };
        let fields = layout.shape(0).1;
        let marks_for = |slot: &usize| {
            let (codes, _) = marker.places.iter().find(|(_, place)| *place == slot)?;
            let mut marks = [0; WORDS];
            let marking = marker.slots.iter().zip(codes);
            marking.for_each(|(&slot, &code)| Digit::new(fields[slot], 1).put(code as u64, &mut marks));
            Some(marks)
        };
        let is_always_there = self.last.is_some() && self.codes.contains(&(marker.code as u64));
        let marks: Option<Vec<_>> = slots.iter().map(marks_for).collect();
        self.marker = marks.filter(|_| is_always_there).map(|marks| (marker.code as u64, marks));
        self.marker.is_some()
    }

    /// Fills in the fields that have no digit. `left` begins with the place of the code that is left.
    #[inline]
    fn complete(&self, key: &mut [u64; WORDS], left: u64) {
        if let Some(last) = &self.last {
            last.put(self.codes[(left & 0xF) as usize], key);
        }
        if let Some((code, marks)) = &self.marker {
            let place = self.digits.iter().position(|digit| digit.code(key) == *code).unwrap_or(self.digits.len());
            key.iter_mut().zip(marks[place]).for_each(|(word, marks)| *word |= marks);
        }
    }
}
