#!/usr/bin/env bash
# Makes a package in target/package, and prints its path last.
# Usage: package.sh [--profiled]                  the release archive for this system
#        package.sh --wheel [--profiled|--dev]    the Python wheel for this system
#        package.sh --wasm [--dev]                the npm package, which needs Node.js and Rust's target wasm32-unknown-unknown
# --profiled gives a faster engine, and needs what build_profiled.sh does.
# --dev builds sooner, for tests, and gives a slower engine.
# On Windows it needs Git's bash. The archive also needs 7-Zip, and the wheel the tools in scripts/package/requirements.txt.
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"

CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/package/profile.sh
. scripts/package/profile.sh

# The licences of the libraries in a build ask to go with it. The arguments after the folder choose the build.
add_licences() {
    cargo vendor --quiet --locked --versioned-dirs target/vendor >/dev/null
    cargo tree --locked --package damka "${@:2}" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        grep -v '^damka\|(\*)' | sort -u | while read -r library release licence; do
        printf '\n======== %s %s: %s\n\n' "$library" "$release" "$licence"
        find "target/vendor/$library-${release#v}" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copy*' \) -exec cat {} +
    done >"$1/LICENSES-OF-LIBRARIES.txt"
}

# The program, shell completions, man pages and the manual. On Windows it is a zip file, with the CheckerBoard engines too.
make_archive() {
    local damka=$1 version name folder
    version=$("$damka" --version)
    name=damka-${version#damka }-$host
    folder=target/package/$name
    rm -rf "$folder" "$folder.zip"
    mkdir -p "$folder/completions" "$folder/protocol"
    cp -R "$damka" README.md CHANGELOG.md LICENSE docs "$folder/"
    cp protocol/README.md "$folder/protocol/"
    for pair in bash:damka.bash zsh:_damka fish:damka.fish powershell:damka.ps1; do
        "$damka" completions "${pair%:*}" >"$folder/completions/${pair#*:}"
    done
    "$damka" man "$folder/man"
    add_licences "$folder"

    if [ -n "$exe" ]; then
        cargo build --profile library --example damka_checkerboard --no-default-features --features cli --locked --target-dir target
        mkdir "$folder/checkerboard"
        for variant in english italian russian brazilian spanish; do
            cp target/library/examples/damka_checkerboard.dll "$folder/checkerboard/damka-$variant.dll"
        done
        (cd target/package && 7z a "$name.zip" "$name" >&2)
        echo "$folder.zip"
    else
        tar -czf "$folder.tar.gz" -C target/package "$name"
        echo "$folder.tar.gz"
    fi
}

# The arguments choose the build.
make_wheel() {
    local folder=target/package/wheel wheel
    [ -n "$exe" ] || PATH=$(scripts/venv.sh wheel scripts/package/requirements.txt):$PATH
    rm -rf "$folder"
    maturin build "$@" --out "$folder" >&2
    wheel=$(basename "$folder"/*.whl)
    # maturin takes only licences that lie among the sources.
    wheel unpack --dest "$folder" "$folder/$wheel" >&2
    add_licences "$folder"/*/*.dist-info/licenses
    wheel pack --dest-dir target/package "$folder"/*/ >&2
    echo "target/package/$wheel"
}

# The arguments after the profile are the passes that follow Asyncify. Without any, its locals overflow a browser's stack.
make_npm_package() {
    local profile=$1 folder=target/package/npm tools=$PWD/target/package/node_modules/.bin version
    local build=(--no-default-features --target wasm32-unknown-unknown)
    # The stack is that of a native search thread. Given the network's loops unrolled, V8 loads every weight first and spills them all.
    export RUSTFLAGS="--cfg npm -Ctarget-feature=+simd128 -Clink-arg=-zstack-size=$((2 << 20)) -Cllvm-args=-unroll-full-max-count=7"
    cargo rustc --package damka --lib --crate-type cdylib "${build[@]}" --profile "$profile" --locked --target-dir target

    rm -rf "$folder"
    mkdir -p "$folder/data"
    cp scripts/package/package.json target/package
    npm install --prefix target/package --no-audit --no-fund --ignore-scripts --loglevel=error >&2
    cp -R src/front/wasm/package/. LICENSE "$folder"
    cp src/eval/trained/*/*.weights src/book/built/* src/tablebase/built/*/*.tables "$folder/data"
    "$tools/wasm-opt" "target/wasm32-unknown-unknown/${profile/dev/debug}/damka.wasm" --strip-debug --output "$folder/data/damka.wasm"
    # The copy for browsers that cannot suspend WebAssembly. src/sys/host.rs says why indirect calls may be left alone.
    "$tools/wasm-opt" "$folder/data/damka.wasm" --asyncify --pass-arg=asyncify-imports@host.pause --pass-arg=asyncify-ignore-indirect \
        "${@:2}" --output "$folder/data/asyncify.wasm"
    node scripts/package/list_files.mjs "$folder"
    "$tools/tsc" --project "$folder" >&2
    add_licences "$folder" "${build[@]}"

    version=$(cargo pkgid --package damka)
    (cd "$folder" && npm pkg set "version=${version##*[#@]}")
    echo "target/package/$(cd "$folder" && npm pack --pack-destination .. --silent)"
}

case $* in
"")
    cargo build --release --locked --target-dir target
    make_archive "target/release/damka$exe"
    ;;
--profiled)
    damka=$(scripts/build_profiled.sh)
    make_archive "$damka"
    ;;
--wheel) make_wheel --release --locked --target-dir target ;;
"--wheel --profiled")
    use_profile
    make_wheel --release "${profiled_build[@]}"
    ;;
"--wheel --dev") make_wheel --profile dev --locked --target-dir target ;;
--wasm) make_npm_package wasm -O2 ;;
"--wasm --dev") make_npm_package dev --simplify-locals-nostructure --reorder-locals --coalesce-locals --reorder-locals ;;
*) refuse_arguments ;;
esac
