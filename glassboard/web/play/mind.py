"""Beside the board in Play: what the model thinks, and what Stockfish makes of both sides."""

from dataclasses import dataclass, field

import chess

from glassboard import api
from glassboard.game import rules
from glassboard.web.html import Content, Html, el
from glassboard.web.play import jobs
from glassboard.web.play.state import Play
from glassboard.web.tab import Visit
from glassboard.web.views.board import Arrow, steps_of
from glassboard.web.views.candidates import candidate_arrows, candidate_table, judgement
from glassboard.web.views.controls import action, card, failure, link, notes, tag, waiting
from glassboard.web.views.models import (
    condition,
    miniature_tag,
    name_of,
    provenance,
    short_state,
    statuses,
)
from glassboard.web.views.moves import written
from glassboard.web.views.numbers import for_white, percent
from glassboard.web.work import Job

_WELCOME = (
    "Drag, tap or type a move. The moves that {name} weighs will appear here and as arrows on the "
    "board, each beside Stockfish's verdict on it."
)


@dataclass
class Mind:
    cards: list[Html] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    chances: dict[int, float] = field(default_factory=dict)
    """White's win chance at the plies that Stockfish has judged."""


def mind(play: Play, board: chess.Board, thinking: Job[api.Thought] | None, visit: Visit) -> Mind:
    """About the move being chosen at `board`, or else the model's move that led to it."""
    match, ply, found = play.match, play.shown_ply, Mind()
    last = ply == len(match.game.moves)
    models_turn = last and board.turn != match.color and not match.ending(board)
    judging = play.hints and not jobs.is_instant(thinking)
    focus = next((index for index in (ply, ply - 1) if index in match.thoughts), None)

    if models_turn:
        found.cards.append(_choosing(play, board, thinking, judging, visit, found))
    elif focus is not None:
        found.cards.append(_chosen(play, focus, judging, visit, found))
    else:
        welcome = _WELCOME.format(name=name_of(play.model)) if play.hints else "Hints are hidden."
        title = f"Inside {name_of(play.model)}"
        found.cards.append(card("thought", el("p.soft", welcome), title=title))
        if not match.game.moves:
            found.cards.append(_line_up(play))

    own = (ply if models_turn or focus is None else focus) - 1
    if judging and own >= 0 and own not in match.thoughts:
        found.cards.append(_own_move(play, own, visit, found))
    if judging and ply == 0 and not models_turn and not rules.outcome(board):
        root = match.game.until(0)
        if opinion := visit.desk.job(("root", root.key), lambda: [api.opinion(root)]).latest:
            found.chances[0] = for_white(opinion.best.win_chance, board.turn)
    return found


def _line_up(play: Play) -> Html:
    """Before the first move: the models that the app is about, and how far each has loaded."""

    def entry(status: api.ModelStatus) -> Html:
        model, state = status.card, short_state(status)
        if status.state == "downloading":
            state = f"{state} {percent(status.progress or 0)}"
        return el(
            "button.contender",
            el(
                "span.card-head",
                el("b", model.name),
                tag(state) if state else miniature_tag(model.id),
            ),
            el("span.soft.small", status.reason or model.summary),
            aria_pressed=str(model.id == play.model).lower(),
            **action("set", opponent=model.id),
        )

    listed = [status for status in api.models() if status.card.uses_torch]
    listed.sort(key=lambda status: status.state == "unavailable")
    return card("line-up", el("div", map(entry, listed)), title="Opponents")


def _choosing(
    play: Play,
    board: chess.Board,
    thinking: Job[api.Thought] | None,
    judging: bool,
    visit: Visit,
    found: Mind,
) -> Html:
    name = name_of(play.model)
    if thinking is None or thinking.error:
        cause = failure(thinking.error) if thinking and thinking.error else None
        return card(
            "thought",
            cause or condition(statuses()[play.model]),
            el("p.soft", "The game is kept. You can choose another opponent and play on."),
            title=f"Waiting for {name}",
        )
    title = f"{name} is thinking"
    if not (thought := thinking.latest) or not play.hints:
        return card(
            "thought",
            waiting("Reading the position…" if play.hints else "Hints are hidden."),
            title=title,
        )
    opinion = jobs.live_opinion(play.match.game, visit).latest if judging else None
    found.arrows = candidate_arrows(thought, opinion.best.move if opinion else None)
    return card("thought", _workings(board, thought, opinion), notes(thought.notes), title=title)


def _chosen(play: Play, index: int, judging: bool, visit: Visit, found: Mind) -> Html:
    thought, before = play.match.thoughts[index], play.match.game.until(index)
    body: Content = el("p.soft", "Hints are hidden.")
    if play.hints:
        board = before.board()
        opinion, verdict = _verdict(play, index, visit, found) if judging else (None, None)
        if not opinion and (live := visit.desk.peek(("every move", before.key))):
            opinion = live.latest
        found.arrows = candidate_arrows(thought, opinion.best.move if opinion else None)
        body = [_workings(board, thought, opinion), verdict]
    title = f"{name_of(thought.model)} played {written(steps_of(play.match.game)[index])}"
    return card("thought", body, notes(thought.notes), title=title, aside=provenance(thought))


def _own_move(play: Play, index: int, visit: Visit, found: Mind) -> Html:
    step = steps_of(play.match.game)[index]
    who = "You" if step.color == play.match.color else rules.side_name(step.color)
    _, verdict = _verdict(play, index, visit, found)
    return card("own-move", verdict, title=f"{who} played {written(step)}")


def _workings(board: chess.Board, thought: api.Thought, opinion: api.Opinion | None) -> Content:
    trace = thought.trace
    return [
        candidate_table(board, thought, opinion) if thought.candidates else None,
        el("pre.written", trace, id="trace", data_follow=len(trace), tabindex=0) if trace else None,
    ]


def _verdict(play: Play, index: int, visit: Visit, found: Mind) -> tuple[api.Opinion | None, Html]:
    """Stockfish's opinion of a move of the game, once it has one, and that opinion in words."""
    job = jobs.opinion_on(play, index, visit)
    if not (opinion := job.latest):
        return None, failure(job.error) if job.error else waiting("Stockfish is looking…")
    board, move = play.match.game.until(index).board(), play.match.game.moves[index]
    found.chances[index] = for_white(opinion.best.win_chance, board.turn)
    found.chances[index + 1] = for_white(opinion.verdicts[move].line.win_chance, board.turn)
    why = link("Why?", **action("send", tab="explain", ply=index, move=move))
    return opinion, el("p.verdict", judgement(board, move, opinion), " ", why)
