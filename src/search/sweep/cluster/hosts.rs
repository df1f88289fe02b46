//! The file of hosts: a `host:port` for each process, one to a line. Blank lines and `#` comments do not count.

use std::fs::File;
use std::io::Read;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::Path;

use crate::search::sweep::Trouble;

const MOST_PROCESSES: usize = 256;
const LONGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(super) struct Host {
    /// For messages, such as `process 1 (north:7000)`.
    pub(super) name: String,
    /// A name may have several, and its process listens on the first that it can.
    pub(super) addresses: Vec<SocketAddr>,
}

/// The hosts of `file`, among which must be `process`.
pub(super) fn read(file: &Path, process: usize) -> Result<Vec<Host>, Trouble> {
    let (mut text, name) = (String::new(), file.display());
    let read = File::open(file).and_then(|file| file.take(LONGEST_FILE + 1).read_to_string(&mut text));
    if read.map_err(|error| Trouble::new(format!("cannot read {name}: {error}")))? as u64 > LONGEST_FILE {
        return Err(Trouble::new(format!("{name} is too large for a file of hosts")));
    }
    let lines =
        text.trim_start_matches('\u{feff}').lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let lines: Vec<(usize, &str)> = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).collect();
    match lines.len() {
        0 => return Err(Trouble::new(format!("{name} names no hosts")).hint("give a `host:port` to a line")),
        count if count > MOST_PROCESSES => {
            return Err(Trouble::new(format!("{name} names {count} hosts, and the most is {MOST_PROCESSES}")));
        }
        count if process >= count => {
            return Err(Trouble::new(format!(
                "there is no process {process}: {name} names processes 0 to {}",
                count - 1
            )));
        }
        _ => {}
    }
    let mut hosts: Vec<Host> = Vec::new();
    for (number, line) in lines {
        let addresses = resolve(line, &hosts).map_err(|reason| Trouble::new(format!("{name}:{number}: {reason}")))?;
        hosts.push(Host { name: format!("process {} ({line})", hosts.len()), addresses });
    }
    Ok(hosts)
}

fn resolve(line: &str, earlier: &[Host]) -> Result<Vec<SocketAddr>, String> {
    let is_plain = |host: &str| !host.is_empty() && host.chars().all(|character| character.is_ascii_graphic());
    let port = line.rsplit_once(':').filter(|(host, _)| is_plain(host)).and_then(|(_, port)| port.parse::<u16>().ok());
    if port.is_none_or(|port| port == 0) {
        return Err("expected `host:port` with a port from 1 to 65535, such as `127.0.0.1:7000`".into());
    }
    let addresses: Vec<_> = line.to_socket_addrs().map_err(|error| format!("cannot find {line}: {error}"))?.collect();
    if addresses.iter().any(|address| address.ip().to_canonical().is_unspecified()) {
        return Err(format!("{line} stands for every address of a machine; give the one that the others reach it by"));
    }
    match earlier.iter().find(|host| host.addresses.iter().any(|address| addresses.contains(address))) {
        Some(host) => Err(format!("{line} is already the address of {}", host.name)),
        None => Ok(addresses),
    }
}
