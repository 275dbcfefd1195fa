"""The adapter's move: stream its trace, and have it pick a legal move if the trace does not."""

from collections.abc import Iterator, Sequence
from typing import Any

import chess
from tokenizers import Tokenizer

from glassboard.game.record import Game
from glassboard.players.dagger import trace
from glassboard.players.dagger.decoder import Decoder
from glassboard.players.dagger.draft import Drafter
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Candidate, DaggerInside, Thought

MOST_TOKENS = 400
DRAFT_TOKENS = 7
_PICK_PASSES = 6
"""The time kept back for one more pass of the trace and a pick among the legal moves."""
_FIRST_CANDIDATE_PASSES = 5
"""By now a sound trace has named a move. If it has not, one is picked to have an answer ready."""
_PICKED = "so the same model picked among the legal moves."


class DaggerPlayer:
    def __init__(
        self, model: Any, tokenizer: Tokenizer, end_tokens: set[int], notes: Sequence[str] = ()
    ) -> None:
        self._model = model
        self._tokenizer = tokenizer
        self._end_tokens = end_tokens
        self._notes = notes

    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        board = game.board()
        decoder = Decoder(self._model)
        text, picked, fault = "", None, "Its trace named no move"
        for passes, text in enumerate(self._write(board, decoder)):
            if trace.is_finished(text, board):
                break
            if clock.left < _PICK_PASSES * decoder.pass_seconds:
                fault = "The clock cut its trace short"
                text = text.partition(trace.COMMIT)[0]
                break
            if candidates := _candidates(board, text):
                note = "Its trace is unfinished: this is the first legal candidate in it."
                yield self._thought(board, text, candidates[0].move, note)
            elif passes >= _FIRST_CANDIDATE_PASSES:
                picked = picked or self._pick(board, decoder, "")
                yield self._thought(
                    board, text, picked, f"Its trace has no legal move yet, {_PICKED}"
                )

        written = trace.parse(text).move
        if move := written and trace.legal_move(board, written):
            yield self._thought(board, text, move.uci(), None)
            return
        if written:
            fault = f"It committed to {written[:12]}, which is not a legal move"
        yield self._thought(board, text, self._pick(board, decoder, text), f"{fault}, {_PICKED}")

    def next_tokens(self, prompt: str, text: str) -> list[int]:
        """What the model would write after the prompt, and after each token of `text`."""
        along = self._tokenizer.encode(text, add_special_tokens=False).ids
        return Decoder(self._model).predictions(self._tokenizer.encode(prompt).ids, along)

    def _write(self, board: chess.Board, decoder: Decoder) -> Iterator[str]:
        """The trace so far, after each pass, exactly as plain greedy decoding would write it."""
        prompt = self._tokenizer.encode(trace.prompt(board)).ids
        drafter = Drafter(board)
        written: list[int] = []
        text = ""
        while True:
            draft = self._tokenizer.encode(drafter.guess(text), add_special_tokens=False).ids
            for token in decoder.continuation(prompt + written, draft[:DRAFT_TOKENS]):
                written.append(token)
                ended = token in self._end_tokens
                text = text if ended else self._tokenizer.decode(written)
                if ended or len(written) == MOST_TOKENS or trace.is_finished(text, board):
                    yield text
                    return
            yield text

    def _pick(self, board: chess.Board, decoder: Decoder, text: str) -> str:
        """The legal move that the model writes after the complete entries of `text`."""
        body, commit, _ = text.partition(f" {trace.COMMIT}")
        stem = trace.prompt(board) + (body if commit else body[: body.rfind(";") + 1])
        moves = [move.uci() for move in board.legal_moves]
        texts = [self._tokenizer.encode(f"{stem} {trace.COMMIT} {move}").ids for move in moves]
        return moves[decoder.choose(texts)]

    def _thought(self, board: chess.Board, text: str, move: str, aid: str | None) -> Thought:
        parsed = trace.parse(text)
        inside = DaggerInside(parsed.entries, parsed.move, unaided=aid is None)
        notes = [*([aid] if aid else []), *self._notes]
        return Thought(move, _candidates(board, text), text, notes, inside=inside)


def _candidates(board: chess.Board, text: str) -> list[Candidate]:
    """The trace's legal candidates, each once, with its line as far as that is legal."""
    found: dict[str, Candidate] = {}
    for entry in trace.parse(text).entries:
        if line := [m.uci() for m in trace.replay(board, trace.written_line(entry)).move_stack]:
            candidate = Candidate(line[0], written_eval=entry.written_eval or None, line=line)
            found.setdefault(candidate.move, candidate)
    return list(found.values())
