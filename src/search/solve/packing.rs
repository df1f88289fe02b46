//! States of a puzzle as a few words, and its rules as operations on them.
//!
//! Each run of cells that fits a byte has a table of the rules that it allows, so a few ANDs find all that apply. A
//! rule then flips the bits that differ, which it looks up for each cell that it takes from.

use std::ops::Range;

use crate::analysis::puzzle::{Puzzle, Rule};

/// The most words in a key.
const WIDEST: usize = 16;
/// Rules are sifted in blocks of this many words, with a bit for each.
const BLOCK: usize = 4;

pub(super) type Key<const WORDS: usize> = [u32; WORDS];

/// Calls a function that is generic in the words of a key.
macro_rules! by_width {
    ($packing:expr, $function:ident($($argument:expr),*)) => {
        match $packing.words() {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            3 | 4 => $function::<4>($($argument),*),
            5..=8 => $function::<8>($($argument),*),
            _ => $function::<16>($($argument),*),
        }
    };
}
pub(super) use by_width;

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline]
    fn read<const WORDS: usize>(self, key: &Key<WORDS>) -> usize {
        (key[self.word % WORDS] >> self.shift & self.mask) as usize
    }
}

/// Where each cell stands in a key.
#[derive(Clone)]
pub(crate) struct Packing {
    fields: Vec<Field>,
}

impl Packing {
    /// `None` where a state is too large for a key.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        let (mut word, mut used) = (0, 0);
        let field = |&size: &usize| {
            let bits = size.next_power_of_two().trailing_zeros();
            if used + bits > u32::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: if bits == 0 { 0 } else { used - bits }, mask: (1 << bits) - 1 }
        };
        Some(Self { fields: puzzle.sizes.iter().map(field).collect() }).filter(|packing| packing.words() <= WIDEST)
    }

    pub(super) fn words(&self) -> usize {
        self.fields.last().map_or(1, |field| field.word + 1)
    }

    /// The bits that are in use, where a key is one word.
    pub(super) fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.mask.count_ones()).sum()
    }

    pub(super) fn pack<const WORDS: usize>(&self, state: &[u8]) -> Key<WORDS> {
        let mut key = [0; WORDS];
        self.fields
            .iter()
            .zip(state)
            .for_each(|(field, &content)| key[field.word] |= u32::from(content) << field.shift);
        key
    }

    pub(super) fn unpack<const WORDS: usize>(&self, key: &Key<WORDS>, state: &mut Vec<u8>) {
        state.clear();
        state.extend(self.fields.iter().map(|field| field.read(key) as u8));
    }

    /// The cells in runs that each lie within eight bits of one word.
    fn runs(&self) -> Vec<(Field, Vec<usize>)> {
        let mut runs: Vec<(Field, Vec<usize>)> = Vec::new();
        for (cell, field) in self.fields.iter().enumerate().filter(|(_, field)| field.mask != 0) {
            match runs.last_mut() {
                Some((run, cells))
                    if run.word == field.word && run.mask.count_ones() + field.mask.count_ones() <= 8 =>
                {
                    run.mask |= field.mask << (field.shift - run.shift);
                    cells.push(cell);
                }
                _ => runs.push((*field, vec![cell])),
            }
        }
        runs
    }
}

/// Some rules, with a bit for each.
struct Block {
    all: [u64; BLOCK],
    /// For each run of cells that a guard tests, the rules that each of its values allows.
    sieves: Vec<(Field, Box<[[u64; BLOCK]; 256]>)>,
}

struct Effect<const WORDS: usize> {
    /// The bits that the rule flips whatever the state.
    fixed: Key<WORDS>,
    varying: Range<usize>,
}

pub(super) struct PackedRules<const WORDS: usize> {
    blocks: Vec<Block>,
    effects: Vec<Effect<WORDS>>,
    /// A cell that a rule takes from, and where in `flips` its contents begin.
    sources: Vec<(Field, usize)>,
    flips: Vec<Key<WORDS>>,
}

impl<const WORDS: usize> PackedRules<WORDS> {
    pub(super) fn new(packing: &Packing, sizes: &[usize], rules: &[Rule]) -> Self {
        let (mut effects, mut sources, mut flips) = (Vec::new(), Vec::new(), Vec::new());
        for rule in rules {
            let (mut fixed, first) = ([0; WORDS], sources.len());
            for change in &rule.changes {
                let flip = |content: u8| {
                    let mut flip = [0; WORDS];
                    for (cell, content) in [(change.from, content), (change.to, change.apply(content))] {
                        flip[packing.fields[cell].word] ^= u32::from(content) << packing.fields[cell].shift;
                    }
                    flip
                };
                if let Some(content) = rule.guard[change.from].only() {
                    fixed = flipped(fixed, flip(content));
                } else {
                    sources.push((packing.fields[change.from], flips.len()));
                    flips.extend((0..sizes[change.from]).map(|content| flip(content as u8)));
                }
            }
            effects.push(Effect { fixed, varying: first..sources.len() });
        }
        let blocks = rules.chunks(64 * BLOCK).map(|rules| Block::new(packing, sizes, rules)).collect();
        Self { blocks, effects, sources, flips }
    }

    /// The state after a rule that applies.
    #[inline]
    pub(super) fn apply(&self, rule: usize, key: &Key<WORDS>) -> Key<WORDS> {
        let effect = &self.effects[rule];
        let flip = |next, &(field, first): &(Field, usize)| flipped(next, self.flips[first + field.read(key)]);
        self.sources[effect.varying.clone()].iter().fold(flipped(*key, effect.fixed), flip)
    }

    /// Whether any rule applies.
    #[inline]
    pub(super) fn admits(&self, key: &Key<WORDS>) -> bool {
        self.blocks.iter().any(|block| block.usable(key) != [0; BLOCK])
    }

    /// Gives `visit` each rule that applies, and the state after it.
    #[inline]
    pub(super) fn each_step(&self, key: &Key<WORDS>, mut visit: impl FnMut(usize, Key<WORDS>)) {
        for (index, block) in self.blocks.iter().enumerate() {
            for (word, mut bits) in block.usable(key).into_iter().enumerate() {
                while bits != 0 {
                    let rule = 64 * (BLOCK * index + word) + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    visit(rule, self.apply(rule, key));
                }
            }
        }
    }
}

impl Block {
    fn new(packing: &Packing, sizes: &[usize], rules: &[Rule]) -> Self {
        let those = |allows: &dyn Fn(&Rule) -> bool| {
            let mut bits = [0; BLOCK];
            rules
                .iter()
                .enumerate()
                .for_each(|(index, rule)| bits[index / 64] |= u64::from(allows(rule)) << (index % 64));
            bits
        };
        let (all, mut sieves) = (those(&|_| true), Vec::new());
        for (run, cells) in packing.runs() {
            let mut sieve = Box::new([all; 256]);
            let tested =
                cells.into_iter().filter(|&cell| rules.iter().any(|rule| rule.guard[cell].len() < sizes[cell]));
            let tested: Vec<usize> = tested.collect();
            for &cell in &tested {
                let field = packing.fields[cell];
                let by_content: Vec<_> =
                    (0..=field.mask).map(|content| those(&|rule| rule.guard[cell].has(content as u8))).collect();
                for (value, allowed) in sieve.iter_mut().enumerate() {
                    let own = by_content[value >> (field.shift - run.shift) & field.mask as usize];
                    *allowed = std::array::from_fn(|word| allowed[word] & own[word]);
                }
            }
            sieves.extend((!tested.is_empty()).then_some((run, sieve)));
        }
        Self { all, sieves }
    }

    #[inline]
    fn usable<const WORDS: usize>(&self, key: &Key<WORDS>) -> [u64; BLOCK] {
        self.sieves.iter().fold(self.all, |usable, (run, sieve)| {
            let allowed = sieve[run.read(key) % 256];
            std::array::from_fn(|word| usable[word] & allowed[word])
        })
    }
}

#[inline]
fn flipped<const WORDS: usize>(key: Key<WORDS>, flip: Key<WORDS>) -> Key<WORDS> {
    std::array::from_fn(|word| key[word] ^ flip[word])
}
