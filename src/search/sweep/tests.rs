//! Every kind of sweep against a plain breadth-first search.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::*;

/// A graph on the numbers below `size`. A wide key repeats its number in the last word.
#[derive(Clone, Copy)]
struct Numbers {
    size: u64,
    is_reversible: bool,
}

const ONE_WAY: Numbers = Numbers { size: 60_001, is_reversible: false };
const TWO_WAY: Numbers = Numbers { size: 1 << 17, is_reversible: true };
const SMALL: Numbers = Numbers { size: 64, is_reversible: true };

fn key<const WORDS: usize>(number: u64) -> Key<WORDS> {
    std::array::from_fn(|word| if word == 0 || word == WORDS - 1 { number } else { 0 })
}

impl Numbers {
    fn next(self, number: u64) -> Vec<u64> {
        if !self.is_reversible {
            return [number * 3 + 1, number * number, number * 7 + 2, number].map(|next| next % self.size).into();
        }
        // Each move flips one or two bits but never the lowest, so half of the numbers cannot be reached.
        let bits = 1..self.size.ilog2();
        bits.flat_map(|bit| [1 << bit, 3 << bit]).map(|flip| (number ^ flip) % self.size).collect()
    }

    fn layers(self, starts: &[u64]) -> Vec<BTreeSet<u64>> {
        let (mut layers, mut seen) = (Vec::new(), vec![false; self.size as usize]);
        let mut found = starts.to_vec();
        loop {
            found.retain(|&number| !std::mem::replace(&mut seen[number as usize], true));
            if found.is_empty() {
                return layers;
            }
            layers.push(found.iter().copied().collect());
            found = found.iter().flat_map(|&number| self.next(number)).collect();
        }
    }

    fn sizes(self) -> Vec<u64> {
        self.layers(&[0]).iter().map(|layer| layer.len() as u64).collect()
    }
}

impl<const WORDS: usize> Ranking<WORDS> for Numbers {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, keys: &[Key<WORDS>], ranks: &mut Vec<u64>) {
        ranks.extend(keys.iter().map(|key| key[0]));
    }

    fn unrank(&self, ranks: &[u64], keys: &mut Vec<Key<WORDS>>) {
        keys.extend(ranks.iter().map(|&rank| key(rank)));
    }
}

#[derive(Clone, Copy)]
enum Way<'a> {
    Bits,
    Tables,
    Store(&'a Path),
}

struct Trial<'a> {
    graph: Numbers,
    starts: &'a [u64],
    threads: usize,
    budget: Budget,
    problem: &'a str,
    /// The expansions so far, and how many of them set the budget's interrupt flag.
    expansions: AtomicU64,
    interrupted_at: u64,
}

impl Trial<'_> {
    fn new(graph: Numbers) -> Self {
        let budget = Budget { interrupt: Some(Arc::new(AtomicBool::new(false))), ..Budget::default() };
        Self {
            graph,
            starts: &[0],
            threads: 3,
            budget,
            problem: "sample",
            expansions: 0.into(),
            interrupted_at: u64::MAX,
        }
    }

    fn within(mut self, bytes: usize) -> Self {
        self.budget.memory = Some(bytes);
        self
    }

    fn visit<const WORDS: usize>(&self, way: Way, visitor: Option<Visitor<WORDS>>) -> Result<Swept<WORDS>, Trouble> {
        let neighbours = |state: &Key<WORDS>, states: &mut Vec<Key<WORDS>>| {
            assert_eq!(*state, key(state[0]));
            if self.expansions.fetch_add(1, Relaxed) == self.interrupted_at {
                self.budget.interrupt.iter().for_each(|flag| flag.store(true, Relaxed));
            }
            states.extend(self.graph.next(state[0]).into_iter().map(key));
        };
        let starts: Vec<Key<WORDS>> = self.starts.iter().copied().map(key).collect();
        let space = PureSpace { starts: &starts, neighbours: &neighbours, is_reversible: &|| self.graph.is_reversible };
        let means = Means { budget: &self.budget, threads: self.threads, tick: &mut |_, _| {} };
        match way {
            Way::Bits => sweep(&space, Some(&self.graph), means),
            Way::Tables => sweep(&space, None, means),
            Way::Store(folder) => {
                sweep_beyond(&space, means, Beyond { store: Some((folder, self.problem)), peers: None }, visitor)
            }
        }
    }

    fn run(&self, way: Way) -> Result<Swept<1>, Trouble> {
        self.visit(way, None)
    }
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn bits_and_tables_give_the_layers_on_any_number_of_threads() {
    for (graph, starts) in [(ONE_WAY, &[0][..]), (TWO_WAY, &[0]), (TWO_WAY, &[6, 1, 6]), (SMALL, &[0])] {
        let expected: Vec<u64> = graph.layers(starts).iter().map(|layer| layer.len() as u64).collect();
        for (way, threads) in [(Way::Bits, 1), (Way::Bits, 4), (Way::Tables, 1), (Way::Tables, 4)] {
            let swept = Trial { threads, starts, ..Trial::new(graph) }.run(way).unwrap();
            let states = expected.iter().sum();
            assert_eq!((&swept.layers, swept.stop, swept.counts.expanded), (&expected, None, states));
        }
    }
    assert_eq!(Trial::new(ONE_WAY).visit::<4>(Way::Tables, None).unwrap().layers, ONE_WAY.sizes());
}

#[test]
fn late_layers_are_pulled_from_the_few_unseen_states() {
    // Too little memory for lists, and with an odd start every state can be reached.
    let trial = Trial { starts: &[0, 1], ..Trial::new(TWO_WAY).within(120_000) };
    let doubled: Vec<u64> = TWO_WAY.sizes().iter().map(|size| 2 * size).collect();
    assert_eq!(trial.run(Way::Bits).unwrap().layers, doubled);
    assert_ne!(trial.expansions.load(Relaxed), TWO_WAY.size, "pushing expands each state once");
    assert_eq!(trial.run(Way::Tables).unwrap().stop.unwrap().limit, Limit::Memory);
}

#[test]
fn a_limit_on_expansions_cuts_the_same_layer_short_however_the_work_is_done() {
    let (sizes, folder) = (ONE_WAY.sizes(), tempfile::tempdir().unwrap());
    let whole: u64 = sizes[..9].iter().sum();
    for (most, last) in [(whole + 5, &[5][..]), (whole, &[])] {
        for way in [Way::Bits, Way::Tables, Way::Store(folder.path())] {
            let [one, several] = [1, 4].map(|threads| {
                let budget = Budget { expanded: Some(most), ..Budget::default() };
                Trial { threads, budget, ..Trial::new(ONE_WAY) }.run(way).unwrap()
            });
            assert_eq!((&one.layers, &one.stop), (&several.layers, &several.stop));
            assert_eq!(one.layers, [&sizes[..9], last].concat());
            let stop = one.stop.unwrap();
            assert_eq!((stop.limit, stop.distance, one.counts.expanded), (Limit::Expanded, 9, most));
        }
    }
}

#[test]
fn an_interrupt_ends_all_threads_and_leaves_whole_layers() {
    for way in [Way::Bits, Way::Tables] {
        let swept = Trial { interrupted_at: 9000, ..Trial::new(TWO_WAY) }.run(way).unwrap();
        assert_eq!(swept.stop.unwrap().limit, Limit::Interrupt);
        assert!(swept.layers.len() < TWO_WAY.sizes().len() && TWO_WAY.sizes().starts_with(&swept.layers));
    }
}

fn listed<const WORDS: usize>(trial: &Trial) -> Vec<(usize, u64)> {
    let (folder, mut list) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut visitor = |distance, keys: &[Key<WORDS>]| {
        list.extend(keys.iter().map(|key| (distance, key[0])));
        Ok(())
    };
    let swept = trial.visit(Way::Store(folder.path()), Some(&mut visitor)).unwrap();
    assert_eq!(swept.stop, None);
    assert!(trial.budget.memory.is_none_or(|most| swept.counts.memory <= most));
    list
}

#[test]
fn a_store_holds_the_same_states_in_the_same_order_however_little_memory_there_is() {
    for graph in [ONE_WAY, TWO_WAY] {
        let layers = graph.layers(&[0]).into_iter().enumerate();
        let expected: Vec<_> =
            layers.flat_map(|(distance, layer)| layer.into_iter().map(move |number| (distance, number))).collect();
        let (ample, scarce) = (Trial::new(graph), Trial::new(graph).within(700_000));
        let mut list = listed::<2>(&ample);
        assert!(list == listed::<2>(&scarce));
        list.sort_unstable();
        assert!(list == expected);
    }
}

#[test]
fn candidates_that_do_not_fit_at_once_are_sorted_in_several_passes() {
    // A star whose rays all lie in one part, and are each found twice.
    let rays: Vec<Key<1>> = (1..=30_000).map(|hash| set::unhash([hash])).collect();
    let neighbours = |state: &Key<1>, states: &mut Vec<Key<1>>| match state {
        [0] => states.extend(rays.iter().chain(rays.iter().rev())),
        _ => states.extend([[0], rays[7]]),
    };
    let space = PureSpace { starts: &[[0]], neighbours: &neighbours, is_reversible: &|| false };
    let (folder, budget) = (tempfile::tempdir().unwrap(), Budget { memory: Some(400_000), ..Budget::default() });
    let means = Means { budget: &budget, threads: 1, tick: &mut |_, _| {} };
    let swept =
        sweep_beyond(&space, means, Beyond { store: Some((folder.path(), "star")), peers: None }, None).unwrap();
    assert_eq!((swept.layers, swept.stop), (vec![1, 30_000], None));
}

#[test]
fn a_run_goes_on_from_the_last_whole_layer() {
    let (folder, sizes) = (tempfile::tempdir().unwrap(), ONE_WAY.sizes());
    let way = Way::Store(folder.path());
    let stopped = Trial { interrupted_at: 20_000, ..Trial::new(ONE_WAY).within(400_000) }.run(way).unwrap();
    assert!(stopped.stop.is_some() && files(folder.path()).keys().all(|name| !name.ends_with(".tmp")));
    // What a killed run leaves behind.
    fs::write(folder.path().join(format!("layer-{:06}.tmp", stopped.layers.len())), "half a lay").unwrap();
    fs::write(folder.path().join("candidates-007.tmp"), "").unwrap();
    let resumed = Trial::new(ONE_WAY).within(400_000);
    assert_eq!(resumed.run(way).unwrap().layers, sizes);
    assert_eq!(resumed.expansions.load(Relaxed), sizes[stopped.layers.len() - 1..].iter().sum::<u64>());
}

#[test]
fn any_damage_to_a_layer_is_found_and_costs_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (way, path) = (Way::Store(folder.path()), folder.path().join("layer-000001"));
    Trial::new(SMALL).run(way).unwrap();
    let whole = files(folder.path());
    let bytes = &whole["layer-000001"];
    let flipped = (0..bytes.len()).step_by(5).map(|place| {
        let mut bytes = bytes.clone();
        bytes[place] ^= 0x10;
        bytes
    });
    let cut = (0..bytes.len()).step_by(12).map(|length| bytes[..length].to_vec());
    for damaged in flipped.chain(cut).chain([whole["layer-000002"].clone(), [bytes, &[0; 8][..]].concat()]) {
        fs::write(&path, damaged).unwrap();
        assert_eq!(Trial::new(SMALL).run(way).unwrap_err().message, format!("{} is damaged", path.display()));
    }
    fs::remove_file(&path).unwrap();
    let repaired = Trial::new(SMALL);
    assert_eq!((repaired.run(way).unwrap().layers, repaired.expansions.load(Relaxed)), (SMALL.sizes(), 1));
    assert!(files(folder.path()) == whole);
}

#[test]
fn a_folder_with_anything_else_is_refused_and_left_alone() {
    let later = "kdsearch store, version 2\n";
    for (is_store, name, text, complaint) in [
        (false, "thesis.txt", "mine", "thesis.txt, which is no part of a store"),
        (false, "layer-000000.tmp", "mine", "layer-000000.tmp, which is no part of a store"),
        (false, "kdsearch-store", "mine", "kdsearch-store is damaged"),
        (true, "layer-1.tmp", "mine", "layer-1.tmp, which is no part of a store"),
        (true, "kdsearch-store", "", "kdsearch-store is damaged"),
        (true, "kdsearch-store", later, "version 2, and this kdsearch reads version 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        if is_store {
            Trial::new(SMALL).run(Way::Store(folder.path())).unwrap();
        }
        fs::write(folder.path().join(name), text).unwrap();
        let before = files(folder.path());
        let message = Trial::new(SMALL).run(Way::Store(folder.path())).unwrap_err().message;
        assert!(message.ends_with(complaint), "{message}");
        assert!(files(folder.path()) == before);
    }
}

#[test]
fn a_store_serves_one_problem_and_one_run_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let way = Way::Store(folder.path());
    let mut run_another = |_, _: &[Key<1>]| {
        assert!(Trial::new(SMALL).run(way).unwrap_err().message.ends_with("is in use by another run"));
        Ok(())
    };
    Trial::new(SMALL).visit(way, Some(&mut run_another)).unwrap();
    let other = Trial { problem: "another", ..Trial::new(SMALL) };
    assert!(other.run(way).unwrap_err().message.ends_with("the layers of other rules or another start"));
}

/// The sample has the first two layers of a search, as version 1 of the format has them.
#[test]
fn a_store_of_version_1_is_read_and_written() {
    let sample = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/store"));
    let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    sample.iter().for_each(|(name, bytes)| fs::write(old.path().join(name), bytes).unwrap());
    let resumed = Trial::new(SMALL);
    assert_eq!(resumed.visit::<2>(Way::Store(old.path()), None).unwrap().layers, SMALL.sizes());
    assert_eq!(resumed.expansions.load(Relaxed), SMALL.sizes()[1..].iter().sum::<u64>());

    Trial::new(SMALL).visit::<2>(Way::Store(new.path()), None).unwrap();
    let written = files(new.path());
    assert!(sample.len() == 3 && sample.iter().all(|(name, bytes)| written[name] == *bytes));
}
