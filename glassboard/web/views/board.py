"""What the board script is handed, and the bars and tools round the board."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, TypedDict

import chess

from glassboard.game import rules
from glassboard.game.notation import move_number
from glassboard.game.record import Game
from glassboard.web.html import Content, Html, el, join
from glassboard.web.views.controls import action, button, icon
from glassboard.web.views.numbers import percent


class Arrow(TypedDict):
    move: str
    kind: Literal["model", "engine", "plan", "wrong", "preview"]
    weight: float
    """Its thickness, from 0 to 1."""
    label: str


@dataclass(frozen=True)
class BoardView:
    path: list[str]
    """The position at each ply of the line on show, so that stepping needs no round trip."""
    ply: int
    moves: dict[str, str]
    """The position after each move that the visitor may make."""
    arrows: list[Arrow]
    flipped: bool
    description: str


@dataclass(frozen=True)
class Step:
    """One move of a game, ready to draw."""

    number: int
    color: chess.Color
    san: str
    position: str


def position(board: chess.Board, last: str | None = None) -> str:
    """A position as the script reads it: the placement, the last move and the king in check."""
    king = board.king(board.turn) if board.is_check() else None
    last = last or (board.peek().uci() if board.move_stack else "-")
    return f"{board.board_fen()} {last} {'-' if king is None else chess.square_name(king)}"


def position_after(board: chess.Board, *moves: str) -> str:
    after = board.copy(stack=False)
    for move in moves:
        after.push(chess.Move.from_uci(move))
    return position(after)


def walk(board: chess.Board, moves: Iterable[str]) -> list[Step]:
    """Legal `moves` played from `board`, which is left as it was."""
    board = board.copy(stack=False)
    steps = []
    for move in moves:
        number, color = board.fullmove_number, board.turn
        san = board.san_and_push(chess.Move.from_uci(move))
        steps.append(Step(number, color, san, position(board)))
    return steps


def steps_of(game: Game) -> list[Step]:
    return _steps(game.key)


@lru_cache(maxsize=64)
def _steps(key: tuple[str, ...]) -> list[Step]:
    return walk(chess.Board(key[0]), key[1:])


def board_view(
    game: Game, board: chess.Board, *, flipped: bool, movable: bool, arrows: Iterable[Arrow] = ()
) -> BoardView:
    """The view of `board`, a position of `game` with its history on the move stack."""
    moves = {}
    for move in board.legal_moves if movable else ():
        moves[move.uci()] = position_after(board, move.uci())
        if board.is_castling(move):  # Many players castle by dropping the king on the rook.
            start, rook_file = move.uci()[:2], "h" if board.is_kingside_castling(move) else "a"
            moves[f"{start}{rook_file}{start[1]}"] = moves[move.uci()]
    path = [position(chess.Board(game.fen)), *(step.position for step in steps_of(game))]
    return BoardView(path, len(board.move_stack), moves, list(arrows), flipped, _describe(board))


def _describe(board: chess.Board) -> str:
    def army(color: chess.Color) -> str:
        pieces = board.piece_map(mask=board.occupied_co[color])
        named = (
            f"{chess.piece_name(p.piece_type)} {chess.square_name(s)}" for s, p in pieces.items()
        )
        return f"{rules.side_name(color)}: {', '.join(named)}."

    return f"Chessboard. {army(chess.WHITE)} {army(chess.BLACK)}"


def situation(board: chess.Board) -> str:
    """Who is to move, or how the game ended."""
    if ended := rules.outcome(board):
        return rules.describe(ended)
    return f"{rules.side_name(board.turn)} to move"


def announcement(board: chess.Board) -> str:
    """The last move and the situation, for a screen reader."""
    if not board.move_stack:
        return f"{situation(board)}."
    before = board.copy(stack=1)
    move = before.pop()
    return f"{move_number(before)} {before.san(move)}. {situation(board)}."


def gauge(white_chance: float | None, flipped: bool) -> Html:
    """The evaluation bar, with White's share at White's end of the board."""
    known = white_chance is not None
    label = f"Stockfish: White's win chance is {percent(white_chance) if known else 'not known'}"
    return el(
        "div.gauge" + ".upside-down" * flipped + ".unknown" * (not known),
        style=f"--white:{0.5 if white_chance is None else white_chance:.3f}",
        role="img",
        title=label,
        aria_label=label,
    )


def evaluation(white_chance: float | None) -> Html | None:
    """The evaluation bar's reading, in words."""
    if white_chance is None:
        return None
    return el("span.soft.small", f"White's win chance {percent(white_chance)}", title="Stockfish")


def side_dot(color: chess.Color) -> Html:
    return el(f"span.side.{chess.COLOR_NAMES[color]}", title=rules.side_name(color))


def seat(board: chess.Board, color: chess.Color, name: str, *end: Content) -> Html:
    """A player's name bar, with any lead in material."""
    lead = sum(
        rules.PIECE_VALUES[piece.piece_type] * (1 if piece.color == color else -1)
        for piece in board.piece_map().values()
    )
    material = el("span.soft.small", f"+{lead}", title="Lead in material") if lead > 0 else None
    return el("div.seat", side_dot(color), el("b", name), material, el("span.seat-end", end))


def seats(white: Html, black: Html, flipped: bool) -> dict[str, Content]:
    return {"above": white, "below": black} if flipped else {"above": black, "below": white}


def tools(prompt: str = "Type a move") -> Html:
    """The box for typing a move, and the buttons that step and flip."""
    box = el(
        "input",
        type="text",
        name="text",
        placeholder=prompt,
        aria_label="Type a move",
        autocomplete="off",
        autocapitalize="off",
        spellcheck="false",
        required=True,
        maxlength=40,
        data_keys="m",
    )

    def tool(name: str, label: str, keys: str, **does: Any) -> Html:
        return button(icon(name), title=label, aria_label=label, data_keys=keys, **does)

    far = 100_000
    return el(
        "div.tools",
        el("form", box, el("output"), data_clear=True, **action("move")),
        join(
            tool("start", "First position", "Home", data_step=-far),
            tool("back", "Previous move", "ArrowLeft", data_step=-1),
            tool("forward", "Next move", "ArrowRight", data_step=1),
            tool("end", "Last position", "End", data_step=far),
            tool("flip", "Flip the board", "f", **action("flip")),
        ),
    )


def study_frame(
    game: Game,
    board: chess.Board,
    white_chance: float | None,
    flipped: bool,
    prompt: str = "Type a move",
) -> dict[str, Content]:
    """The regions round a board on which the visitor moves for both sides."""
    near = chess.BLACK if flipped else chess.WHITE
    estimate = None if rules.outcome(board) else evaluation(white_chance)
    status = [estimate, el("b.small", situation(board))]

    def bar(color: chess.Color) -> Html:
        side = rules.side_name(color)
        name = game.headers.get(side, "").strip(" ?")[:80] or side
        return seat(board, color, name, status if color == near else None)

    return {
        **seats(bar(chess.WHITE), bar(chess.BLACK), flipped),
        "gauge": gauge(settled_chance(board, white_chance), flipped),
        "tools": tools(prompt),
        "spoken": announcement(board),
    }


def settled_chance(board: chess.Board, estimate: float | None) -> float | None:
    """White's win chance: the rules' answer in a finished game, and otherwise the `estimate`."""
    if ended := rules.outcome(board):
        return 0.5 if ended.winner is None else float(ended.winner)
    return estimate
