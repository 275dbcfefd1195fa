"""A trace held against the board."""

import pytest

from glassboard.engine.opinion import opinion
from glassboard.game.read import read
from glassboard.measure.audit import audit
from glassboard.players.dagger.trace import parse
from glassboard.players.thought import DaggerInside

GAME = read("1. e4 e5 2. Nf3 Qg5").games[0]


def audited(text, game=GAME):
    board, trace = game.board(), parse(text)
    verdicts = opinion(game, [move.uci() for move in board.legal_moves]).verdicts
    return audit(board, DaggerInside(trace.entries, trace.move, True), verdicts)


def test_each_line_is_replayed_up_to_its_first_illegal_move():
    result = audited(
        " f3g5: +9 (line: f3g5 f8e7 ) ; a2a3: 0.1 (line: g5g2 e1g1 g2h1 ) ;"
        " e4e5: 3 (line: e4e5 g5e5 ) ; best move: f3g5"
    )
    assert [(entry.line, entry.illegal) for entry in result.entries] == [
        (["f3g5", "f8e7"], None),
        (["a2a3", "g5g2"], "e1g1"),
        ([], "e4e5"),
    ]
    assert [bool(entry.verdict) for entry in result.entries] == [True, True, False]
    assert (result.legal, result.first, result.listed, result.verdict.loss) == (True, True, True, 0)
    assert result.summary == (
        "Lines that are legal to the end: 1 of 3. It commits to Nxg5, its first candidate. "
        "That is Stockfish's choice too."
    )


def test_a_trace_that_sees_the_best_move_and_plays_another():
    result = audited(" f3g5: +9 (line: f3g5 ) ; a2a3: 0 (line: a2a3 ) ; best move: a2a3")
    assert (result.first, result.listed, result.best_listed) == (False, True, "f3g5")
    assert result.verdict.label == "blunder"
    assert "a3, not its first candidate" in result.summary
    assert "Its own candidate Nxg5 would lose 0.0." in result.summary


def test_a_move_that_was_never_a_candidate():
    result = audited(" f3g5: +9 (line: f3g5 ) ; best move: h2h3")
    assert (result.legal, result.first, result.listed) == (True, False, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [("best move: f1f8", "“f1f8”, which is not"), ("best move: 0000", "“0000”"), ("", "no move")],
)
def test_a_trace_without_a_legal_commitment(text, words):
    result = audited(text)
    assert (result.legal, result.first, result.verdict) == (False, False, None)
    assert words in result.summary


def test_both_spellings_of_castling_are_one_move():
    game = read("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5").games[0]
    result = audited(" e1h1: 0 (line: e1h1 e8g8 ) ; best move: e1g1", game)
    assert result.first and result.entries[0].line == ["e1g1", "e8g8"]
