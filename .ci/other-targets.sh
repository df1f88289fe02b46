# shellcheck shell=bash
# Sourced from the root. It puts on the PATH a Rust that builds for WebAssembly, Windows and macOS.

targets=(wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin)

if command -v micromamba >/dev/null; then
    # This also works where rustup can add no target.
    tools=$PWD/target/other-targets
    if [ ! -e "$tools/installed" ]; then
        rm -rf "$tools"
        packages=(rust "${targets[@]/#/rust-std-}")
        micromamba create --yes --quiet --prefix "$tools" --channel conda-forge "${packages[@]/%/=1.96.0}" actionlint
        touch "$tools/installed"
    fi
    export PATH=$tools/bin:$PATH
else
    rustup target add "${targets[@]}"
fi
