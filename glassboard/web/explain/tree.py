"""The rollout as a tree of moves that can be hovered, clicked and stepped through."""

from typing import Any

import chess

from glassboard import api
from glassboard.web.explain.state import Explain
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import Arrow
from glassboard.web.views.controls import action, card, notes, tag
from glassboard.web.views.moves import line
from glassboard.web.views.numbers import for_white, percent, prospects


def follow(rollout: api.Rollout, moves: list[str]) -> dict[str, Any]:
    """A click shows the position after `moves`, and the arrow keys then go on along their line."""
    branch = next((one for one in rollout.lines() if one[: len(moves)] == moves), moves)
    return action("follow", moves=moves, then=branch[len(moves) :])


def tree(state: Explain, rollout: api.Rollout) -> Html:
    """The main line, broken after each move that has alternatives."""
    root = state.game.board()
    shown = state.path.moves[len(state.game.moves) : state.ply]

    def run(before: list[str], moves: list[str]) -> Html:
        def click(played: list[str]) -> dict[str, Any]:
            return {
                **follow(rollout, before + played),
                "aria_current": before + played == shown and "step",
            }

        return line(state.game.after(*before).board(), moves, click)

    def side_line(side: api.SideLine) -> Html:
        mover = root.turn if side.ply % 2 == 0 else not root.turn
        source = el("span.by-engine", "Stockfish prefers")
        if side.kind == "human":
            source = el(
                "span.by-model", f"Tempting at {rollout.rating} (Maia: {percent(side.probability)})"
            )
        score = el("span.soft", prospects(mover, side.win_chance, side.mate))
        moves = run(rollout.main[: side.ply], side.moves)
        return el(f"div.side-line.{side.kind}", el("div.card-head.small", source, score), moves)

    parts: list[Content] = []
    start = 0
    for end in sorted({side.ply + 1 for side in rollout.sides} | {len(rollout.main)}):
        parts.append(el("div.main-line", run(rollout.main[:start], rollout.main[start:end])))
        parts += [side_line(side) for side in rollout.sides if side.ply + 1 == end]
        start = end
    sharpness = (
        tag("sharp", "What the position is worth shows only after calculation")
        if rollout.sharp
        else tag("quiet", "The position is worth what it seems to be")
    )
    score = prospects(root.turn, rollout.win_chance, rollout.mate)
    return card(
        "tree",
        el("div.branches", parts),
        notes(rollout.notes),
        title=["Rollout ", sharpness],
        aside=el("span.soft.small", score, title="Stockfish's win chance for the main line"),
    )


def ahead(state: Explain, rollout: api.Rollout) -> tuple[list[Arrow], float | None]:
    """The moves that the tree goes on with from the board, and White's win chance there."""
    depth = state.ply - len(state.game.moves)
    shown, turn = state.line[:depth], chess.Board(rollout.fen).turn
    if depth < 0:
        return [], None
    arrows: list[Arrow] = []
    scores: list[float] = []
    for side, moves in zip([None, *rollout.sides], rollout.lines(), strict=True):
        if moves[:depth] != shown:
            continue
        if side is None or side.ply < depth or side.kind == "best":
            mover = turn if side is None or side.ply % 2 == 0 else not turn
            scores.append(for_white((side or rollout).win_chance, mover))
        if len(moves) > depth and all(arrow["move"] != moves[depth] for arrow in arrows):
            arrow = Arrow(move=moves[depth], kind="engine", weight=0.8, label="")
            if side and side.kind == "human" and side.ply == depth:
                arrow.update({"kind": "model", "weight": 0.4})
            elif side is None and depth == 0 and rollout.asked:
                arrow["kind"] = "wrong" if rollout.label else "preview"
            arrows.append(arrow)
    # Before a move that was asked about, the position is worth what the best move gets.
    if depth == 0 and scores:
        return arrows, max(scores) if turn == chess.WHITE else min(scores)
    return arrows, scores[0] if scores else None
