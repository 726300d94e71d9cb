# Copy this to .github/workflows/ in your LLVM tree, and set the repository
# variable TOSA_TV_REPOSITORY to the owner/name of your copy of tosa-tv.
name: TOSA translation validation

on:
  # A pull request can read only its own caches and those of its base and the
  # default branch. The first two triggers keep one filled there.
  schedule:
    - cron: "17 3 * * *"
  push:
    branches: [main]
    paths:
      - "mlir/**/Tosa*/**"
      - ".github/workflows/gate.yml"
  pull_request:
    paths:
      - "mlir/**/Tosa*/**"
      - ".github/tosa-tv.baseline"

permissions:
  contents: read

jobs:
  mlir-opt:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ccache clang cmake git lld ninja-build python3 zstd
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        with:
          path: .ccache
          key: mlir-opt-${{ github.run_id }}
          restore-keys: mlir-opt-
      - name: Build the patched mlir-opt
        run: |
          export CCACHE_DIR="$PWD/.ccache"
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DLLVM_USE_LINKER=lld \
            -DLLVM_ENABLE_PROJECTS=mlir -DLLVM_TARGETS_TO_BUILD=Native -DLLVM_CCACHE_BUILD=ON
          ninja -C build mlir-opt
      # The caches of pull requests would crowd out the one that they all share.
      - uses: actions/cache/save@v6
        if: ${{ github.event_name != 'pull_request' }}
        with:
          path: .ccache
          key: mlir-opt-${{ github.run_id }}
      - uses: actions/upload-artifact@v7
        with:
          name: mlir-opt
          path: build/bin/mlir-opt

  gate:
    needs: mlir-opt
    if: ${{ github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v7
        with:
          sparse-checkout: |
            .github
            mlir/test
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.TOSA_TV_REPOSITORY }}
          path: tosa-tv
      - uses: actions/download-artifact@v8
        with:
          name: mlir-opt
      - run: chmod +x mlir-opt && tosa-tv/dev build
      - name: Validate the TOSA tests
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          tosa-tv/build/bin/tosa-tv gate mlir/test/Dialect/Tosa mlir/test/Conversion/TosaTo* \
            --opt ./mlir-opt --baseline .github/tosa-tv.baseline --shard "$SHARD" \
            --markdown "$GITHUB_STEP_SUMMARY" --junit gate.xml --sarif gate.sarif
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate-${{ matrix.shard }}
          path: |
            gate.xml
            gate.sarif
