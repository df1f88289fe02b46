//! The knight's transform beside a queue search and OpenCV, in CPU time on one thread: `cargo bench --bench transform`.
//!
//! The last columns need `python3`, or the interpreter in `PYTHON`, with `opencv-python-headless`.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use kdsearch::knight::Leaper;
use serde_json::Value;

const RUNS: usize = 11;

/// The side of each picture and its number of dark pixels. The last has ten times the pixels of the one before.
const PICTURES: [(usize, usize); 4] = [(4096, 1), (4096, 1_000_000), (4096, 10_000), (12_953, 100_000)];

/// The queue search's border: two pixels that paths may use, and two that stop them.
const BORDER: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Picture | Dark pixels | Transform | Queue search | OpenCV, L1 | Whole command | Its memory |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (side, count) in PICTURES {
        let mut random = fastrand::Rng::with_seed(1);
        let mut dark = vec![false; side * side];
        (0..count).for_each(|_| dark[random.usize(..side * side)] = true);

        let (ours, transform) = best_time(RUNS, || Leaper::KNIGHT.transform(side, side, &dark))?;
        let (queue, expected) = best_time(3, || queue_search(side, &dark))?;
        let transform = transform?;
        for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
            let expected = expected[(row + BORDER) * (side + 2 * BORDER) + column + BORDER];
            assert_eq!(transform.distance(row, column), Some(expected.into()), "at {row},{column}");
        }

        let peers = run_peers(side, &dark)?;
        let beside = |time: f64| format!("{:.0} ms ({:.1}x)", time * 1e3, time / ours);
        println!(
            "| {side}x{side} | {count} | {:.1} ms | {} | {} | {} | {:.0} MB |",
            ours * 1e3,
            beside(queue),
            peers["opencv"].as_f64().map_or("not installed".into(), beside),
            beside(peers["command"].as_f64().ok_or("no time for the command")?),
            peers["memory"].as_f64().ok_or("no memory for the command")? / 1e6,
        );
    }
    Ok(())
}

#[cfg(unix)]
fn now() -> Result<Duration, Box<dyn Error>> {
    Ok(rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into()?)
}

/// Elsewhere the wall clock stands in for the thread's.
#[cfg(not(unix))]
fn now() -> Result<Duration, Box<dyn Error>> {
    Ok(std::time::UNIX_EPOCH.elapsed()?)
}

/// The least CPU time of several runs, in seconds, and the last result.
fn best_time<T>(runs: usize, work: impl Fn() -> T) -> Result<(f64, T), Box<dyn Error>> {
    let (mut best, mut last) = (Duration::MAX, None);
    for _ in 0..runs {
        drop(last.take());
        let start = now()?;
        last = Some(black_box(work()));
        best = best.min(now()? - start);
    }
    Ok((best.as_secs_f64(), last.ok_or("no runs")?))
}

/// Breadth-first search from all dark pixels at once, on flat arrays and with no test for the edges.
fn queue_search(side: usize, dark: &[bool]) -> Vec<u16> {
    let stride = side + 2 * BORDER;
    let mut distances = vec![0; stride * stride];
    for row in distances.chunks_exact_mut(stride).skip(2).take(stride - 4) {
        row[2..stride - 2].fill(u16::MAX);
    }
    let mut queue: Vec<u32> = Vec::with_capacity(stride * stride);
    for index in (0..dark.len()).filter(|&index| dark[index]) {
        let cell = (index / side + BORDER) * stride + index % side + BORDER;
        distances[cell] = 0;
        queue.push(cell as u32);
    }
    let mut head = 0;
    while let Some(cell) = queue.get(head).map(|&cell| cell as usize) {
        head += 1;
        let distance = distances[cell] + 1;
        for jump in [stride - 2, stride + 2, 2 * stride - 1, 2 * stride + 1] {
            for next in [cell - jump, cell + jump] {
                if distances[next] == u16::MAX {
                    distances[next] = distance;
                    queue.push(next as u32);
                }
            }
        }
    }
    distances
}

fn run_peers(side: usize, dark: &[bool]) -> Result<Value, Box<dyn Error>> {
    let pack = |pixels: &[bool]| pixels.iter().enumerate().map(|(bit, &dark)| u8::from(dark) << (7 - bit)).sum::<u8>();
    let mut pbm = format!("P4\n{side} {side}\n").into_bytes();
    pbm.extend(dark.chunks(side).flat_map(|row| row.chunks(8).map(pack)));
    let folder = tempfile::tempdir()?;
    let picture = folder.path().join("picture.pbm");
    std::fs::write(&picture, pbm)?;

    let run = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/transform/peers.py"))
        .args([Path::new(env!("CARGO_BIN_EXE_kdsearch")), &picture])
        .arg(RUNS.to_string())
        .stderr(Stdio::inherit())
        .output()?;
    Ok(serde_json::from_slice(&run.stdout)?)
}
