//! Breadth-first search of a whole space, for its layers alone: on threads, on disk and across machines.
//!
//! A *layer* is the set of states at one distance. It is the same set in whatever order its states are found, so the
//! work may be split in any way, and only the end of a layer is a point at which all must meet. There are two ways to
//! remember which states have been met:
//!
//! - [`bits`] keeps two bits for every state that there could be, and needs a [`Ranking`].
//! - [`hashed`] keeps the states themselves, split into parts by their hash. A part that outgrows its memory moves to
//!   [`disk`], and the same hash says which of several processes owns a state.
//!
//! How much of a ranked space can be reached is not known beforehand. So [`sweep`] begins with hash tables, and starts
//! again with bits once the tables are an eighth as large as the bits will be, which wastes under 1% of the work.

mod bits;
#[cfg(feature = "cluster")]
mod cluster;
mod crew;
mod disk;
mod hashed;
mod parts;
mod set;
mod team;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

use super::memory::{default_memory, headroom};
use super::store::scramble;
use super::{Budget, Counts, Limit};
#[cfg(feature = "cluster")]
pub(crate) use cluster::{Cluster, Membership};
use crew::Crew;
pub(crate) use team::{Peers, Seat};

/// A packed state.
pub(crate) type Key<const WORDS: usize> = [u64; WORDS];

/// Appends the states that one move leads to.
pub(crate) type Neighbours<'a, const WORDS: usize> = &'a (dyn Fn(&Key<WORDS>, &mut Vec<Key<WORDS>>) + Sync);

/// Takes some states of the layer at a distance. Each state comes once, and the nearest come first.
pub(crate) type Visitor<'a, const WORDS: usize> = &'a mut dyn FnMut(usize, &[Key<WORDS>]) -> Result<(), Halt>;

/// Hears of the work so far and of the distance reached, up to twenty times a second.
pub(crate) type Ticker<'a> = &'a mut dyn FnMut(Counts, usize);

/// Bits that take no more bytes than this are used from the start.
const TRIFLING_BITS: usize = 16 << 20;

/// A space in which every move costs the same, and which threads can share.
pub(crate) struct PureSpace<'a, const WORDS: usize> {
    /// The states at distance 0, of which there is at least one.
    pub(crate) starts: &'a [Key<WORDS>],
    pub(crate) neighbours: Neighbours<'a, WORDS>,
    /// Whether one move undoes any move, also between ranked states that cannot be reached. If in doubt, `false`.
    /// It is asked only where that would save work, so the proof can wait until then.
    pub(crate) is_reversible: &'a (dyn Fn() -> bool + Sync),
}

/// Numbers a set of states that holds the starts and that no move leaves, from 0 and without gaps.
pub(crate) trait Ranking<const WORDS: usize>: Sync {
    fn size(&self) -> u64;

    /// Appends the rank of each key.
    fn rank(&self, keys: &[Key<WORDS>], ranks: &mut Vec<u64>);

    /// Appends the key of each rank.
    fn unrank(&self, ranks: &[u64], keys: &mut Vec<Key<WORDS>>);
}

/// What a sweep may use.
pub(crate) struct Means<'a> {
    pub(crate) budget: &'a Budget,
    pub(crate) threads: usize,
    pub(crate) tick: Ticker<'a>,
}

/// Where states are kept, apart from the memory of this process.
#[derive(Default)]
pub(crate) struct Beyond<'a> {
    /// A folder for the layers, and a text that tells this space and start from all others.
    pub(crate) store: Option<(&'a Path, &'a str)>,
    pub(crate) peers: Option<&'a mut dyn Peers>,
}

/// Why a sweep cannot go on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Halt {
    Limit(Limit),
    Failed(Trouble),
}

/// A failure of a disk or of another process, in words for the user.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trouble {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

impl Trouble {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        Self::Failed(trouble)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Swept<const WORDS: usize> {
    /// The number of states at each distance. After a stop, the last layer may be short.
    pub(crate) layers: Vec<u64>,
    pub(crate) stop: Option<SweepStop<WORDS>>,
    pub(crate) counts: Counts,
}

#[derive(Debug, PartialEq)]
pub(crate) struct SweepStop<const WORDS: usize> {
    pub(crate) limit: Limit,
    /// Every nearer state is in the layers.
    pub(crate) distance: usize,
    /// A state that the search had come to.
    pub(crate) recent: Key<WORDS>,
}

/// A number for a set of starts, which is the same on any machine.
pub(crate) fn fingerprint<const WORDS: usize>(starts: &[Key<WORDS>]) -> u64 {
    let starts: BTreeSet<_> = starts.iter().collect();
    starts.into_iter().flatten().fold(1, |hash, word| scramble(scramble(hash) ^ word))
}

/// Counts the states at each distance from the start, in the memory of this process.
pub(crate) fn sweep<const WORDS: usize>(
    space: &PureSpace<WORDS>,
    ranking: Option<&dyn Ranking<WORDS>>,
    means: Means,
) -> Result<Swept<WORDS>, Trouble> {
    let Means { budget, threads, tick } = means;
    let memory = budget.memory.unwrap_or_else(default_memory);
    let room = headroom().map_or(memory, |room| room.min(memory));
    let sized = ranking.and_then(|ranking| Some((ranking, bits::bytes_needed::<WORDS>(ranking.size())?)));
    let Some((ranking, bytes)) = sized.filter(|&(_, bytes)| bytes <= room) else {
        return hashed::sweep(space, Crew::new(budget, memory, threads, tick), Beyond::default(), None);
    };
    if bytes > TRIFLING_BITS {
        let trial = hashed::sweep(space, Crew::new(budget, bytes / 8, threads, tick), Beyond::default(), None)?;
        if trial.stop.as_ref().is_none_or(|stop| stop.limit != Limit::Memory) {
            return Ok(trial);
        }
    }
    bits::sweep(space, ranking, Crew::new(budget, memory, threads, tick))
}

/// The same with a store, with other processes or with both. Of several processes, the first gets to visit the states.
pub(crate) fn sweep_beyond<const WORDS: usize>(
    space: &PureSpace<WORDS>,
    means: Means,
    beyond: Beyond,
    visitor: Option<Visitor<WORDS>>,
) -> Result<Swept<WORDS>, Trouble> {
    let memory = means.budget.memory.unwrap_or_else(default_memory);
    // A store is there so that memory need not run out, whatever was asked for.
    let memory = headroom().map_or(memory, |room| memory.min(room / 4 * 3));
    hashed::sweep(space, Crew::new(means.budget, memory, means.threads, means.tick), beyond, visitor)
}
