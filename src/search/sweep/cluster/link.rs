//! A connection as timely may see it: one that never fails.
//!
//! Timely's bytes travel in frames, each a length and that many bytes. An empty frame is a heartbeat, so a machine that
//! has frozen or been cut off is noticed as surely as a process that has ended. A farewell is a frame that says why a
//! process halts. After a farewell, an error or a long silence, a link sets the alarm, discards what is written to it,
//! and gives its reader the message with which a timely peer ends cleanly.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::hosts::Host;
use crate::search::Limit;
use crate::search::sweep::crew::Alarm;
use crate::search::sweep::{Halt, Trouble};

const HEARTBEAT: Duration = Duration::from_millis(500);
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// A peer may be waiting for others to join, and sends no heartbeat before they have.
const FIRST_SILENCE: Duration = Duration::from_secs(15);
const LONGEST_FRAME: usize = 1 << 20;
/// Set in the length of a farewell.
const FAREWELL: u32 = 1 << 31;
/// A farewell begins with a place in this list, or else with [`FAILED`] and a message.
const LIMITS: [Limit; 4] = [Limit::Expanded, Limit::Time, Limit::Memory, Limit::Interrupt];
const FAILED: u8 = 0xFF;

/// What all handles of one connection share.
struct Connection {
    socket: TcpStream,
    /// Held while a frame is written.
    writing: Mutex<()>,
    /// Set once nothing more is to be written.
    is_mute: AtomicBool,
    peer: String,
    alarm: Alarm,
}

impl Connection {
    fn send(&self, flags: u32, bytes: &[u8]) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let frame = [&(flags | bytes.len() as u32).to_le_bytes(), bytes].concat();
        // The reader sets the alarm, since it may yet find a farewell that says more than this error.
        if !self.is_mute.load(Relaxed) && ((&self.socket).write_all(&frame).is_err() || flags == FAREWELL) {
            self.is_mute.store(true, Relaxed);
            let _ = self.socket.shutdown(Shutdown::Write);
        }
    }

    /// Appends the bytes of the next frame.
    fn receive(&self, bytes: &mut Vec<u8>) -> Result<(), Halt> {
        let (mut length, first) = ([0; 4], bytes.len());
        (&self.socket).read_exact(&mut length).map_err(|error| self.loss(&error))?;
        let length = u32::from_le_bytes(length);
        if (length & !FAREWELL) as usize > LONGEST_FRAME {
            return Err(self.loss(&io::ErrorKind::InvalidData.into()));
        }
        bytes.resize(first + (length & !FAREWELL) as usize, 0);
        (&self.socket).read_exact(&mut bytes[first..]).map_err(|error| self.loss(&error))?;
        if length & FAREWELL == 0 {
            return Ok(());
        }
        let (&reason, message) = bytes[first..].split_first().unwrap_or((&FAILED, &[]));
        let failure = || Trouble::new(format!("{} has ended: {}", self.peer, String::from_utf8_lossy(message)));
        Err(LIMITS.get(usize::from(reason)).map_or_else(|| failure().into(), |&limit| limit.into()))
    }

    fn loss(&self, error: &io::Error) -> Halt {
        let reason = match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => "it has stopped answering".to_owned(),
            io::ErrorKind::UnexpectedEof => "its connection has closed".to_owned(),
            _ => error.to_string(),
        };
        let trouble = Trouble::new(format!("{} is lost: {reason}", self.peer));
        trouble.hint("with --store, start all processes again and they go on from the last whole layer").into()
    }
}

/// A handle for timely, which reads on one and writes on another.
pub(super) struct Link {
    connection: Arc<Connection>,
    /// Received bytes. Those in `ready` end with a whole message, and timely has not yet read them.
    bytes: Vec<u8>,
    ready: std::ops::Range<usize>,
    has_heard: bool,
    has_ended: bool,
}

impl Link {
    fn new(connection: Arc<Connection>) -> Self {
        Self { connection, bytes: Vec::new(), ready: 0..0, has_heard: false, has_ended: false }
    }

    /// Waits for a whole message. Timely could make nothing of a part of one with an ending after it.
    fn await_message(&mut self) {
        self.bytes.drain(..self.ready.end);
        let header = loop {
            if let Some(header) = MessageHeader::try_read(&self.bytes) {
                break header;
            }
            if let Err(halt) = self.connection.receive(&mut self.bytes) {
                self.connection.alarm.get_or_init(|| halt);
                // This frees a writer that waits for a peer which no longer reads.
                let _ = self.connection.socket.shutdown(Shutdown::Both);
                let ending =
                    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };
                self.bytes = vec![0; ending.header_bytes()];
            } else if !std::mem::replace(&mut self.has_heard, true) {
                let _ = self.connection.socket.set_read_timeout(Some(LONGEST_SILENCE));
            }
        };
        (self.ready, self.has_ended) = (0..header.required_bytes(), header.length == 0);
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() && !self.has_ended {
            self.await_message();
        }
        let length = (&self.bytes[self.ready.clone()]).read(buffer)?;
        self.ready.start += length;
        Ok(length)
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let frame = &bytes[..bytes.len().min(LONGEST_FRAME)];
        self.connection.send(0, frame);
        Ok(frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(self.connection.clone()))
    }

    /// Timely asks only for what a link already is.
    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// Timely has written its own ending, so a heartbeat would only lie unread, and make the peer's close a reset.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        self.connection.is_mute.store(true, Relaxed);
        Ok(())
    }
}

/// The connections to all peers, whose hearts beat until this is dropped.
pub(super) struct Links {
    pub(super) alarm: Alarm,
    /// Each with the sender whose dropping ends its heartbeat.
    connections: Vec<(Arc<Connection>, mpsc::Sender<()>)>,
}

impl Links {
    /// Gives also a link for each of `sockets`.
    pub(super) fn new(sockets: Vec<Option<TcpStream>>, hosts: &[Host]) -> io::Result<(Self, Vec<Option<Link>>)> {
        let mut links = Self { alarm: Alarm::default(), connections: Vec::new() };
        let link =
            |(socket, host): (Option<TcpStream>, &Host)| socket.map(|socket| links.add(socket, host)).transpose();
        let streams = sockets.into_iter().zip(hosts).map(link).collect::<io::Result<_>>()?;
        Ok((links, streams))
    }

    fn add(&mut self, socket: TcpStream, host: &Host) -> io::Result<Link> {
        socket.set_read_timeout(Some(FIRST_SILENCE))?;
        socket.set_write_timeout(Some(FIRST_SILENCE))?;
        let (writing, is_mute, peer, alarm) = (Mutex::new(()), false.into(), host.name.clone(), self.alarm.clone());
        let connection = Arc::new(Connection { socket, writing, is_mute, peer, alarm });
        let (beating, (alive, pulse)) = (connection.clone(), mpsc::channel());
        // A thread for each peer, so that one which does not read silences no other.
        thread::Builder::new().spawn(move || {
            while pulse.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                beating.send(0, &[]);
            }
        })?;
        self.connections.push((connection.clone(), alive));
        Ok(Link::new(connection))
    }

    pub(super) fn say_farewell(&self, halt: &Halt) {
        let farewell = match halt {
            Halt::Limit(limit) => {
                vec![LIMITS.iter().position(|known| known == limit).map_or(FAILED, |place| place as u8)]
            }
            Halt::Failed(trouble) => [&[FAILED], trouble.message.as_bytes()].concat(),
        };
        self.connections.iter().for_each(|(connection, _)| connection.send(FAREWELL, &farewell));
    }
}
