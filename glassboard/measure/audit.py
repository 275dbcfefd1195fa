"""A DAgger trace held against the board: are its lines legal, and does it act on what it wrote?"""

from collections.abc import Mapping
from dataclasses import dataclass

import chess

from glassboard.engine.opinion import Verdict
from glassboard.game.notation import quoted, san
from glassboard.players.dagger import trace
from glassboard.players.thought import DaggerInside, TraceEntry


@dataclass(frozen=True)
class AuditedEntry:
    move: str
    written_eval: str
    words: list[str]
    """The line as written, from the candidate on."""
    line: list[str]
    """As much of `words` as is legal."""
    illegal: str | None
    """The first word that is not legal, which is `words[len(line)]`."""
    verdict: Verdict | None
    """Stockfish's on the candidate, if that is legal."""


@dataclass(frozen=True)
class Audit:
    entries: list[AuditedEntry]
    written_move: str | None
    """What the trace committed to. The next four fields are about this move."""
    legal: bool
    first: bool
    listed: bool
    verdict: Verdict | None
    best_listed: str | None
    """The candidate that Stockfish likes best."""
    summary: str


def audit(board: chess.Board, inside: DaggerInside, verdicts: Mapping[str, Verdict]) -> Audit:
    """`verdicts` are Stockfish's on the legal moves of `board`, best first."""
    entries = [_entry(board, entry, verdicts) for entry in inside.entries]
    candidates = [entry.line[0] if entry.line else None for entry in entries]
    committed = trace.legal_move(board, inside.written_move or "")
    move = committed.uci() if committed else None
    first = move is not None and candidates[:1] == [move]
    listed = move is not None and move in candidates
    best_listed = next((one for one in verdicts if one in candidates), None)

    sentences = [_legality(entries)]
    if move is None:
        written = inside.written_move
        fault = f"to {quoted(written)}, which is not a legal move" if written else "to no move"
        sentences.append(f"It commits {fault}.")
    else:
        place = "its first" if first else "not its first" if listed else "which was never a"
        sentences.append(f"It commits to {san(board, move)}, {place} candidate.")
        sentences += _cost(board, move, best_listed, verdicts)
    verdict = verdicts.get(move or "")
    summary = " ".join(sentences)
    return Audit(
        entries, inside.written_move, bool(move), first, listed, verdict, best_listed, summary
    )


def _entry(board: chess.Board, entry: TraceEntry, verdicts: Mapping[str, Verdict]) -> AuditedEntry:
    words = trace.written_line(entry)
    line = [move.uci() for move in trace.replay(board, words).move_stack]
    illegal = words[len(line)] if len(line) < len(words) else None
    verdict = verdicts.get(line[0]) if line else None
    return AuditedEntry(entry.move, entry.written_eval, words, line, illegal, verdict)


def _legality(entries: list[AuditedEntry]) -> str:
    if not entries:
        return "The trace lists no candidates."
    sound = sum(entry.illegal is None for entry in entries)
    return f"Lines that are legal to the end: {sound} of {len(entries)}."


def _cost(
    board: chess.Board, move: str, best_listed: str | None, verdicts: Mapping[str, Verdict]
) -> list[str]:
    if move not in verdicts:
        return []
    if move == next(iter(verdicts)):
        return ["That is Stockfish's choice too."]
    loss = verdicts[move].loss
    sentences = [f"That loses {loss * 100:.1f} points of win chance against Stockfish's choice."]
    if best_listed and loss - verdicts[best_listed].loss >= 0.01:
        spared = verdicts[best_listed].loss * 100
        sentences.append(f"Its own candidate {san(board, best_listed)} would lose {spared:.1f}.")
    return sentences
