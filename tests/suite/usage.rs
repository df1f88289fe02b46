//! The command line as a whole.

use crate::support::kdsearch;

#[test]
fn the_version_is_the_crates() {
    kdsearch(&["--version"]).exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        kdsearch(&["completions", shell]).exits(0).prints("completions");
    }
}

#[test]
fn a_list_that_the_shell_split_gets_a_hint() {
    kdsearch(&["eight", "path", "[1,", "2,", "3]"]).exits(2).complains("put it in quotes: '[1, 2, 3]'");
}
