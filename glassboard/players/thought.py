"""What a player reports. Moves are UCI strings; numbers run from 0 to 1, for the side to move."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Candidate:
    """A legal move that a player weighed. What the player does not have is `None`."""

    move: str
    probability: float | None = None
    win_chance: float | None = None
    visits: int | None = None
    written_eval: str | None = None
    """The evaluation in a trace, as text: its unit and side are not known."""
    line: list[str] = field(default_factory=list)
    """The legal continuation that the player expects, starting with `move`."""


@dataclass(frozen=True)
class Answer:
    """The question that a Laya model was asked about one move, and its reply before any search."""

    move: str
    question: str
    levels: list[float]
    win_chance: float


@dataclass(frozen=True)
class LayaInside:
    state: str
    """The position as the network read it."""
    level_names: list[str]
    answers: list[Answer]
    legal_moves: int
    positions: int
    """How many positions the tree holds, the root included."""


@dataclass(frozen=True)
class LcmInside:
    plan: list[str] | None
    """The moves that the token-order head expects soonest, for either side and not always legal
    yet. `None` where the checkpoint has no such head."""
    illegal_probability: float


@dataclass(frozen=True)
class TraceEntry:
    """One candidate exactly as a trace wrote it. Nothing here need be legal."""

    move: str
    written_eval: str
    line: list[str]


@dataclass(frozen=True)
class DaggerInside:
    entries: list[TraceEntry]
    written_move: str | None
    """What followed `best move:`, legal or not."""
    unaided: bool
    """Whether the move played is the one that the trace committed to."""


@dataclass(frozen=True)
class Thought:
    """A usable answer: `move` is legal, and `candidates` run from the player's favourite down."""

    move: str
    candidates: list[Candidate] = field(default_factory=list)
    trace: str | None = None
    notes: list[str] = field(default_factory=list)
    """Whatever shaped the move besides the model, as sentences."""
    book: str | None = None
    """The opening's name, where the move came from the book."""
    inside: LayaInside | LcmInside | DaggerInside | None = None
    model: str = ""
    device: str = "cpu"
    seconds: float = 0.0
