"""Beside the Arena's board: the win-chance graph, and under it each player's thinking."""

import chess

from glassboard import api
from glassboard.game import rules
from glassboard.web.arena.state import Arena
from glassboard.web.arena.turn import Look
from glassboard.web.html import Content, Html, el
from glassboard.web.tab import Visit
from glassboard.web.views.board import Arrow, settled_chance, side_dot, steps_of, walk
from glassboard.web.views.candidates import candidate_arrows, candidate_table, judgement
from glassboard.web.views.charts import Point, win_graph
from glassboard.web.views.controls import action, card, failure, link, notes, waiting
from glassboard.web.views.models import name_of, provenance, statuses
from glassboard.web.views.moves import go_to, written
from glassboard.web.views.numbers import for_white
from glassboard.web.work import Job

_SHORTEST_GRAPH = 60


def graph(arena: Arena, visit: Visit) -> Html:
    """From where the players took over. It also has Stockfish fill in the visitor's own moves."""
    bout, points = arena.bout, list[Point]()
    last, steps = len(bout.game.moves), steps_of(bout.game)
    start = max(0, min([*bout.chances, last]))
    for ply in range(start, last + 1):
        if ply not in bout.chances and not _judge(arena, ply, visit):
            break
        name = written(steps[ply - 1]) if ply else "Start"
        points.append(Point(bout.chances[ply], name, bout.labels.get(ply - 1)))
    plies = max(_SHORTEST_GRAPH, last - start)
    drawn = win_graph(points, plies, arena.shown_ply - start, lambda at: go_to(start + at))
    return card(
        "arena-graph",
        drawn if points else el("div.graph"),
        title="White's win chance",
        aside=el("span.small.by-engine", "by Stockfish"),
    )


def _judge(arena: Arena, ply: int, visit: Visit) -> bool:
    """Record the win chance at `ply`, if it is known by now."""
    game = arena.bout.game.until(ply)
    if (chance := settled_chance(board := game.board(), None)) is None:
        if not (opinion := visit.desk.job(("root", game.key), lambda: [api.opinion(game)]).latest):
            return False
        chance = for_white(opinion.best.win_chance, board.turn)
    arena.bout.chances[ply] = round(chance, 4)
    return True


def minds(
    arena: Arena, board: chess.Board, job: Job[Look] | None, visit: Visit
) -> tuple[list[Html], list[Arrow]]:
    """A card for each side, the upper seat's first, and the arrows of the side to move.

    `job` is given when `board` is the position being thought about.
    """
    ply, thoughts = arena.shown_ply, arena.bout.thoughts
    cards, arrows = [], []
    for color in (arena.flipped, not arena.flipped):
        to_move = color == board.turn
        index = next(
            (i for i in ((ply, ply - 2) if to_move else (ply - 1,)) if i in thoughts), None
        )
        name, aside = name_of(arena.model(color)), None
        body: Content
        if to_move and job and (job.error or job.latest or index is None):
            title, body = _thinking(name, board, job)
            look = None if job.error else job.latest
        elif index is not None:
            look = Look(thoughts[index], arena.opinion_on(index, visit).latest)
            step = written(steps_of(arena.bout.game)[index])
            title = f"{name_of(look.thought.model)} {'plays' if index == ply else 'played'} {step}"
            why = link("Why?", **action("send", tab="explain", ply=index, move=look.thought.move))
            body = _workings(arena.bout.game.until(index).board(), look, why)
            aside, look = provenance(look.thought), look if index == ply else None
        else:
            summary = statuses()[arena.model(color)].card.summary
            title, body, look = name, el("p.soft", summary), None
        if look:
            arrows = candidate_arrows(
                look.thought, look.opinion.best.move if look.opinion else None
            )
        side = rules.side_name(color).lower()
        cards.append(card(f"{side}-mind", body, title=[side_dot(color), title], aside=aside))
    return cards, arrows


def _thinking(name: str, board: chess.Board, job: Job[Look]) -> tuple[str, Content]:
    if job.error:
        return f"Waiting for {name}", failure(job.error)
    if not job.latest:
        return f"{name} is thinking", waiting("Reading the position…")
    if job.latest.opinion:
        (step,) = walk(board, [job.latest.thought.move])
        return f"{name} plays {written(step)}", _workings(board, job.latest)
    return f"{name} is thinking", _workings(board, job.latest)


def _workings(board: chess.Board, look: Look, why: Content = None) -> Content:
    thought, opinion, trace = look.thought, look.opinion, look.thought.trace
    return [
        candidate_table(board, thought, opinion) if thought.candidates else None,
        el("pre.written", trace, data_follow=len(trace), tabindex=0) if trace else None,
        el("p.verdict", judgement(board, thought.move, opinion), " ", why) if opinion else None,
        notes(thought.notes),
    ]
