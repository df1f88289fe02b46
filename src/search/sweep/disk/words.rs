//! Words in files, least significant byte first, and the files that last only while a layer is made.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use super::cannot;
use crate::search::sweep::set::Hashed;
use crate::search::sweep::{Halt, Trouble};

/// Files are read and checked this many words at a time.
pub(super) const BLOCK_WORDS: usize = 4096;
pub(super) const WORD_BYTES: u64 = 8;

pub(super) fn encode(words: &[u64], bytes: &mut Vec<u8>) {
    bytes.clear();
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// A thread's room for one block, and the file that it read last.
#[derive(Default)]
pub(in crate::search::sweep) struct Reader<const WORDS: usize> {
    words: Vec<u64>,
    /// With the seed of its checksums, which tells the layers of a store apart.
    pub(super) layer: Option<(u32, File)>,
}

impl<const WORDS: usize> Reader<WORDS> {
    /// This block, and one that is being written.
    pub(in crate::search::sweep) const BYTES: usize = 2 * BLOCK_WORDS * WORD_BYTES as usize;

    /// Reads `length` words, and adds the bytes of the first `checked` of them to `checksum`.
    pub(super) fn fill(
        &mut self,
        mut file: &File,
        length: usize,
        checked: usize,
        checksum: &mut Hasher,
    ) -> io::Result<&mut [u64]> {
        self.words.resize(self.words.len().max(length), 0);
        let words = &mut self.words[..length];
        file.read_exact(bytemuck::cast_slice_mut(words))?;
        checksum.update(bytemuck::cast_slice(&words[..checked]));
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        Ok(words)
    }

    /// The first `length` words that were read, as states.
    pub(super) fn states(&mut self, length: usize) -> &mut [Hashed<WORDS>] {
        self.words[..length].as_chunks_mut().0
    }
}

/// A file that this run has made, and that goes when the run has no more use for it.
pub(super) struct Temporary(pub(super) PathBuf);

impl Temporary {
    pub(super) fn create(path: &Path) -> io::Result<(Self, File)> {
        File::create_new(path).map(|file| (Self(path.to_owned()), file))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // It may have been renamed. If it stays, the next run removes it.
        let _ = fs::remove_file(&self.0);
    }
}

/// The candidates of one part. The file is open only while it is used, since a process may have few open at once.
pub(in crate::search::sweep) struct Spill {
    path: PathBuf,
    made: Option<Temporary>,
    states: u64,
    checksum: Hasher,
}

impl Spill {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, made: None, states: 0, checksum: Hasher::new() }
    }

    pub(in crate::search::sweep) fn length(&self) -> u64 {
        self.states
    }

    pub(in crate::search::sweep) fn append<const WORDS: usize>(
        &mut self,
        states: &[Hashed<WORDS>],
    ) -> Result<(), Trouble> {
        self.states += states.len() as u64;
        self.write(states.as_flattened()).map_err(|error| cannot("write", &self.path, &error))
    }

    fn write(&mut self, words: &[u64]) -> io::Result<()> {
        let mut file = if self.made.is_some() {
            File::options().append(true).open(&self.path)?
        } else {
            let (made, file) = Temporary::create(&self.path)?;
            self.made = Some(made);
            file
        };
        let mut bytes = Vec::new();
        words.chunks(BLOCK_WORDS).try_for_each(|block| {
            encode(block, &mut bytes);
            self.checksum.update(&bytes);
            file.write_all(&bytes)
        })
    }

    /// Gives `take` every state, a block at a time. They can be trusted only once this has returned.
    pub(in crate::search::sweep) fn read<const WORDS: usize>(
        &self,
        reader: &mut Reader<WORDS>,
        mut take: impl FnMut(&[Hashed<WORDS>]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let unreadable = |error: io::Error| cannot("read", &self.path, &error);
        let file = File::open(&self.path).map_err(unreadable)?;
        let (mut left, mut checksum) = (self.states * WORDS as u64, Hasher::new());
        while left > 0 {
            let length = left.min(BLOCK_WORDS as u64) as usize;
            reader.fill(&file, length, length, &mut checksum).map_err(unreadable)?;
            take(reader.states(length))?;
            left -= length as u64;
        }
        if checksum.finalize() == self.checksum.clone().finalize() {
            return Ok(());
        }
        let trouble = Trouble::new(format!("{} is damaged: it is not as it was written", self.path.display()));
        Err(trouble.hint("the finished layers are kept: run the same command again").into())
    }
}
