name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  GLSL_TOOLS: ${{ github.workspace }}/target/tools

jobs:
  # With the tools that a user gets, Microsoft's dxc among them: Ubuntu 24.04's glibc is new enough.
  linux:
    name: ${{ matrix.steps }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      GLSL_TOOLS_SOURCE_DXC: upstream
    strategy:
      fail-fast: false
      matrix:
        steps:
          - format types workflow lint windows
          - tools test
          - tools probes drift verify fuzz
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ${{ env.GLSL_TOOLS }}
          key: ${{ matrix.steps }}-${{ hashFiles('crates/toolchain/pins.toml', 'crates/toolchain/mains/*') }}
      - run: cargo xtask ci --with-deps ${{ matrix.steps }}

  # With other tools than the lock's, `drift` compares only digests and the interface. These are the lock's.
  committed:
    name: committed files, byte for byte
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      GLSL_TOOLS_SOURCE: registry
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ${{ env.GLSL_TOOLS }}
          key: registry-${{ hashFiles('crates/toolchain/pins.toml', 'crates/toolchain/mains/*') }}
      - run: cargo xtask glsl --bless
      - run: cargo xtask wgsl --bless
      - run: git diff --exit-code

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ${{ env.GLSL_TOOLS }}
          key: windows-${{ hashFiles('crates/toolchain/pins.toml', 'crates/toolchain/mains/*') }}
      - run: cargo xtask ci lint tools probes drift verify

  # Microsoft has no dxc for macOS, and the Vulkan SDK has all the tools.
  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      GLSL_TOOLS_SOURCE: system
    steps:
      - uses: actions/checkout@v5
      - uses: jakoch/install-vulkan-sdk-action@v1
      - run: cargo xtask ci lint tools probes drift verify
