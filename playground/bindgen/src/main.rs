//! `kdsearch-bindgen MODULE FOLDER`: writes the JavaScript that a page needs to call a WebAssembly module.
//!
//! This is what the `wasm-bindgen` command does, with nothing to install and a fraction of its dependencies.

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let argument = |index| std::env::args_os().nth(index).context("usage: kdsearch-bindgen MODULE FOLDER");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(argument(1)?).web(true)?.typescript(false).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(argument(2)?)
}
