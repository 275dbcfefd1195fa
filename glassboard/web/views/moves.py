"""Moves that can be hovered and clicked: alone, in a line, and in the list of a game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import chess

from glassboard.game.record import Game
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import Step, steps_of, walk

Click = Callable[[list[str]], dict[str, Any]]
"""Gives the attributes of a move's button, from the moves that lead up to and include it."""


def written(step: Step, first: bool = True) -> str:
    """A move as it is printed. Black's carries its number only where it comes `first`."""
    if step.color == chess.WHITE:
        return f"{step.number}. {step.san}"
    return f"{step.number}… {step.san}" if first else step.san


def move_button(text: Content, position: str, **attributes: Any) -> Html:
    return el("button.move", text, type="button", data_position=position, **attributes)


def one_move(board: chess.Board, move: str, click: Click | None = None) -> Html:
    """A legal move, without its number."""
    (step,) = walk(board, [move])
    return move_button(step.san, step.position, **(click([move]) if click else {}))


def line(
    board: chess.Board, moves: Sequence[str], click: Click | None = None, style: str = ""
) -> Html:
    """Legal `moves` from `board`, numbered."""
    parts = []
    for index, step in enumerate(walk(board, moves)):
        does = click(list(moves[: index + 1])) if click else {}
        parts.append([move_button(written(step, index == 0), step.position, **does), " "])
    return el(f"span.line.{style}", parts)


def go_to(ply: int) -> dict[str, Any]:
    """The attributes of a button that goes to a ply of the line on the board."""
    return {"data_ply": ply}


def move_list(
    game: Game, ply: int, marks: Mapping[int, Content], go: Callable[[int], dict[str, Any]] = go_to
) -> Html:
    """The score sheet. `marks` follow the moves, by index in `game.moves`."""
    cells: list[Html] = []
    for index, step in enumerate(steps_of(game)):
        if step.color == chess.WHITE or index == 0:
            cells.append(el("span.number", str(step.number)))
            if step.color == chess.BLACK:
                cells.append(el("span.ply.soft", "…"))
        current = index + 1 == ply and "step"
        cells.append(
            el(
                "button.ply",
                step.san,
                marks.get(index),
                aria_current=current,
                tabindex=-1,  # The arrow keys step; a stop at every move would bury the buttons.
                **go(index + 1),
            )
        )
    return el(
        "div.move-list",
        cells or el("p.soft.small", "No moves yet."),
        id="move-list",
        data_follow=f"{ply}/{len(game.moves)}",
        data_at_start=ply == 0,
    )
