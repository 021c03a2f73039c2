name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        # The usual run, and beside it the parts that would make that too long.
        parts: ["", tools features site]
    runs-on: ubuntu-latest
    # Debian has Chromium as an ordinary package. The Rust version is fixed because each one brings new lints.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add clippy rustfmt
      - run: .ci/run ${{ matrix.parts }}

  # The README's test command, with Rust alone. These runners have no GPU, and with `CI` set the tests that need one
  # would fail and not skip.
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: env -u CI cargo test --workspace
        shell: bash
