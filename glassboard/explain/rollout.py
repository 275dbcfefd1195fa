"""The rollout: the best line, in human moves where they are as good, until the position is calm.

Every search is limited by nodes and starts afresh, so the same question gets the same answer.
"""

from dataclasses import dataclass, field, replace

import chess
from chess.engine import Cp, Mate, Score

from glassboard.engine.opinion import opinion
from glassboard.engine.search import Line
from glassboard.errors import InputError, ModelUnavailable
from glassboard.explain import calm
from glassboard.explain.tree import Rollout, SideLine, pgn
from glassboard.game import rules, scale
from glassboard.game.notation import parse_move
from glassboard.game.record import Game
from glassboard.runtime.thinking import predict

RATINGS = range(1100, 2000, 100)

_ROOT_NODES = 300_000
_MAIN_NODES = 60_000
_SIDE_NODES = 30_000
_LEAST_PLIES = 2
_MAIN_PLIES = 10
_SIDE_PLIES = 5
_OVERTIME_PLIES = 3
"""How much longer a line may run while a piece is about to fall."""
_BRANCHING_PLIES = 4
_MOST_SIDES = 2
_SECOND_CHOICE: dict[int | None, float] = {0: 0.2, 1: 0.12}
"""By ply, how likely Maia's second choice must be to earn a side line."""
_AS_GOOD_WIN_CHANCE = 0.04
_AS_GOOD_CENTIPAWNS = 120
"""Win chances hide a dropped piece in a decided game; centipawns do not."""


def rollout(game: Game, move: str | None = None, rating: int = 1500) -> Rollout:
    """Roll out the end of `game`, with side lines for what a player of `rating` would try.

    With `move`, in SAN or UCI, the main line starts with it and Stockfish's choice is a side line.
    """
    if rating not in RATINGS:
        raise InputError(f"Choose a rating from {RATINGS[0]} to {RATINGS[-1]}, in steps of 100.")
    board = game.board()
    if move is None and (ended := rules.outcome(board)):
        score: Score = Cp(0) if ended.winner is None else Mate(0)
        return _result(board, [], [], score, sharp=False, rating=None, notes=[])
    rules.require_unfinished(board)
    asked = None if move is None else parse_move(board, move).uci()

    walk = _Walk(int(rating))
    best = opinion(game, nodes=_ROOT_NODES).best
    sharp = calm.is_sharp(board, best)
    if asked is None:
        first, rival = walk.choose(game, 0, _ROOT_NODES), None
    else:
        first, rival = _compare(game, asked, _ROOT_NODES)
    if rival:
        moves = walk.extend(game, rival, _MAIN_NODES, _MAIN_PLIES)
        walk.sides.append(_side(0, moves, rival, None))
    main = walk.extend(game, first, _MAIN_NODES, _MAIN_PLIES, branching=True)
    return _result(
        board,
        main,
        walk.sides,
        first.score,
        sharp=sharp,
        rating=walk.rating,
        notes=walk.notes,
        instead_of=(rival or first).score if asked else None,
    )


@dataclass
class _Walk:
    """One rollout in the making."""

    rating: int | None
    sides: list[SideLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def extend(
        self, game: Game, first: Line, nodes: int, plies: int, *, branching: bool = False
    ) -> list[str]:
        """`first` and the play after it, to a calm position or the first pause after `plies`."""
        moves = [first.move]
        while not rules.outcome(board := (now := game.after(*moves)).board()):
            best = opinion(now, nodes=nodes).best
            mating = (
                calm.is_short_mate(best) and len(moves) + 2 * abs(best.mate or 0) <= 2 * plies + 1
            )
            may_stop = not (len(moves) < _LEAST_PLIES or mating or calm.is_interrupted(board, best))
            limit = plies + (_OVERTIME_PLIES if abs(calm.swing(board, best)) >= 3 else 0)
            if may_stop and (len(moves) >= limit or calm.is_settled(board, best)):
                break
            moves.append(self.choose(now, len(moves) if branching else None, nodes).move)
        return moves

    def choose(self, game: Game, ply: int | None, nodes: int) -> Line:
        """The next move. At `ply` of the main line, a worse human move becomes a side line."""
        chosen = opinion(game, nodes=nodes).best
        for rank, (move, probability) in enumerate(self._human_moves(game)[:2]):
            room = ply is not None and ply < _BRANCHING_PLIES and len(self.sides) < _MOST_SIDES
            if rank and not (room and probability >= _SECOND_CHOICE.get(ply, 1)):
                break
            human, better = _compare(game, move, nodes)
            if better is None or (
                _as_good(better.score, human.score)
                and not (ply == 0 and _misses_a_tactic(game.board(), better, human))
            ):
                chosen = chosen if rank else human
            elif room and ply is not None:
                moves = self.extend(game, human, _SIDE_NODES, _SIDE_PLIES)
                self.sides.append(_side(ply, moves, human, probability))
                break
        return chosen

    def _human_moves(self, game: Game) -> list[tuple[str, float]]:
        if self.rating is None:
            return []
        try:
            thought = predict(game, f"maia-{self.rating}")
        except ModelUnavailable as error:
            self.rating = None
            self.notes.append(
                f"This is Stockfish's line alone: without Maia, the human side lines are missing. "
                f"{error}"
            )
            return []
        return [(option.move, option.probability or 0.0) for option in thought.candidates]


def _compare(game: Game, move: str, nodes: int) -> tuple[Line, Line | None]:
    """The line that `move` starts, and Stockfish's own if it is another and no worse.

    Stockfish's choice keeps the higher of its two scores: the search that compares the moves is
    the shallower, and may lose sight of a deep point.
    """
    favourite = opinion(game, nodes=nodes).best
    if move == favourite.move:
        return favourite, None
    verdicts = opinion(game, [move], nodes=nodes).verdicts
    line = verdicts[move].line
    rival = max(favourite, verdicts[favourite.move].line, key=lambda found: found.score)
    return line, rival if rival.score >= line.score else None


def _as_good(best: Score, human: Score) -> bool:
    most, got = best.score(), human.score()
    if most is not None and got is not None:
        return most - got <= _AS_GOOD_CENTIPAWNS and scale.loss(best, human) <= _AS_GOOD_WIN_CHANCE
    return human >= best


def _misses_a_tactic(board: chess.Board, best: Line, human: Line) -> bool:
    """A reader wants to see a win of material, even where a quiet move scores nearly as well."""
    won = calm.swing(board, best)
    return best.score > human.score and won > max(0, calm.swing(board, human))


def _side(ply: int, moves: list[str], line: Line, probability: float | None) -> SideLine:
    return SideLine(
        ply,
        moves,
        "best" if probability is None else "human",
        probability,
        line.win_chance,
        line.centipawns,
        line.mate,
    )


def _result(
    board: chess.Board,
    main: list[str],
    sides: list[SideLine],
    score: Score,
    *,
    sharp: bool,
    rating: int | None,
    notes: list[str],
    instead_of: Score | None = None,
) -> Rollout:
    """`instead_of` is the best score on offer, where the first move is the reader's."""
    best = score if instead_of is None else instead_of
    tree = Rollout(
        fen=board.fen(),
        main=main,
        sides=sides,
        sharp=sharp,
        pgn="",
        win_chance=scale.win_chance(score),
        centipawns=score.score(),
        mate=score.mate(),
        asked=instead_of is not None,
        loss=scale.loss(best, score),
        label=scale.label(best, score),
        rating=rating,
        notes=notes,
    )
    return replace(tree, pgn=pgn(tree))
