# Builds the binaries, the wheels and the playground. A tag such as v0.2.0 gathers them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      BINARY: kdsearch${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update --no-self-update stable

      - name: Build the binary, and search with it
        run: |
          cargo build --locked --release --target-dir target/binary
          "target/binary/release/$BINARY" puzzle8 path --tier native --json | grep '"moves":31'
          mkdir dist "kdsearch-$TARGET"
          cp "target/binary/release/$BINARY" README.md LICENSE-* "kdsearch-$TARGET"
          tar -czf "dist/kdsearch-$TARGET.tar.gz" "kdsearch-$TARGET"

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --locked --release --manifest-path python/Cargo.toml --out dist
          manylinux: auto

      - name: Install the wheel, and search with it
        run: |
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          kdsearch knight8x8 path 2 15 --json | grep '"moves":4'
          python -c 'import kdsearch; assert kdsearch.Rules.load("puzzle8").path().moves == 31'

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  playground:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build the page
        working-directory: playground
        run: |
          rustup update --no-self-update stable
          rustup target add wasm32-unknown-unknown
          npm ci
          npm run build
          npx tsx --test tests/playground.test.ts
          tar -czf kdsearch-playground.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: playground
          path: playground/kdsearch-playground.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: [native, playground]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
