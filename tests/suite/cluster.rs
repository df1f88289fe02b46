//! `distances` in several real processes, on loopback.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::scale::{EIGHT, EIGHT_LAYERS, NINE, NINE_LAYERS, wait_for};
use crate::support::{Run, Scratch, command, finish};

const SECRET: &str = "the spatula is in the second drawer";

/// A folder with a file of hosts.
struct Cluster {
    scratch: Scratch,
    addresses: Vec<SocketAddr>,
}

/// A process that is ended with its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Process {
    #[track_caller]
    fn ends(mut self, code: i32) -> Run {
        let [mut stdout, mut stderr] = [String::new(), String::new()];
        self.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        Run { code: self.0.wait().unwrap().code().unwrap(), stdout, stderr }.exits(code)
    }
}

/// A free port below those that the system hands out, so that no connection takes it before its process does.
fn free_address() -> SocketAddr {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 100) as u16 * 100;
    let candidates =
        (0..100).map(|_| SocketAddr::from(([127, 0, 0, 1], first + TAKEN.fetch_add(1, Ordering::Relaxed))));
    candidates.into_iter().find(|address| TcpListener::bind(address).is_ok()).expect("some port is free")
}

impl Cluster {
    fn new(processes: usize) -> Self {
        let addresses: Vec<_> = (0..processes).map(|_| free_address()).collect();
        let lines: Vec<String> = addresses.iter().map(ToString::to_string).collect();
        Self { scratch: Scratch::new().with("hosts", format!("# loopback\n{}\n", lines.join("\r\n"))), addresses }
    }

    fn start_with(&self, secret: &str, process: usize, arguments: &[&str]) -> Process {
        let mut command = command(arguments);
        command.args(["--hosts", "hosts", "--process", &process.to_string()]).env("KDSEARCH_SECRET", secret);
        Process(
            command.current_dir(self.scratch.folder()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
        )
    }

    fn start(&self, process: usize, arguments: &[&str]) -> Process {
        self.start_with(SECRET, process, arguments)
    }

    /// Runs all processes to their end with `code`, and gives the first. The others must print no result.
    #[track_caller]
    fn run(&self, code: i32, arguments: &[&str]) -> Run {
        let mut processes: Vec<_> = (0..self.addresses.len()).map(|process| self.start(process, arguments)).collect();
        let first = processes.remove(0).ends(code);
        processes.into_iter().for_each(|process| assert_eq!(process.ends(code).stdout, ""));
        first
    }

    /// A connection to the first process, once that listens.
    fn knock(&self) -> TcpStream {
        let attempt = |_| {
            std::thread::sleep(Duration::from_millis(10));
            TcpStream::connect(self.addresses[0]).ok()
        };
        (0..3000).find_map(attempt).expect("the first process listens")
    }
}

#[test]
fn three_processes_give_the_layers_that_one_gives() {
    let cluster = Cluster::new(3);
    let pancakes = ["pancakes", "distances", EIGHT, "--json"];
    assert_eq!(cluster.run(0, &pancakes).json()["layers"], json!(EIGHT_LAYERS[..]));
    let stopped = cluster.run(3, &[&pancakes[..], &["--max-expanded", "400"]].concat());
    assert_eq!(stopped.json()["layers"], json!([1, 7, 42, 251, 99]));
    let board = ["knight8x8", "distances", "28"];
    assert_eq!(cluster.run(0, &board).stdout, cluster.scratch.run(&board).stdout);
}

#[test]
fn a_killed_process_ends_the_others_and_the_run_goes_on_from_its_store() {
    let cluster = Cluster::new(3);
    let arguments = ["pancakes", "distances", NINE, "--json", "--store", "layers", "--max-memory", "2M"];
    let [first, second, third] = [0, 1, 2].map(|process| cluster.start(process, &arguments));
    wait_for(&cluster.scratch, "layers/process-1/layer-000004");
    drop(second);
    for process in [first, third] {
        assert_eq!(process.ends(2).complains(&format!("process 1 ({}) is lost", cluster.addresses[1])).stdout, "");
    }
    let made_at = || cluster.scratch.path("layers/process-0/layer-000003").metadata().unwrap().modified().unwrap();
    let before = made_at();
    assert_eq!(cluster.run(0, &arguments).json()["layers"], json!(NINE_LAYERS[..]));
    assert_eq!(made_at(), before);
    cluster.scratch.run(&arguments).exits(2).complains("the layers of several processes");
}

#[test]
fn strays_and_a_wrong_secret_are_turned_away_and_the_run_goes_on() {
    let (cluster, arguments) = (Cluster::new(2), ["jugs", "distances"]);
    let first = cluster.start(0, &arguments);
    let _silent = cluster.knock();
    cluster.knock().write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\n\r\n").unwrap();
    cluster.start_with("a guess", 1, &arguments).ends(2).complains("has another secret");
    cluster.start(1, &arguments).ends(0);
    assert_eq!(first.ends(0).stdout, cluster.scratch.run(&arguments).stdout);
}

#[test]
fn the_secret_is_never_sent_and_a_listener_must_prove_it_too() {
    let cluster = Cluster::new(2);
    let impostor = TcpListener::bind(cluster.addresses[0]).unwrap();
    let caller = cluster.start(1, &["jugs", "distances"]);
    let (mut socket, mut heard) = (impostor.accept().unwrap().0, Vec::new());
    // A challenge, a yes, and then terms and a proof.
    socket.write_all(&[1; 32 + 1 + 36 + 32]).unwrap();
    socket.read_to_end(&mut heard).unwrap();
    caller.ends(2).complains("has another secret");
    assert!(heard.starts_with(b"kdsearch") && !heard.windows(7).any(|bytes| bytes == b"spatula"));
}

#[test]
fn other_rules_or_another_start_are_refused() {
    let cluster = Cluster::new(2);
    for other in [["knight4x4", "distances", "1"], ["knight8x8", "distances", "2"]] {
        for process in [cluster.start(0, &["knight8x8", "distances", "1"]), cluster.start(1, &other)] {
            process.ends(2).complains("has other rules or another start");
        }
    }
}

#[test]
fn a_process_that_fails_tells_the_others_why() {
    let cluster = Cluster::new(2);
    let first = cluster.start(0, &["jugs", "distances", "--store", "layers"]);
    cluster.start(1, &["jugs", "distances", "--store", "."]).ends(2).complains("hosts, which is no part of a store");
    first.ends(2).complains("has ended: . holds hosts");
}

/// Both take some seconds of waiting, which they spend side by side.
#[cfg(unix)]
#[test]
fn a_missing_process_and_a_frozen_one_end_the_others() {
    let (lonely, cluster) = (Cluster::new(2), Cluster::new(2));
    let waiting = lonely.start(0, &["jugs", "distances"]);
    let endless = ["puzzle15", "distances", "--store", "layers", "--threads", "1"];
    let [first, second] = [0, 1].map(|process| cluster.start(process, &endless));
    wait_for(&cluster.scratch, "layers/process-1/layer-000002");
    finish(std::process::Command::new("sh").args(["-c", &format!("kill -STOP {}", second.0.id())]), "").exits(0);
    first.ends(2).complains("is lost: it has stopped answering");
    waiting.ends(2).complains("did not join within 10 seconds");
}

#[test]
fn bad_hosts_and_a_missing_secret_are_refused() {
    for (hosts, secret, complaint) in [
        ("127.0.0.1:7000\n127.0.0.1:7001", "", "KDSEARCH_SECRET"),
        ("# none\n", SECRET, "hosts names no hosts"),
        ("127.0.0.1:7000", SECRET, "there is no process 1"),
        ("127.0.0.1:7000\n\n127.0.0.1", SECRET, "hosts:3: expected `host:port`"),
        ("127.0.0.1:7000\n127.0.0.1:0", SECRET, "hosts:2: expected `host:port`"),
        ("127.0.0.1:7000\n127.0.0.1:7000", SECRET, "is already the address of process 0"),
        ("127.0.0.1:7000\n0.0.0.0:7001", SECRET, "stands for every address"),
    ] {
        let cluster = Cluster { scratch: Scratch::new().with("hosts", hosts), addresses: Vec::new() };
        cluster.start_with(secret, 1, &["jugs", "distances"]).ends(2).complains(complaint);
    }
}
