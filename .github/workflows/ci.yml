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
  GLSL_TOOLS: /opt/glsl-tools
  GLSL_TOOLS_SOURCE: upstream

jobs:
  # Builds the external tools once for each change of the pins.
  tools:
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        id: cache
        with:
          path: ${{ env.GLSL_TOOLS }}
          key: tools-bookworm-${{ hashFiles('crates/toolchain/pins.toml') }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo xtask ci --with-deps tools

  checks:
    name: ${{ matrix.steps }}
    needs: tools
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        steps:
          - format types workflow lint
          - test
          - probes drift verify
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.GLSL_TOOLS }}
          key: tools-bookworm-${{ hashFiles('crates/toolchain/pins.toml') }}
      - run: cargo xtask ci --with-deps ${{ matrix.steps }}
