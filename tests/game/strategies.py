"""Random legal games for property tests."""

import random

import chess
from hypothesis import strategies as st

from glassboard.game.record import Game

ROOTS = [
    chess.STARTING_FEN,
    "r3k2r/pPppqpb1/bn2pnp1/3PN3/8/2N2Q1p/PpPBBP1P/R3K2R b KQkq - 3 23",
    "4k3/PPP3P1/8/3pP3/8/8/1p3ppp/3K4 w - d6 0 40",
    "1n2k1n1/8/8/Q5Q1/8/8/8/Q4K1N w - - 0 1",
]


def random_game(seed, plies, fen=chess.STARTING_FEN):
    board, dice = chess.Board(fen), random.Random(seed)
    while len(board.move_stack) < plies and (moves := list(board.legal_moves)):
        board.push(dice.choice(moves))
    return Game.of(board)


def games(roots=ROOTS, least=0):
    return st.builds(
        random_game, st.integers(0, 10**6), st.integers(least, 80), st.sampled_from(roots)
    )
