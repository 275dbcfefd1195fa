"""Draws the Arena tab: the board, the two players' settings and the score sheet."""

import chess

from glassboard import api
from glassboard.game import rules
from glassboard.settings import settings
from glassboard.web.arena.minds import graph, minds
from glassboard.web.arena.state import Arena
from glassboard.web.arena.turn import Look
from glassboard.web.html import Content, Html, el
from glassboard.web.tab import Tab, View, Visit
from glassboard.web.views import board as table
from glassboard.web.views.controls import (
    action,
    button,
    buttons,
    card,
    fold,
    link,
    menu,
    options,
    switch,
    timer,
)
from glassboard.web.views.models import (
    condition,
    miniature_tag,
    model_options,
    name_of,
    statuses,
    think_time_menu,
)
from glassboard.web.views.moves import go_to, move_list
from glassboard.web.views.numbers import glyph
from glassboard.web.views.sharing import onward, query
from glassboard.web.views.source import source_form
from glassboard.web.work import Job

_RATINGS = {**{elo: str(elo) for elo in api.ANCHORS}, 0: "Full strength"}
_BRISK_SECONDS = 0.5
"""A player that answers sooner than this is shown no clock."""


def draw(arena: Arena, visit: Visit) -> View:
    job = arena.advance(visit)
    running = job is not None and not job.error
    game, ply = arena.bout.game, arena.shown_ply
    board = game.until(ply).board()
    last = ply == len(game.moves)
    ending = arena.bout.ending(board if last else game.board())
    chart = graph(arena, visit)
    cards, arrows = minds(arena, board, job if last else None, visit)

    def seat(color: chess.Color) -> Html:
        model, end = arena.model(color), None
        if color != arena.flipped and not last:
            end = link("Back to the game", **go_to(len(game.moves)))
        elif color == board.turn and last:
            end = _clock(job)
        return table.seat(board, color, name_of(model), end or miniature_tag(model))

    chance = table.settled_chance(board, arena.bout.chances.get(ply))
    regions: dict[str, Content] = {
        **table.seats(seat(chess.WHITE), seat(chess.BLACK), arena.flipped),
        "gauge": table.gauge(chance, arena.flipped),
        "tools": table.tools(),
        "mind": [_controls(arena, running, ending), chart, cards],
        "game": [_players(arena), _score_sheet(arena, board)],
        "spoken": table.announcement(board),
    }
    movable = last and not ending and not job
    view = table.board_view(game, board, flipped=arena.flipped, movable=movable, arrows=arrows)
    return View(view, regions)


def _clock(job: Job[Look] | None) -> Html | None:
    if not job or job.done or job.elapsed < _BRISK_SECONDS or (job.latest and job.latest.opinion):
        return None
    return timer(job.elapsed, api.CAP_SECONDS)


def _controls(arena: Arena, running: bool, ending: str | None) -> Html:
    new = button("New game", enabled=bool(arena.bout.game.moves), **action("new"))
    if ending:
        review = button("Review the game", "primary", **action("send", tab="analyse", review=True))
        return el("div.stack", el("p.result", ending), buttons(review, new), id="arena-controls")
    if running and not arena.stepping:
        label, does = "Pause", action("pause")
    else:
        label, does = "Continue" if arena.bout.thoughts else "Start", action("start")
    return el(
        "div.stack",
        buttons(
            button(label, "primary", data_keys="p", title="Start or pause (p)", **does),
            button("Step", data_keys="s", title="One move (s)", **action("start", stepping=True)),
            new,
        ),
        id="arena-controls",
    )


def _players(arena: Arena) -> Html:
    def side(color: chess.Color) -> Content:
        name, status = rules.side_name(color), statuses()[arena.model(color)]
        model = status.card
        strength = menu(f"{name}'s Elo", f"{name.lower()}_elo", options(_RATINGS, arena.elo(color)))
        blind = model.needs_history and not arena.bout.game.from_start
        return [
            menu(name, name.lower(), model_options(model.id), "wide"),
            strength if model.kind == "stockfish" else None,
            condition(status),
            el("p.caution", f"{model.name} needs a game from its first move.") if blind else None,
        ]

    heavy = any(statuses()[arena.model(color)].card.heavy for color in chess.COLORS)
    gpu = [
        switch("Use my ZeroGPU calls", "gpu", arena.gpu),
        el("p.soft.small", "Each move of a large model then spends one. You get a few a day."),
    ]
    return card(
        "arena-players",
        map(side, chess.COLORS),
        think_time_menu(arena.seconds, arena.searchers()) if arena.searchers() else None,
        switch("Opening book", "book", arena.book),
        gpu if heavy and settings().zero_gpu else None,
        el(
            "div.card-head",
            fold("arena-position", "From a position", source_form("Start from here")),
            link("Swap sides", **action("swap")),
        ),
    )


def _score_sheet(arena: Arena, board: chess.Board) -> Html:
    bout, ply = arena.bout, arena.shown_ply
    marks = {index: glyph(label) for index, label in bout.labels.items()}
    return card(
        "grows",
        move_list(bout.game, ply, marks),
        onward("arena", board, query("analyse", bout.game, ply)),
        title="Moves",
    )


ARENA = Tab("Arena", Arena, draw)
