"""The game being played, the opponent's settings, and what the visitor can do to them."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Self

import chess
from pydantic import Field, NonNegativeInt, model_validator

from glassboard import api
from glassboard.errors import InputError
from glassboard.game import export, rules
from glassboard.game.read import continued
from glassboard.game.record import MAX_PLIES, Game
from glassboard.game.scale import Label
from glassboard.web.tab import Download, Handover, Saved, SavedGame, Seconds, TabState, Visit
from glassboard.web.views.candidates import shortlist
from glassboard.web.views.models import name_of, statuses

Temperature = Annotated[float, Field(ge=0, le=2)]
Elo = Annotated[int, Field(ge=0, le=4000)]


class Match(Saved):
    """One game. The tables go by index in `game.moves`."""

    game: SavedGame = Game()
    color: chess.Color = chess.WHITE
    """The visitor's side."""
    resigned: bool = False
    thoughts: dict[int, api.Thought] = Field(default_factory=dict)
    """What the model thought at each of its moves, cut down to what the page shows."""
    labels: dict[int, Label] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _thoughts_fit_the_game(self) -> Self:
        board = chess.Board(self.game.fen)
        for index, move in enumerate(self.game.moves):
            if thought := self.thoughts.get(index):
                weighed = (chess.Move.from_uci(c.move) for c in thought.candidates)
                if thought.move != move or not all(map(board.is_legal, weighed)):
                    raise InputError("A saved thought does not belong to its position.")
            board.push(chess.Move.from_uci(move))
        self.cut(len(self.game.moves))
        return self

    def ending(self, board: chess.Board) -> str | None:
        """How the game has ended, if it has. `board` is its last position."""
        if ended := rules.outcome(board):
            return rules.describe(ended)
        if self.resigned:
            return f"{rules.side_name(not self.color)} wins by resignation"
        return (
            f"Stopped at the limit of {MAX_PLIES:,} plies"
            if len(self.game.moves) >= MAX_PLIES
            else None
        )

    def cut(self, ply: int) -> None:
        """Drop every move from `ply` on."""
        self.game = self.game.until(ply)
        self.thoughts = {at: thought for at, thought in self.thoughts.items() if 0 <= at < ply}
        self.labels = {at: label for at, label in self.labels.items() if at < ply}

    def record(self, thought: api.Thought) -> None:
        """Play the model's move."""
        kept = [
            replace(c, line=[], probability=_short(c.probability), win_chance=_short(c.win_chance))
            for c in shortlist(thought)
        ]
        self.thoughts[len(self.game.moves)] = replace(thought, candidates=kept, inside=None)
        self.game = self.game.after(thought.move)


def _short(share: float | None) -> float | None:
    return share and float(f"{share:.4g}")


class Play(TabState):
    match: Match = Match()
    previous: Match | None = None
    """The game that this one replaced, so that a slip of the mouse loses nothing."""
    ply: NonNegativeInt | None = None
    """The position being looked at, where it is not the last."""
    attempt: int = 0
    """Tells one try at a position from the next, so that no old reply is reused."""
    opponent: str | None = None
    seconds: Seconds | None = None
    book: bool = False
    temperature: Temperature = 0.0
    elo: Elo = 1500
    """Stockfish's rating; 0 is full strength."""
    hints: bool = True

    @property
    def model(self) -> str:
        """The opponent: the one chosen, or else the best that the server has ready."""
        return self.opponent if self.opponent in statuses() else api.default_model()

    @property
    def shown_ply(self) -> int:
        last = len(self.match.game.moves)
        return last if self.ply is None else min(self.ply, last)

    @property
    def reply_key(self) -> tuple[object, ...]:
        """Names the job that chooses the model's next move."""
        options = (self.model, self.seconds, self.book, self.temperature, self.elo)
        return ("reply", self.attempt, self.match.game.key, *options)

    def hand_over(self) -> Handover:
        return Handover(self._with_headers(), self.shown_ply, self.flipped)

    def receive(self, handover: Handover) -> None:
        game = replace(handover.game.until(handover.ply), headers={})
        rules.require_unfinished(board := game.board())
        self._begin(Match(game=game, color=board.turn))

    def on_move(self, visit: Visit, text: str) -> None:
        match, board = self.match, self.match.game.board()
        if ending := match.ending(board):
            raise InputError(f"{ending}: the game is over. Start a new one or undo a move.")
        if board.turn != match.color:
            raise InputError(f"It is {name_of(self.model)}'s move.")
        if self.shown_ply < len(match.game.moves):
            raise InputError("This is an earlier position. Go to the last one to move.")
        match.game = continued(match.game, [text])
        self.opponent, self.ply = self.model, None

    def on_go_to(self, visit: Visit, ply: NonNegativeInt) -> None:
        self.ply = ply if ply < len(self.match.game.moves) else None

    def on_hurry(self, visit: Visit) -> None:
        if job := visit.desk.peek(self.reply_key):
            job.hurry()

    def on_undo(self, visit: Visit) -> None:
        """Take back a resignation, or else the visitor's last move and any reply."""
        if not self.match.resigned and (ply := self.undo_ply()) is not None:
            self.match.cut(ply)
        self.match.resigned = False
        self.ply, self.attempt = None, self.attempt + 1

    def undo_ply(self) -> int | None:
        """The index of the visitor's last move, if there is one."""
        game = self.match.game
        first = 0 if chess.Board(game.fen).turn == self.match.color else 1
        return next(reversed(range(first, len(game.moves), 2)), None)

    def on_resign(self, visit: Visit) -> None:
        if not self.match.ending(self.match.game.board()):
            self.match.resigned, self.ply = True, None

    def on_new(self, visit: Visit, color: chess.Color) -> None:
        self._begin(Match(color=color))

    def on_swap(self, visit: Visit) -> None:
        """Change sides with the model."""
        if not self.match.ending(self.match.game.board()):
            self.match.color = not self.match.color
            self.flipped, self.ply = self.match.color == chess.BLACK, None

    def on_resume(self, visit: Visit) -> None:
        if self.previous:
            self._begin(self.previous)

    def on_set(
        self,
        visit: Visit,
        opponent: str | None = None,
        seconds: Seconds | None = None,
        book: bool | None = None,
        temperature: Temperature | None = None,
        elo: Elo | None = None,
        hints: bool | None = None,
    ) -> None:
        if opponent is not None and opponent not in statuses():
            raise InputError("This server does not have that model. Reload the page.")
        self.change(
            opponent=opponent,
            seconds=seconds,
            book=book,
            temperature=temperature,
            elo=elo,
            hints=hints,
        )

    def on_download(self, visit: Visit) -> Download:
        """The game as PGN. Whatever shaped a model's move is a comment on it."""
        game = self._with_headers()
        # The tags alone do not say who moved after a change of opponent or of sides.
        thoughts = self.match.thoughts.items()
        several = len({(thought.model, index % 2) for index, thought in thoughts}) > 1
        comments = {
            index: export.Annotation(" ".join([f"{name_of(t.model)}."] * several + t.notes))
            for index, t in thoughts
        }
        return Download("glassboard-game.pgn", export.pgn(game, comments))

    def _begin(self, match: Match) -> None:
        if self.match.game.moves:
            self.previous = self.match
        elif match is self.previous:
            self.previous = None
        self.match, self.ply, self.attempt = match, None, self.attempt + 1
        self.flipped = match.color == chess.BLACK

    def _with_headers(self) -> Game:
        match = self.match
        models = dict.fromkeys(thought.model for thought in match.thoughts.values())
        headers = {
            "Event": "Glassboard game",
            "Date": date.today().strftime("%Y.%m.%d"),
            rules.side_name(match.color): "You",
            rules.side_name(not match.color): " / ".join(map(name_of, models or [self.model])),
        }
        if match.resigned:
            headers["Result"] = "0-1" if match.color == chess.WHITE else "1-0"
        return replace(match.game, headers=headers)
