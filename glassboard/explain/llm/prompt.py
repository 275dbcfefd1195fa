"""What the LLM is told. Nothing of a game's headers or comments goes in."""

from dataclasses import dataclass, field

import chess

from glassboard.explain.answer import Exchange, Sentence
from glassboard.explain.llm import facts
from glassboard.explain.llm.chat import Message
from glassboard.explain.tree import Rollout
from glassboard.game.record import Game

COACH = (
    "You are a chess coach writing for a club player. Write plain English prose: at most four "
    "short sentences, no lists, no headings. Name moves in algebraic notation. Every sentence is "
    "checked against the board, so state only what the facts given to you show."
)
TOOLS = (
    " Before you describe a later position, check it with a tool. A tool's `moves` are played "
    "from the given position, both sides in turn."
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


def opening(brief: Brief) -> list[Message]:
    board = brief.game.board()
    known = f"{facts.position(board)}\n{facts.lines(board, brief.rollout)}\n\n"
    turns = [*brief.history[-_RECALLED:], Exchange(brief.question or "", "")]
    messages: list[Message] = [{"role": "system", "content": COACH + TOOLS}]
    for turn in turns:
        asked = turn.question.translate(_INERT) or task(board, brief.rollout)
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
    faults = "\n".join(
        f"{number}) {sentence.sentence}\nWrong: {sentence.reason}"
        for number, sentence in enumerate(failed, 1)
    )
    return {
        "role": "user",
        "content": f"The board contradicts these sentences:\n{faults}\n\nFor each, write its "
        f"number and one short true sentence from the facts to replace it, or {SKIP}. "
        "Write nothing else.",
    }
