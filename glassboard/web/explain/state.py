"""The position or move being explained, the line on the board, and the conversation about it."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, model_validator

from glassboard import api
from glassboard.errors import InputError
from glassboard.game import rules
from glassboard.game.read import continued
from glassboard.game.record import Game
from glassboard.web.tab import Download, Handover, SavedGame, TabState, Visit

MAX_QUESTION = 500
_MAX_TURNS = 20

Rating = Annotated[int, Field(ge=1100, le=1900, multiple_of=100)]
Question = Annotated[str, Field(max_length=MAX_QUESTION)]


class Explain(TabState):
    game: SavedGame = Game()
    """Its end is the position that is explained."""
    move: str | None = None
    """The move that is asked about."""
    started: bool = False
    line: list[str] = Field(default_factory=list)
    """The branch of the rollout that the board steps along."""
    ply: NonNegativeInt = 0
    """The position on the board, counted from the root of `game`."""
    rating: Rating = 1500
    writer: str = "auto"
    history: list[api.Exchange] = Field(default_factory=list, max_length=_MAX_TURNS)
    """The language model's finished answers, so that none is paid for twice."""
    question: Question | None = None
    """A follow-up that has not been answered yet."""
    attempt: int = 0
    """Tells a second try at an answer from the one that failed."""

    @model_validator(mode="after")
    def _moves_are_legal(self) -> Self:
        start = len(self.game.moves)
        self.line = continued(self.game, self.line).moves[start:]
        self.move = continued(self.game, [self.move]).moves[-1] if self.move else None
        self.ply = min(self.ply, start + len(self.line))
        return self

    @property
    def path(self) -> Game:
        return self.game.after(*self.line)

    @property
    def key(self) -> tuple[object, ...]:
        """Names the job that makes the rollout and the rule-based text."""
        return ("explanation", self.game.key, self.move, self.rating)

    def hand_over(self) -> Handover:
        return Handover(Game(self.game.fen, self.path.moves), self.ply, self.flipped)

    def receive(self, handover: Handover) -> None:
        game = handover.game.until(handover.ply)
        if game.moves and rules.outcome(
            game.board()
        ):  # All that is left to explain is the last move.
            self._begin(game.until(len(game.moves) - 1), game.moves[-1])
        else:
            self._begin(game, handover.move)
        self.flipped = handover.flipped

    def on_move(self, visit: Visit, text: str) -> None:
        """Ask about a move in the position on the board."""
        game = self.path.until(self.ply)
        rules.require_unfinished(game.board())
        self._begin(game, continued(game, [text]).moves[-1])

    def on_here(self, visit: Visit) -> None:
        """Explain the position on the board."""
        self._begin(self.path.until(self.ply), None)

    def on_best(self, visit: Visit) -> None:
        """Explain the position itself instead of a move in it."""
        self._begin(self.game, None)

    def on_go_to(self, visit: Visit, ply: NonNegativeInt) -> None:
        self.ply = min(ply, len(self.path.moves))

    def on_follow(self, visit: Visit, moves: list[str], then: tuple[str, ...] = ()) -> None:
        """Show the position after `moves`, with `then` still to step through."""
        start = len(self.game.moves)
        self.line = continued(self.game, [*moves, *then]).moves[start:]
        self.ply = start + len(moves)

    def on_set(self, visit: Visit, rating: Rating | None = None, writer: str | None = None) -> None:
        self.change(rating=rating, writer=writer)
        if self.started:
            self._begin(self.game, self.move)

    def on_ask(self, visit: Visit, text: Question) -> None:
        if not text.strip():
            raise InputError("Type a question first.")
        if len(self.history) >= _MAX_TURNS:
            raise InputError(
                f"A conversation ends at {_MAX_TURNS} answers. Try a move to start anew."
            )
        self.question = text.strip()

    def on_again(self, visit: Visit) -> None:
        self.attempt += 1

    def on_download(self, visit: Visit) -> Download:
        job = visit.desk.peek(self.key)
        if not (job and job.latest):
            raise InputError("There is no rollout to download yet.")
        return Download("glassboard-rollout.pgn", job.latest.rollout.pgn)

    def _begin(self, game: Game, move: str | None) -> None:
        self.game, self.move, self.started = game, move, True
        self.line = [move] if move else []
        self.ply = len(game.moves)
        self.history, self.question = [], None
