//! How states are packed into keys of a few words: a tag for the shape, then a field for each slot.

mod boxing;
pub(crate) mod collections;
mod domain;
mod framing;
mod guess;
mod marker;
mod resizing;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::boxes::Boxes;
use super::shape::{self, Token};
use crate::term::{Atom, Term};
pub(crate) use collections::Collections;
pub(crate) use domain::Domain;
pub(crate) use guess::Samples;
pub(crate) use marker::Marker;

/// The most words in a key.
pub(crate) const WIDEST: usize = 8;
/// The most nodes in a state that is packed.
const LARGEST_STATE: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    domain: usize,
    pub(crate) word: usize,
    pub(crate) shift: u32,
    pub(crate) bits: u32,
}

impl Field {
    pub(crate) fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// The code that this field holds in `key`.
    #[inline]
    pub(crate) fn code(self, key: &[u64]) -> i64 {
        (key[self.word] >> self.shift & self.mask()) as i64
    }
}

/// Where slots stand, with each chain of one functor, such as a list, counted as one place: the class of the
/// enclosing term, its functor, and the position in it.
#[derive(Clone, Debug, Default)]
struct Classes(IndexSet<(usize, Atom, usize), FxBuildHasher>);

impl Classes {
    const ROOT: usize = usize::MAX;

    fn of_slots(&mut self, shape: &[Token]) -> Vec<usize> {
        let classes = self.of_tokens(shape).into_iter().zip(shape);
        classes.filter(|(_, token)| **token == Token::Slot).map(|(class, _)| class).collect()
    }

    fn of_tokens(&mut self, shape: &[Token]) -> Vec<usize> {
        let (mut pending, mut classes) = (vec![(Self::ROOT, Atom::NIL, 0)], Vec::new());
        for token in shape {
            let place @ (outer, outer_name, _) = pending.pop().expect("each token has a place");
            let own = self.0.insert_full(place).0;
            classes.push(own);
            if let Token::Compound(name, arity) = *token {
                let class = if name == outer_name { outer } else { own };
                pending.extend((0..arity).rev().map(|position| (class, name, position)));
            }
        }
        classes
    }
}

/// A guess from samples, which every packing checks.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    domains: Vec<Domain>,
    classes: Classes,
    /// The domain of each class, for shapes that are first met during the search.
    class_domains: Vec<Option<usize>>,
    /// A shape's tag is its index.
    shapes: IndexMap<Vec<Token>, Vec<Field>, FxBuildHasher>,
    /// None where there is one shape and no room for another.
    tag_bits: u32,
    words: usize,
    /// The words of some sample states of each shape.
    samples: Arc<FxHashMap<Vec<Token>, Vec<Vec<i64>>>>,
    /// Sets of slots that never hold the same value, as the tiles of a puzzle do not. Only for a single shape.
    pub(crate) distinct: Vec<Vec<usize>>,
    /// Slots that say where among some distinct ones a code stands.
    pub(crate) marker: Option<Marker>,
    pub(crate) boxes: Boxes,
    /// Their domains are the last, and so are their slots in every shape.
    pub(crate) collections: Collections,
}

impl Layout {
    /// The words in a key: 1, 2, 4 or 8.
    pub(crate) fn words(&self) -> usize {
        self.words
    }

    /// A number that changes when a guess is withdrawn, after which rules that were derived before must not be used.
    pub(crate) fn assumptions(&self) -> usize {
        self.distinct.len() + usize::from(self.marker.is_some())
    }

    /// Whether the slots may hold the same values as in `other`.
    pub(crate) fn has_domains_of(&self, other: &Self) -> bool {
        self.domains == other.domains
    }

    /// How many shapes have a tag so far.
    pub(crate) fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// The bits of a key's first word that hold its tag.
    pub(crate) fn tag_bits(&self) -> u32 {
        self.tag_bits
    }

    /// A bound above every key, where keys are one short word.
    pub(crate) fn dense_size(&self) -> Option<usize> {
        let (_, fields) = self.shapes.first().filter(|_| self.tag_bits == 0 && self.words == 1)?;
        let bits: u32 = fields.iter().map(|field| field.bits).sum();
        (bits < usize::BITS).then(|| 1 << bits)
    }

    #[inline]
    pub(crate) fn tag(&self, key: &[u64]) -> usize {
        (key[0] & self.foreign_tag()) as usize
    }

    #[inline]
    fn foreign_tag(&self) -> u64 {
        (1 << self.tag_bits) - 1
    }

    /// The first word of the key for a state that is kept elsewhere under `number`, if the layout has tags.
    pub(crate) fn foreign_key(&self, number: usize) -> Option<u64> {
        (self.tag_bits > 0).then(|| (number as u64) << self.tag_bits | self.foreign_tag())
    }

    /// The inverse of [`Layout::foreign_key`].
    pub(crate) fn foreign_number(&self, key: &[u64]) -> Option<usize> {
        (self.tag_bits > 0 && self.tag(key) as u64 == self.foreign_tag()).then(|| (key[0] >> self.tag_bits) as usize)
    }

    /// The key for `state`, if it fits and its shape has a tag.
    pub(crate) fn pack<const WORDS: usize>(&self, state: &Term) -> Option<[u64; WORDS]> {
        let (shape, words) = self.take_apart(state)?;
        self.pack_words(self.shapes.get_index_of(&shape)?, &words)
    }

    /// The same, giving a new shape a tag where there is room. The answer for a state never changes.
    pub(crate) fn pack_admitting<const WORDS: usize>(&mut self, state: &Term) -> Option<[u64; WORDS]> {
        let (shape, words) = self.take_apart(state)?;
        let tag = self.admit(shape)?;
        self.pack_words(tag, &words)
    }

    fn take_apart(&self, state: &Term) -> Option<(Vec<Token>, Vec<i64>)> {
        let (shape, mut words) = self.boxes.take_apart(&self.collections.frame(state)?, LARGEST_STATE)?;
        words.extend(self.collections.encode(state)?);
        Some((shape, words))
    }

    fn pack_words<const WORDS: usize>(&self, tag: usize, words: &[i64]) -> Option<[u64; WORDS]> {
        let codes = self.shapes[tag].iter().zip(words).map(|(field, &word)| self.domain(field).code(word));
        let codes: Vec<i64> = codes.collect::<Option<_>>()?;
        self.keeps_invariants(&codes).then(|| self.key(tag, &codes))
    }

    /// Whether a state with these codes is one that the rules may assume.
    fn keeps_invariants(&self, codes: &[i64]) -> bool {
        self.distinct.iter().all(|slots| are_distinct(slots, codes))
            && self.marker.as_ref().is_none_or(|marker| marker.holds(codes))
    }

    /// The key of the state with this tag and a code for each field. `WORDS` is at least [`Layout::words`].
    pub(crate) fn key<const WORDS: usize>(&self, tag: usize, codes: &[i64]) -> [u64; WORDS] {
        let mut key = [0; WORDS];
        key[0] = tag as u64;
        for (field, &code) in self.shapes[tag].iter().zip(codes) {
            key[field.word] |= (code as u64) << field.shift;
        }
        key
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Term {
        let (shape, fields) = self.shape(self.tag(key));
        let frame_fields = fields.iter().take(shape::slot_count(shape));
        let slots = frame_fields.map(|field| self.boxes.term(self.domain(field).word(field.code(key))));
        let frame = shape::assemble(shape, slots.collect(), Term::clone, Term::compound);
        self.collections.fill(frame, &fields.iter().map(|field| field.code(key)).collect::<Vec<_>>())
    }

    /// The tokens of a frame, and the fields of its slots and then of those of the collections.
    pub(crate) fn shape(&self, tag: usize) -> (&[Token], &[Field]) {
        let (shape, fields) = self.shapes.get_index(tag).expect("tags come from this layout");
        (shape, fields)
    }

    /// The codes of some states with this tag, if there were any among the samples.
    pub(crate) fn samples(&self, tag: usize) -> Option<Vec<Vec<i64>>> {
        let (shape, fields) = self.shape(tag);
        let codes =
            |words: &Vec<i64>| fields.iter().zip(words).map(|(field, &word)| self.domain(field).code(word)).collect();
        self.samples.get(shape).filter(|_| self.collections.is_empty())?.iter().map(codes).collect()
    }

    pub(crate) fn domain(&self, field: &Field) -> &Domain {
        &self.domains[field.domain]
    }

    /// The tag of `shape`, which gets one if it is new and fits.
    pub(crate) fn admit(&mut self, shape: Vec<Token>) -> Option<usize> {
        if let Some(tag) = self.shapes.get_index_of(&shape) {
            return Some(tag);
        }
        if self.shapes.len() as u64 >= self.foreign_tag() || shape.len() > LARGEST_STATE {
            return None;
        }
        let classes = self.classes.of_slots(&shape);
        let mut domains: Vec<usize> =
            classes.into_iter().map(|class| *self.class_domains.get(class)?).collect::<Option<_>>()?;
        domains.extend(self.domains.len() - self.collections.domains().len()..self.domains.len());
        let (fields, words) = place_fields(&domains, &self.domains, self.tag_bits);
        (words <= self.words).then(|| self.shapes.insert_full(shape, fields).0)
    }
}

/// Fields for slots of the given domains, none across two words, and the words they take.
fn place_fields(slots: &[usize], domains: &[Domain], tag_bits: u32) -> (Vec<Field>, usize) {
    let (mut word, mut used) = (0, tag_bits);
    let place = |&domain: &usize| {
        let bits = domains[domain].bits();
        if used + bits > u64::BITS {
            (word, used) = (word + 1, 0);
        }
        used += bits;
        Field { domain, word, shift: if bits == 0 { 0 } else { used - bits }, bits }
    };
    (slots.iter().map(place).collect(), word + 1)
}

fn are_distinct(slots: &[usize], words: &[i64]) -> bool {
    let mut held: Vec<i64> = slots.iter().map(|&slot| words[slot]).collect();
    held.sort_unstable();
    held.windows(2).all(|pair| pair[0] != pair[1])
}
