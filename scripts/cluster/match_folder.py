"""The folder of a match on a cluster: a journal for each batch, and their sum."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from local import ClusterError, lock, output_of, write_whole

FORMAT_VERSION = 1


class MatchFolder:
    """A batch is a range of each pairing's games, and starts with a pair."""

    def __init__(self, path: Path, command: list[str]) -> None:
        """Refuses a folder that another match uses or has left games in."""
        self.path = path
        self.batches = path / "batches"
        lock(path)
        marker = path / "cluster.json"
        if not self.stored():
            if (path / "games.pdn").exists():
                raise ClusterError(f"{path} holds the games of another match")
            self.batches.mkdir(exist_ok=True)
            fresh = {"version": FORMAT_VERSION, "command": command}
            write_whole(marker, json.dumps(fresh).encode())
        try:
            content = json.loads(marker.read_bytes())
            if content["version"] != FORMAT_VERSION:
                raise ClusterError(f"{marker} is from a later release")
            earlier = list(content["command"])
        except (ValueError, LookupError, TypeError) as error:
            raise ClusterError(f"{marker} is damaged: {error}") from error
        if earlier != command:
            then = [word for word in earlier if word not in command]
            now = [word for word in command if word not in earlier]
            difference = (
                f"'{' '.join(then)}' then, '{' '.join(now)}' now"
                if then or now
                else "its arguments came in another order"
            )
            raise ClusterError(
                f"{path} holds the games of another match ({difference});"
                " to start anew, choose another folder"
            )

    def journal(self, games: range) -> Path:
        return self.batches / f"{games.start}-{games.stop}.jsonl"

    def stored(self) -> list[range]:
        names = (path.stem.partition("-") for path in self.batches.glob("*-*.jsonl"))
        ends = sorted(
            (int(start), int(stop))
            for start, _, stop in names
            if start.isdecimal() and stop.isdecimal()
        )
        return [range(*both) for both in ends]

    def missing(self, games: int | None, pairs: int) -> Iterator[range]:
        """Batches of at most `pairs` that fill the gaps, up to `games` or without end."""
        end, reached = games or sys.maxsize, 0
        for batch in [*self.stored(), range(end, end)]:
            stop = min(batch.start, end)
            if reached < stop:
                # After an odd last game, its pair is played again.
                for start in range(reached - reached % 2, stop, 2 * pairs):
                    yield range(start, min(start + 2 * pairs, stop))
            reached = max(reached, batch.stop)

    def merge(self, damka: Path, games: int | None, sprt: list[str]) -> Any:
        """Joins the batches up to the first gap, so that quick games do not sway a test.

        Returns the JSON of `damka report`, or None if the first batch is missing.
        """
        journals, reached = [], 0
        for batch in self.stored():
            if batch.start <= reached:
                journals.append(self.journal(batch))
                reached = max(reached, batch.stop)
        if not journals:
            return None
        # A journal without games tells `report` how long the whole match is.
        plan = self.batches / "plan.jsonl"
        heading = journals[0].read_bytes().splitlines()[:2]
        entry = json.dumps({"plan": {"games": games, "rounds": None, "sprt": None}})
        write_whole(plan, b"\n".join([*heading, entry.encode(), b""]))
        options = [*sprt, f"--out={self.path}", "--json"]
        return json.loads(output_of(damka, "report", *journals, plan, *options))
