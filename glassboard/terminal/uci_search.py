"""One UCI search: the limits of a `go` command, its `info` lines and its single `bestmove`."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import chess

from glassboard import api
from glassboard.errors import GlassboardError, InputError
from glassboard.game import scale
from glassboard.game.notation import parse_move, quoted
from glassboard.game.record import Game

_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "movetime", "nodes", "depth", "mate")
_FLAGS = ("infinite", "ponder")
_MOVES_TO_GO = 30
_INFO_SECONDS = 0.25
_STOP_SECONDS = 0.5
"""How long a model may take to finish its answer after `stop`."""


@dataclass(frozen=True)
class Go:
    numbers: dict[str, int]
    flags: set[str]
    among: list[str]

    @classmethod
    def read(cls, words: list[str], board: chess.Board) -> Self:
        go, rest, listing = cls({}, set(), []), iter(words), False
        for word in rest:
            if word in _NUMBERS:
                if not re.fullmatch("-?[0-9]{1,12}", value := next(rest, "")):
                    raise InputError(f"{word} takes a whole number, not {quoted(value)}.")
                go.numbers[word] = max(0, int(value))  # A clock that has run out may be negative.
            elif word in _FLAGS:
                go.flags.add(word)
            elif listing:
                go.among.append(parse_move(board, word).uci())
            listing = word == "searchmoves" or (listing and word not in _NUMBERS + _FLAGS)
        return go

    @property
    def nodes(self) -> int | None:
        """No model searches by depth, so each further ply doubles the positions."""
        depth = self.numbers.get("depth", 2 * self.numbers.get("mate", 0))
        limits = [self.numbers.get("nodes"), depth and 2 ** min(depth - 1, 29)]
        return min((min(limit, 10**9) for limit in limits if limit), default=None)

    def seconds(self, color: chess.Color, overhead: float) -> float:
        """The time for this move: a share of the clock and most of the increment, up to half."""
        side = "w" if color == chess.WHITE else "b"
        allowed = self.numbers.get("movetime", math.inf)
        if (left := self.numbers.get(f"{side}time")) is not None:
            share = left / (self.numbers.get("movestogo") or _MOVES_TO_GO)
            allowed = min(allowed, share + 0.8 * self.numbers.get(f"{side}inc", 0), left / 2)
        return max(0.001, allowed / 1000 - overhead)


class Search:
    """Starts at once, on a thread of its own. The thread that reads commands steers it."""

    def __init__(
        self, model: str, game: Game, go: Go, options: dict[str, int], say: Callable[[str], None]
    ) -> None:
        self._game, self._go, self._options, self._say = game, go, options, say
        self._overhead = options["Move Overhead"] / 1000
        self._seconds = go.seconds(game.board().turn, self._overhead)
        self._endless = "infinite" in go.flags or (math.isinf(self._seconds) and not go.nodes)
        waits = self._endless or "ponder" in go.flags
        self._latest: api.Thought | None = None
        self._late = self._abandoned = False
        self._may_answer = threading.Event()
        self._timers: list[threading.Timer] = []
        self._started = time.monotonic()
        self._thinking: api.Thinking | None = None
        try:
            self._thinking = api.Thinking(
                game,
                model,
                seconds=math.inf if waits else self._seconds,
                book=bool(options["OwnBook"]) and not self._endless and not go.among,
                temperature=options.get("Temperature", 0) / 100,
                elo=options["UCI_Elo"] if options.get("UCI_LimitStrength") else None,
                nodes=go.nodes,
                capped=False,
                play_on=True,
            )
        except GlassboardError as error:
            say(f"info string {error}")
        if not waits:
            self._start_clock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._may_answer.set()
        self._after(0, self._hurry)
        self._after(_STOP_SECONDS, self._cut)

    def ponder_hit(self) -> None:
        if not self._endless:
            self._start_clock()

    def finish(self) -> None:
        """Wait for `bestmove`, stopping first a search that would never give it."""
        if not self._may_answer.is_set():
            self.stop()
        self._thread.join()

    def abandon(self) -> None:
        self._abandoned = True
        self._may_answer.set()
        if self._thinking:
            self._thinking.close()
        self._thread.join()

    def _start_clock(self) -> None:
        self._may_answer.set()
        if math.isfinite(self._seconds):
            self._after(self._seconds, self._hurry)
            self._after(self._seconds + self._overhead / 2, self._cut)

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        timer = threading.Timer(seconds, action)
        timer.daemon = True
        self._timers.append(timer)
        timer.start()

    def _hurry(self) -> None:
        if self._thinking:
            self._thinking.hurry()

    def _cut(self) -> None:
        """Time is up: the latest thought is the answer, or else the first that comes."""
        self._late = True
        if self._latest and self._thinking:
            self._thinking.close()

    def _run(self) -> None:
        reported = time.monotonic()
        try:
            for thought in self._thinking or ():
                self._latest = thought
                if self._late:
                    break
                if time.monotonic() > reported + _INFO_SECONDS:
                    reported = time.monotonic()
                    self._report(thought, self._ranked(thought))
        except GlassboardError as error:
            self._say(f"info string {error}")
        if self._thinking:
            self._thinking.close()
        ranked = self._ranked(self._latest) if self._latest else []
        if self._latest and not self._abandoned:
            for note in filter(None, [self._latest.book, *self._latest.notes, self._latest.trace]):
                self._say(f"info string {note}")
            self._report(self._latest, ranked)
        self._may_answer.wait()
        for timer in self._timers:
            timer.cancel()
        if not self._abandoned:
            reply = ranked[0].line[1:2] if ranked and self._options["Ponder"] else []
            self._say(
                " ponder ".join([f"bestmove {ranked[0].move if ranked else '(none)'}", *reply])
            )

    def _ranked(self, thought: api.Thought) -> list[api.Candidate]:
        """The move to play first, then the rest of those that may be played."""
        listed = {thought.move: api.Candidate(thought.move)} | {
            c.move: c for c in thought.candidates
        }
        return [one for move, one in listed.items() if move in (self._go.among or listed)]

    def _report(self, thought: api.Thought, ranked: list[api.Candidate]) -> None:
        if not ranked:
            self._say("info string The model has no opinion of any of the searchmoves.")
        effort = f"time {round(1000 * (time.monotonic() - self._started))}"
        if isinstance(thought.inside, api.LayaInside):
            effort += f" nodes {thought.inside.positions}"
        shown = ranked[: self._options["MultiPV"]]
        if odds := [f"{c.move} {c.probability:.1%}" for c in shown if c.probability is not None]:
            self._say(f"info string Probabilities: {', '.join(odds)}")
        for rank, candidate in enumerate(shown, 1):
            head = f"info depth {len(ranked[0].line) or 1} multipv {rank}"
            line = candidate.line or [candidate.move]
            self._say(" ".join([head, *self._score(candidate), effort, "pv", *line]))

    def _score(self, candidate: api.Candidate) -> Iterator[str]:
        """Only a win chance is a score. A probability or a written evaluation is not one."""
        if (chance := candidate.win_chance) is None:
            return
        plies = len(candidate.line)
        if chance == plies % 2 and self._game.after(*candidate.line).board().is_checkmate():
            yield f"score mate {(plies + 1) // 2 if chance else -(plies // 2)}"
        else:
            yield f"score cp {scale.centipawns(chance)}"
