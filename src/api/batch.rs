//! Many queries on one set of rules, spread over the cores and answered in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Limits;
use crate::search::{default_memory, usable_threads};

/// How far the workers may run ahead of a slow reader.
const BACKLOG: usize = 1024;

/// The replies of a running batch. Dropping them ends it, once the queries in hand are answered.
pub(crate) struct Replies<'a, Reply> {
    /// Answers the next query, where no thread could be started to do so.
    answer_here: Option<&'a dyn Fn() -> Option<(usize, Reply)>>,
    receiver: Receiver<(usize, Reply)>,
    /// Those that wait for an earlier one.
    early: BTreeMap<usize, Reply>,
    given: usize,
}

impl<Reply> Replies<'_, Reply> {
    /// The next replies in order, of which there may be none after `patience`. `None` once all work has ended.
    pub(crate) fn wait(&mut self, patience: Duration) -> Option<Vec<Reply>> {
        let received = match self.answer_here {
            Some(answer_next) => answer_next().ok_or(RecvTimeoutError::Disconnected),
            None => self.receiver.recv_timeout(patience),
        };
        match received {
            Ok((index, reply)) => drop(self.early.insert(index, reply)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        let ready: Vec<_> = (self.given..).map_while(|index| self.early.remove(&index)).collect();
        self.given += ready.len();
        Some(ready)
    }

    /// How many queries have been answered, in whatever order.
    pub(crate) fn answered(&self) -> usize {
        self.given + self.early.len()
    }
}

/// The threads that each of so many queries may use, where there are fewer queries than threads.
pub(crate) fn threads_of_a_query(threads: Option<NonZeroUsize>, queries: usize) -> NonZeroUsize {
    NonZeroUsize::new(usable_threads(threads) / queries.max(1)).unwrap_or(NonZeroUsize::MIN)
}

/// Calls `answer` for each query with a thread's share of `limits`, while `read` takes the replies on this thread.
pub(crate) fn batch<Query: Sync, Reply: Send, T>(
    queries: &[Query],
    threads: Option<NonZeroUsize>,
    limits: &Limits,
    answer: impl Fn(&Query, &Limits) -> Reply + Sync,
    read: impl FnOnce(Replies<Reply>) -> T,
) -> T {
    let threads = usable_threads(threads).min(queries.len()).max(1);
    let budget = limits.budget();
    let share = limits.clone().max_memory(budget.memory.unwrap_or_else(default_memory) / threads);

    let next = AtomicUsize::new(0);
    let answer_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        queries.get(index).filter(|_| !budget.is_interrupted()).map(|query| (index, answer(query, &share)))
    };
    // Even one worker is a second thread, beside the reader.
    let workers = if usable_threads(NonZeroUsize::new(2)) == 2 { threads } else { 0 };
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    thread::scope(|scope| {
        let start = |_| {
            let (sender, answer_next) = (sender.clone(), &answer_next);
            let work = move || std::iter::from_fn(answer_next).try_for_each(|reply| sender.send(reply)).is_ok();
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let started = (0..workers).map_while(start).count();
        drop(sender);
        let answer_here = (started == 0).then_some(&answer_next as _);
        read(Replies { answer_here, receiver, early: BTreeMap::new(), given: 0 })
    })
}
