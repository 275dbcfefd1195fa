"""The adapter's text: the prompt that it reads, and the trace that it writes.

e2e4: <eval> (line: e2e4 e7e5 ) ; d2d4: <eval> (line: d2d4 d7d5 ) ; best move: e2e4
"""

import re
from dataclasses import dataclass

import chess

from glassboard.players.thought import TraceEntry

COMMIT = "best move:"

UCI = re.compile("[a-h][1-8][a-h][1-8][qrbn]?")
_ENTRY = re.compile(r"\s*([^\s:]+):\s*([^()]*?)\s*(?:\(line:([^()]*)\)?\s*|\(\w*)?")
_COMMITTED = re.compile(rf"{COMMIT}\s*({UCI.pattern}|\S+)")


@dataclass(frozen=True)
class Trace:
    entries: list[TraceEntry]
    move: str | None
    """What follows `best move:`, legal or not."""


def prompt(board: chess.Board) -> str:
    """The model card's prompt. Like its example, it lists no recent moves."""
    return f"FEN: {board.fen()} moves: \nAnalyze:"


def parse(text: str) -> Trace:
    """Read a trace, whole or still being written. Parts that are not entries are passed over."""
    entries = [
        TraceEntry(match[1], match[2], (match[3] or "").split())
        for part in text.partition(COMMIT)[0].split(";")
        if (match := _ENTRY.fullmatch(part)) and UCI.fullmatch(match[1])
    ]
    committed = _COMMITTED.search(text)
    return Trace(entries, committed[1] if committed else None)


def is_finished(text: str, board: chess.Board) -> bool:
    """Whether more text could no longer change the committed move."""
    if not (committed := _COMMITTED.search(text)):
        return False
    word = committed[1]
    if committed.end() < len(text) or len(word) > 4:
        return True
    return len(word) == 4 and legal_move(board, word + "q") is None


def legal_move(board: chess.Board, word: str) -> chess.Move | None:
    """The legal move that a word of a trace names, if any. `0000` names none."""
    try:
        return board.parse_uci(word) or None
    except ValueError:
        return None


def written_line(entry: TraceEntry) -> list[str]:
    """An entry's line from the candidate on, whether or not the trace repeated the candidate."""
    return entry.line if entry.line[:1] == [entry.move] else [entry.move, *entry.line]


def replay(board: chess.Board, words: list[str]) -> chess.Board:
    """A copy of `board` whose move stack is `words` up to the first that is not legal."""
    board = board.copy(stack=False)
    for word in words:
        if not (move := legal_move(board, word)):
            break
        board.push(move)
    return board
