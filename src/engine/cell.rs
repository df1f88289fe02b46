//! The machine word: a constant, or a pointer to more cells.

use crate::term::Atom;

/// A tagged word. Every word of a heap is one, so terms are moved and compared without knowing their layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cell(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// Points at a cell; at itself, for an unbound variable.
    Reference,
    /// Points at a functor, which its arguments follow.
    Structure,
    /// Points at a head and a tail.
    List,
    /// A number that needs all 64 bits: laid out as a structure whose arguments are its two halves.
    Boxed,
    Integer,
    Atom,
    /// A string, interned as atoms are.
    Text,
    Functor,
}

const TAG_BITS: u32 = 3;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const LEVEL_SHIFT: u32 = 32 + TAG_BITS;

impl Cell {
    pub(crate) const NIL: Self = Self::atom(Atom::NIL);
    pub(crate) const TRUE: Self = Self::atom(Atom::TRUE);
    pub(crate) const CONS: Self = Self::functor(Atom::CONS, 2);
    /// The key of a variable, which matches every key.
    pub(crate) const ANY: Self = Self(0);
    pub(crate) const FLOAT_BOX: Self = Self::functor(Atom::SLASH, 2);
    pub(crate) const INTEGER_BOX: Self = Self::functor(Atom::PLUS, 2);
    /// The functor that stands just before an attributed variable.
    pub(crate) const ATTRIBUTED: Self = Self::functor(Atom::ATTRIBUTED, 4);
    pub(crate) const MAX_ARITY: usize = (1 << 28) - 1;

    #[inline(always)]
    pub(crate) const fn pointer(tag: Tag, address: usize) -> Self {
        Self((address as u64) << TAG_BITS | tag as u64)
    }

    #[inline(always)]
    pub(crate) const fn reference(address: usize) -> Self {
        Self::pointer(Tag::Reference, address)
    }

    /// An integer that is known to fit in 61 bits.
    #[inline(always)]
    pub(crate) const fn small(value: i64) -> Self {
        Self((value as u64) << TAG_BITS | Tag::Integer as u64)
    }

    pub(crate) const fn count(value: usize) -> Self {
        Self::small(value as i64)
    }

    /// A number of choice points, for a cut. It is an atom with bits that no atom has, so that it can be found again.
    #[inline(always)]
    pub(crate) const fn level(choices: usize) -> Self {
        Self((choices as u64 + 1) << LEVEL_SHIFT | Tag::Atom as u64)
    }

    pub(crate) const fn is_level(self) -> bool {
        self.is(Tag::Atom) && self.0 >> LEVEL_SHIFT != 0
    }

    #[inline(always)]
    pub(crate) const fn as_level(self) -> usize {
        ((self.0 >> LEVEL_SHIFT) as usize).wrapping_sub(1)
    }

    #[inline(always)]
    pub(crate) fn integer(value: i64) -> Option<Self> {
        value.checked_mul(1 << TAG_BITS).map(|shifted| Self(shifted as u64 | Tag::Integer as u64))
    }

    pub(crate) const fn atom(name: Atom) -> Self {
        Self::pointer(Tag::Atom, name.index() as usize)
    }

    pub(crate) const fn text(content: Atom) -> Self {
        Self::pointer(Tag::Text, content.index() as usize)
    }

    pub(crate) const fn functor(name: Atom, arity: usize) -> Self {
        Self(((arity as u64) << 32 | name.index() as u64) << TAG_BITS | Tag::Functor as u64)
    }

    #[inline(always)]
    pub(crate) const fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Reference,
            1 => Tag::Structure,
            2 => Tag::List,
            3 => Tag::Boxed,
            4 => Tag::Integer,
            5 => Tag::Atom,
            6 => Tag::Text,
            _ => Tag::Functor,
        }
    }

    #[inline(always)]
    pub(crate) const fn is(self, tag: Tag) -> bool {
        self.0 & TAG_MASK == tag as u64
    }

    #[inline(always)]
    pub(crate) const fn is_pointer(self) -> bool {
        self.0 & TAG_MASK < Tag::Integer as u64
    }

    pub(crate) const fn is_compound(self) -> bool {
        self.is(Tag::Structure) || self.is(Tag::List)
    }

    #[inline(always)]
    pub(crate) const fn address(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    /// All but the tag, which may be more than a `usize` holds.
    #[inline(always)]
    pub(crate) const fn payload(self) -> u64 {
        self.0 >> TAG_BITS
    }

    /// A pointer of the same kind to another address.
    #[inline(always)]
    pub(crate) const fn moved_to(self, address: usize) -> Self {
        Self((address as u64) << TAG_BITS | self.0 & TAG_MASK)
    }

    /// This cell, after the block that it points into has moved up by `distance`.
    #[inline(always)]
    pub(crate) const fn shifted(self, distance: usize) -> Self {
        if self.is_pointer() { Self(self.0 + ((distance as u64) << TAG_BITS)) } else { self }
    }

    #[inline(always)]
    pub(crate) const fn as_small(self) -> Option<i64> {
        if self.is(Tag::Integer) { Some(self.0 as i64 >> TAG_BITS) } else { None }
    }

    pub(crate) const fn as_atom(self) -> Option<Atom> {
        if self.is(Tag::Atom) { Some(self.name()) } else { None }
    }

    /// The name in an atom, a string or a functor.
    pub(crate) const fn name(self) -> Atom {
        Atom::from_index((self.0 >> TAG_BITS) as u32)
    }

    #[inline(always)]
    pub(crate) const fn arity(self) -> usize {
        (self.0 >> (32 + TAG_BITS)) as usize
    }

    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    /// Adds this cell to a hash, whose high bits are the well mixed ones.
    #[inline(always)]
    pub(crate) const fn mixed_into(self, hash: u64) -> u64 {
        (hash.rotate_left(29) ^ self.0).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    /// Follows references through `cells`, to a value or an unbound variable.
    #[inline(always)]
    pub(crate) fn resolve(mut self, cells: &[Self]) -> Self {
        while self.is(Tag::Reference) {
            let next = cells[self.address()];
            if next == self {
                break;
            }
            self = next;
        }
        self
    }

    /// The addresses of the cells that a structure, list or boxed number points at.
    #[inline(always)]
    pub(crate) fn block(self, cells: &[Self]) -> std::ops::Range<usize> {
        let start = self.address();
        start..start + if self.is(Tag::List) { 2 } else { 1 + cells[start].arity() }
    }

    /// What two resolved cells must share in order to unify, unless one of them gives [`Cell::ANY`].
    #[inline(always)]
    pub(crate) fn key(self, cells: &[Self]) -> Self {
        if self.is(Tag::List) {
            Self::CONS
        } else if !self.is_pointer() {
            self
        } else if self.is(Tag::Reference) {
            Self::ANY
        } else {
            cells[self.address()]
        }
    }

    #[inline(always)]
    pub(crate) fn admits(self, key: Self) -> bool {
        self == key || self == Self::ANY || key == Self::ANY
    }
}
