import math
from types import SimpleNamespace

import chess
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from benchmarks.checkpoints import random_boards
from benchmarks.recipes import DaggerRecipe
from glassboard.game.record import Game
from glassboard.players.dagger import trace
from glassboard.players.dagger.draft import Drafter
from glassboard.players.dagger.player import MOST_TOKENS, DaggerPlayer
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import TraceEntry
from glassboard.runtime import roster

ENTRIES = " e2e4: +0.30 (line: e2e4 e7e5 g1f3 ) ; d2d4: #-3 (line: d7d5 d1d8 ) ; e2e5: 9 (line: ) ;"
PROMOTION = "8/5P1k/5K2/8/8/8/8/8 w - - 0 1"


class Scripted:
    """A language model that recites `text`, and writes `otherwise` after any other commit."""

    device = "cpu"

    def __init__(self, tokenizer, text, otherwise):
        self.tokenizer, self.text, self.otherwise = tokenizer, text, otherwise
        self.passes = 0

    def __call__(self, ids, cache, logits_to_keep):
        self.passes += 1
        column = ids[:, None, :, None].float()
        read = cache.update(column, column, 0)[0].flatten().long().tolist()
        logits = torch.zeros(1, logits_to_keep, self.tokenizer.get_vocab_size())
        for row, end in enumerate(range(len(read) - logits_to_keep + 1, len(read) + 1)):
            written = self.tokenizer.decode(read[:end]).partition("Analyze:")[2]
            fallback = written.partition(trace.COMMIT)[0] + f"{trace.COMMIT} {self.otherwise}"
            for weight, text in ((1, fallback), (2, self.text)):
                if text.startswith(written):
                    rest = self.tokenizer.encode(text[len(written) :]).ids
                    logits[0, row, rest[0] if rest else 0] = weight
        return SimpleNamespace(logits=logits)


@pytest.fixture
def recite(stand_ins):
    tokenizer = Tokenizer.from_file(str(stand_ins / "dagger-base/tokenizer.json"))

    def start(text, fen=chess.STARTING_FEN, otherwise="g1f3", clock=None):
        model = Scripted(tokenizer, text, otherwise)
        player = DaggerPlayer(model, tokenizer, {0})
        return model, player.think(Game(fen), clock or Clock(math.inf), Options())

    return start


def test_the_text_equals_plain_generate(with_stand_ins):
    folders = with_stand_ins / "dagger", with_stand_ins / "dagger-base"
    plain = DaggerRecipe(*folders, dtype=torch.float32)
    for board in random_boards(2, seed=5):
        assert trace.prompt(board) == f"FEN: {board.fen()} moves: \nAnalyze:"
        expected = plain.write(board, MOST_TOKENS)

        player = roster.seat("dagger").player()
        *_, thought = player.think(Game.of(board), Clock(math.inf), Options())

        assert len(expected) > 20
        assert thought.trace == expected
        assert chess.Move.from_uci(thought.move) in board.legal_moves


def test_a_trace_streams_and_is_parsed(recite):
    text = f"{ENTRIES} best move: d2d4"
    model, thoughts = recite(text + " and more")
    *earlier, last = thoughts
    assert (last.move, last.trace, last.notes, last.inside.unaided) == ("d2d4", text, [], True)
    assert [(c.move, c.written_eval, c.line, c.win_chance) for c in last.candidates] == [
        ("e2e4", "+0.30", ["e2e4", "e7e5", "g1f3"], None),
        ("d2d4", "#-3", ["d2d4", "d7d5"], None),
    ]
    assert last.inside.entries[2] == TraceEntry("e2e5", "9", [])
    assert len(earlier) > 3
    assert all(text.startswith(t.trace) and t.move == "e2e4" and t.notes for t in earlier)
    assert model.passes < len(model.tokenizer.encode(text).ids) * 0.7


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (" best move: h1h5", "committed to h1h5"),
        (" best move: 0000", "committed to 0000"),
        ("", "named no move"),
    ],
)
def test_a_failed_commit_is_shown_and_the_same_model_picks(recite, ending, said):
    *_, last = recite(ENTRIES + ending, otherwise="h2h4")[1]
    assert last.move == "h2h4"
    assert said in last.notes[0]
    assert not last.inside.unaided


def test_a_blocked_bishop_is_not_played(recite):
    *_, last = recite(" best move: f1c4")[1]
    assert last.move[0] == "f"
    assert chess.Move.from_uci(last.move) in chess.Board().legal_moves
    assert last.inside.written_move == "f1c4"


def test_the_clock_cuts_a_trace_short(recite):
    clock = Clock(math.inf)
    _, thoughts = recite(f"{ENTRIES} best move: d2d4", clock=clock)
    next(thoughts)
    clock.stop()
    *_, last = thoughts
    assert last.move == "g1f3"
    assert "clock cut" in last.notes[0]


def test_it_waits_for_the_promotion_letter(recite):
    *_, last = recite(" best move: f7f8r", PROMOTION)[1]
    assert (last.move, last.notes) == ("f7f8r", [])


@given(st.lists(st.sampled_from([*ENTRIES.split(), "best move:", "0000", "(", "\n", "é"])))
def test_any_text_is_parsed_and_continued_without_error(words):
    text = " " + " ".join(words)
    parsed = trace.parse(text)
    assert all(entry.move in text for entry in parsed.entries)
    assert parsed.move is None or trace.COMMIT in text
    assert len(Drafter(chess.Board()).guess(text)) < len(text) + 40
