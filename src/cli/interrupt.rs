//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::Exit;

/// A wrapper such as `timeout` passes one signal on twice, within this time.
const ECHO: Duration = Duration::from_millis(200);

/// The flag that Ctrl-C sets from the first call on; until then Ctrl-C ends the process as usual.
///
/// Whoever carries on after an interruption clears the flag. A Ctrl-C that finds it still set ends the process.
pub(super) fn flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&flag);
        let mut first = Instant::now();
        // Where no handler can be set, Ctrl-C still ends the process, only without a report.
        let _ = ctrlc::set_handler(move || {
            if !raised.swap(true, Ordering::Relaxed) {
                first = Instant::now();
            } else if first.elapsed() > ECHO {
                std::process::exit(Exit::Interrupted.code().into());
            }
        });
        flag
    });
    Arc::clone(&FLAG)
}
