# A nightly campaign on four runners. Copy it to .github/workflows/, set the repository variables
# PADCHECK_REPOSITORY (OWNER/NAME) and PADCHECK_REF, and put your own kernels in "Build the plugin".
name: padcheck

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CASES: 2000000
  DEBIAN_FRONTEND: noninteractive

jobs:
  # Once, because the report refuses shards that tested different builds.
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git dpkg-dev file
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PADCHECK_REPOSITORY }}
          ref: ${{ vars.PADCHECK_REF }}
          path: padcheck
      - name: Build padcheck
        run: |
          padcheck/scripts/run --version
          cmake --build padcheck/build --target package
          mkdir built
          cp padcheck/build/padcheck_*.deb built/padcheck.deb
      - name: Build the plugin
        run: cc -O2 -shared -fPIC -Ipadcheck/include padcheck/examples/plugins/im2col_f16.c -o built/plugin.so
      - uses: actions/upload-artifact@v4
        with:
          name: built
          path: built
          overwrite: true

  fuzz:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: built
          path: built
      - name: Install padcheck
        run: apt-get update && apt-get install -y --no-install-recommends ./built/padcheck.deb
      # The run number gives each night new cases, and a job that is run again the same ones.
      - name: Fuzz
        timeout-minutes: 120
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: >
          padcheck fuzz --backend=built/plugin.so --seed="$GITHUB_RUN_NUMBER" --cases="$CASES"
          --shard="$SHARD/$SHARDS" --out=findings
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: findings
          overwrite: true

  # Also when shards failed or left nothing. It passes only if all finished and found nothing.
  report:
    needs: [build, fuzz]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: built
          path: built
      - name: Install padcheck
        run: apt-get update && apt-get install -y --no-install-recommends ./built/padcheck.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Report
        run: padcheck report shards --junit=report.xml 2>&1 | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.xml
          overwrite: true
