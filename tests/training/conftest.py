"""Games of the tests' own, as boards and as a PGN file."""

import random

import chess
import chess.pgn
import pytest


@pytest.fixture(scope="session")
def boards():
    """Sixty seeded random games; the first six are long enough for promotions and endings."""
    rng, games = random.Random(0), []
    for number in range(60):
        board = chess.Board()
        while board.ply() < (300 if number < 6 else 24) and any(board.legal_moves):
            board.push(rng.choice(list(board.legal_moves)))
        games.append(board)
    return games


@pytest.fixture(scope="session")
def pgn(boards, tmp_path_factory):
    games = [chess.pgn.Game.from_board(board) for board in boards]
    for number, game in enumerate(games):
        game.headers["Result"] = ("1-0", "0-1", "1/2-1/2")[number % 3]
    path = tmp_path_factory.mktemp("games") / "games.pgn"
    path.write_text("\n\n".join(map(str, games)))
    return path
