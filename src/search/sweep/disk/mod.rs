//! A store: the folder in which a sweep keeps its layers.
//!
//! | File | Holds |
//! |---|---|
//! | `kdsearch-store` | The version of the format, and which problem and process the layers are of |
//! | `layer-000012` | The states at distance 12. An empty layer ends a finished search |
//! | `layer-000013.tmp`, `candidates-255.tmp` | The next layer while it is made. A new run removes them |
//!
//! A layer gets its name only when it is whole and on the disk, and never changes after that. So whenever a run ends,
//! the next one finds whole layers only. Each of several processes has a store of its own, in `process-N`.

mod layer;
mod words;

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Seat, Trouble};
pub(super) use layer::{Layer, LayerWriter};
pub(super) use words::{Reader, Spill};

const VERSION: u32 = 1;
const MANIFEST: &str = "kdsearch-store";
const HEADING: &str = "kdsearch store, version ";
/// No more of a manifest is read than this.
const LONGEST_MANIFEST: u64 = 4096;
const ELSEWHERE: &str = "give --store a new or empty folder";

pub(super) struct Store {
    folder: PathBuf,
    /// Locked for as long as this run lasts.
    _manifest: File,
    /// The checksum of the manifest. All others start from it, so that no layer passes for one of another store.
    seed: u32,
    /// The distances whose layers earlier runs have left.
    distances: BTreeSet<usize>,
}

/// What a name in a store's folder stands for.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Manifest,
    Layer(usize),
    Unfinished,
    Process,
    Foreign,
}

fn layer_name(distance: usize) -> String {
    format!("layer-{distance:06}")
}

fn unfinished_name(distance: usize) -> String {
    format!("{}.tmp", layer_name(distance))
}

fn spill_name(part: usize) -> String {
    format!("candidates-{part:03}.tmp")
}

fn process_name(process: usize) -> String {
    format!("process-{process}")
}

impl Entry {
    /// `kind` is that of the entry itself, so a link is foreign whatever it is called.
    fn of(name: &str, kind: fs::FileType) -> Self {
        match name.trim_matches(|character: char| !character.is_ascii_digit()).parse() {
            Ok(number) if kind.is_dir() && name == process_name(number) => Self::Process,
            _ if !kind.is_file() => Self::Foreign,
            _ if name == MANIFEST => Self::Manifest,
            Ok(number) if name == layer_name(number) => Self::Layer(number),
            Ok(number) if name == unfinished_name(number) || name == spill_name(number) => Self::Unfinished,
            _ => Self::Foreign,
        }
    }
}

fn cannot(action: &str, path: &Path, error: &io::Error) -> Trouble {
    let trouble = Trouble::new(format!("cannot {action} {}: {error}", path.display()));
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            trouble.hint("the finished layers are kept: make room, and run the same command again")
        }
        _ => trouble,
    }
}

/// What is in `folder`, by name. The folder is made if it is missing.
fn entries(folder: &Path) -> Result<Vec<(Entry, PathBuf)>, Trouble> {
    fs::create_dir_all(folder).map_err(|error| cannot("make the folder", folder, &error))?;
    let classify =
        |entry: fs::DirEntry| Ok((Entry::of(&entry.file_name().to_string_lossy(), entry.file_type()?), entry.path()));
    let entries: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|list| list.map(|entry| classify(entry?)).collect());
    let mut entries = entries.map_err(|error| cannot("read", folder, &error))?;
    entries.sort_by(|left, right| left.1.cmp(&right.1));
    Ok(entries)
}

/// Refuses a folder with any entry that does not belong.
fn expect_only(folder: &Path, entries: &[(Entry, PathBuf)], belongs: impl Fn(Entry) -> bool) -> Result<(), Trouble> {
    let Some((entry, path)) = entries.iter().find(|(entry, _)| !belongs(*entry)) else { return Ok(()) };
    let held = match entry {
        Entry::Process => "the layers of several processes".to_owned(),
        Entry::Manifest => "the layers of a single process".to_owned(),
        _ => format!("{}, which is no part of a store", path.strip_prefix(folder).unwrap_or(path).display()),
    };
    Err(Trouble::new(format!("{} holds {held}", folder.display())).hint(ELSEWHERE))
}

impl Store {
    /// Opens the store of `problem` in `folder`, or makes it there. `problem` is one line.
    pub(super) fn open(folder: &Path, problem: &str, seat: Seat) -> Result<Self, Trouble> {
        let mut folder = folder.to_owned();
        if seat.processes > 1 {
            expect_only(&folder, &entries(&folder)?, |entry| entry == Entry::Process)?;
            folder.push(process_name(seat.process));
        }
        let found = entries(&folder)?;
        let is_store = found.iter().any(|(entry, _)| *entry == Entry::Manifest);
        expect_only(&folder, &found, |entry| is_store && !matches!(entry, Entry::Process | Entry::Foreign))?;

        let body = format!("{HEADING}{VERSION}\nproblem {problem}\nprocess {} of {}\n", seat.process, seat.processes);
        let manifest = claim_manifest(&folder, &body, found.len() <= 1)?;
        let mut distances = BTreeSet::new();
        // Listed again, since another run may have held the lock until now.
        for (entry, path) in entries(&folder)? {
            match entry {
                Entry::Layer(distance) => drop(distances.insert(distance)),
                Entry::Unfinished => fs::remove_file(&path).map_err(|error| cannot("remove", &path, &error))?,
                _ => {}
            }
        }
        Ok(Self { folder, _manifest: manifest, seed: crc32fast::hash(body.as_bytes()), distances })
    }

    /// Whether an earlier run has left the layer at `distance`.
    pub(super) fn has(&self, distance: usize) -> bool {
        self.distances.contains(&distance)
    }

    pub(super) fn open_layer<const WORDS: usize>(&self, distance: usize) -> Result<Layer, Trouble> {
        Layer::open::<WORDS>(self.folder.join(layer_name(distance)), self.seed_of(distance))
    }

    pub(super) fn begin_layer(&self, distance: usize) -> Result<LayerWriter, Trouble> {
        let (unfinished, path) = (self.folder.join(unfinished_name(distance)), self.folder.join(layer_name(distance)));
        LayerWriter::create(unfinished, path, self.seed_of(distance))
    }

    pub(super) fn spill(&self, part: usize) -> Spill {
        Spill::new(self.folder.join(spill_name(part)))
    }

    fn seed_of(&self, distance: usize) -> u32 {
        self.seed.wrapping_add(distance as u32)
    }
}

fn with_checksum(body: &str) -> String {
    format!("{body}checksum {:08x}\n", crc32fast::hash(body.as_bytes()))
}

/// Locks the manifest, and checks that it says `body`. Where the store `is_bare`, a missing or empty one is written.
fn claim_manifest(folder: &Path, body: &str, is_bare: bool) -> Result<File, Trouble> {
    let path = folder.join(MANIFEST);
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let mut file = opened.map_err(|error| cannot("open", &path, &error))?;
    // A file system without locks is no reason to refuse.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Trouble::new(format!("{} is in use by another run", folder.display())));
    }
    let (mut bytes, wanted) = (Vec::new(), with_checksum(body));
    (&file).take(LONGEST_MANIFEST).read_to_end(&mut bytes).map_err(|error| cannot("read", &path, &error))?;
    if is_bare && bytes != wanted.as_bytes() && wanted.as_bytes().starts_with(&bytes) {
        let written = file.write_all(&wanted.as_bytes()[bytes.len()..]).and_then(|()| file.sync_all());
        written.map_err(|error| cannot("write", &path, &error))?;
    } else if bytes != wanted.as_bytes() {
        return Err(mismatch(folder, &String::from_utf8_lossy(&bytes), &wanted));
    }
    Ok(file)
}

/// Why a manifest that says `text` is not the `wanted` one.
fn mismatch(folder: &Path, text: &str, wanted: &str) -> Trouble {
    let is_whole = text.rfind("checksum ").is_some_and(|end| with_checksum(&text[..end]) == text);
    let version = text.lines().next().and_then(|line| line.strip_prefix(HEADING)?.parse::<u32>().ok());
    let held = match version {
        Some(version) if version != VERSION => {
            format!("a store of version {version}, and this kdsearch reads version {VERSION}")
        }
        _ if !is_whole => {
            let hint = format!("if the layers are of this search, give the file these lines:\n{}", wanted.trim_end());
            return Trouble::new(format!("{} is damaged", folder.join(MANIFEST).display())).hint(hint);
        }
        _ if text.lines().nth(1) != wanted.lines().nth(1) => "the layers of other rules or another start".to_owned(),
        _ => format!("the layers of {}", text.lines().nth(2).unwrap_or_default()),
    };
    Trouble::new(format!("{} holds {held}", folder.display())).hint(ELSEWHERE)
}
