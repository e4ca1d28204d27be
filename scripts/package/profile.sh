# shellcheck shell=bash
# Profile-guided optimisation. Source this in the repository's root.

host=$(rustc --print host-tuple)
exe=
[[ $host != *windows* ]] || exe=.exe
# Naming the target keeps the compiler's flags from build scripts.
profiled_build=(--locked --target "$host" --target-dir target/profiled)
profiled_damka=target/profiled/$host/release/damka$exe

# Adds a flag to those of RUSTFLAGS. The encoded form allows spaces in a path.
compile_with() {
    local flags IFS=' '
    read -ra flags <<<"${RUSTFLAGS:-}"
    flags+=("$1")
    IFS=$'\x1f'
    export CARGO_ENCODED_RUSTFLAGS="${flags[*]}"
}

# Code that the profile has not seen is optimised for size, so each compiled search and each long job gets a turn.
exercise() {
    local scratch=$1 cpu variant
    for variant in international english russian frisian canadian turkish italian; do
        for cpu in "" portable; do
            DAMKA_CPU=$cpu "$profiled_damka" bench --variant $variant --depth 11
            DAMKA_CPU=$cpu "$profiled_damka" perft 7 --variant $variant
        done
        "$profiled_damka" bench --variant $variant --depth 14
    done
    for variant in international english russian; do
        "$profiled_damka" tables build --variant $variant --pieces 3
    done
    "$profiled_damka" tables build --variant english --pieces 4 --counts 0
    "$profiled_damka" train play --games 200 --nodes 600 --bb-size 3 --jobs 1 --out "$scratch/games"
    "$profiled_damka" train fit "$scratch/games" --epochs 1 --jobs 1 --out "$scratch/weights"
}

# Records how damka works. Later builds with the arguments in `profiled_build` are optimised by that record.
use_profile() {
    local scratch=$PWD/target/profiled/scratch tools profile
    tools=$(rustc --print sysroot)/lib/rustlib/$host/bin
    if [ -n "$exe" ]; then
        scratch=$(cygpath --mixed "$scratch")
        tools=$(cygpath "$tools")
    fi
    PATH=$tools:$PATH
    if ! llvm-profdata merge --help >/dev/null; then
        echo "error: llvm-profdata is needed; rustup component add llvm-tools installs it" >&2
        exit 1
    fi
    rm -rf "$scratch"
    mkdir -p "$scratch/tables"
    compile_with "-Cprofile-generate=$scratch/counts"
    cargo build --release "${profiled_build[@]}"
    DAMKA_TABLES=$scratch/tables exercise "$scratch" >/dev/null
    # Cargo notices a new name, but not new contents.
    profile=$scratch/$(date +%s).profdata
    llvm-profdata merge --output "$profile" "$scratch/counts"
    compile_with "-Cprofile-use=$profile"
}
