"""True sentences about the boards of a rollout, and seeded corruptions that are false there."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import chess

from benchmarks import board_facts
from benchmarks.board_facts import Man
from benchmarks.wordings import Wordings
from glassboard.explain.llm.prompt import Brief
from glassboard.game.rules import side_name

# Each way to name a piece, and whether it gives the colour and the square.
_NAMES = [
    ("the {kind} on {square}", False, True),
    ("the {square} {kind}", False, True),
    ("the {color} {kind} on {square}", True, True),
    ("{side}'s {kind} on {square}", True, True),
    ("{side}'s {kind}", True, False),
    ("the {color} {kind}", True, False),
]
_NOW = ["{}.", "In this position, {}.", "Right now {}.", "Notice that {}."]
_LATER = ["After {line}, {}.", "Once {line} is played, {}.", "Following {line}, {}."]


@dataclass(frozen=True)
class Statement:
    kind: str
    template: str
    frame: str
    root: chess.Board
    line: list[chess.Move]
    men: tuple[Man, ...]
    names: list[tuple[str, bool, bool]]
    numbered: bool
    illegal: str | None = None
    """An illegal move, said in place of the line's last."""

    def board(self) -> chess.Board:
        board = self.root.copy(stack=False)
        for move in self.line:
            board.push(move)
        return board

    def text(self) -> str:
        words = self.root.variation_san(self.line).split()
        if not self.numbered:
            words = [word for word in words if not word.endswith(".")]
        if self.illegal:
            words[-1] = self.illegal
        slots = {"m": ""}
        if self.kind.startswith("move_"):
            # Without its sign, so that the words alone carry the claim.
            slots["m"] = words.pop().rstrip("+#")
            words = words[:-1] if words and words[-1].endswith(".") else words
        for slot, man, (name, _, _) in zip("abc", self.men, self.names, strict=False):
            kind, square = chess.piece_name(man.kind), chess.square_name(man.square)
            side = side_name(man.color)
            slots[slot] = name.format(kind=kind, square=square, side=side, color=side.lower())
            slots |= {"A": kind, "S": side, "s": square} if slot == "a" else {}
        text = self.frame.format(self.template.format(**slots), line=" ".join(words))
        return text if text[1].isdigit() or text[1] == "x" else text[0].upper() + text[1:]

    def true(self) -> bool:
        """Whether any fact of its kind fits as much as the words give away."""
        if self.illegal:
            return False
        facts = self.facts()
        if self.kind.startswith("move_") and "{m}" not in self.template:
            before = replace(self, line=self.line[:-1])
            others = (replace(self, line=[*before.line, m]) for m in before.board().legal_moves)
            facts = [fact for other in others for fact in other.facts()]
        return any(all(map(self._fits, range(3), fact)) for fact in facts)

    def facts(self) -> list[tuple[Man, ...]]:
        finder = board_facts.of_move if self.kind.startswith("move_") else board_facts.on_board
        return finder(self.board())[self.kind]

    def _fits(self, index: int, man: Man) -> bool:
        said, (_, color, square) = self.men[index], self.names[index]
        told = (color, True, square) if f"{{{'abc'[index]}}}" in self.template else (False,) * 3
        if index == 0:
            alone = (f"{{{slot}}}" in self.template for slot in "SAs")
            told = tuple(a or b for a, b in zip(told, alone, strict=True))  # type: ignore[assignment]
        return all(a == b for a, b, given in zip(said, man, told, strict=True) if given)


def pairs(brief: Brief, wordings: Wordings, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """The kind, a true sentence and a false one, for each kind of fact that the rollout has."""
    root = brief.game.board()
    lines = [[chess.Move.from_uci(move) for move in line] for line in brief.rollout.lines()]
    for kind, templates in wordings.items():
        told = int(kind.startswith("move_"))
        stems = [line[:plies] for line in lines for plies in range(told, min(len(line), 5) + 1)]
        rng.shuffle(stems)
        for line in stems:
            frame = rng.choice(_LATER if len(line) > told else _NOW)
            names = rng.choices(_NAMES[:4] if kind == "misses" else _NAMES, k=3)
            blank = Statement(
                kind, rng.choice(templates), frame, root, line, (), names, rng.random() < 0.5
            )
            if facts := blank.facts():
                true = replace(blank, men=rng.choice(facts))
                tries = (_corrupted(true, rng) for _ in range(20))
                if false := next(
                    (s for s in tries if not s.true() and s.text() != true.text()), None
                ):
                    yield kind, true.text(), false.text()
                break


def _corrupted(true: Statement, rng: random.Random) -> Statement:
    """One thing changed: a piece's kind, colour or square, the piece itself, or the last move."""
    way = rng.choice(["kind", "color", "square", "other", "other", "move", "illegal"])
    moved = "{m}" in true.template or not true.kind.startswith("move_")
    if way in ("move", "illegal") and true.line and moved:
        before = true.board()
        before.pop()
        if way == "move":
            other = rng.choice(list(before.legal_moves))
            plain = not other.promotion and not before.is_castling(other)
            return replace(true, line=[*true.line[:-1], other]) if plain else true
        letter, square = rng.choice("NBRQK"), rng.choice(chess.SQUARE_NAMES)
        legal = [before.san(move).replace("x", "") for move in before.legal_moves]
        if not any(san[0] == letter and square in san for san in legal):
            return replace(true, illegal=letter + square)
    index = rng.randrange(len(true.men))
    man = true.men[index]
    if way == "kind":
        man = man._replace(kind=rng.choice(chess.PIECE_TYPES[:5]))
    elif way == "color":
        man = man._replace(color=not man.color)
    elif way == "square":
        man = man._replace(
            square=rng.choice(list(chess.SquareSet(chess.BB_KING_ATTACKS[man.square])))
        )
    else:
        standing = [fact[0] for fact in board_facts.on_board(true.board())["stands"]]
        man = rng.choice(
            [m for m in standing if m.color == man.color and m.kind != chess.KING] or [man]
        )
    return replace(true, men=(*true.men[:index], man, *true.men[index + 1 :]))
