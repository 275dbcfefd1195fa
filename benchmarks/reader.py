"""Times the reader on a PGN file repeated up to the size limit, beside python-chess's parser.

python -m benchmarks.reader GAMES.pgn
"""

import argparse
import io
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import chess.pgn

from glassboard import InputError
from glassboard.game.read import MAX_BYTES, read, read_first

PAST_A_LIMIT = {
    "over 5 MB": b" " * (MAX_BYTES + 1),
    "one game of 5 MB": b"Nf3 Nf6 Ng1 Ng8 " * (MAX_BYTES // 16),
    "5 MB of open variations": b"1. e4 " + b"(" * (MAX_BYTES - 6),
}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    with suppress(InputError):
        work()
    return time.perf_counter() - started


def python_chess(data: bytes) -> None:
    text = io.StringIO(data.decode())
    while chess.pgn.read_game(text):
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    data = parser.parse_args().games.read_bytes()
    data *= MAX_BYTES // len(data) + 1
    for size in (MAX_BYTES // 100, MAX_BYTES // 10, MAX_BYTES):
        part = data[: data.rindex(b"[Event ", 0, size)]
        print(
            f"{len(part) / 2**20:.2f} MB, {part.count(b'[Event ')} games: "
            f"read {seconds(partial(read, part)):.2f} s, "
            f"first game {seconds(partial(read_first, part)):.3f} s, "
            f"python-chess {seconds(partial(python_chess, part)):.2f} s"
        )
    for name, source in PAST_A_LIMIT.items():
        print(f"{name}: refused in {seconds(partial(read_first, source)):.3f} s")


if __name__ == "__main__":
    main()
