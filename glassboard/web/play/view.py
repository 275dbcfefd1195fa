"""Draws the Play tab: the board, the opponent's settings and the score sheet."""

import chess

from glassboard import api
from glassboard.game import rules
from glassboard.game.record import Game
from glassboard.web.html import Content, Html, el
from glassboard.web.play import jobs
from glassboard.web.play.mind import mind
from glassboard.web.play.state import Play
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
    tag,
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
from glassboard.web.views.moves import move_list
from glassboard.web.views.numbers import glyph
from glassboard.web.views.source import source_form
from glassboard.web.work import Job

_TEMPERATURES = {0.0: "Its favourite", 0.5: "Some variety", 1.0: "As it predicts"}
_RATINGS = {**{elo: f"{elo} Elo" for elo in (1350, 1500, 1750, 2000, 2250, 2500)}, 0: "Full"}


def draw(play: Play, visit: Visit) -> View:
    thinking = jobs.reply(play, visit)
    match, ply = play.match, play.shown_ply
    board = match.game.until(ply).board()
    last = ply == len(match.game.moves)
    ending = match.ending(board if last else match.game.board())
    movable = last and not ending and board.turn == match.color
    found = mind(play, board, thinking, visit)

    status: Content = el("b.small", ending) if ending and last else None
    evaluation = None if ending and last else table.evaluation(found.chances.get(ply))
    if not last:
        status = link("Back to the game", data_ply=len(match.game.moves))
    elif movable:
        status = el("b.small", "Your move")
    bars = {
        match.color: table.seat(board, match.color, "You", evaluation, status),
        not match.color: table.seat(
            board,
            not match.color,
            name_of(play.model),
            _clock(thinking) or miniature_tag(play.model),
        ),
    }
    # Until Stockfish has caught up, the bar stays where it was a move ago.
    chance = table.settled_chance(board, found.chances.get(ply, found.chances.get(ply - 1)))
    regions: dict[str, Content] = {
        **table.seats(bars[chess.WHITE], bars[chess.BLACK], play.flipped),
        "gauge": table.gauge(chance, play.flipped) if play.hints else None,
        "tools": table.tools(),
        "mind": [
            _ending(play, ending) if ending else None,
            found.cards,
            _onward() if match.game.key != Game().key else None,
        ],
        "game": [_opponent(play), _score_sheet(play, ending), _new_game(play)],
        "spoken": table.announcement(board),
    }
    view = table.board_view(
        match.game, board, flipped=play.flipped, movable=movable, arrows=found.arrows
    )
    return View(view, regions)


def _clock(thinking: Job[api.Thought] | None) -> Content:
    if thinking is None or thinking.done:
        return None
    hurry = button("Move now", "slim", data_keys="n", **action("hurry"))
    return [hurry, timer(thinking.elapsed, api.CAP_SECONDS)]


def _opponent(play: Play) -> Html:
    status = statuses()[play.model]
    model = status.card
    setting = None
    if model.kind == "laya":
        setting = think_time_menu(play.seconds, [play.model])
    elif model.kind == "stockfish":
        setting = menu("Strength", "elo", options(_RATINGS, play.elo))
    elif model.kind in ("lcm", "maia"):
        setting = menu("Plays", "temperature", options(_TEMPERATURES, play.temperature))
    blind = model.needs_history and not play.match.game.from_start
    return card(
        "opponent",
        menu("Opponent", "opponent", model_options(play.model), "wide"),
        el("p.soft.small", model.summary),
        condition(status),
        el("p.caution", f"{model.name} needs a game from its first move.") if blind else None,
        setting,
        switch("Opening book", "book", play.book),
    )


def _score_sheet(play: Play, ending: str | None) -> Html:
    match = play.match
    marks: dict[int, Content] = {i: glyph(label) for i, label in match.labels.items() if play.hints}
    for index, thought in match.thoughts.items():
        if thought.book:
            marks[index] = [marks.get(index), tag("book", thought.book)]
    undoable = match.resigned or play.undo_ply() is not None
    return card(
        "grows",
        move_list(match.game, play.shown_ply, marks),
        buttons(
            button("Undo", enabled=undoable, data_keys="u", **action("undo")),
            button("Resign", enabled=not ending, **action("resign")),
            button("Swap sides", enabled=not ending, **action("swap")),
        ),
        title="Moves",
        aside=switch("Hints", "hints", play.hints, data_keys="h"),
    )


def _new_game(play: Play) -> Html:
    colors = (
        button(
            [table.side_dot(color), rules.side_name(color)],
            aria_label=f"New game as {rules.side_name(color)}",
            **action("new", color=color),
        )
        for color in (chess.WHITE, chess.BLACK)
    )
    resume = link("Back to the previous game", **action("resume"))
    return card(
        "new-game",
        el("div.card-head", el("h2", "New game"), el("div.buttons", colors)),
        fold("from-position", "From a position", source_form("Play from here")),
        el("p.small", resume) if play.previous else None,
    )


def _ending(play: Play, ending: str) -> Html:
    review = action("send", tab="analyse", review=True)
    return card(
        "ending",
        el("p.result", ending),
        buttons(
            button("Review the game", "primary", enabled=bool(play.match.game.moves), **review),
            button("Rematch", **action("new", color=not play.match.color)),
        ),
    )


def _onward() -> Html:
    return el(
        "div.buttons.even",
        button("Analyse position", **action("send", tab="analyse")),
        button("Explain position", **action("send", tab="explain")),
        button("Download PGN", **action("download")),
        id="onward",
    )


PLAY = Tab("Play", Play, draw)
