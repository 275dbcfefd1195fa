"""The game under analysis, the moves tried in it, and the models that are asked."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, model_validator

from glassboard.errors import InputError
from glassboard.game import export
from glassboard.game.read import continued
from glassboard.game.record import Game
from glassboard.web.tab import Download, Handover, SavedGame, Seconds, TabState, Visit
from glassboard.web.views.models import statuses

_KINDS = ("laya", "lcm", "dagger")
_MAIA = "maia-1500"


class Analyse(TabState):
    game: SavedGame = Game()
    branch: NonNegativeInt = 0
    tried: list[str] = Field(default_factory=list)
    """Moves that the visitor has tried, from ply `branch` of the game."""
    ply: NonNegativeInt = 0
    """The position on the board, counted along `line`."""
    chosen: Annotated[list[str], Field(max_length=100)] | None = None
    seconds: Seconds | None = None
    asking: bool = False
    """Whether the slow models are to think now. The quick ones follow the board unasked."""
    reviewing: bool = False
    inspected: str | None = None
    """The model whose inside is shown."""
    drawn: bool = False
    """Whether the board shows that model's arrows instead of Stockfish's."""
    focus: str | None = None
    """The move whose question and histogram are shown."""

    @model_validator(mode="after")
    def _tried_moves_are_legal(self) -> Self:
        self.branch = min(self.branch, len(self.game.moves))
        if self.tried:
            self.tried = continued(self.game.until(self.branch), self.tried).moves[self.branch :]
        self.ply = min(self.ply, len(self.line.moves))
        return self

    @property
    def line(self) -> Game:
        """The game, or the game as far as the branch and then the moves tried."""
        if not self.tried:
            return self.game
        headers = {name: value for name, value in self.game.headers.items() if name != "Result"}
        return replace(self.game.until(self.branch).after(*self.tried), headers=headers)

    @property
    def position(self) -> Game:
        return self.line.until(self.ply)

    @property
    def game_ply(self) -> int:
        """The last ply of the game itself on the way to the position."""
        return min(self.ply, self.branch) if self.tried else self.ply

    @property
    def models(self) -> list[str]:
        """Those chosen, or else Maia and the first of each kind that can be had."""
        known = statuses()
        if self.chosen is not None:
            return [model for model in known if model in self.chosen]
        usable = [status.card for status in known.values() if status.state != "unavailable"]
        firsts = {next((card.id for card in usable if card.kind == kind), "") for kind in _KINDS}
        return [card.id for card in usable if card.id in firsts or card.id == _MAIA]

    @property
    def review_key(self) -> tuple[object, ...]:
        return ("review", self.game.key, *self.game.headers.items())

    def hand_over(self) -> Handover:
        return Handover(self.line, self.ply, self.flipped)

    def receive(self, handover: Handover) -> None:
        self.game, self.flipped = handover.game, handover.flipped
        self.branch, self.tried = 0, []
        self._go(handover.ply)
        self.reviewing = handover.review and bool(handover.game.moves)
        self.asking = not self.reviewing

    def on_move(self, visit: Visit, text: str) -> None:
        self.on_follow(visit, [text])

    def on_follow(self, visit: Visit, moves: list[str], ply: NonNegativeInt | None = None) -> None:
        """Play `moves` from the position on the board, or from `ply` of the game."""
        start = self.position if ply is None else self.game.until(ply)
        played = continued(start, moves).moves
        if played != self.line.moves[: len(played)]:
            pairs = enumerate(zip(played, self.game.moves, strict=False))
            shared = min(len(played), len(self.game.moves))
            self.branch = next((index for index, (a, b) in pairs if a != b), shared)
            self.tried = played[self.branch :]
            # Moves entered one by one are the game; a pasted or reviewed game is left as it was.
            if self.branch == len(self.game.moves) and not (self.game.headers or self.reviewing):
                self.game, self.tried = self.game.after(*self.tried), []
        self._go(len(played))

    def on_go_to(self, visit: Visit, ply: NonNegativeInt) -> None:
        self._go(ply)

    def on_leave(self, visit: Visit, ply: NonNegativeInt) -> None:
        """Drop the moves tried, and go to a ply of the game."""
        self.tried = []
        self._go(ply)

    def on_clear(self, visit: Visit) -> None:
        self.receive(Handover(Game(), 0))
        self.asking = False

    def on_ask(self, visit: Visit) -> None:
        self.asking = True

    def on_toggle(self, visit: Visit, model: str) -> None:
        if model not in statuses():
            raise InputError("This server does not have that model. Reload the page.")
        self.chosen = sorted({*self.models} ^ {model})

    def on_set(
        self,
        visit: Visit,
        seconds: Seconds | None = None,
        reviewing: bool | None = None,
        inspected: str | None = None,
        drawn: bool | None = None,
        focus: str | None = None,
    ) -> None:
        self.change(
            seconds=seconds, reviewing=reviewing, inspected=inspected, drawn=drawn, focus=focus
        )

    def on_download(self, visit: Visit) -> Download:
        """The game, with the moves tried as a variation."""
        if not self.tried or self.branch == len(self.game.moves):
            return Download("glassboard-analysis.pgn", export.pgn(self.line))
        variation = {self.branch: export.Annotation(lines=[self.tried])}
        return Download("glassboard-analysis.pgn", export.pgn(self.game, variation))

    def on_download_review(self, visit: Visit) -> Download:
        job = visit.desk.peek(self.review_key)
        if not (job and job.latest and job.latest.done):
            raise InputError("The review is not finished yet.")
        return Download("glassboard-review.pgn", job.latest.pgn)

    def _go(self, ply: int) -> None:
        self.ply, self.asking, self.focus = min(ply, len(self.line.moves)), False, None
