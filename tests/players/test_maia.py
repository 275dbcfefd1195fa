import json
from collections import Counter

import pytest

from glassboard import api
from glassboard.game.record import Game


def test_probabilities_match_lc0(shared):
    cases = json.loads((shared / "data/maia_lc0_outputs.json").read_text())["cases"]
    assert len(cases) == 18
    for case in cases:
        game = Game(case["fen"], case["moves"])
        thought = api.think(game, f"maia-{case['net']}")
        ours = {candidate.move: candidate.probability for candidate in thought.candidates}
        board = game.board()
        theirs = {board.parse_uci(move).uci(): p for move, p in case["lc0_policy"].items()}
        assert ours == pytest.approx(theirs, abs=0.002), case["name"]


def test_every_promotion_is_a_candidate_of_its_own(shared):
    thought = api.think("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "maia-1900")
    assert {f"f7f8{piece}" for piece in "qrbn"} <= {c.move for c in thought.candidates}
    assert all(candidate.win_chance is None for candidate in thought.candidates)


def test_temperature_varies_the_move_and_says_so(shared):
    thoughts = [api.think(Game(), "maia-1500", temperature=1.5) for _ in range(60)]
    assert len(Counter(thought.move for thought in thoughts)) > 1
    assert "temperature 1.5" in thoughts[0].notes[0]
    assert thoughts[0].candidates == api.think(Game(), "maia-1500").candidates
