"""Draws the Analyse tab."""

from collections.abc import Callable
from typing import Any

import chess

from glassboard import api
from glassboard.game import export, rules
from glassboard.web.analyse import jobs
from glassboard.web.analyse.compare import engine_lines, side_by_side
from glassboard.web.analyse.inside import inside
from glassboard.web.analyse.review import review_card
from glassboard.web.analyse.state import Analyse
from glassboard.web.html import Content, Html, el
from glassboard.web.tab import Tab, View, Visit
from glassboard.web.views import board as table
from glassboard.web.views import sharing
from glassboard.web.views.candidates import engine_arrows
from glassboard.web.views.controls import action, button, card, link
from glassboard.web.views.moves import go_to, line, move_list
from glassboard.web.views.numbers import for_white, glyph
from glassboard.web.views.source import source_form


def draw(state: Analyse, visit: Visit) -> View:
    board = state.position.board()
    review = jobs.review(state, visit)

    def go(ply: int) -> dict[str, Any]:
        """To a ply of the game, which past the branch is not on the board's line."""
        return action("leave", ply=ply) if state.tried and ply > state.branch else go_to(ply)

    mind: list[Content] = [review_card(state, review, go) if review else None]
    arrows: list[table.Arrow] = []
    chance = None
    if ended := rules.outcome(board):
        mind.append(card("ending", el("p.result", rules.describe(ended))))
    else:
        found = jobs.findings(state, visit, crowded=review is not None and not review.done)
        mind += [engine_lines(board, found), side_by_side(state, board, found)]
        if found.analysis:
            chance = for_white(found.analysis.stockfish[0].win_chance, board.turn)
            inspected, arrows = inside(state, board, found.analysis)
            arrows = arrows or engine_arrows(found.analysis.stockfish)
            mind.append(inspected)
    regions: dict[str, Content] = {
        **table.study_frame(state.game, board, chance, state.flipped),
        "mind": mind,
        "game": [
            card("source-card", source_form("Analyse")),
            _score_sheet(state, review.latest if review else None, go),
            sharing.onward("analyse", board, sharing.query("analyse", state.line, state.ply)),
        ],
    }
    view = table.board_view(
        state.line, board, flipped=state.flipped, movable=not ended, arrows=arrows
    )
    return View(view, regions)


def _score_sheet(
    state: Analyse, review: api.Review | None, go: Callable[[int], dict[str, Any]]
) -> Html:
    game = state.game
    marks = {index: glyph(move.label) for index, move in enumerate(review.moves if review else [])}
    title = export.title(game)
    empty = not game.moves and game.fen == chess.STARTING_FEN
    return card(
        "grows",
        el("p.soft.small", title) if title else None,
        move_list(game, state.game_ply, marks, go),
        _tried(state) if state.tried else None,
        button("Review the game", **action("set", reviewing=True))
        if game.moves and not state.reviewing
        else None,
        title="Moves",
        aside=None if empty else el("span.small", link("New board", **action("clear"))),
    )


def _tried(state: Analyse) -> Html:
    def click(moves: list[str]) -> dict[str, Any]:
        ply = state.branch + len(moves)
        return {**go_to(ply), "aria_current": ply == state.ply and "step"}

    back = link("Back to the game", **action("leave", ply=state.branch))
    moves = line(state.game.until(state.branch).board(), state.tried, click)
    return el("p.tried", el("span.soft", "Trying "), moves, el("span.small", back), id="tried")


ANALYSE = Tab("Analyse", Analyse, draw)
