//! Reading and writing the files that the user names.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::Failure;
use super::replace::{is_same_file, replace};
use crate::api::{Fault, default_memory};
use crate::files::cause;
use crate::render::words;

/// Whether the name stands for standard input or output.
pub(super) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a file, or of stdin for `-`.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    // An input may be endless, and the buffer doubles as it grows.
    let (mut bytes, most) = (Vec::new(), default_memory() / 2);
    let mut fill = |reader: &mut dyn Read| reader.take(most as u64 + 1).read_to_end(&mut bytes);
    let read = if is_standard(path) {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        if IS_TAKEN.swap(true, Ordering::Relaxed) {
            return Err(Failure::bad_input("`-` is given twice, and stdin can be read only once"));
        }
        fill(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| fill(&mut file))
    };
    if read.map_err(|error| unreadable(path, &error))? > most {
        let message =
            format!("{} is larger than a quarter of the free memory ({})", path.display(), words::bytes(most));
        return Err(Failure::bad_input(message));
    }
    Ok(bytes)
}

/// Says why a file cannot be read and, where it is missing, which one may have been meant.
pub(super) fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Fault::from(crate::files::unreadable(path, error)).into()
}

/// Refuses to draw over a file of rules, which is the name that a shell completes `--svg maze` to.
pub(super) fn spare_rules<'a>(
    pictures: impl IntoIterator<Item = &'a PathBuf>,
    rules: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let rules: Vec<_> = rules.into_iter().collect();
    match pictures.into_iter().find(|picture| rules.iter().any(|file| is_same_file(picture, file))) {
        Some(picture) => {
            Err(Failure::bad_input(format!("the picture would replace the rules in {}", picture.display()))
                .hint("give the picture a name of its own"))
        }
        None => Ok(()),
    }
}

/// Writes a file through a temporary one beside it, so that a failure leaves the old file whole. `-` is stdout.
pub(super) fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    if is_standard(path) {
        let mut writer = BufWriter::with_capacity(1 << 16, io::stdout());
        return Ok(write(&mut writer).and_then(|()| writer.flush())?);
    }
    replace(path, write).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => error.into(),
        _ => Failure::bad_input(format!("cannot write {}: {}", path.display(), cause(&error))),
    })
}
