"""What a tab is made of: a state that the browser keeps, its actions, and a function to draw it.

A method of the state named `on_NAME` is the action `NAME`. It takes the `Visit` and arguments that
are checked against its annotations. It changes nothing if it raises `InputError`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Generic, TypeVar

import chess
from pydantic import AfterValidator, Base64Bytes, BaseModel, ConfigDict, Field, Json

from glassboard.errors import InputError
from glassboard.game.read import checked_game
from glassboard.game.record import Game
from glassboard.web.html import Content
from glassboard.web.views.board import BoardView
from glassboard.web.views.source import example_game, take_source
from glassboard.web.work import Desk

SavedGame = Annotated[Game, AfterValidator(lambda g: checked_game(g.fen, g.moves, g.headers))]
Seconds = Annotated[int, Field(ge=0, le=10)]

_PLIES_WORTH_A_REVIEW = 20


class Saved(BaseModel):
    """Data that has been in the browser, and is checked like any other input."""

    model_config = ConfigDict(allow_inf_nan=False)


@dataclass(frozen=True)
class Visit:
    """One request of one open page."""

    desk: Desk
    received: float
    """When it arrived, on `time.monotonic`. The move cap counts from here."""
    hf_token: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Download:
    name: str
    text: str


@dataclass(frozen=True)
class Handover:
    """A game on its way to a tab, from another tab or a link."""

    game: Game
    ply: int
    flipped: bool = False
    move: str | None = None
    """A legal move at `ply` to ask about."""
    review: bool = False


@dataclass(frozen=True)
class View:
    """The board, and what goes in each region round it."""

    board: BoardView | None
    regions: dict[str, Content]


class TabState(Saved):
    flipped: bool = False

    def hand_over(self) -> Handover:
        """The game on the board."""
        raise InputError("This tab has no board.")

    def receive(self, handover: Handover) -> None:
        raise InputError("That tab has no board to put a game on.")

    def change(self, **values: object) -> None:
        """Set the fields for which a value is given."""
        for name, value in values.items():
            if value is not None:
                setattr(self, name, value)

    def on_flip(self, visit: Visit) -> None:
        self.flipped = not self.flipped

    def on_retry(self, visit: Visit) -> None:
        """Nothing to do: any action lets failed jobs run again."""

    def on_load(self, visit: Visit, text: str) -> Content:
        return take_source(text, self._open)

    def on_upload(self, visit: Visit, data: Base64Bytes) -> Content:
        return take_source(data, self._open)

    def on_pick(self, visit: Visit, game: Json[SavedGame]) -> None:
        self._open(game)

    def on_example(self, visit: Visit, example: str) -> None:
        self._open(example_game(example))

    def _open(self, game: Game) -> None:
        # Someone who pastes a lone position wants to see it from the side that is to move.
        flipped = not game.moves and game.board().turn == chess.BLACK
        review = len(game.moves) >= _PLIES_WORTH_A_REVIEW
        self.receive(Handover(game, len(game.moves), flipped, review=review))


S = TypeVar("S", bound=TabState)


@dataclass(frozen=True)
class Tab(Generic[S]):
    title: str
    state: type[S]
    draw: Callable[[S, Visit], View]
    """Also asks the desk for the jobs that it needs, and records their results in the state."""
