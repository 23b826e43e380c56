name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      # Snapshots and stored samples are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --workspace --all-features --no-fail-fast

  binary:
    if: github.event_name == 'push'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release --package aeromd-cli --features full
      # An artifact keeps no permissions, and an archive in it does.
      - run: tar -czf aeromd.tar.gz LICENSE-* -C target/release "aeromd$ENDING"
        env:
          ENDING: ${{ runner.os == 'Windows' && '.exe' || '' }}
      - run: pipx run maturin build --release --out ../../wheels
        working-directory: examples/cli
      - uses: actions/upload-artifact@v7
        with:
          name: aeromd-${{ runner.os }}-${{ runner.arch }}
          path: |
            aeromd.tar.gz
            wheels/*.whl
