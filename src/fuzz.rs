//! Seeded mutation of sample inputs, for the tests that no input causes a panic or a hang.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

/// When fuzzers may stop: now, or after `KDSEARCH_FUZZ_SECONDS`.
pub(crate) fn deadline() -> Instant {
    let seconds = std::env::var("KDSEARCH_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().expect("whole seconds"));
    Instant::now() + Duration::from_secs(seconds)
}

/// Calls `check` on `rounds` mutants of the samples, and then on more until `KDSEARCH_FUZZ_SECONDS` have passed.
/// `fragments` are pieces that mean something in the format.
pub(crate) fn mutants(samples: &[&[u8]], fragments: &[&str], rounds: u64, check: impl Fn(&[u8])) {
    let deadline = deadline();
    for seed in (0..).take_while(|&seed| seed < rounds || Instant::now() < deadline) {
        let mut random = Rng::with_seed(seed);
        let mut bytes = samples[random.usize(..samples.len())].to_vec();
        for _ in 0..random.usize(1..12) {
            mutate(&mut bytes, samples, fragments, &mut random);
        }
        let passed = catch_unwind(AssertUnwindSafe(|| check(&bytes))).is_ok();
        assert!(passed, "seed {seed}: b\"{}\"", bytes.escape_ascii());
    }
}

fn mutate(bytes: &mut Vec<u8>, samples: &[&[u8]], fragments: &[&str], random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + random.usize(..8));
    let (replaced, new) = match random.u8(..16) {
        0 => (start..bytes.len(), Vec::new()),
        1 => (0..start, Vec::new()),
        2..=4 => (start..end, Vec::new()),
        5 => (start..end, vec![random.u8(..)]),
        6 => (start..end, bytes[start..end].repeat(random.usize(2..60))),
        7 | 8 => {
            let other = samples[random.usize(..samples.len())];
            (start..start, other.iter().skip(random.usize(..=other.len())).take(random.usize(..80)).copied().collect())
        }
        _ => (start..start, fragments[random.usize(..fragments.len())].into()),
    };
    bytes.splice(replaced, new);
}
