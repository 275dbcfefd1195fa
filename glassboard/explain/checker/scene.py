"""The boards that a text may be talking about: the rollout as a tree, and what branches off it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game.record import Game

_PAST_PLIES = 8


class Exhausted(Exception):
    """A sentence has had more boards looked at than its length pays for."""


@dataclass
class Effort:
    """How many more boards may be looked at. It keeps the work linear in the length of a text."""

    left: int = 10_000

    def earn(self, characters: int) -> None:
        self.left = min(Effort.left, max(0, self.left) + 2 * characters)

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise Exhausted


@dataclass(eq=False)
class Node:
    """A position, with the move that led to it."""

    board: chess.Board
    effort: Effort
    parent: "Node | None" = None
    move: chess.Move = field(default_factory=chess.Move.null)
    line: list[str] | None = None
    """The way from the explained position. None before it, and after a side has passed."""
    played: list["Node"] = field(default_factory=list)
    """The rollout's continuations, the main one first."""
    _reached: dict[chess.Move, "Node"] = field(default_factory=dict)

    @property
    def before(self) -> "Node":
        return self.parent or self

    @property
    def mover(self) -> chess.Color:
        return not self.board.turn

    @cached_property
    def moves(self) -> list[chess.Move]:
        """The legal moves. After a pass in check, taking the king is not one."""
        return list(self.board.generate_legal_moves(to_mask=chess.BB_ALL & ~self.board.kings))

    def after(self, move: chess.Move) -> "Node":
        self.effort.spend()
        if move not in self._reached:
            line = [*self.line, move.uci()] if move and self.line is not None else None
            self._reached[move] = Node(geo.after(self.board, move), self.effort, self, move, line)
        return self._reached[move]

    def passed(self) -> "Node":
        """The same pieces with the other side to move: where a threat is carried out."""
        return self.after(chess.Move.null())

    def later(self, plies: int = 1000) -> list["Node"]:
        """What the rollout reaches from here within `plies`, nearest first."""
        found: list[Node] = []
        level = self.played
        while level and plies:
            found += level
            level, plies = [child for node in level for child in node.played], plies - 1
        return found

    def path(self) -> Iterator["Node"]:
        """This node and those before it, back to the explained position."""
        yield self
        if self.parent and self.line != []:
            yield from self.parent.path()

    def where(self) -> str:
        """This position in words, such as "after Rxe7+ Qxe7"."""
        nodes = [node for node in self.path() if node.move and node.line != []][::-1]
        moves = " ".join(node.before.board.san(node.move) for node in nodes)
        return f"after {moves}" if moves else "in this position"


class Scene:
    """The position at the end of `game`, the moves just before it, and its rollout."""

    def __init__(self, game: Game, rollout: Rollout) -> None:
        self.rollout = rollout
        start = max(0, len(game.moves) - _PAST_PLIES)
        node = Node(geo.after(game.until(start).board()), Effort())
        self.past: list[Node] = []
        """The last moves of the game, latest first."""
        for move in game.moves[start:]:
            node = node.after(chess.Move.from_uci(move))
            self.past.insert(0, node)
        self.root = node
        self.root.line = []
        self.main, *sides = [self._grow(line) for line in rollout.lines()]
        self.nodes = self.root.later()
        self.best = self.main[:1]
        """The first moves that may be called best."""
        self._scores: dict[Node, tuple[Node, Rollout | SideLine]] = {}
        """For each board: where its line sets out, and the score for the side to move there."""
        self._scores |= dict.fromkeys([self.root, *self.main], (self.root, rollout))
        for side, line in zip(rollout.sides, sides, strict=True):
            self._scores |= dict.fromkeys(line[side.ply :], (line[side.ply].before, side))
            if side.kind == "best":
                self.best = line[:1] + ([] if rollout.label else self.best)
                self._scores[self.root] = self.root, side

    def meant(self, focus: list[Node]) -> list[Node]:
        """What "this move" may be: one just named, or else the move being explained."""
        return focus or self.main[:1] + self.past[:1]

    def chance(self, node: Node, color: chess.Color) -> float | None:
        """The win chance of `color` on a board of the rollout; None on any other."""
        if node not in self._scores:
            return None
        start, score = self._scores[node]
        return score.win_chance if start.board.turn == color else 1 - score.win_chance

    def mate(self, node: Node, color: chess.Color) -> int | None:
        """In how many more moves Stockfish has `color` mate, on a board of the rollout."""
        if node not in self._scores:
            return None
        start, score = self._scores[node]
        if not score.mate or (score.mate > 0) != (start.board.turn == color):
            return None
        since = list(node.path())[: len(node.line or []) - len(start.line or [])]
        return max(0, abs(score.mate) - sum(played.mover == color for played in since))

    def _grow(self, line: list[str]) -> list[Node]:
        nodes = [self.root]
        for move in line:
            nodes.append(nodes[-1].after(chess.Move.from_uci(move)))
            if nodes[-1] not in nodes[-2].played:
                nodes[-2].played.append(nodes[-1])
        return nodes[1:]
