//! The file of one layer.
//!
//! It is a sequence of 64-bit words. Threads write *runs*, each a sorted stretch of one part, in whatever order they
//! finish them, and an index at the end puts them in order:
//!
//! ```text
//! file  = run* entry* (number of entries) checksum
//! run   = (up to 4,096 words of hashed states, checksum)+
//! entry = part, the word at which the run begins, its number of states
//! ```
//!
//! Each checksum is a CRC-32, the last of the index and the others of their block. So no state is used before it has
//! been checked, and any part can be read without the rest.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crc32fast::Hasher;

use super::cannot;
use super::words::{BLOCK_WORDS, Reader, Temporary, WORD_BYTES, encode};
use crate::search::sweep::Trouble;
use crate::search::sweep::set::Hashed;

const ENTRY_WORDS: usize = 3;
const ENDING_WORDS: usize = 2;
/// No index has more entries, so a larger number is damage, and no memory is taken for it.
const MOST_ENTRIES: u64 = 1 << 24;

#[derive(Clone, Copy)]
struct Run {
    part: u64,
    first_word: u64,
    states: u64,
    /// How many blocks the runs before it have.
    first_block: usize,
}

pub(in crate::search::sweep) struct Layer {
    path: PathBuf,
    seed: u32,
    /// By part, and within a part in rising order.
    runs: Vec<Run>,
    blocks: usize,
}

/// A checksum that also depends on where in which layer of which store its bytes stand.
fn checksum_at(seed: u32, word: u64) -> Hasher {
    let mut checksum = Hasher::new_with_initial(seed);
    checksum.update(&word.to_le_bytes());
    checksum
}

fn damaged(path: &Path) -> Trouble {
    Trouble::new(format!("{} is damaged", path.display()))
        .hint("remove that file and run the same command again: it makes that layer anew, and keeps the others")
}

fn unreadable(path: &Path, error: &io::Error) -> Trouble {
    if error.kind() == io::ErrorKind::UnexpectedEof { damaged(path) } else { cannot("read", path, error) }
}

/// Reads the `length` words at `first_word`, unless they do not match the checksum after them.
fn read_checked<'a, const WORDS: usize>(
    mut file: &File,
    seed: u32,
    (first_word, length): (u64, usize),
    reader: &'a mut Reader<WORDS>,
) -> io::Result<Option<&'a [u64]>> {
    file.seek(SeekFrom::Start(first_word * WORD_BYTES))?;
    let mut checksum = checksum_at(seed, first_word);
    let words = reader.fill(file, length + 1, length, &mut checksum)?;
    Ok((words[length] == u64::from(checksum.finalize())).then_some(&words[..length]))
}

/// The runs of a file, unless its index is damaged.
fn read_index(mut file: &File, seed: u32) -> io::Result<Option<Vec<Run>>> {
    let (bytes, mut reader) = (file.metadata()?.len(), Reader::<1>::default());
    let Some(ending) = (bytes / WORD_BYTES).checked_sub(ENDING_WORDS as u64).filter(|_| bytes % WORD_BYTES == 0) else {
        return Ok(None);
    };
    file.seek(SeekFrom::Start(ending * WORD_BYTES))?;
    let entries = reader.fill(file, 1, 0, &mut Hasher::new())?[0];
    if entries > MOST_ENTRIES.min(ending / ENTRY_WORDS as u64) {
        return Ok(None);
    }
    let length = entries as usize * ENTRY_WORDS;
    let index = read_checked(file, seed, (ending - length as u64, length + 1), &mut reader)?;
    let run = |&[part, first_word, states]: &[u64; ENTRY_WORDS]| Run { part, first_word, states, first_block: 0 };
    let runs: Option<Vec<Run>> = index.map(|index| index.as_chunks().0.iter().map(run).collect());
    Ok(runs.filter(|runs| runs.iter().all(|run| run.first_word < ending && run.states < ending)))
}

impl Layer {
    pub(super) fn open<const WORDS: usize>(path: PathBuf, seed: u32) -> Result<Self, Trouble> {
        let runs = File::open(&path).and_then(|file| read_index(&file, seed));
        let runs = runs.map_err(|error| unreadable(&path, &error))?.ok_or_else(|| damaged(&path))?;
        Ok(Self::new::<WORDS>(path, seed, runs))
    }

    fn new<const WORDS: usize>(path: PathBuf, seed: u32, mut runs: Vec<Run>) -> Self {
        let mut blocks = 0;
        for run in &mut runs {
            run.first_block = blocks;
            blocks += run.states.div_ceil((BLOCK_WORDS / WORDS) as u64) as usize;
        }
        runs.shrink_to_fit();
        Self { path, seed, runs, blocks }
    }

    /// The number of states.
    pub(in crate::search::sweep) fn size(&self) -> u64 {
        self.runs.iter().map(|run| run.states).sum()
    }

    /// The memory that this takes.
    pub(in crate::search::sweep) fn bytes(&self) -> usize {
        size_of::<Self>() + self.path.capacity() + self.runs.capacity() * size_of::<Run>()
    }

    /// How many blocks there are. By their numbers they hold the states in rising order.
    pub(in crate::search::sweep) fn blocks(&self) -> usize {
        self.blocks
    }

    pub(in crate::search::sweep) fn blocks_of(&self, part: usize) -> Range<usize> {
        let first_block = |part: usize| {
            let run = self.runs.partition_point(|run| run.part < part as u64);
            self.runs.get(run).map_or(self.blocks, |run| run.first_block)
        };
        first_block(part)..first_block(part + 1)
    }

    pub(in crate::search::sweep) fn read<'a, const WORDS: usize>(
        &self,
        block: usize,
        reader: &'a mut Reader<WORDS>,
    ) -> Result<&'a mut [Hashed<WORDS>], Trouble> {
        let run = self.runs[self.runs.partition_point(|run| run.first_block <= block) - 1];
        let blocks_before = (block - run.first_block) as u64;
        let first_word = run.first_word + blocks_before * (BLOCK_WORDS as u64 + 1);
        let length = (run.states * WORDS as u64 - blocks_before * BLOCK_WORDS as u64).min(BLOCK_WORDS as u64) as usize;
        let file = match reader.layer.take() {
            Some((seed, file)) if seed == self.seed => file,
            _ => File::open(&self.path).map_err(|error| unreadable(&self.path, &error))?,
        };
        let checked = read_checked(&file, self.seed, (first_word, length), reader);
        checked.map_err(|error| unreadable(&self.path, &error))?.ok_or_else(|| damaged(&self.path))?;
        reader.layer = Some((self.seed, file));
        Ok(reader.states(length))
    }
}

/// A layer that threads are adding to.
pub(in crate::search::sweep) struct LayerWriter {
    written: Mutex<Written>,
    unfinished: Temporary,
    path: PathBuf,
}

struct Written {
    file: File,
    seed: u32,
    words: u64,
    runs: Vec<Run>,
    bytes: Vec<u8>,
}

impl Written {
    fn append_checked(&mut self, words: &[u64]) -> io::Result<()> {
        encode(words, &mut self.bytes);
        let mut checksum = checksum_at(self.seed, self.words);
        checksum.update(&self.bytes);
        self.bytes.extend(u64::from(checksum.finalize()).to_le_bytes());
        self.words += words.len() as u64 + 1;
        self.file.write_all(&self.bytes)
    }
}

impl LayerWriter {
    pub(super) fn create(unfinished: PathBuf, path: PathBuf, seed: u32) -> Result<Self, Trouble> {
        let (unfinished, file) =
            Temporary::create(&unfinished).map_err(|error| cannot("write", &unfinished, &error))?;
        let written = Mutex::new(Written { file, seed, words: 0, runs: Vec::new(), bytes: Vec::new() });
        Ok(Self { written, unfinished, path })
    }

    /// Adds sorted `states`, which come after all that `part` has so far.
    pub(in crate::search::sweep) fn write<const WORDS: usize>(
        &self,
        part: usize,
        states: &[Hashed<WORDS>],
    ) -> Result<(), Trouble> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let run = Run { part: part as u64, first_word: written.words, states: states.len() as u64, first_block: 0 };
        written.runs.extend(Some(run).filter(|run| run.states > 0));
        let result = states.as_flattened().chunks(BLOCK_WORDS).try_for_each(|block| written.append_checked(block));
        result.map_err(|error| cannot("write", &self.unfinished.0, &error))
    }

    /// Writes the index, and gives the file its name once all of it is on the disk.
    pub(in crate::search::sweep) fn finish<const WORDS: usize>(self) -> Result<Layer, Trouble> {
        let mut written = self.written.into_inner().unwrap_or_else(PoisonError::into_inner);
        written.runs.sort_by_key(|run| run.part);
        let entries = written.runs.iter().flat_map(|run| [run.part, run.first_word, run.states]);
        let index: Vec<u64> = entries.chain([written.runs.len() as u64]).collect();
        let synced = written.append_checked(&index).and_then(|()| written.file.sync_data());
        drop(written.file);
        let renamed = synced.and_then(|()| fs::rename(&self.unfinished.0, &self.path));
        renamed.map_err(|error| cannot("write", &self.unfinished.0, &error))?;
        Ok(Layer::new::<WORDS>(self.path, written.seed, written.runs))
    }
}
