"""Stockfish's lines, and the table of moves by model."""

from typing import Any

import chess

from glassboard import api
from glassboard.game.notation import san
from glassboard.game.rules import side_name
from glassboard.web.analyse.jobs import Findings
from glassboard.web.analyse.state import Analyse
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import position_after
from glassboard.web.views.candidates import engine_bar, measure, measure_name
from glassboard.web.views.controls import (
    action,
    button,
    card,
    failure,
    fold,
    link,
    notes,
    timer,
    waiting,
)
from glassboard.web.views.models import name_of, short_state, statuses, think_time_menu
from glassboard.web.views.moves import line, move_button
from glassboard.web.views.numbers import glyph, win_chance_of

_LINE_PLIES = 12


def follow(moves: list[str]) -> dict[str, Any]:
    """A click plays the moves on the board."""
    return action("follow", moves=moves)


def engine_lines(board: chess.Board, found: Findings) -> Html:
    best = found.analysis.stockfish if found.analysis else []
    rows: Content = [
        el(
            "div.engine-line",
            engine_bar(one),
            line(board, one.moves[:_LINE_PLIES], follow, "clipped"),
        )
        for one in best
    ]
    if not best:
        rows = failure(found.job.error) if found.job.error else waiting("Searching…")
    depth = f", depth {best[0].depth}" if best else ""
    return card(
        "lines",
        el("div.engine-lines", rows),
        title=el("span.by-engine", "Stockfish"),
        aside=el("span.soft.small", win_chance_of(board.turn) + depth),
    )


def side_by_side(state: Analyse, board: chess.Board, found: Findings) -> Html:
    analysis, job = found.analysis, found.job
    answered = [model for model in analysis.models if model.thought] if analysis else []
    pending = analysis.pending if analysis and not job.done else []
    aside: Content = None
    if state.asking and not job.done:
        aside = timer(job.elapsed, api.CAP_SECONDS)
    elif found.unasked:
        label = name_of(found.unasked[0]) if len(found.unasked) == 1 else "all models"
        aside = button(f"Ask {label}", "primary.slim", data_keys="a", **action("ask"))
    return card(
        "models",
        _table(board, analysis, answered) if analysis and answered else None,
        waiting(f"Thinking: {', '.join(map(name_of, pending))}") if pending else None,
        failure(job.error) if job.error and analysis else None,
        [_remarks(board, model) for model in analysis.models] if analysis else None,
        notes(analysis.notes) if analysis else None,
        _chooser(state),
        title="Side by side",
        aside=aside,
    )


def _table(board: chess.Board, analysis: api.Analysis, models: list[api.ModelAnalysis]) -> Html:
    def column(model: api.ModelAnalysis) -> Html:
        assert model.thought
        meaning = measure_name(model.thought, board.turn, short=True)
        mark = None
        if model.thought.notes or statuses()[model.model].failed_checks:
            inspect = action("set", inspected=model.model)
            mark = link(
                " (i)",
                title="It has notes: see Inside",
                aria_label=f"Notes on {model.name}",
                **inspect,
            )
        return el("th", el("b.by-model", model.name), meaning, mark, scope="col")

    def row(one: api.Row) -> Html:
        cells = (one.cells.get(model.model) for model in models)
        position = position_after(board, one.move)
        return el(
            "tr",
            el(
                "th",
                move_button(one.san, position, **follow([one.move])),
                glyph(one.label),
                scope="row",
            ),
            (el("td", measure(cell.candidate, cell.chosen) if cell else None) for cell in cells),
            el("td", engine_bar(one.line)),
            el(f"td.figure.small.{one.label or 'soft'}", f"{int(1000 * one.loss) / 10}"),
            data_position=position,
        )

    head = [
        el("th", "Move", scope="col"),
        map(column, models),
        el("th", el("b.by-engine", "Stockfish"), "win", scope="col"),
        el("th.figure", "loss", scope="col", title="Points of win chance lost against the best"),
    ]
    legend = f"Win chances are {side_name(board.turn)}'s. Each model's choice is boxed."
    return el(
        "div.stack",
        el(
            "div.scrolls",
            el(
                "table.by-models",
                el("thead", el("tr", head)),
                el("tbody", map(row, analysis.table)),
            ),
        ),
        el("p.soft.small", legend),
        id="by-models",
    )


def _remarks(board: chess.Board, model: api.ModelAnalysis) -> Content:
    """Why a model gave no move, or what is plainly wrong with the one that it gave."""
    if model.thought is None:
        return el("p.caution", el("b", f"{model.name}: "), model.refusal)
    played = san(board, model.thought.move)
    return [
        el("p.problem", el("b", f"{model.name} plays {played}. "), flag.text, **_shows(board, flag))
        for flag in model.flags
    ]


def _shows(board: chess.Board, flag: api.Flag) -> dict[str, Any]:
    return {"data_position": position_after(board, *flag.line), "tabindex": 0}


def _chooser(state: Analyse) -> Html:
    def chip(status: api.ModelStatus) -> Html:
        model, remark = status.card, short_state(status)
        return button(
            [model.name, el("span.soft", remark) if remark else None],
            "slim",
            title=status.reason or model.summary,
            aria_pressed=str(model.id in state.models).lower(),
            **action("toggle", model=model.id),
        )

    offered = [status for status in statuses().values() if status.card.kind != "stockfish"]
    late = [
        f"{status.card.name} {status.state}"
        for status in offered
        if status.card.id in state.models and status.state != "ready"
    ]
    return fold(
        "chooser",
        f"Choose models ({', '.join([f'{len(state.models)} chosen', *late])})",
        el("div.buttons", map(chip, offered)),
        think_time_menu(state.seconds, state.models),
    )
