//! Compiling in instalments, so that it never costs much more than it can save.
//!
//! Nobody knows at the start whether a search will take a millisecond or an hour, or what compiling its rules will
//! take. So the engine searches, and now and then the compiler gets a share of the time that the engine has taken. It
//! runs on a thread of its own only so that it can be left in mid-work: the two take turns, and never run at once.
//! A search that ends before its code is ready has lost that share. One that goes on loses nothing by the wait but
//! a small multiple of the time that compiling needed. Pausing changes when a model is ready, and never what it is.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use web_time::Instant;

use crate::model::Obstacle;
use crate::search::DeepThread;

/// About what a step of work takes.
const STEP_NANOSECONDS: u64 = 100;
/// The first work never waits. It is counted and not timed, so that small rules compile at the same point on any machine.
const UNTIMED_STEPS: usize = 60_000;

pub(super) fn time_of(steps: usize) -> Duration {
    Duration::from_nanos((steps as u64).saturating_mul(STEP_NANOSECONDS))
}

pub(super) fn steps_in(time: Duration) -> usize {
    usize::try_from(time.as_nanos() / u128::from(STEP_NANOSECONDS)).unwrap_or(usize::MAX)
}

/// What compiling may take beside a search that has taken, or would take, `engine_time` in the engine.
pub(super) fn share_of(engine_time: Duration) -> Duration {
    engine_time.mul_f32(0.35)
}

fn no_room(error: &std::io::Error) -> Obstacle {
    Obstacle::new(format!("there is no memory for compiling: {error}"))
}

/// Does `work` now, with room to recurse.
pub(super) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Obstacle> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let (_leave, builder) = DeepThread::builder().map_err(|error| no_room(&error))?;
    thread::scope(|scope| {
        let worker = builder.spawn_scoped(scope, work);
        let ended = worker.map_err(|error| no_room(&error))?.join();
        Ok(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The steps that one piece of work after another has taken. Clones share the count.
#[derive(Clone, Default)]
pub(super) struct Steps(Arc<AtomicUsize>);

impl Steps {
    pub(super) fn are_timed(&self) -> bool {
        self.0.load(Ordering::Relaxed) > UNTIMED_STEPS
    }
}

enum News<T> {
    /// It waits for at least this much time.
    Paused(Duration),
    Done(T),
}

/// Work that goes on only when it is given time. Dropping it cancels the work.
pub(super) struct Paced<T> {
    grants: Sender<Duration>,
    news: Receiver<News<T>>,
    thread: Option<JoinHandle<()>>,
    /// The least time with which it can go on.
    pub(super) wanted: Duration,
}

impl<T: Send + 'static> Paced<T> {
    /// `work` tells its argument of the steps that come next, and gives up where that says no.
    pub(super) fn new(
        steps_so_far: Steps,
        work: impl FnOnce(&dyn Fn(usize) -> bool) -> T + Send + 'static,
    ) -> Result<Self, Obstacle> {
        let ((grants, granted), (tell, news)) = (mpsc::channel(), mpsc::channel());
        let mut paced = Self { grants, news, thread: None, wanted: Duration::ZERO };
        if cfg!(target_family = "wasm") {
            let _ = tell.send(News::Done(work(&|_| true)));
            return Ok(paced);
        }
        let (leave, builder) = DeepThread::builder().map_err(|error| no_room(&error))?;
        let run = move || {
            let _leave = leave;
            let Ok(first_grant) = granted.recv() else { return };
            let until = Cell::new(Instant::now() + first_grant);
            let is_cancelled = Cell::new(false);
            let proceed = |steps: usize| {
                steps_so_far.0.fetch_add(steps, Ordering::Relaxed);
                let must_wait = steps_so_far.are_timed() && Instant::now() + time_of(steps) > until.get();
                if must_wait && !is_cancelled.get() {
                    let _ = tell.send(News::Paused(time_of(steps)));
                    match granted.recv() {
                        Ok(grant) => until.set(Instant::now() + grant),
                        Err(_) => is_cancelled.set(true),
                    }
                }
                !is_cancelled.get()
            };
            let result = work(&proceed);
            let _ = tell.send(News::Done(result));
        };
        paced.thread = Some(builder.spawn(run).map_err(|error| no_room(&error))?);
        Ok(paced)
    }

    /// Lets the work go on for about `grant`, and gives its result if it ends.
    pub(super) fn resume(&mut self, grant: Duration) -> Option<T> {
        let _ = self.grants.send(grant);
        match self.news.recv() {
            Ok(News::Done(result)) => return Some(result),
            Ok(News::Paused(wanted)) => self.wanted = wanted,
            Err(_) => {
                if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
                    std::panic::resume_unwind(panic);
                }
            }
        }
        None
    }
}
