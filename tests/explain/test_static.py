"""The static evaluation, from the real Stockfish and from scripted newer and broken ones."""

import sys

import chess
import pytest

from glassboard import ModelUnavailable
from glassboard.engine import pool
from glassboard.engine.search import search
from glassboard.engine.static import static

SCRIPT = """#!{python}
import sys
for line in sys.stdin:
    if line.strip() == "uci":
        print("uciok", flush=True)
    elif line.strip() == "isready":
        print("readyok", flush=True)
    elif line.strip() == "eval":
        {action}
"""
WITHOUT_TERMS = (
    "info string NNUE evaluation using nn-1111cefa1111.nnue\n\n NNUE derived piece values:\n"
    "NNUE evaluation        -0.98 (white side)\n"
    "Final evaluation       -1.27 (white side) [with scaled NNUE, ...]\n"
)


@pytest.fixture
def scripted(tmp_path, monkeypatch):
    def install(action):
        program = tmp_path / "stockfish"
        program.write_text(SCRIPT.format(python=sys.executable, action=action))
        program.chmod(0o755)
        monkeypatch.setenv("GLASSBOARD_STOCKFISH", str(program))
        pool.shut_down()

    yield install
    pool.shut_down()


def test_the_score_is_the_movers():
    assert static(chess.Board("6k1/5ppp/8/8/8/8/5PPP/5QK1 w")) > 300
    assert static(chess.Board("6k1/5ppp/8/8/8/8/5PPP/5QK1 b")) < -300


def test_there_is_no_score_in_check():
    assert static(chess.Board("4k3/8/8/8/8/8/4R3/4K3 b")) is None


def test_a_process_searches_as_before_afterwards():
    before = search(chess.Board(), nodes=5000)
    static(chess.Board("6k1/5ppp/8/8/8/8/5PPP/5QK1 w"))
    assert search(chess.Board(), nodes=5000) == before


def test_a_version_without_hand_made_terms_is_read(scripted):
    scripted(f"print({WITHOUT_TERMS!r}, flush=True)")
    assert static(chess.Board()) == -127


@pytest.mark.parametrize("action", ["sys.exit(1)", "sys.stdin.read()"])
def test_a_dead_or_frozen_process_is_reported(scripted, action):
    scripted(action)
    with pytest.raises(ModelUnavailable):
        static(chess.Board())
