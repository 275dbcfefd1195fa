"""Draws the Explain tab."""

import chess

from glassboard import api
from glassboard.game import rules
from glassboard.web.explain.prose import prose
from glassboard.web.explain.state import Explain
from glassboard.web.explain.talk import talk
from glassboard.web.explain.tree import ahead, tree
from glassboard.web.html import Content, Html, el
from glassboard.web.tab import Tab, View, Visit
from glassboard.web.views import board as table
from glassboard.web.views import sharing
from glassboard.web.views.controls import (
    action,
    button,
    card,
    failure,
    fold,
    link,
    menu,
    options,
    waiting,
)
from glassboard.web.views.moves import written
from glassboard.web.views.numbers import GLYPHS
from glassboard.web.views.source import source_form
from glassboard.web.work import Job

_RATINGS = {rating: str(rating) for rating in range(1100, 2000, 100)}
_INVITATION = (
    "Paste a position, or choose an example, to learn its main idea and why the natural "
    "alternative fails. To ask about one move, play it on the board."
)


def draw(state: Explain, visit: Visit) -> View:
    writers = api.writers(api.Caller(hf_token=visit.hf_token))
    writer = _writer(state, writers)
    mind: list[Content] = []
    arrows: list[table.Arrow] = []
    chance = branches = None
    if not state.started:
        start = button("Explain this position", "primary", **action("here"))
        mind.append(card("idea", el("p.soft", _INVITATION), start, title="What is going on here?"))
    else:
        game, move, rating = state.game, state.move, state.rating
        job = visit.desk.job(
            state.key, lambda: api.explaining(game, move, "rules", rating=rating), lane="rollout"
        )
        mind.append(_idea(state, job))
        if job.latest and (rollout := job.latest.rollout).main:
            if state.line in ([], [move]):
                state.line = rollout.main
            arrows, chance = ahead(state, rollout)
            branches = tree(state, rollout)
            mind.append(talk(state, writer, rollout, visit) if writer.id != "rules" else None)

    board = state.path.until(state.ply).board()
    address = sharing.query("explain", state.game, len(state.game.moves), state.move)
    regions: dict[str, Content] = {
        **table.study_frame(state.game, board, chance, state.flipped, "Try a move"),
        "mind": [mind[0], branches, mind[1:], _elsewhere(state, board)],
        "game": [
            card("source-card", source_form("Explain")),
            _settings(state, writers, writer),
            sharing.onward("explain", board, address),
        ],
    }
    movable = not rules.outcome(board)
    view = table.board_view(
        state.path, board, flipped=state.flipped, movable=movable, arrows=arrows
    )
    return View(view, regions)


def _writer(state: Explain, writers: list[api.WriterChoice]) -> api.WriterChoice:
    """The writer chosen, if it can be had, and otherwise the automatic one."""
    usable = [writer for writer in writers if writer.available]
    return max(usable, key=lambda writer: (writer.id == state.writer, writer.automatic))


def _idea(state: Explain, job: Job[api.Explanation]) -> Html:
    board, explanation = state.game.board(), job.latest
    title: Content = f"The idea for {rules.side_name(board.turn)}"
    if state.move:
        label = explanation.rollout.label if explanation else None
        grade = el(f"span.{label}", f"{GLYPHS[label]} {label.capitalize()}") if label else None
        title = [written(table.walk(board, [state.move])[0]), grade]
    if explanation is None:
        body: Content = failure(job.error) if job.error else waiting("Working out the lines…")
    else:
        dropped = f"Sentences dropped by the checker: {explanation.dropped}."
        body = [
            prose(explanation.rules, explanation.rollout),
            el("p.soft.small", dropped) if explanation.dropped else None,
        ]
    best = el("span.small", link("Explain the best move", **action("best"))) if state.move else None
    return card("idea", body, title=title, aside=best)


def _elsewhere(state: Explain, board: chess.Board) -> Html | None:
    if not state.started or state.ply == len(state.game.moves) or rules.outcome(board):
        return None
    return button("Explain the position on the board", id="here", **action("here"))


def _settings(state: Explain, writers: list[api.WriterChoice], chosen: api.WriterChoice) -> Html:
    entries = (
        el("option", one.label, value=one.id, selected=one is chosen, disabled=not one.available)
        for one in writers
    )

    def described(available: bool) -> list[Html]:
        others = (one for one in writers if one is not chosen and one.id != "rules")
        return [
            el("p.soft.small", el("b", f"{one.label}. "), one.note)
            for one in others
            if one.available == available
        ]

    return card(
        "reader",
        menu("Your rating", "rating", options(_RATINGS, state.rating)),
        menu("Writer", "writer", entries),
        el("p.soft.small", chosen.note),
        described(True),  # A note may say what a writer downloads, so it comes before the choice.
        fold("other-writers", "Writers not on offer", described(False))
        if described(False)
        else None,
    )


EXPLAIN = Tab("Explain", Explain, draw)
