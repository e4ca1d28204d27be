#!/usr/bin/env python3
"""Measures for how many plies from the start a book lasts, against itself and against a search without a book."""

import argparse
import statistics

from programs import Damka, find_program


def plies_in_book(players: list[Damka], booked: Damka, nodes: int) -> int:
    """The plies that have been played when `booked` first has to search for a choice."""
    moves: list[str] = []
    while True:
        player = players[len(moves) % 2]
        position = f'pos start moves="{" ".join(moves)}"'
        has_choice = " " in player.ask(f"{position}\nlegal", "legal")["moves"]
        answer = player.ask(f"level nodes={nodes}\ngo think", "done")
        if player is booked and has_choice and answer["nodes"] != "1":
            return len(moves)
        moves.append(answer["move"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("damka", type=find_program)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--book", default="built-in")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=100_000, help="of the search")
    given = parser.parse_args()
    for variant in given.variants:
        common = {"variant": variant, "tt-size": "18", "seed": "1"}
        booked = Damka(given.damka, {**common, "book": "true", "book-path": given.book})
        searching = Damka(given.damka, {**common, "book": "false"})
        for name, other in ("itself", booked), ("a search", searching):
            seatings = [[booked, other], [other, booked]] * max(given.games // 2, 1)
            plies = [plies_in_book(it, booked, given.nodes) for it in seatings]
            print(
                f"{variant} against {name}: median {statistics.median(plies):g} plies"
            )


if __name__ == "__main__":
    main()
