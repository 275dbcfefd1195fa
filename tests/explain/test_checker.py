"""The claim checker: verdicts, reasons, spans and sentence ends."""

import itertools

import chess
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from benchmarks import checker, wordings
from benchmarks.explained import briefs
from glassboard import InputError, api
from glassboard.explain.checker import sentences
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene
from glassboard.explain.rules.writer import write
from tests.explain import said


def check(source, text):
    game = api.read(source).games[0]
    return Checker(Scene(game, said.rollout_of(game, source))).check_text(text)


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("source", said.LINES)
def test_true_sentences_pass(source):
    verdicts = [v for sentence in lines(said.TRUE[source]) for v in check(source, sentence)]
    assert [(v.sentence, v.reason) for v in verdicts if not v.ok] == []
    assert len(verdicts) == len(lines(said.TRUE[source]))


@pytest.mark.parametrize("source", said.LINES)
def test_false_sentences_fail_with_a_reason(source):
    verdicts = [v for sentence in lines(said.FALSE[source]) for v in check(source, sentence)]
    assert [v.sentence for v in verdicts if v.ok or not v.reason] == []


def test_a_reason_names_what_is_wrong():
    (verdict,) = check(said.ARTICLE, "The knight on e7 is strong.")
    assert verdict.reason.endswith("e7 holds a black bishop.")


def test_a_sentence_leans_on_the_one_before():
    later = "The queen is on e3. This move forks the king and the rook."
    assert [v.ok for v in check(said.ARTICLE, later)] == [False, False]
    assert [v.ok for v in check(said.ARTICLE, f"Try Rxe7+ Kxe7 Qe3+. {later}")] == [True] * 3


def test_spans_give_each_move_and_square_its_position():
    (verdict,) = check(said.ARTICLE, "If 19...Kxe7, then 20. ♕e3+ wins the a7 rook.")
    assert [(verdict.sentence[s.start : s.end], s.move, s.squares) for s in verdict.spans] == [
        ("Kxe7", "e8e7", ["e8", "e7"]),
        ("♕e3+", "b3e3", ["b3", "e3"]),
        ("a7", None, ["a7"]),
    ]
    assert verdict.spans[1].line == verdict.spans[2].line == ["e1e7", "e8e7", "b3e3"]


def test_a_threat_has_a_position_but_no_line():
    (verdict,) = check(said.SCHOLAR, "White threatens Qxf7#.")
    assert verdict.spans[0].line is None
    assert chess.Board(verdict.spans[0].fen).is_checkmate()


def test_a_pawn_move_is_told_from_a_square():
    (verdict,) = check(said.SCHOLAR, "g6 is the best move, and the pawn on g6 hits h5.")
    assert [span.move for span in verdict.spans] == ["g7g6", None, None]


ENDED = [
    "19. Rxe7+! Qxe7 20. Re1 wins, e.g. 20... Qxe1+ 21. Nxe1.",
    "It is mate in 2.",
    "Qh5!? is a try, but why?",
    "Play Nf3!",
    "The score is 0.5 after e4.",
    "e5 follows.",
    "1. e4 is a line with no stop",
]


@given(st.lists(st.integers(0, 200), max_size=40))
def test_sentences_end_in_the_same_places_however_the_text_arrives(cuts):
    text = " ".join(ENDED)
    found, rest = [], ""
    for start, end in itertools.pairwise([0, *sorted(cuts), len(text)]):
        ended, rest = sentences.take(rest + text[start:end])
        found += ended
    assert found + sentences.split(rest) == ENDED


WORDS = sorted({w for t in [*said.TRUE.values(), *said.FALSE.values()] for w in t.split()})


@examples(max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25))
def test_any_text_gets_verdicts_with_sound_spans(words):
    root = chess.Board(said.ARTICLE)
    for verdict in check(said.ARTICLE, " ".join(words)):
        assert verdict.ok != bool(verdict.reason)
        edges = [edge for span in verdict.spans for edge in (span.start, span.end)]
        assert edges == sorted(edges)
        for span in verdict.spans:
            board = root.copy()
            for move in span.line or []:
                board.push_uci(move)
            assert span.line is None or board.fen() == span.fen


def test_the_verb_checks_against_a_real_rollout():
    verdicts = api.check_text(said.PINNED, "The knight on c6 is pinned.\n\nBlack can play Nxd4.")
    assert [(v.ok, v.paragraph) for v in verdicts] == [(True, 0), (False, 1)]
    assert api.check_text(said.BLUNDER, "This move loses the queen.", move="Qxh7")[0].ok
    assert api.check_text("1. f3 e5 2. g4 Qh4#", "Qh4# is checkmate.")[0].ok
    assert api.check_text(said.PINNED, " \n") == []


def test_text_is_bounded():
    with pytest.raises(InputError, match="20,000"):
        api.check_text(said.PINNED, "a" * 20_001)
    assert "too long" in api.check_text(said.PINNED, "the pawn " * 200)[0].reason
    verdicts = check(said.ARTICLE, "It may lead to mate in 5. " * 100 + "Rxe7+ gives check.")
    assert "Too many" in verdicts[-2].reason
    assert verdicts[-1].ok


def test_seeded_corruptions_are_caught_and_true_sentences_kept(shared):
    positions = briefs(shared / "data", 16, seed=0)
    count, missed, dropped = checker.measure(positions, wordings.FIRST, seed=0)
    assert count > 150
    assert len(missed) <= 0.05 * count
    assert len(dropped) <= 0.02 * count
    for brief in positions:
        text = write(brief.game, brief.rollout)
        verdicts = Checker(Scene(brief.game, brief.rollout)).check_text(text)
        assert [(v.sentence, v.reason) for v in verdicts if not v.ok] == []
