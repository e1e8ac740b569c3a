# Copy this to .github/workflows/ in your profiler's repository, and set the repository variable
# PROFSIM_REPOSITORY to profsim's git URL. Then name your sources and your folder of scenarios below.
name: profsim
on: [push, pull_request]
permissions:
  contents: read
jobs:
  profsim:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - {sanitizer: none, runs: 10000}
          - {sanitizer: address, runs: 1000}
          - {sanitizer: thread, runs: 1000}
    env:
      PROFSIM_REPOSITORY: ${{ vars.PROFSIM_REPOSITORY }}
      SANITIZER: ${{ matrix.sanitizer }}
      RUNS: ${{ matrix.runs }}
    steps:
      - uses: actions/checkout@v4
      - name: Install profsim
        run: |
          cd "$RUNNER_TEMP"
          git clone --depth 1 "${PROFSIM_REPOSITORY:?set this repository variable}" profsim
          bash profsim/.ci/setup build
          meson setup build profsim --prefix "$PWD/prefix" --libdir lib -Db_sanitize="$SANITIZER" \
              -Dtests=disabled -Dgperftools=disabled
          meson install -C build --quiet
          echo "PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig" >>"$GITHUB_ENV"
      - name: Build
        run: |
          cc adapter.c profiler.c $(pkg-config --cflags --libs profsim) -o profsim-mine
      - name: Test
        run: |
          ./profsim-mine check scenarios
          ./profsim-mine sweep scenarios
          ./profsim-mine hunt scenarios --runs "$RUNS" --seed "$GITHUB_RUN_NUMBER" --keep-going
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures-${{ matrix.sanitizer }}
          path: hunt-*.yaml
          if-no-files-found: ignore
