"""Guesses how a trace goes on. The model checks every token, so a guess can only save time."""

import re
from collections.abc import Iterable

import chess

from glassboard.players.dagger import trace
from glassboard.players.ordering import likeliest_first
from glassboard.players.thought import TraceEntry

_MOST_CANDIDATES = 6
_LINE_OPENS = " (line:"
_OPEN_ENTRY = re.compile(r" (\S+):([^(]*)(\(.*)?")


class Drafter:
    """Predicts from the format, the legal moves and what this trace has said so far."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._ranked: dict[str, list[str]] = {}

    def guess(self, text: str) -> str:
        """Some characters that may follow `text`; perhaps none."""
        done, separator, current = text.rpartition(" ;")
        entries = trace.parse(done).entries if separator else []
        closing = f" {trace.COMMIT} {entries[0].move}" if entries else ""
        if current.startswith(" be") or len(entries) >= _MOST_CANDIDATES:
            return _rest(current, [closing])
        if not (opened := _OPEN_ENTRY.fullmatch(current)):
            taken = {entry.move for entry in entries}
            moves = [move for move in self._likeliest(self._board, entries) if move not in taken]
            last_eval = entries[-1].written_eval if entries else ""
            return _rest(current, [*(f" {move}: {last_eval}" for move in moves), closing])

        move, written_eval, bracket = opened.groups()
        repeats = not entries or entries[-1].line[:1] == [entries[-1].move]
        start = f"{_LINE_OPENS} {move}" if repeats else _LINE_OPENS
        if not bracket:
            like = f" {entries[-1].written_eval}" if entries else written_eval
            return like[len(written_eval) :] + start
        if rest := _rest(f" {bracket}", [start]):
            return rest
        return _rest(bracket[bracket.find(")") :], [") ;"]) or self._line(move, bracket, entries)

    def _line(self, move: str, bracket: str, entries: list[TraceEntry]) -> str:
        words = bracket.split(" ")[1:]
        begun = "" if not words or len(words[-1]) >= 4 else " " + words.pop()
        usual_length = len(entries[-1].line) if entries else None
        guess = ""
        for _ in range(2):
            if len(words) == usual_length and not begun:
                return guess + " ) ;"
            board = trace.replay(self._board, trace.written_line(TraceEntry(move, "", words)))
            rest = _rest(begun, (f" {word}" for word in self._likeliest(board, entries)))
            if not rest:
                break
            guess += rest
            words, begun = [*words, (begun + rest).strip()], ""
        return guess

    def _likeliest(self, board: chess.Board, entries: list[TraceEntry]) -> list[str]:
        """Legal moves, those that earlier lines used first: lines often transpose."""
        position = board.epd()
        if position not in self._ranked:
            self._ranked[position] = [move.uci() for move in likeliest_first(board)]
        used = [word for entry in entries for word in trace.written_line(entry)]
        return sorted(self._ranked[position], key=used.count, reverse=True)


def _rest(begun: str, texts: Iterable[str]) -> str:
    """The remainder of the first of `texts` that starts with `begun`."""
    return next((text[len(begun) :] for text in texts if text.startswith(begun)), "")
