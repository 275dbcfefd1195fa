"""A PUCT search tree over win chances. It knows the rules of chess and nothing of networks.

Every value is the win chance of the side that makes the edge's move.
"""

import math
from dataclasses import dataclass

import chess

from glassboard.game.rules import outcome

EXPLORATION = 1.5
PRIOR_TEMPERATURE = 0.03


@dataclass(slots=True)
class Edge:
    move: chess.Move
    total: float
    """The sum of all visits' values. The network's own score counts as the first visit."""
    visits: int = 1
    prior: float = 0.0
    pending: int = 0
    """Visits under way. They count as losses, which steers a batch to different leaves."""
    exact: float | None = None
    """1, 0.5 or 0, once the rules have settled the move."""
    plies: int = 0
    """How far off that result is."""
    child: "Node | None" = None

    @property
    def value(self) -> float:
        return self.total / self.visits if self.exact is None else self.exact


@dataclass(slots=True)
class Node:
    edges: list[Edge]
    positions: int = 1

    @property
    def solved(self) -> bool:
        return any(e.exact == 1 for e in self.edges) or all(e.exact is not None for e in self.edges)

    def ranked(self) -> list[Edge]:
        """Best first: the quickest mate, then the most visited move, and the slowest loss last."""
        solved = self.solved

        def merit(edge: Edge) -> tuple[int, float, float]:
            if edge.exact == 1:
                return (2, -edge.plies, 0)
            if edge.exact == 0:
                return (0, edge.plies, 0)
            return (1, 0 if solved else edge.visits, edge.value)

        return sorted(self.edges, key=merit, reverse=True)


def endings(board: chess.Board) -> dict[chess.Move, float]:
    """The legal moves that end the game, with their results."""
    results = {}
    for move in list(board.legal_moves):
        board.push(move)
        if ended := outcome(board):
            results[move] = 0.5 if ended.winner is None else 1.0
        board.pop()
    return results


def grow(chances: dict[chess.Move, float], exact: dict[chess.Move, float]) -> Node:
    """A node from the network's scores, which the rules' results overrule."""
    edges = [Edge(move, value, exact=exact.get(move)) for move, value in (chances | exact).items()]
    best = max(edge.value for edge in edges)
    weights = [math.exp((edge.value - best) / PRIOR_TEMPERATURE) for edge in edges]
    total = sum(weights)
    for edge, weight in zip(edges, weights, strict=True):
        edge.prior = weight / total
    return Node(edges)


def descend(root: Node) -> list[Edge]:
    """The path to the next leaf or settled move. Pass it on to `back_up` or `abandon`."""
    path: list[Edge] = []
    node: Node | None = root
    while node:
        edge = _most_urgent(node)
        edge.pending += 1
        path.append(edge)
        node = edge.child if edge.exact is None else None
    return path


def back_up(root: Node, path: list[Edge], leaf: Node | None) -> None:
    """Count a visit along `path`, which ends at the new `leaf` or else at a settled move."""
    value = path[-1].value
    if leaf:
        for node in (root, *(edge.child for edge in path if edge.child)):
            node.positions += 1
        path[-1].child = leaf
        value = 1 - max(edge.value for edge in leaf.edges)
    settling = leaf is not None
    for edge in reversed(path):
        edge.pending -= 1
        edge.visits += 1
        edge.total += value
        value = 1 - value
        if settling and edge.child and edge.child.solved:
            reply = edge.child.ranked()[0]
            edge.exact, edge.plies = 1 - reply.value, reply.plies + 1
        else:
            settling = False


def abandon(path: list[Edge]) -> None:
    for edge in path:
        edge.pending -= 1


def main_line(edge: Edge) -> list[str]:
    line = [edge.move.uci()]
    while edge.child:
        edge = edge.child.ranked()[0]
        line.append(edge.move.uci())
    return line


def _most_urgent(node: Node) -> Edge:
    reach = EXPLORATION * math.sqrt(sum(edge.visits + edge.pending for edge in node.edges))

    def urgency(edge: Edge) -> float:
        if edge.exact == 0:
            return -1.0
        visits = edge.visits + edge.pending
        return edge.value * edge.visits / visits + reach * edge.prior / (1 + visits)

    return max(node.edges, key=urgency)
