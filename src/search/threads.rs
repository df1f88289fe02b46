//! How many threads a search may use, and running work on them.

use std::io;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::memory::address_space;

/// The addresses that the C library sets aside for a thread's heap, for which it first needs twice as many. Where it
/// cannot have them, it maps a page for each allocation until the process aborts.
const HEAP: usize = 64 << 20;
const STACK: usize = 2 << 20;
/// The stack for work that recurses deeply, which is compiling. It is only reserved, and little of it is touched.
const DEEP_STACK: usize = 192 << 20;
const MOST_THREADS: usize = 1024;

/// As many threads as are `wanted`, or else one for each core. Under `ulimit -v` they take at most a third of what the
/// compiler leaves, or a search would stop for memory with next to none in use.
pub(crate) fn usable_threads(wanted: Option<NonZeroUsize>) -> usize {
    // Asked once, since the heap of a thread that has ended goes to the next.
    static AFFORDABLE: LazyLock<usize> = LazyLock::new(|| affordable(address_space()));
    let wanted = wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    if wanted == 1 { 1 } else { wanted.min(*AFFORDABLE) }
}

fn affordable(address_space: Option<usize>) -> usize {
    let share = address_space.map_or(usize::MAX, |bytes| bytes.saturating_sub(DEEP_STACK + 2 * HEAP) / 3);
    (1 + share / (STACK + HEAP)).min(MOST_THREADS)
}

/// Leave to run one thread with a deep stack, to be dropped when that ends.
pub(crate) struct DeepThread(());

static DEEP_THREADS: AtomicUsize = AtomicUsize::new(0);

impl DeepThread {
    /// Refuses where `ulimit -v` would let the thread start, but not go on.
    pub(crate) fn builder() -> io::Result<(Self, thread::Builder)> {
        // As many heaps as this have been made for such threads, and are used again.
        static MOST_AT_ONCE: AtomicUsize = AtomicUsize::new(0);
        let (leave, running) = (Self(()), DEEP_THREADS.fetch_add(1, Relaxed) + 1);
        let needed = DEEP_STACK + if running > MOST_AT_ONCE.load(Relaxed) { 2 * HEAP } else { HEAP / 4 };
        if address_space().is_some_and(|bytes| bytes < needed) {
            return Err(io::Error::other("`ulimit -v` leaves too little"));
        }
        MOST_AT_ONCE.fetch_max(running, Relaxed);
        Ok((leave, thread::Builder::new().stack_size(DEEP_STACK)))
    }
}

impl Drop for DeepThread {
    fn drop(&mut self) {
        DEEP_THREADS.fetch_sub(1, Relaxed);
    }
}

/// Runs `own` on this thread with the first of `scratches`, and `helper` on a new thread with each of the others.
///
/// Where a thread cannot be started, its scratch is left alone. So the work must come from a queue that all share.
pub(crate) fn on_threads<Scratch: Send, T>(
    scratches: &mut [Scratch],
    helper: impl Fn(&mut Scratch) + Sync,
    own: impl FnOnce(&mut Scratch) -> T,
) -> T {
    let (first, others) = scratches.split_first_mut().expect("there is a scratch for this thread");
    if others.is_empty() {
        return own(first);
    }
    thread::scope(|scope| {
        for scratch in others {
            let helper = &helper;
            if thread::Builder::new().spawn_scoped(scope, move || helper(scratch)).is_err() {
                break;
            }
        }
        own(first)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_addresses_leaves_fewer_threads_but_always_one() {
        assert_eq!([0, 400 << 20, 1000 << 20].map(|bytes| affordable(Some(bytes))), [1, 1, 4]);
        assert_eq!(affordable(None), MOST_THREADS);
    }

    #[test]
    fn each_scratch_has_a_thread_of_its_own() {
        let mut seen = [None; 3];
        let note = |seen: &mut Option<thread::ThreadId>| *seen = Some(thread::current().id());
        on_threads(&mut seen, note, note);
        assert_eq!(seen[0], Some(thread::current().id()));
        assert!(seen[1].is_some() && seen[2].is_some() && seen[1] != seen[2] && !seen[1..].contains(&seen[0]));
    }
}
