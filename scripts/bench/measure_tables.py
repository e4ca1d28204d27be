#!/usr/bin/env python3
"""Measure what tablebases do for damka: wins converted, search speed and Elo.

The tables are those that damka finds by itself or through DAMKA_TABLES. Each figure is set against a fresh
install, which has the built-in ones. Games go by nodes and speed by CPU time, so the machine need not be quiet.
"""

import argparse
import json
import os
import random
import subprocess
from collections.abc import Iterator
from itertools import islice
from typing import Any

from programs import Damka, find_program

SQUARES = 50
ROW = 5
BUILT_IN = 4
NODES = 20_000
DEFENDER_NODES = 3000
# Above this, a win is sure under the draw counts.
SURE_WIN = 85

Report = dict[str, Any]


def random_position(chance: random.Random, white: int, black: int, kings: float) -> str:
    """White is to move. A piece is a king on its crowning row, and elsewhere with the chance `kings`."""
    squares = chance.sample(range(1, SQUARES + 1), white + black)

    def side(own: list[int], crowning: range) -> str:
        marks = ["K" if it in crowning or chance.random() < kings else "" for it in own]
        return ",".join(
            f"{mark}{square}" for mark, square in zip(marks, own, strict=True)
        )

    first_row, last_row = range(1, ROW + 1), range(SQUARES - ROW + 1, SQUARES + 1)
    return f"W:W{side(squares[:white], first_row)}:B{side(squares[white:], last_row)}"


def reports(damka: str, arguments: list[str], positions: list[str]) -> list[Report]:
    command = [damka, *arguments, "--json", "-"]
    output = subprocess.check_output(command, input="\n".join(positions), text=True)
    return [json.loads(line) for line in output.splitlines()]


class Engine(Damka):
    def __init__(self, damka: str, pieces: int, nodes: int) -> None:
        super().__init__(damka, {"bb-size": str(pieces)})
        self.nodes = nodes


def is_won(fen: str, white: Engine, black: Engine) -> bool:
    """The game stops once White announces a sure win."""
    moves: list[str] = []
    for engine in (white, black):
        engine.ask("new-game\nping", "pong")
    while True:
        engine = black if len(moves) % 2 else white
        position = f'pos fen="{fen}" moves="{" ".join(moves)}"'
        result = engine.ask(f"{position}\nstatus", "status")["result"]
        if result != "playing":
            return result == "white"
        found = engine.ask(f"level nodes={engine.nodes}\ngo think", "done")
        if engine is white and float(found["score"]) > SURE_WIN:
            return True
        moves.append(found["move"])


def hidden_wins(damka: str, chance: random.Random, pieces: int) -> Iterator[str]:
    """Wins by the tables that a short search does not see without the largest of them."""
    while True:
        blacks = chance.choices([2, pieces // 2], k=500)
        positions = [random_position(chance, pieces - it, it, 0.4) for it in blacks]
        probed = reports(damka, ["tables", "probe"], positions)
        wins = [
            it["fen"]
            for it in probed
            if it["result"] == "win" and it["result_with_counts"] != "draw"
        ]
        search = ["analyse", f"--bb-size={pieces - 1}", "--nodes=2000"]
        for found in reports(damka, search, wins):
            if "x" not in found["move"] and found["score"] < 80:
                yield found["fen"]


def open_endings(damka: str, chance: random.Random, sizes: list[int]) -> Iterator[str]:
    """Endings with no capture due, which a fresh install does not see as decided."""
    while True:
        totals = chance.choices(sizes, k=200)
        positions = [
            random_position(chance, (it + 1) // 2, it // 2, 0.15) for it in totals
        ]
        for found in reports(
            damka, ["analyse", f"--bb-size={BUILT_IN}", "--depth=8"], positions
        ):
            if found["move"] and "x" not in found["move"] and abs(found["score"]) < 2:
                yield found["fen"]


def measure_wins(damka: str, chance: random.Random, pieces: int) -> None:
    positions = list(islice(hidden_wins(damka, chance, pieces), 200))
    defender = Engine(damka, pieces, DEFENDER_NODES)
    for size in (pieces, BUILT_IN):
        engine = Engine(damka, size, NODES)
        won = sum(is_won(fen, engine, defender) for fen in positions)
        print(f"With {size} pieces: {won} of {len(positions)} wins won")


def measure_speed(damka: str, chance: random.Random, pieces: int) -> None:
    nodes = dict.fromkeys(range(BUILT_IN, pieces + 1), 0)
    seconds = dict.fromkeys(nodes, 0.0)
    positions = open_endings(damka, chance, [7, 8, 9, 10])
    for _ in range(3):
        batch = list(islice(positions, 20))
        for size in nodes:
            before = os.times()
            search = ["analyse", f"--bb-size={size}", "--nodes=500000"]
            nodes[size] += sum(it["nodes"] for it in reports(damka, search, batch))
            after = os.times()
            seconds[size] += after.children_user - before.children_user
            seconds[size] += after.children_system - before.children_system
    for size, searched in nodes.items():
        speed = searched / seconds[size] / 1e6
        print(f"With {size} pieces: {speed:.2f} million nodes a second")


def measure_elo(damka: str, chance: random.Random, pieces: int, jobs: int) -> None:
    positions = list(islice(open_endings(damka, chance, [7, 8, 9, 10]), 250))
    options = f"--openings - --games {2 * len(positions)} --nodes {NODES} --jobs {jobs} --no-save --json"
    # Both engines play the built-in endings perfectly.
    command = [damka, "match", *options.split(), f"--adjudicate-tables={BUILT_IN}"]
    for size in (pieces, BUILT_IN):
        settings = [f"name=bb{size}", f"option.bb-size={size}", "option.tt-size=18"]
        command += ["--engine", f"cmd={damka}", *settings]
    output = subprocess.check_output(command, input="\n".join(positions), text=True)
    pairing = json.loads(output)["pairings"][0]
    print("Against a fresh install: +{wins} ={draws} -{losses}".format(**pairing))
    print("Elo {elo:+.1f} +/- {elo_error:.1f}".format(**pairing))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("damka", type=find_program, help="the program")
    parser.add_argument("--pieces", type=int, default=5, help="of the tables to use")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["wins", "speed", "elo"])
    given = parser.parse_args()
    if given.only in (None, "wins"):
        measure_wins(given.damka, random.Random(given.seed), given.pieces)
    if given.only in (None, "speed"):
        measure_speed(given.damka, random.Random(given.seed), given.pieces)
    if given.only in (None, "elo"):
        measure_elo(given.damka, random.Random(given.seed), given.pieces, given.jobs)


if __name__ == "__main__":
    main()
