//! Connects every two processes, and has each prove to the other that it knows the secret.
//!
//! The process with the higher number calls:
//!
//! ```text
//! caller   -> GREETING, its number, the number it is calling, a random challenge
//! listener -> a random challenge
//! caller   -> its terms, and a proof
//! listener -> 0 if that is wrong; or else 1, its terms and a proof
//! ```
//!
//! *Terms* are a hash of the problem and the number of processes. A *proof* is the HMAC-SHA256, under the secret, of
//! all that both have said so far. So the secret is never sent, a recording is of no use for another connection, and
//! a stranger who calls learns nothing but a random number.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use hmac_sha256::{HMAC, Hash};

use super::Membership;
use super::hosts::Host;
use crate::search::Budget;
use crate::search::sweep::{Halt, Trouble};

/// With the version of all that processes say to each other.
const GREETING: &[u8; 16] = b"kdsearch peer 1\n";
/// A process gives up when no other has joined for this long.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// The time for one step of a handshake.
const STEP: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(10);
/// Past this many unfinished handshakes, a new connection is closed. A real peer calls again.
const MOST_HANDSHAKES: usize = 512;
const HANDSHAKE_STACK: usize = 128 << 10;

/// A hash of the problem, and the number of processes.
type Terms = ([u8; 32], u32);

/// What this process says and expects.
struct Credentials {
    process: u32,
    secret: Vec<u8>,
    terms: Terms,
}

/// How a handshake with a process ended, unless it broke off.
enum Outcome {
    Proved(TcpStream, Terms),
    WrongSecret,
}

/// A connection, with all that has been said on it.
struct Dialogue {
    socket: TcpStream,
    said: Vec<u8>,
}

impl Dialogue {
    fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(STEP))?;
        socket.set_write_timeout(Some(STEP))?;
        Ok(Self { socket, said: Vec::new() })
    }

    fn say(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.said.extend(bytes);
        self.socket.write_all(bytes)
    }

    fn hear<const LENGTH: usize>(&mut self) -> io::Result<[u8; LENGTH]> {
        let mut bytes = [0; LENGTH];
        self.socket.read_exact(&mut bytes)?;
        self.said.extend(bytes);
        Ok(bytes)
    }

    fn challenge(&mut self) -> io::Result<()> {
        let mut challenge = [0; 32];
        getrandom::fill(&mut challenge).map_err(|error| io::Error::other(error.to_string()))?;
        self.say(&challenge)
    }

    fn prove(&mut self, own: &Credentials) -> io::Result<()> {
        self.say(&[&own.terms.0[..], &own.terms.1.to_le_bytes()].concat())?;
        self.say(&HMAC::mac(&self.said, &own.secret))
    }

    /// The terms of the other side, if its proof is right.
    fn verify(&mut self, own: &Credentials) -> io::Result<Option<Terms>> {
        let terms = (self.hear()?, u32::from_le_bytes(self.hear()?));
        let said = self.said.clone();
        Ok(HMAC::verify(said, &own.secret, &self.hear()?).then_some(terms))
    }
}

fn call(socket: TcpStream, listener: u32, own: &Credentials) -> io::Result<Outcome> {
    let mut dialogue = Dialogue::new(socket)?;
    dialogue.say(&[&GREETING[..], &own.process.to_le_bytes(), &listener.to_le_bytes()].concat())?;
    dialogue.challenge()?;
    dialogue.hear::<32>()?;
    dialogue.prove(own)?;
    let terms = if dialogue.hear()? == [1] { dialogue.verify(own)? } else { None };
    Ok(terms.map_or(Outcome::WrongSecret, |terms| Outcome::Proved(dialogue.socket, terms)))
}

/// Gives the number that the caller has claimed, with the outcome.
fn answer(socket: TcpStream, own: &Credentials) -> io::Result<(usize, Outcome)> {
    let mut dialogue = Dialogue::new(socket)?;
    let (greeting, caller, called) = (dialogue.hear()?, u32::from_le_bytes(dialogue.hear()?), dialogue.hear()?);
    if greeting != *GREETING || u32::from_le_bytes(called) != own.process || caller <= own.process {
        return Err(io::ErrorKind::InvalidData.into());
    }
    dialogue.hear::<32>()?;
    dialogue.challenge()?;
    let Some(terms) = dialogue.verify(own)? else {
        return dialogue.say(&[0]).map(|()| (caller as usize, Outcome::WrongSecret));
    };
    dialogue.say(&[1])?;
    dialogue.prove(own)?;
    Ok((caller as usize, Outcome::Proved(dialogue.socket, terms)))
}

/// Handshakes run on threads of their own, so that a silent one holds up no other.
struct Handshakes {
    own: Credentials,
    outcomes: mpsc::Sender<(usize, Outcome)>,
    unfinished: AtomicUsize,
}

impl Handshakes {
    /// Where no thread can be started, the peer counts as missing.
    fn spawn(self: &Arc<Self>, work: impl FnOnce(&Self) + Send + 'static) {
        let shared = self.clone();
        let _ = thread::Builder::new().stack_size(HANDSHAKE_STACK).spawn(move || work(&shared));
    }

    fn answer(self: &Arc<Self>, socket: TcpStream) {
        if self.unfinished.load(Relaxed) < MOST_HANDSHAKES {
            self.spawn(move |shared| {
                shared.unfinished.fetch_add(1, Relaxed);
                let _ = answer(socket, &shared.own).map(|outcome| shared.outcomes.send(outcome));
                shared.unfinished.fetch_sub(1, Relaxed);
            });
        }
    }

    /// Calls `process` until it answers, or until `meeting` is dropped.
    fn call(self: &Arc<Self>, process: usize, host: Host, meeting: &Arc<()>) {
        let meeting = Arc::downgrade(meeting);
        self.spawn(move |shared| {
            for address in host.addresses.iter().cycle().take_while(|_| meeting.strong_count() > 0) {
                let socket = TcpStream::connect_timeout(address, STEP);
                match socket.and_then(|socket| call(socket, process as u32, &shared.own)) {
                    Ok(outcome) => return drop(shared.outcomes.send((process, outcome))),
                    Err(_) => thread::sleep(5 * PAUSE),
                }
            }
        });
    }
}

/// A connection to each other process, by number.
pub(super) fn meet(hosts: &[Host], membership: &Membership, budget: &Budget) -> Result<Vec<Option<TcpStream>>, Halt> {
    let process = membership.process;
    let listener = listen(&hosts[process])?;
    let terms = (Hash::hash(membership.problem.as_bytes()), hosts.len() as u32);
    let own = Credentials { process: process as u32, secret: membership.secret.to_vec(), terms };
    let (outcomes, finished) = mpsc::channel();
    let (handshakes, meeting) = (Arc::new(Handshakes { own, outcomes, unfinished: AtomicUsize::new(0) }), Arc::new(()));
    hosts[..process].iter().enumerate().for_each(|(other, host)| handshakes.call(other, host.clone(), &meeting));

    let mut sockets: Vec<Option<TcpStream>> = hosts.iter().map(|_| None).collect();
    let (mut last_arrival, mut doubted) = (Instant::now(), vec![false; hosts.len()]);
    while let Some(missing) = (0..hosts.len()).find(|&other| other != process && sockets[other].is_none()) {
        budget.check()?;
        if last_arrival.elapsed() > LONGEST_WAIT {
            return Err(absence(&hosts[missing], doubted[missing]).into());
        }
        listener.incoming().take(MOST_HANDSHAKES).map_while(Result::ok).for_each(|socket| handshakes.answer(socket));
        match finished.recv_timeout(PAUSE) {
            Ok((other, Outcome::Proved(_, theirs))) if theirs != terms => {
                return Err(disagreement(hosts, other, theirs).into());
            }
            Ok((other, Outcome::Proved(socket, _))) if other < hosts.len() => {
                (sockets[other], last_arrival) = (Some(socket), Instant::now());
            }
            Ok((other, Outcome::WrongSecret)) if other < process => {
                return Err(Trouble::new(format!("{} has another secret", hosts[other].name)).hint(SAME_SECRET).into());
            }
            // Anyone can call and claim a number, so this ends nothing.
            Ok((other, Outcome::WrongSecret)) if other < hosts.len() => doubted[other] = true,
            _ => {}
        }
    }
    Ok(sockets)
}

const SAME_SECRET: &str = "all processes need the same text in KDSEARCH_SECRET";

fn listen(host: &Host) -> Result<TcpListener, Trouble> {
    let listener = TcpListener::bind(&host.addresses[..]).and_then(|bound| bound.set_nonblocking(true).map(|()| bound));
    listener.map_err(|error| {
        let trouble = Trouble::new(format!("cannot listen as {}: {error}", host.name));
        trouble.hint("--process counts the hosts from 0, and that one must be this machine, with a free port")
    })
}

fn absence(host: &Host, is_doubted: bool) -> Trouble {
    let message = format!("{} did not join within {} seconds", host.name, LONGEST_WAIT.as_secs());
    if is_doubted {
        Trouble::new(format!("{message}; a caller in its name had another secret")).hint(SAME_SECRET)
    } else {
        Trouble::new(message).hint("start all processes together, with the same file of hosts and the same kdsearch")
    }
}

fn disagreement(hosts: &[Host], other: usize, (_, processes): Terms) -> Trouble {
    let name = hosts.get(other).map_or_else(|| format!("process {other}"), |host| host.name.clone());
    if processes as usize == hosts.len() {
        let trouble = Trouble::new(format!("{name} has other rules or another start"));
        trouble.hint("all processes need the same rules, the same FROM and the same version of kdsearch")
    } else {
        Trouble::new(format!("{name} has a file of {processes} hosts, and this one has {}", hosts.len()))
    }
}
