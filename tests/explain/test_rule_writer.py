"""The rule-based writer: on real rollouts, and on given lines where the wording is the point."""

import csv
import random
import re

import chess
import pytest

from benchmarks.explained import briefs
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene
from glassboard.explain.rollout import rollout
from glassboard.explain.rules.writer import write
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game import rules
from glassboard.game.read import continued
from glassboard.game.record import Game


def explained(moves, move=None, fen=chess.STARTING_FEN):
    game = continued(Game(fen), moves.split())
    return write(game, rollout(game, move))


def given(game, main, centipawns=500, mate=None, sides=(), asked=False):
    """The text for a rollout that no engine made."""
    score = (0.9, None if mate else centipawns, mate)
    fen = game.board().fen()
    return write(game, Rollout(fen, main, list(sides), True, "", *score, asked, 0, None, 1500, []))


def uci(fen, line):
    return continued(Game(fen), line.split()).moves


def test_a_lost_queen_comes_first():
    assert re.match(
        r"3\. Qxh7 is a blunder: it loses the queen", explained("d4 d5 Qd3 Nf6", "Qxh7")
    )
    assert explained("d4 d5 Qd3 Nf6 Qxh7").startswith("White's queen on h7 is hanging")


def test_a_pinned_knight_is_never_offered_a_capture():
    assert "4... Nxd4" not in explained("e4 e5 Nf3 d6 Bb5+ Nc6 d4")
    assert "4... Nxd4" not in explained("e4 e5 Nf3 d6 Bb5+ Nc6", "d4")


@pytest.mark.parametrize(
    ("moves", "move", "fen", "parts"),
    [
        ("e4 e5 Qh5 Nc6 Bc4", "Nf6", None, ["allows mate in one", "not stop the threat", "Qxf7#"]),
        ("e4 e5 Qh5 Nc6 Bc4 Nf6", "Qf3", None, ["misses mate in one", "Instead, 4. Qxf7#"]),
        ("e4 e5", "Nf3", None, ["attacks the pawn on e5", "develops the knight"]),
        ("e4 d5 exd5 Qxd5 Nc3", "e6", None, ["loses the queen", "threat to the queen on d5"]),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "h6", None, ["blunder", "takes back on c6"]),
        ("", "f8=Q", "8/5P1k/5K2/8/8/8/8/8 w - - 0 1", ["gives stalemate", "f8=R"]),
        ("", "Rh2", "k7/8/8/1K6/8/8/8/7R w - - 0 1", ["still forces mate", "quicker"]),
    ],
)
def test_a_move_that_is_asked_about(moves, move, fen, parts):
    text = explained(moves, move, fen or chess.STARTING_FEN)
    assert all(part in text for part in parts), text


@pytest.mark.parametrize(
    ("moves", "fen", "part"),
    [
        ("f3 e5 g4 Qh4", chess.STARTING_FEN, "checkmate. The queen on h4 gives check."),
        ("Nf7", "6rk/6pp/8/6N1/8/8/8/K7 w - - 0 1", "smothered mate"),
        ("", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "not in check, but has no legal move"),
        ("", "7k/8/6K1/8/8/8/8/B7 b - - 0 1", "enough material"),
        ("", "7k/8/6K1/8/8/8/8/R7 w - - 100 80", "fifty moves"),
        ("Nf3 Nf6 Ng1 Ng8 " * 2, chess.STARTING_FEN, "three times"),
    ],
)
def test_a_finished_game(moves, fen, part):
    assert part in explained(moves, fen=fen)


@pytest.mark.parametrize(
    ("fen", "line", "start"),
    [
        (
            "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1",
            "Nc7+ Kd7 Nxa8",
            "1. Nc7+ forks the king and the rook on a8, winning a rook.",
        ),
        (
            "8/8/8/4k2q/8/8/8/R3K3 w - - 0 1",
            "Ra5+ Kf4 Rxh5",
            "1. Ra5+ skewers the king to the queen on h5, winning the queen.",
        ),
        (
            "4k3/p7/8/4q3/8/8/P4K2/R7 w - - 0 1",
            "Re1 Qxe1+ Kxe1",
            "1. Re1 pins the queen on e5 to the king, winning the queen for a rook.",
        ),
        (
            "3q2k1/5ppp/8/8/8/3B4/5PPP/3R2K1 w - - 0 1",
            "Bxh7+ Kxh7 Rxd8",
            "1. Bxh7+ uses a discovered attack to win the queen for a bishop.",
        ),
        (
            "4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1",
            "Rxd5 Ke7",
            "Black's knight on d5 is hanging, and 1. Rxd5 takes it.",
        ),
        (
            "6k1/5p2/6n1/8/8/1B1Q4/8/4K3 w - - 0 1",
            "Qxg6+ Kf8",
            "1. Qxg6+ wins a knight with a pin. The pawn on f7 is pinned to the king",
        ),
        (
            "6k1/2q2ppp/2p5/8/2Q5/2N5/5PPP/6K1 w - - 0 1",
            "Nd5 cxd5 Qxc7",
            "1. Nd5 uses a pin to win the queen for a knight. It works because the pawn on c6",
        ),
        (
            "2kr4/ppp5/8/3N4/8/8/PPPQ4/2KR4 w - - 0 1",
            "Ne7+ Kb8 Qxd8#",
            "1. Ne7+ forces mate in two with a discovered attack.",
        ),
    ],
)
def test_the_tactic_and_its_prize_come_first(fen, line, start):
    mate = 2 if line.endswith("#") else None
    assert given(Game(fen), uci(fen, line), mate=mate).startswith(start)


def test_a_combination_is_told_with_its_other_defence():
    fen = "3qk2r/r1p1bppp/p2p4/1p6/8/1Q3N2/PPP2PPP/R3R1K1 w k - 0 19"
    other = SideLine(1, uci(fen, "Rxe7+ Kxe7 Qe3+ Kf8 Qxa7")[1:], "human", 0.3, 0.1, -600, None)
    text = given(Game(fen), uci(fen, "Rxe7+ Qxe7 Re1 Qxe1+ Nxe1"), sides=[other])
    idea, alternative = text.split("\n\n")
    assert idea.startswith("19. Rxe7+ sets up a pin")
    assert "to draw the queen to e7" in idea
    assert "20. Re1, which pins the queen on e7 to the king" in idea
    assert "20. Qe3+, which forks the king and the rook on a7" in alternative


def test_taking_back_is_not_winning_a_piece():
    text = explained("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6")
    assert "takes back on c6" in text
    assert "wins" not in text
    assert "hanging" not in text


def test_a_fork_that_wins_nothing_is_not_named():
    fen = "r2bk3/7p/8/3N4/8/8/7P/R3K3 w - - 0 1"
    assert "fork" not in given(Game(fen), uci(fen, "Nc7+ Bxc7"), centipawns=-400)


def test_any_legal_line_with_any_score_gets_whole_sentences(shared):
    rng = random.Random(3)
    with (shared / "data" / "puzzles.csv").open() as file:
        rows = rng.sample(list(csv.DictReader(file)), 200)

    def wander(game):
        board, line = game.board(), []
        while len(line) < rng.randint(1, 9) and not rules.outcome(board):
            moves = list(board.generate_legal_captures()) * 6 + list(board.legal_moves)
            line.append(rng.choice(moves).uci())
            board.push_uci(line[-1])
        return line

    for row in rows:
        game = Game(row["FEN"], row["Moves"].split()[:1])
        main, asked = wander(game), rng.random() < 0.5
        ply = 0 if asked else rng.randrange(len(main))
        kind = "best" if asked else "human"
        worth = rng.randint(-600, 600)
        side = SideLine(ply, wander(game.after(*main[:ply])), kind, 0.3, 0.5, worth, None)
        text = given(game, main, rng.randint(-600, 600), sides=[side], asked=asked)
        assert all(re.fullmatch(r"[A-Z0-9].*[\w+#]\.", part) for part in text.split("\n\n")), text
        assert not re.search(r"None|  | [.,]|\bwins? \.", text), text


def test_every_sentence_passes_the_claim_checker(shared):
    for brief in briefs(shared / "data", 16, seed=11):
        verdicts = Checker(Scene(brief.game, brief.rollout)).check_text(
            write(brief.game, brief.rollout)
        )
        assert verdicts
        assert [verdict for verdict in verdicts if not verdict.ok] == []
