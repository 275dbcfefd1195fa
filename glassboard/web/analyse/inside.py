"""Inside one model: Laya's questions and search, LCM's plan, the audited trace, Maia by rating."""

import chess

from glassboard import api
from glassboard.game.notation import san
from glassboard.game.rules import side_name
from glassboard.web.analyse.compare import follow
from glassboard.web.analyse.state import Analyse
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import Arrow, position_after
from glassboard.web.views.candidates import candidate_arrows, engine_bar, judgement, shortlist
from glassboard.web.views.charts import columns
from glassboard.web.views.controls import (
    action,
    button,
    card,
    fold,
    link,
    menu,
    notes,
    options,
    switch,
    table,
)
from glassboard.web.views.models import condition, miniature_tag, provenance, statuses
from glassboard.web.views.moves import line, one_move
from glassboard.web.views.numbers import bar, glyph, percent, win_chance_of


def inside(
    state: Analyse, board: chess.Board, analysis: api.Analysis
) -> tuple[Html | None, list[Arrow]]:
    """The card of the model being inspected, and its arrows if they are wanted."""
    thoughts = {model.model: (model, model.thought) for model in analysis.models if model.thought}
    if not thoughts:
        return None, []
    model, thought = thoughts.get(state.inspected or "") or next(iter(thoughts.values()))
    status, best = statuses()[model.model], analysis.stockfish[0]
    arrows = candidate_arrows(thought, best.move)
    body: Content = None
    if isinstance(thought.inside, api.LayaInside):
        body = _laya(board, thought, thought.inside, state.focus)
    elif isinstance(thought.inside, api.LcmInside):
        body = _lcm(thought.inside)
        arrows = _plan_arrows(thought.inside.plan or []) or arrows
    elif model.audit:
        body = _dagger(board, thought, model.audit)
    elif status.card.kind == "maia" and analysis.popularity:
        body = _maia(board, analysis.popularity)
    tabs = (
        button(
            other.name,
            "slim",
            aria_label=f"Inside {other.name}",
            aria_pressed=str(other is model).lower(),
            **action("set", inspected=other.model, drawn=True),
        )
        for other, _ in thoughts.values()
    )
    opinion = api.Opinion(best, analysis.verdicts)
    verdict = judgement(board, thought.move, opinion) if model.verdict else None
    why = link("Why?", **action("send", tab="explain", move=thought.move))
    return card(
        "inside",
        el("div.buttons", tabs) if len(thoughts) > 1 else None,
        switch("Draw it on the board", "drawn", state.drawn),
        el("p", "It plays ", one_move(board, thought.move, follow), ". ", verdict, " ", why),
        body,
        notes(thought.notes),
        condition(status),
        title=f"Inside {model.name}",
        aside=el("span.buttons", miniature_tag(model.model), provenance(thought)),
    ), arrows if state.drawn else []


def _laya(
    board: chess.Board, thought: api.Thought, mind: api.LayaInside, focus: str | None
) -> Content:
    answers = {answer.move: answer for answer in mind.answers}
    if not answers:
        return None
    answer = answers.get(focus or "") or answers.get(thought.move) or mind.answers[0]
    searched = (
        (
            one_move(board, c.move, follow),
            f"{c.visits:,}" if c.visits else "–",
            bar(answers[c.move].win_chance, percent(answers[c.move].win_chance)),
            bar(c.win_chance or 0, percent(c.win_chance), "chosen" * (c.move == thought.move)),
        )
        for c in shortlist(thought)
        if c.move in answers
    )
    main = next((c.line for c in thought.candidates if c.move == thought.move), [])
    choices = {a.move: f"{san(board, a.move)} ({percent(a.win_chance)})" for a in mind.answers}
    levels = dict(zip(mind.level_names, answer.levels, strict=True))
    return [
        el("h3", f"The search: {win_chance_of(board.turn)}"),
        table(["Move", "visits", "before", "after"], searched),
        el("p", "Main line: ", line(board, main, follow)) if len(main) > 1 else None,
        el(
            "p.soft.small",
            f"Moves scored: {len(answers)} of {mind.legal_moves}. "
            f"Positions in the tree: {mind.positions:,}.",
        ),
        el("h3", "The question, and its answer in ten levels"),
        menu("About the move", "focus", options(choices, answer.move)),
        el("pre.written", answer.question, id="question"),
        columns(levels, max(answer.levels), "tall"),
        el("div.axis", el("span", "0%"), el("span", win_chance_of(board.turn)), el("span", "100%")),
        fold("laya-state", "The position as it reads it", el("pre.written", mind.state)),
    ]


def _lcm(mind: api.LcmInside) -> Content:
    plan: Content = el("p.soft", "This checkpoint has no token-order head, so it shows no plan.")
    if mind.plan is not None:
        steps = (
            el(
                "span.spot",
                el("span.rank.plan", str(rank)),
                f"{move[:2]}–{move[2:]}",
                **_lights(move),
            )
            for rank, move in enumerate(mind.plan, 1)
        )
        plan = [
            el("div.buttons", steps),
            el(
                "p.soft.small",
                "Moves that it expects soon, for either side. Some may not be legal yet.",
            ),
        ]
    share = mind.illegal_probability
    return [
        el("h3", "Its plan"),
        plan,
        el("h3", "Probability on illegal moves"),
        bar(share, percent(share)),
        el("p.soft.small", "It reads only the list of moves and never sees the board."),
    ]


def _lights(move: str) -> dict[str, str | int]:
    return {"data_squares": f"{move[:2]} {move[2:4]}", "tabindex": 0}


def _plan_arrows(plan: list[str]) -> list[Arrow]:
    return [
        Arrow(move=move, kind="plan", weight=0.8**index, label=str(index + 1))
        for index, move in enumerate(plan)
    ]


def _dagger(board: chess.Board, thought: api.Thought, audit: api.Audit) -> Content:
    def row(entry: api.AuditedEntry) -> list[Content]:
        unplayed = entry.words[len(entry.line) + 1 :]
        written = [
            line(board, entry.line, follow),
            el("span.illegal", entry.illegal, title="Not a legal move") if entry.illegal else None,
            el("span.soft", " ", " ".join(unplayed)) if unplayed else None,
        ]
        verdict = entry.verdict
        return [
            el("span.wraps", written),
            entry.written_eval[:12],
            engine_bar(verdict.line) if verdict else "–",
        ]

    head = ["Line, replayed", "eval as written", f"Stockfish, for {side_name(board.turn)}"]
    return [
        el("p", audit.summary),
        table(head, map(row, audit.entries)) if audit.entries else None,
        fold("dagger-trace", "The trace as written", el("pre.written", thought.trace)),
    ]


def _maia(board: chess.Board, popularity: api.Popularity) -> Content:
    ratings = [str(rating) for rating in popularity.ratings]
    tallest = max(max(trend.shares) for trend in popularity.moves)
    rows = (
        [
            el("span", one_move(board, trend.move, follow), glyph(trend.label)),
            percent(trend.shares[0]),
            el(
                "div",
                columns(
                    dict(zip(ratings, trend.shares, strict=True)),
                    tallest,
                    "tempting" * trend.tempting,
                ),
                data_position=position_after(board, trend.move),
            ),
            percent(trend.shares[-1]),
            el("b.blunder.small", f"tempting {trend.label}") if trend.tempting else None,
        ]
        for trend in popularity.moves
    )
    return [
        el("h3", "How often each move is played, by rating"),
        table(["Move", ratings[0], "", ratings[-1], ""], rows, "by-rating"),
    ]
