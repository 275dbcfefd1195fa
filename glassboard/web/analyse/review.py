"""The review of a game: its graph, each side's accuracy, and the mistakes."""

from collections.abc import Callable
from typing import Any

import chess

from glassboard import api
from glassboard.web.analyse.state import Analyse
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import side_dot, steps_of
from glassboard.web.views.charts import Point, win_graph
from glassboard.web.views.controls import action, card, failure, link, progress, table, waiting
from glassboard.web.views.moves import line, written
from glassboard.web.views.numbers import GLYPHS, chance
from glassboard.web.work import Job

_BETTER_PLIES = 5


def review_card(state: Analyse, job: Job[api.Review], go: Callable[[int], dict[str, Any]]) -> Html:
    review, stop = (
        job.latest,
        link("Close" if job.done else "Stop", **action("set", reviewing=False)),
    )
    if review is None or job.error:
        body = failure(job.error) if job.error else waiting("Starting the review…")
        return card("review", body, title="Game review", aside=el("span.small", stop))
    names = [written(step) for step in steps_of(state.game)]
    points = [Point(review.white_win_chance, "The start")]
    points += [Point(m.white_win_chance, names[i], m.label) for i, m in enumerate(review.moves)]
    done = len(review.moves)
    download = link("Annotated PGN", **action("download_review")) if review.done else None
    return card(
        "review",
        win_graph(points, review.total, state.game_ply, go),
        _sides(state, review, go)
        if review.done
        else [progress(done / review.total, "Review"), waiting(f"{done} of {review.total} plies")],
        _comment(state, review, names),
        title=["Game review ", el("span.soft.small", "White's win chance")],
        aside=el("span.links.small", download, stop),
    )


def _sides(state: Analyse, review: api.Review, go: Callable[[int], dict[str, Any]]) -> Html:
    def count(side: str, label: str) -> Content:
        """A click goes to the next such move, and round again after the last."""
        plies = [i for i, m in enumerate(review.moves, 1) if (m.side, m.label) == (side, label)]
        if not plies:
            return el("span.move.soft", "0")
        target = next((ply for ply in plies if ply > state.game_ply), plies[0])
        name = f"{side.capitalize()}'s next {label}"
        return el(
            f"button.move.{label}",
            str(len(plies)),
            title=name,
            aria_label=f"{name} of {len(plies)}",
            **go(target),
        )

    def row(color: chess.Color) -> list[Content]:
        side = chess.COLOR_NAMES[color]
        accuracy = review.accuracy.white if color == chess.WHITE else review.accuracy.black
        return [
            el("span.seat", side_dot(color), side.capitalize()),
            el("b", "–" if accuracy is None else f"{accuracy:.0f}%"),
            *(count(side, label) for label in GLYPHS),
        ]

    head = ["", "accuracy", "inaccuracies", "mistakes", "blunders"]
    return table(head, [row(chess.WHITE), row(chess.BLACK)], "accuracy")


def _comment(state: Analyse, review: api.Review, names: list[str]) -> Html | None:
    """On the move that led to the board, if it was a bad one."""
    index = state.ply - 1
    if state.ply != state.game_ply or not 0 <= index < len(review.moves):
        return None
    move = review.moves[index]
    if not move.label:
        return None
    before, after = (chance(one.win_chance, one.mate) for one in (move.best, move.played))
    better = line(
        state.game.until(index).board(),
        move.best.moves[:_BETTER_PLIES],
        lambda moves: action("follow", moves=moves, ply=index),
    )
    return el(
        "p.verdict",
        el(f"b.{move.label}", f"{names[index]}{GLYPHS[move.label]} {move.label.capitalize()}."),
        f" {move.side.capitalize()} goes from {before} to {after}. Better: ",
        better,
        link("Why?", **action("send", tab="explain", ply=index, move=move.move)),
    )
