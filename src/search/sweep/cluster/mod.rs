//! Several processes as the [`Peers`] of a sweep, on timely dataflow.
//!
//! Each process runs one timely worker, beside the threads that expand its states. The dataflow is a single exchange
//! of parcels, and each round is a timestamp: once timely's frontier has passed it, every parcel of it has arrived.
//!
//! Timely trusts whoever connects, and panics when a connection breaks. So [`meeting`] makes the connections and has
//! each peer prove the secret, and timely sees them only through a [`link`], which turns a loss into a clean ending.

mod hosts;
mod link;
mod meeting;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::{CommsGuard, initialize_networking_from_sockets};
use timely::communication::{Allocator, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::operators::{Exchange, Inspect, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::{Config, Worker};

use super::crew::Alarm;
use super::{Halt, Peers, Seat, Trouble};
use crate::search::Budget;
use link::Links;

/// A worker that waits for parcels looks at the limits this often.
const PATIENCE: Duration = Duration::from_millis(20);

/// What a process needs to join the others.
pub(crate) struct Membership<'a> {
    /// A file with a `host:port` for each process.
    pub(crate) hosts: &'a Path,
    pub(crate) process: usize,
    pub(crate) secret: &'a [u8],
    /// A text that tells this space and start from all others.
    pub(crate) problem: &'a str,
}

/// The process that words are for, the one that they come from, the round, and the words.
type Parcel = (u64, u64, u64, Vec<u64>);
type Input = InputHandle<u64, CapacityContainerBuilder<Vec<Parcel>>>;

/// The fields are dropped in order: the worker lets timely's threads finish, and the guard waits for them.
pub(crate) struct Cluster {
    seat: Seat,
    input: Input,
    probe: ProbeHandle<u64>,
    /// A quicker process may already have sent its parcel of the next round.
    arrived: Rc<RefCell<Vec<Parcel>>>,
    worker: Worker,
    _threads: CommsGuard,
    links: Links,
}

impl Cluster {
    /// Waits for all other processes.
    pub(crate) fn join(membership: &Membership, budget: &Budget) -> Result<Self, Halt> {
        let hosts = hosts::read(membership.hosts, membership.process)?;
        let seat = Seat { process: membership.process, processes: hosts.len() };
        let sockets = meeting::meet(&hosts, membership, budget)?;
        let unstarted = |error| Trouble::new(format!("cannot start the threads that talk to other processes: {error}"));
        let (links, streams) = Links::new(sockets, &hosts).map_err(unstarted)?;
        let hooks = Hooks::default();
        let allocators = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(allocators, streams, seat.process, 1, hooks).map_err(unstarted)?;
        let mut worker = Worker::new(Config::default(), Allocator::Tcp(builders.remove(0).build()), None);

        let (mut input, probe, arrived) = (Input::new(), ProbeHandle::new(), Rc::<RefCell<Vec<Parcel>>>::default());
        let inbox = arrived.clone();
        worker.dataflow::<u64, _, _>(|scope| {
            let exchanged = input.to_stream(scope).exchange(|parcel: &Parcel| parcel.0);
            let delivered = exchanged.inspect_core(move |event| {
                if let Ok((_, parcels)) = event {
                    inbox.borrow_mut().extend_from_slice(parcels);
                }
            });
            delivered.probe_with(&probe);
        });
        Ok(Self { seat, input, probe, arrived, worker, _threads: threads, links })
    }
}

impl Peers for Cluster {
    fn seat(&self) -> Seat {
        self.seat
    }

    fn alarm(&self) -> Alarm {
        self.links.alarm.clone()
    }

    fn exchange(
        &mut self,
        parcels: Vec<Vec<u64>>,
        check: &dyn Fn() -> Result<(), Halt>,
    ) -> Result<Vec<Vec<u64>>, Halt> {
        let round = *self.input.time();
        for (to, words) in (0..).zip(parcels) {
            self.input.send((to, self.seat.process as u64, round, words));
        }
        self.input.advance_to(round + 1);
        while self.probe.less_equal(&round) {
            check()?;
            self.worker.step_or_park(Some(PATIENCE));
        }
        let mut received = vec![Vec::new(); self.seat.processes];
        for (_, from, _, words) in self.arrived.borrow_mut().extract_if(.., |parcel| parcel.2 == round) {
            received[from as usize] = words;
        }
        Ok(received)
    }

    fn leave(&mut self, halt: &Halt) {
        self.links.say_farewell(halt);
    }
}
