"""The programs that the measuring scripts are given, and talking to them."""

import argparse
import os
import re
import shutil
import subprocess


def find_program(name: str) -> str:
    """Its full path, so that it can be started from any folder."""
    found = shutil.which(name) or shutil.which(f"./{name}")
    if found is None:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return os.path.abspath(found)


class Damka:
    """A running damka, with these parameters."""

    def __init__(self, program: str, parameters: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        lines = [f'set-param name={key} value="{it}"' for key, it in parameters.items()]
        self.ask("\n".join([*lines, "ping"]), "pong")

    def ask(self, lines: str, answer: str) -> dict[str, str]:
        """The latest value of each field, up to the line that starts with `answer`."""
        assert self.process.stdin and self.process.stdout
        print(lines, file=self.process.stdin, flush=True)
        fields: dict[str, str] = {}
        while not (line := self.process.stdout.readline()).startswith("error") and line:
            fields.update(re.findall(r'(\w+)=("[^"]*"|\S+)', line))
            if line.startswith(answer):
                return fields
        raise SystemExit(f"no '{answer}' from the engine: {line}")
