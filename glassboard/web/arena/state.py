"""The Arena's game, its two players, and what the visitor can do to them.

Nothing saved says that the game is running. It runs while the page's desk holds a vigil for it,
so leaving the tab or the page stops it, and it never starts again unasked.
"""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Annotated

import chess
from pydantic import Field, NonNegativeInt

from glassboard import api
from glassboard.errors import InputError
from glassboard.game import export, rules
from glassboard.game.read import continued
from glassboard.game.record import Game
from glassboard.web.arena.turn import Look, Orders, turn, vigil, weighed
from glassboard.web.play.state import Elo, Match
from glassboard.web.tab import Download, Handover, Seconds, TabState, Visit
from glassboard.web.views.models import name_of, statuses, think_time
from glassboard.web.views.numbers import for_white
from glassboard.web.work import Job

_SPARRING_PARTNERS = ("maia-1500", "stockfish")


class Bout(Match):
    chances: dict[int, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    """White's win chance by ply, as Stockfish sees it."""


class Arena(TabState):
    bout: Bout = Bout()
    ply: NonNegativeInt | None = None
    """The position being looked at, where it is not the last."""
    attempt: int = 0
    """Tells one start from the next, so that a job from before a pause is not taken up again."""
    stepping: bool = False
    white: str | None = None
    black: str | None = None
    white_elo: Elo = 1500
    black_elo: Elo = 1500
    """For Stockfish; 0 is full strength."""
    seconds: Seconds | None = None
    book: bool = False
    gpu: bool = False

    @property
    def shown_ply(self) -> int:
        last = len(self.bout.game.moves)
        return last if self.ply is None else min(self.ply, last)

    def model(self, color: chess.Color) -> str:
        """The player chosen for a side, or else a pair that can play."""
        known = statuses()
        if (chosen := self.white if color else self.black) in known:
            return str(chosen)
        usable = (one for one in _SPARRING_PARTNERS if known[one].state != "unavailable")
        return api.default_model() if color else next(usable, api.default_model())

    def elo(self, color: chess.Color) -> int:
        return self.white_elo if color else self.black_elo

    def advance(self, visit: Visit) -> Job[Look] | None:
        """Play the move that is ready and start on the next. Gives the job of a running game."""
        if not self._running(visit):
            failed = visit.desk.peek(self._key)
            return failed if failed and failed.error else None
        while (job := self._ask(visit)).done and job.latest and job.latest.opinion:
            self._record(job.latest.thought, job.latest.opinion, visit)
            if self.stepping or self.bout.ending(self.bout.game.board()):
                return None
        if not job.error:
            visit.desk.job(self._vigil_key, vigil)
        return job

    def opinion_on(self, index: int, visit: Visit) -> Job[api.Opinion]:
        """Stockfish on the candidates of a move that a model has played."""
        before, moves = self.bout.game.until(index), weighed(self.bout.thoughts[index])
        return visit.desk.job(
            ("opinion", before.key, moves),
            lambda: [api.opinion(before, moves)],
            lane=f"opinion {index % 2}",
        )

    def hand_over(self) -> Handover:
        return Handover(self._with_headers(), self.shown_ply, self.flipped)

    def receive(self, handover: Handover) -> None:
        game = replace(handover.game.until(handover.ply), headers={})
        rules.require_unfinished(game.board())
        self._begin(game)

    def on_start(self, visit: Visit, stepping: bool = False) -> None:
        self._require_unfinished()
        self.white, self.black = self.model(chess.WHITE), self.model(chess.BLACK)
        for status in (statuses()[self.white], statuses()[self.black]):
            if status.state != "ready":
                why = status.reason or "It is still loading."
                raise InputError(f"{status.card.name} cannot play now. {why}")
        self.stepping, self.ply = stepping, None
        visit.desk.job(self._vigil_key, vigil)

    def on_pause(self, visit: Visit) -> None:
        self.attempt += 1

    def on_retry(self, visit: Visit) -> None:
        self.on_start(visit, self.stepping)

    def on_go_to(self, visit: Visit, ply: NonNegativeInt) -> None:
        self.ply = ply if ply < len(self.bout.game.moves) else None

    def on_move(self, visit: Visit, text: str) -> None:
        """Make a move for whoever is to play, to steer a paused game."""
        self._require_unfinished()
        if self._running(visit) or self.shown_ply < len(self.bout.game.moves):
            raise InputError("To make a move yourself, pause and go to the last position.")
        self.bout.game, self.ply = continued(self.bout.game, [text]), None

    def on_new(self, visit: Visit) -> None:
        self._begin(Game())

    def on_swap(self, visit: Visit) -> None:
        self.on_set(
            visit, self.model(chess.BLACK), self.model(chess.WHITE), self.black_elo, self.white_elo
        )

    def on_set(
        self,
        visit: Visit,
        white: str | None = None,
        black: str | None = None,
        white_elo: Elo | None = None,
        black_elo: Elo | None = None,
        seconds: Seconds | None = None,
        book: bool | None = None,
        gpu: bool | None = None,
    ) -> None:
        """Any change pauses the game."""
        if any(model is not None and model not in statuses() for model in (white, black)):
            raise InputError("This server does not have that model. Reload the page.")
        self.change(white=white, black=black, white_elo=white_elo, black_elo=black_elo)
        self.change(seconds=seconds, book=book, gpu=gpu, attempt=self.attempt + 1)

    def on_download(self, visit: Visit) -> Download:
        """The game as PGN. Whatever shaped a move besides its player is a comment on it."""
        thoughts, game = self.bout.thoughts, self._with_headers()
        comments = {
            index: " ".join(thoughts[index].notes) if index in thoughts else "Given, not played."
            for index in range(len(game.moves))
        }
        annotations = {index: export.Annotation(text) for index, text in comments.items()}
        return Download("glassboard-arena.pgn", export.pgn(game, annotations))

    @property
    def _key(self) -> tuple[object, ...]:
        return ("arena", self.attempt, self.bout.game.key, self.white, self.black)

    @property
    def _vigil_key(self) -> tuple[object, ...]:
        return ("arena is running", self.attempt)

    def _running(self, visit: Visit) -> bool:
        return visit.desk.peek(self._vigil_key) is not None

    def _ask(self, visit: Visit) -> Job[Look]:
        color = self.bout.game.board().turn
        model = self.model(color)
        searches = statuses()[model].card.kind == "laya"
        seconds = think_time(self.seconds, self.searchers()) if searches else api.CAP_SECONDS
        orders = Orders(model, seconds, self.elo(color) or None, self.book, self.gpu)
        return visit.desk.job(self._key, partial(turn, self.bout.game, orders, not self.stepping))

    def searchers(self) -> list[str]:
        """The players that take as long as they are given."""
        return [m for m in map(self.model, chess.COLORS) if statuses()[m].card.kind == "laya"]

    def _record(self, thought: api.Thought, opinion: api.Opinion, visit: Visit) -> None:
        bout, verdict = self.bout, opinion.verdicts[thought.move]
        index, color = len(bout.game.moves), bout.game.board().turn
        bout.chances[index] = round(for_white(opinion.best.win_chance, color), 4)
        bout.chances[index + 1] = round(for_white(verdict.line.win_chance, color), 4)
        if verdict.label:
            bout.labels[index] = verdict.label
        bout.record(thought)
        self.opinion_on(index, visit).latest = opinion  # Or its column would blink for a frame.

    def _require_unfinished(self) -> None:
        if ending := self.bout.ending(self.bout.game.board()):
            raise InputError(f"{ending}: the game is over. Start a new one.")

    def _begin(self, game: Game) -> None:
        self.bout, self.ply, self.attempt = Bout(game=game), None, self.attempt + 1

    def _with_headers(self) -> Game:
        game, headers = self.bout.game, {"Event": "Glassboard arena"}
        headers["Date"] = date.today().strftime("%Y.%m.%d")
        first = chess.Board(game.fen).turn
        for parity, color in enumerate((first, not first)):
            played = (t.model for index, t in self.bout.thoughts.items() if index % 2 == parity)
            models = dict.fromkeys(played) or [self.model(color)]
            headers[rules.side_name(color)] = " / ".join(map(name_of, models))
        return replace(game, headers=headers)
