//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::Exit;

/// The flag that Ctrl-C sets from the first call on; until then Ctrl-C ends the process as usual.
///
/// Whoever carries on after an interruption clears the flag. A Ctrl-C that finds it still set ends the process.
pub(super) fn flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&flag);
        // Where no handler can be set, Ctrl-C still ends the process, only without a report.
        let _ = ctrlc::set_handler(move || {
            if raised.swap(true, Ordering::Relaxed) {
                std::process::exit(Exit::Interrupted.code().into());
            }
        });
        flag
    });
    Arc::clone(&FLAG)
}
