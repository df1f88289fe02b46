//! Ctrl-C.
//!
//! It ends the process at once, unless some work has asked for the [`flag`] so as to stop with a report. Either way the
//! process dies of the signal, which is how a shell knows to end the loop round it too.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use super::Exit;

/// A wrapper such as `timeout` passes one signal on twice, within this time.
const ECHO: Duration = Duration::from_millis(200);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);
/// A temporary file that is being written.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// The flag that Ctrl-C sets from the first call on.
///
/// Whoever carries on after an interruption clears the flag. A Ctrl-C that finds it still set ends the process.
pub(super) fn flag() -> Arc<AtomicBool> {
    IS_WATCHED.store(true, Ordering::Relaxed);
    listen();
    Arc::clone(&FLAG)
}

pub(super) fn is_raised() -> bool {
    FLAG.load(Ordering::Relaxed)
}

/// Removes `file` if Ctrl-C ends the process during `work`.
pub(super) fn discarding<T>(file: &Path, work: impl FnOnce() -> T) -> T {
    *unfinished() = Some(file.to_owned());
    listen();
    let result = work();
    *unfinished() = None;
    result
}

/// Ends the process by the signal, if one is what has interrupted it.
pub(super) fn pass_on() {
    #[cfg(unix)]
    if WAS_SIGNALLED.load(Ordering::Relaxed) {
        // If this fails, the exit code still tells.
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let mut first = Instant::now();
        // This fails where the signal is ignored, as in a background job, and it is then to stay ignored.
        let _ = ctrlc::try_set_handler(move || {
            WAS_SIGNALLED.store(true, Ordering::Relaxed);
            let is_watched = IS_WATCHED.load(Ordering::Relaxed);
            if is_watched && !FLAG.swap(true, Ordering::Relaxed) {
                first = Instant::now();
            } else if !is_watched || first.elapsed() > ECHO {
                let file = unfinished();
                file.iter().for_each(|file| drop(std::fs::remove_file(file)));
                pass_on();
                std::process::exit(Exit::Interrupted.code().into());
            }
        });
    });
}
