"""What the LLM is told. Nothing of a game's headers or comments goes in."""

from dataclasses import dataclass, field

import chess

from glassboard.explain.answer import Exchange, Sentence
from glassboard.explain.llm import facts
from glassboard.explain.llm.chat import Message
from glassboard.explain.tree import Rollout
from glassboard.game.record import Game

COACH = (
    "You are a chess coach writing for a club player. Write plain English prose: at most three "
    "short sentences, no lists, no headings. Name moves in algebraic notation. Every sentence is "
    "checked against the board, so state only what the facts given to you show."
)
TOOLS = (
    " Use the tools instead of guessing. A tool's `moves` are played from the given position, "
    "both sides in turn. Never mention the tools to the reader."
)
SKIP = "SKIP"
_RECALLED = 6
# Angle brackets are how chat templates mark turns and tool calls.
_INERT = str.maketrans("<>", "‹›")


@dataclass(frozen=True)
class Brief:
    """All that one run of the loop needs. It can be pickled."""

    game: Game
    rollout: Rollout
    question: str | None = None
    history: list[Exchange] = field(default_factory=list)


def opening(brief: Brief, *, tools: bool = True) -> list[Message]:
    board = brief.game.board()
    known = f"{facts.position(board)}\n{facts.lines(board, brief.rollout)}\n\n"
    earlier = brief.history[-_RECALLED:] if brief.question else []
    turns = [*earlier, Exchange(brief.question or "", "")]
    messages: list[Message] = [{"role": "system", "content": COACH + TOOLS * tools}]
    for turn in turns:
        asked = turn.question.translate(_INERT) or task(board, brief.rollout)
        if tools and not brief.question:
            # Small models never reach for a tool unless they are told which.
            first = board.san(chess.Move.from_uci(brief.rollout.main[0]))
            asked += f' But first call the tool check_motif with moves ["{first}"].'
        messages.append({"role": "user", "content": known + asked})
        messages.append({"role": "assistant", "content": turn.answer.translate(_INERT) or "..."})
        known = ""
    return messages[:-1]


def task(board: chess.Board, rollout: Rollout) -> str:
    move = board.san(chess.Move.from_uci(rollout.main[0]))
    if rollout.label:
        article = "an" if rollout.label == "inaccuracy" else "a"
        return f"Explain why {move} is {article} {rollout.label}, and what is better."
    if rollout.asked:
        return f"{move} is a sound move. Explain its idea and why it works."
    fails = ", and why the alternative fails" if rollout.sides else ""
    return f"Explain the idea of {move}, why it works{fails}."


def mending(failed: list[Sentence]) -> Message:
    """Only the reasons are quoted: shown its whole sentence, a small model copies it."""
    faults = "\n".join(f"{number}) {one.reason}" for number, one in enumerate(failed, 1))
    return {
        "role": "user",
        "content": f"Some of your sentences are false:\n{faults}\n\nFor each, write its number "
        f"and one short new sentence for the reader about what does happen, or {SKIP}.",
    }
