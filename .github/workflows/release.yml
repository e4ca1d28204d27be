# A tag such as v0.1.0 drafts a release with an archive and a wheel for each system, and the npm package. A run by hand only
# keeps them. Nothing goes to PyPI or npm.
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
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs the C library that it was built with, or a later one. This has glibc 2.28.
          - system: ubuntu-latest
            container: almalinux:8
          # This is ARM.
          - system: macos-latest
          # So that users need no Visual C++ runtime.
          - system: windows-latest
            flags: -Ctarget-feature=+crt-static
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - name: Install what the checkout needs
        if: matrix.container
        run: dnf install --assumeyes git
      - uses: actions/checkout@v5
      - name: Install what the container lacks
        if: matrix.container
        run: .github/set_up_container.sh && echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup default stable && rustup update --no-self-update stable && rustup component add llvm-tools
      - run: scripts/package.sh --profiled
      - name: Use the packaged program
        run: |
          cd target/package/damka-*/
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$(./damka --version)" = "damka ${GITHUB_REF_NAME#v}" ]
          ./damka bench --json | jq --join-output .nodes > ../bench-${{ matrix.system }}.txt
          ./damka match ./damka ./damka --games 20 --nodes 1000 --no-save --json | jq --exit-status '.faults | add == 0'
      - name: Play games through the CheckerBoard library
        if: runner.os == 'Windows'
        run: cargo test --profile library --no-default-features --features cli --locked --test checkerboard
      - name: Install the wheel's tools
        if: runner.os == 'Windows'
        run: python3 -m pip install --requirement scripts/package/requirements.txt
      - run: scripts/package.sh --wheel --profiled
      - name: Use the wheel
        run: |
          python3 -m pip install --no-index --target target/installed target/package/*.whl
          [ "$(target/installed/bin/damka bench --json | jq .nodes)" = "$(cat target/package/bench-*.txt)" ]
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/package/*.tar.gz
            target/package/*.zip
            target/package/*.whl
            target/package/bench-*.txt
          if-no-files-found: error

  # Emulated, since GitHub's runners for ARM Linux have only numbered names, and it retires those.
  arm-linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: docker/setup-qemu-action@v3
      - name: Make the archive and the wheel, and use the wheel
        run: |
          docker run --platform linux/arm64 --volume "$PWD:/damka" --workdir /damka almalinux:8 bash -euo pipefail -c '
            .github/set_up_container.sh
            source ~/.cargo/env
            scripts/package.sh
            scripts/package.sh --wheel
            python3 -m pip install --no-index target/package/*.whl
            damka bench --json | jq --join-output .nodes > target/package/bench-arm-linux.txt'
      - uses: actions/upload-artifact@v4
        with:
          name: arm-linux
          path: |
            target/package/*.tar.gz
            target/package/*.whl
            target/package/bench-*.txt
          if-no-files-found: error

  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup default stable && rustup update --no-self-update stable && rustup target add wasm32-unknown-unknown
      - run: scripts/package.sh --wasm
      - run: CHROMIUM=$(command -v google-chrome) tests/external/check_npm.sh target/package/*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: target/package/*.tgz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [package, arm-linux, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          # Every system must search alike.
          [ "$(sort --unique bench-*.txt | wc --lines)" -eq 1 ]
          sha256sum damka-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "damka $GITHUB_REF_NAME" damka-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
