//! Many queries on one set of rules, spread over the cores and answered in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Limits;
use crate::problem::Fault;
use crate::search::default_memory;
use crate::syntax::Diagnostic;

/// How far the workers may run ahead of a slow reader.
const BACKLOG: usize = 1024;

/// The replies of a running batch. Dropping them ends it, once the queries in hand are answered.
pub(crate) struct Replies<Reply> {
    receiver: Receiver<(usize, Reply)>,
    /// Those that wait for an earlier one.
    early: BTreeMap<usize, Reply>,
    given: usize,
}

impl<Reply> Replies<Reply> {
    /// The next replies in order, of which there may be none after `patience`. `None` once all work has ended.
    pub(crate) fn wait(&mut self, patience: Duration) -> Option<Vec<Reply>> {
        match self.receiver.recv_timeout(patience) {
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

/// Calls `answer` for each query with a thread's share of `limits`, while `read` takes the replies on this thread.
pub(crate) fn batch<Query: Sync, Reply: Send, T>(
    queries: &[Query],
    threads: Option<NonZeroUsize>,
    limits: &Limits,
    answer: impl Fn(&Query, &Limits) -> Reply + Sync,
    read: impl FnOnce(Replies<Reply>) -> T,
) -> Result<T, Fault> {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let threads = threads.min(queries.len()).max(1);
    let budget = limits.budget();
    let share = limits.clone().max_memory(budget.memory.unwrap_or_else(default_memory) / threads);

    let next = AtomicUsize::new(0);
    let work = |sender: mpsc::SyncSender<(usize, Reply)>| {
        while !budget.is_interrupted() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if queries.get(index).is_none_or(|query| sender.send((index, answer(query, &share))).is_err()) {
                break;
            }
        }
    };
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    thread::scope(|scope| {
        for started in 0..threads {
            let (sender, work) = (sender.clone(), &work);
            match thread::Builder::new().spawn_scoped(scope, move || work(sender)) {
                Err(error) if started == 0 => {
                    return Err(Diagnostic::error(format!("cannot start a thread: {error}")).into());
                }
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(sender);
        Ok(read(Replies { receiver, early: BTreeMap::new(), given: 0 }))
    })
}
