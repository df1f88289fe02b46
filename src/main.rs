//! The `kdsearch` command.

fn main() -> std::process::ExitCode {
    kdsearch::cli::main()
}
