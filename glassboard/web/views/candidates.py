"""A model's candidate moves beside Stockfish's verdict: as a table, as arrows and in words."""

import chess

from glassboard import api
from glassboard.game.notation import san
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import Arrow, position_after
from glassboard.web.views.models import name_of
from glassboard.web.views.moves import one_move
from glassboard.web.views.numbers import bar, chance, glyph, percent, win_chance_of

SHOWN = 6

_ARROWS = 4
_VANISHING_GAP = 0.2
"""An arrow thins as its win chance falls, and is gone this far behind the first."""


def shortlist(thought: api.Thought) -> list[api.Candidate]:
    """The favourites, and the chosen move wherever it ranks."""
    candidates = enumerate(thought.candidates)
    return [c for rank, c in candidates if rank < SHOWN or c.move == thought.move]


def measure_name(thought: api.Thought, color: chess.Color, *, short: bool = False) -> str:
    """What kind of number the model gives."""
    if any(c.win_chance is not None for c in thought.candidates):
        return "win" if short else win_chance_of(color)
    if any(c.probability is not None for c in thought.candidates):
        return "prob." if short else "probability"
    return "its eval" if short else "eval as written"


def measure(candidate: api.Candidate, chosen: bool) -> Html:
    """The model's own number for a move. A written eval has no known scale, so it gets no bar."""
    style = "chosen" if chosen else ""
    share = candidate.probability if candidate.win_chance is None else candidate.win_chance
    if share is None:
        return bar(0, (candidate.written_eval or "–")[:12], style)
    return bar(share, percent(share), style)


def engine_bar(line: api.Line) -> Html:
    return bar(line.win_chance, chance(line.win_chance, line.mate), "engine")


def heading(name: str, meaning: str, owner: str) -> Html:
    return el("th.measure", el(f"b.by-{owner}", name), meaning, scope="col")


def candidate_table(board: chess.Board, thought: api.Thought, opinion: api.Opinion | None) -> Html:
    """One row a candidate, and one for Stockfish's choice if the model has not listed it."""
    listed = shortlist(thought)
    searched = any(c.visits is not None for c in listed)

    def row(move: str, rank: Html, own: Content, visits: int | None) -> Html:
        verdict = opinion.verdicts.get(move) if opinion else None
        best = opinion is not None and opinion.best.move == move
        star = el("span.by-engine", " ★", title="Stockfish's choice") if best else None
        return el(
            "tr",
            el(
                "th",
                rank,
                san(board, move),
                glyph(verdict.label if verdict else None),
                star,
                scope="row",
            ),
            el("td", own),
            el("td.figure.small", "" if visits is None else f"{visits:,}") if searched else None,
            el("td", engine_bar(verdict.line) if verdict else bar(0, "…", "soft")),
            data_position=position_after(board, move),
            tabindex=0,
        )

    rows = [
        row(c.move, el("span.rank", _rank(index)), measure(c, c.move == thought.move), c.visits)
        for index, c in enumerate(listed)
    ]
    if opinion and all(c.move != opinion.best.move for c in listed):
        own = [measure(c, False) for c in thought.candidates if c.move == opinion.best.move]
        rows.append(row(opinion.best.move, el("span.rank.engine", "S"), own, None))
    head = [
        el("th", "Move", scope="col"),
        heading(name_of(thought.model), measure_name(thought, board.turn), "model"),
        el("th.figure", "visits", scope="col") if searched else None,
        heading("Stockfish", win_chance_of(board.turn), "engine"),
    ]
    return el("table.candidates", el("thead", el("tr", head)), el("tbody", rows))


def _rank(index: int) -> str:
    return str(index + 1) if index < SHOWN else "+"


def candidate_arrows(thought: api.Thought, best: str | None) -> list[Arrow]:
    """Numbered arrows for the favourites, and one for Stockfish's `best` if it is another move."""
    arrows = []
    for index, candidate in enumerate(shortlist(thought)):
        weight = _weight(candidate, thought.candidates[0], index)
        if (index < _ARROWS and weight > 0.04) or candidate.move == thought.move:
            weight = min(1.0, max(0.0, weight))
            arrows.append(
                Arrow(move=candidate.move, kind="model", weight=weight, label=_rank(index))
            )
    if best and all(arrow["move"] != best for arrow in arrows):
        arrows.append(Arrow(move=best, kind="engine", weight=0.6, label="S"))
    return arrows


def engine_arrows(lines: list[api.Line]) -> list[Arrow]:
    """Stockfish's top moves, thinner as they get worse."""
    gaps = [(lines[0].win_chance - line.win_chance) / _VANISHING_GAP for line in lines]
    return [
        Arrow(move=line.move, kind="engine", weight=(1 - gap) * 0.7**index, label=str(index + 1))
        for index, (line, gap) in enumerate(zip(lines, gaps, strict=True))
        if gap < 1
    ]


def _weight(candidate: api.Candidate, first: api.Candidate, index: int) -> float:
    if candidate.win_chance is not None and first.win_chance is not None:
        return (1 - (first.win_chance - candidate.win_chance) / _VANISHING_GAP) * 0.75**index
    if candidate.probability is not None and first.probability:
        return candidate.probability / first.probability
    return 0.6**index


def judgement(board: chess.Board, move: str, opinion: api.Opinion) -> Content:
    """Whether Stockfish agrees with a move, and if not what the move costs."""
    verdict, best = opinion.verdicts[move], opinion.best
    if move == best.move:
        return el("b.by-engine", "Stockfish agrees.")
    played, preferred = (chance(line.win_chance, line.mate) for line in (verdict.line, best))
    choice = one_move(board, best.move)
    if played == preferred and not verdict.label:
        return ["As good as Stockfish's ", choice, "."]
    label = (
        [el(f"b.{verdict.label}", f"{verdict.label.capitalize()}."), " "] if verdict.label else []
    )
    side = chess.COLOR_NAMES[board.turn].capitalize()
    return [*label, "Stockfish prefers ", choice, f": {preferred} for {side}, against {played}."]
