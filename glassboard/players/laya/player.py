"""A Laya model's move: score the legal moves, likeliest first, then search while time remains."""

from collections.abc import Iterator, Sequence

import chess

from glassboard.game.record import Game
from glassboard.players.laya import tree
from glassboard.players.laya.judge import Judge, Sheet
from glassboard.players.ordering import likeliest_first
from glassboard.players.protocol import Clock, Options
from glassboard.players.recent import Recent
from glassboard.players.thought import Candidate, LayaInside, Thought

_MOST_LEAVES = 8
_TYPICAL_MOVES = 32
_KEPT_TREES = 16
_LARGEST_TREE = 20_000
_FRUITLESS_ROUNDS = 200
"""The search ends after this many rounds in a row that reach only settled moves."""


class LayaPlayer:
    def __init__(self, judge: Judge, level_names: list[str], notes: Sequence[str] = ()) -> None:
        self._judge = judge
        self._level_names = level_names
        self._notes = notes
        self._trees: Recent[tuple[str, ...], tree.Node] = Recent(_KEPT_TREES)

    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        board = game.board()
        sheet = self._judge.sheet(board)
        exact = tree.endings(board) if options.search else {}
        asked = [(sheet, move) for move in likeliest_first(board)]
        if not sheet.answers:
            self._judge.answer_now(asked[:1])
        yield self._thought(sheet, _node(sheet, exact), options)
        for _ in self._judge.answer(asked, clock):
            yield self._thought(sheet, _node(sheet, exact), options)
        if not options.search or not sheet.complete or len(asked) == 1:
            return

        root = self._kept_tree(game, options.owner) or _node(sheet, exact)
        most = min(_LARGEST_TREE, root.positions + (options.nodes or _LARGEST_TREE))
        yield self._thought(sheet, root, options)
        for _ in self._search(board, root, clock, most):
            yield self._thought(sheet, root, options)
        self._trees.put((options.owner, *game.key), root)

    def _search(
        self, board: chess.Board, root: tree.Node, clock: Clock, most: int
    ) -> Iterator[None]:
        """Grow `root` to at most `most` positions, yielding whenever the network has run."""
        fruitless = 0
        while clock.left > 0 and root.positions < most and not root.solved:
            wanted = max(1, min(_MOST_LEAVES, self._judge.batch_size // _TYPICAL_MOVES))
            leaves = self._collect(board, root, min(wanted, most - root.positions))
            fruitless = 0 if leaves else fruitless + 1
            asked = [(sheet, move) for _, sheet, _ in leaves for move in sheet.questions]
            if self._judge.has_time_for(asked, clock):  # Part of a leaf is of no use.
                yield from self._judge.answer(asked, clock)
            for path, sheet, exact in leaves:
                if sheet.complete:
                    tree.back_up(root, path, _node(sheet, exact))
                else:
                    tree.abandon(path)
            if fruitless > _FRUITLESS_ROUNDS or not all(sheet.complete for _, sheet, _ in leaves):
                break
        yield

    def _collect(
        self, board: chess.Board, root: tree.Node, count: int
    ) -> list[tuple[list[tree.Edge], Sheet, dict[chess.Move, float]]]:
        """Up to `count` leaves for the network. What the rules can answer is backed up at once."""
        leaves = []
        for _ in range(count):
            path = tree.descend(root)
            if path[-1].exact is not None:
                tree.back_up(root, path, None)
                continue
            if path[-1].pending > 1:
                tree.abandon(path)
                break
            for edge in path:
                board.push(edge.move)
            exact = tree.endings(board)
            if 1 in exact.values():
                tree.back_up(root, path, tree.grow({}, exact))
            else:
                leaves.append((path, self._judge.sheet(board), exact))
            for _ in path:
                board.pop()
        return leaves

    def _kept_tree(self, game: Game, owner: str) -> tree.Node | None:
        """The part of an earlier search that lies under this position."""
        for back in range(min(2, len(game.moves)) + 1):
            ply = len(game.moves) - back
            node = self._trees.take((owner, *game.until(ply).key))
            for move in game.moves[ply:]:
                node = node and next((e.child for e in node.edges if e.move.uci() == move), None)
            if node and not node.solved:
                return node
        return None

    def _thought(self, sheet: Sheet, root: tree.Node, options: Options) -> Thought:
        answers = sorted(sheet.answers.values(), key=lambda answer: -answer.win_chance)
        edges = root.ranked()
        notes = []
        if len(answers) < len(sheet.questions):
            notes.append(
                f"It had time to score {len(answers)} of {len(sheet.questions)} legal moves, "
                "the likeliest first."
            )
        if edges[0].exact is not None:
            result = {1.0: "mate", 0.5: "draw", 0.0: "loss"}[edges[0].exact]
            notes.append(f"The {result} after this move comes from the rules, not the network.")
        candidates = [
            Candidate(
                edge.move.uci(),
                win_chance=edge.value,
                visits=edge.visits if options.search else None,
                line=tree.main_line(edge),
            )
            for edge in edges
        ]
        inside = LayaInside(
            sheet.state, self._level_names, answers, len(sheet.questions), root.positions
        )
        return Thought(candidates[0].move, candidates, notes=[*notes, *self._notes], inside=inside)


def _node(sheet: Sheet, exact: dict[chess.Move, float]) -> tree.Node:
    answers = sheet.answers.copy()  # Another thread may be adding to them.
    return tree.grow({move: answer.win_chance for move, answer in answers.items()}, exact)
