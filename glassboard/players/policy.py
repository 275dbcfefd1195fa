"""From probabilities over the legal moves to a move: shared by LCM and Maia."""

import math
import random

from glassboard.players.thought import Candidate, Thought


def choose(logits: dict[str, float], temperature: float) -> Thought:
    """The favourite, or a draw at `temperature`. The probabilities shown are the model's own."""
    moves = sorted(logits, key=logits.__getitem__, reverse=True)
    behind = [logits[move] - logits[moves[0]] for move in moves]
    total = sum(map(math.exp, behind))
    candidates = [
        Candidate(move, probability=math.exp(gap) / total)
        for move, gap in zip(moves, behind, strict=True)
    ]
    if not temperature:
        return Thought(moves[0], candidates)
    (drawn,) = random.choices(moves, [math.exp(gap / temperature) for gap in behind])
    note = f"Drawn at random from its probabilities, at temperature {temperature:g}."
    return Thought(drawn, candidates, notes=[note])
