"""What any driver does on its own machine."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path


class ClusterError(Exception):
    """Something for the user to put right."""


def say(message: str) -> None:
    print(message, file=sys.stderr)


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        cause = done.stderr.strip().removeprefix("error: ")
        raise ClusterError(cause or f"{command[0]}: exit status {done.returncode}")
    return done.stdout


def build_damka() -> Path:
    """A release build of this tree."""
    root = Path(__file__).resolve().parents[2]
    say("building damka")
    manifest = f"--manifest-path={root}/Cargo.toml"
    output_of("cargo", "build", "--release", "--bin=damka", manifest)
    return Path(os.environ.get("CARGO_TARGET_DIR", root / "target"), "release", "damka")


def lock(folder: Path) -> None:
    """Makes a folder, and keeps other drivers out of it until this one ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise ClusterError(f"{folder} is in use by a run that has not ended") from error


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
