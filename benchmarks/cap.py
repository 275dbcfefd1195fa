"""Plays a game in Chromium against each real-size model, timing every reply at the browser.

    python -m benchmarks.cap GAMES.pgn [--moves 12] [--models laya dagger]

The visitor's moves are Stockfish's. Hints are on, as they are by default. Last come two analyses
by every model at once, over HTTP.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import chess
from gradio_client import Client

from benchmarks import real_size
from benchmarks.browser import LAPTOP, Server, Visitor, chromium
from glassboard.engine.search import search
from glassboard.game.rules import outcome


def play(visitor: Visitor, model: str, most_moves: int) -> list[float]:
    """Seconds from pressing Enter to seeing the reply, for each move until the game ends."""
    visitor.face(model)
    board = chess.Board()
    times: list[float] = []
    while len(times) < most_moves and not outcome(board):
        move = search(board, depth=8)[0].move
        board.push_uci(move)
        started = time.perf_counter()
        visitor.type_move(move)
        if outcome(board):
            break
        visitor.find(".move-list").locator("button.ply").nth(board.ply()).wait_for()
        times.append(time.perf_counter() - started)
        board.push_san(visitor.moves()[-1])
    ending = "to the end" if outcome(board) else "unfinished"
    print(
        f"{model}: {len(times)} moves, {ending}; "
        f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s",
        flush=True,
    )
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("--moves", type=int, default=200)
    parser.add_argument("--models", nargs="+", default=["laya", "dagger"])
    arguments = parser.parse_args()
    weights = real_size.prepare(arguments.games)
    started = time.perf_counter()
    with Server({"GLASSBOARD_WEIGHTS": str(weights)}) as server, chromium() as browser:
        print(f"The page was served after {time.perf_counter() - started:.1f} s.", flush=True)
        real_size.wait_until_loaded(server.process.pid)
        for model in arguments.models:
            with browser.new_context(**LAPTOP) as context:
                visitor = Visitor(context.new_page())
                visitor.open(server.url)
                play(visitor, model, arguments.moves)
        client, models = Client(server.url, verbose=False), ["lcm", "laya", "dagger", "maia-1500"]
        for game in real_size.positions(arguments.games, 2, seed=3):
            started = time.perf_counter()
            reply = client.predict(source=" ".join(game.moves), models=models, api_name="/analyse")
            answered = sum(bool(model["thought"]) for model in json.loads(reply)["models"])
            print(f"Analysis: {answered} of 4 models in {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
