//! The processes of a sweep, which move in step: each takes part in every exchange.

use super::Halt;
use super::crew::{Alarm, Watch};

/// Which of how many processes this is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat {
    pub(crate) process: usize,
    pub(crate) processes: usize,
}

impl Seat {
    pub(super) const ALONE: Self = Self { process: 0, processes: 1 };
}

/// A way to the other processes.
pub(crate) trait Peers {
    fn seat(&self) -> Seat;

    /// What is set as soon as another process halts or is lost.
    fn alarm(&self) -> Alarm;

    /// Sends each process its parcel, and gives the parcel that each has sent here. It calls `check` while it waits.
    fn exchange(&mut self, parcels: Vec<Vec<u64>>, check: &dyn Fn() -> Result<(), Halt>)
    -> Result<Vec<Vec<u64>>, Halt>;

    /// Tells the others that this process takes no further part, and why.
    fn leave(&mut self, halt: &Halt);
}

/// The peers, if there are any.
pub(super) struct Team<'a>(pub(super) Option<&'a mut dyn Peers>);

impl Team<'_> {
    pub(super) fn seat(&self) -> Seat {
        self.0.as_ref().map_or(Seat::ALONE, |peers| peers.seat())
    }

    /// Exchanges `parcels`, and says whether any process `has_more` to send.
    pub(super) fn exchange(
        &mut self,
        mut parcels: Vec<Vec<u64>>,
        has_more: bool,
        watch: &Watch,
    ) -> Result<(Vec<Vec<u64>>, bool), Halt> {
        let Some(peers) = &mut self.0 else { return Ok((parcels, has_more)) };
        parcels.iter_mut().for_each(|parcel| parcel.push(has_more.into()));
        let mut parcels = peers.exchange(parcels, &|| watch.check())?;
        let with_more = parcels.iter_mut().filter_map(Vec::pop).filter(|&flag| flag != 0).count();
        Ok((parcels, with_more > 0))
    }

    /// The `number` of each process, in order.
    fn gather(&mut self, number: u64, watch: &Watch) -> Result<Vec<u64>, Halt> {
        Ok(self.exchange(vec![vec![number]; self.seat().processes], false, watch)?.0.concat())
    }

    pub(super) fn sum(&mut self, number: u64, watch: &Watch) -> Result<u64, Halt> {
        if self.0.is_none() { Ok(number) } else { Ok(self.gather(number, watch)?.iter().sum()) }
    }

    pub(super) fn least(&mut self, number: u64, watch: &Watch) -> Result<u64, Halt> {
        if self.0.is_none() { Ok(number) } else { Ok(self.gather(number, watch)?.into_iter().fold(number, u64::min)) }
    }

    pub(super) fn all(&mut self, holds: bool, watch: &Watch) -> Result<bool, Halt> {
        Ok(self.least(holds.into(), watch)? == 1)
    }
}
