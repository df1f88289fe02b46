//! Writing a file so that a failure leaves the old one whole, and nothing but its contents changes.
//!
//! The usual way is a temporary file beside it, which is then renamed. But a rename parts a file from its other names
//! and from whoever has it open, and needs leave to write in the folder. Where that matters, the new contents are made
//! elsewhere and then copied in.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::interrupt;
use crate::files::folder_of;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write(&mut writer)?;
        writer.flush()
    };
    let old = fs::metadata(path).ok();
    if let Some(stream) = old.as_ref().and_then(system::standard_stream) {
        return fill(&stream);
    }
    let links: Vec<PathBuf> =
        std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(fs::read_link(link).ok()?)))
            .take(MOST_LINKS)
            .collect();
    if let Some(old) = &old {
        // Opening tells whether the file may be written, which a rename would not ask.
        let is_descriptor = links.iter().any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc/self/fd"));
        let file = File::options().write(true).append(is_descriptor).open(path)?;
        if is_descriptor || !old.is_file() {
            // A device, a pipe or a file that the shell has opened cannot be replaced.
            return fill(&file);
        }
    }
    // A link keeps pointing at the name that it holds, whether or not a file has that yet.
    let target =
        links.last().filter(|target| !target.is_symlink()).ok_or_else(|| io::Error::other("its links form a loop"))?;
    let beside = tempfile::Builder::new().prefix(".kdsearch").make_in(folder_of(target), |name| File::create_new(name));
    let temporary = match (beside, &old) {
        (Ok(temporary), Some(old)) if system::can_stand_for(&temporary.as_file().metadata()?, old) => {
            temporary.as_file().set_permissions(old.permissions())?;
            temporary
        }
        (beside, None) => beside?,
        (beside, Some(_)) => {
            drop(beside);
            let mut draft = tempfile::tempfile()?;
            fill(&draft)?;
            draft.rewind()?;
            return io::copy(&mut draft, &mut File::create(path)?).map(drop);
        }
    };
    interrupt::discarding(temporary.path(), || fill(temporary.as_file()))?;
    temporary.persist(target).map(drop).map_err(|error| error.error)
}

/// Whether two names lead to one ordinary file.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && system::identity(one).is_some_and(|identity| system::identity(other) == Some(identity))
}

#[cfg(unix)]
mod system {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    use super::{File, Metadata, Path, fs, io};

    pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
        fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
    }

    /// Standard output or error, where that is this very file.
    pub(super) fn standard_stream(file: &Metadata) -> Option<File> {
        let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
        let is_it =
            |stream: &File| stream.metadata().is_ok_and(|open| (open.dev(), open.ino()) == (file.dev(), file.ino()));
        streams.into_iter().flatten().map(File::from).find(is_it)
    }

    /// Whether `new` can take the name of `old` with no other name left behind, and no change of owner.
    pub(super) fn can_stand_for(new: &Metadata, old: &Metadata) -> bool {
        old.nlink() == 1 && (new.uid(), new.gid()) == (old.uid(), old.gid())
    }
}

#[cfg(not(unix))]
mod system {
    use super::{File, Metadata, Path, PathBuf, fs};

    pub(super) fn identity(path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }

    pub(super) fn standard_stream(_: &Metadata) -> Option<File> {
        None
    }

    pub(super) fn can_stand_for(_: &Metadata, _: &Metadata) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.svg");
        replace(&path, |writer| writer.write_all(b"old")).unwrap();
        let full_disk = |writer: &mut dyn Write| {
            writer.write_all(&[0; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(replace(&path, full_disk).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
