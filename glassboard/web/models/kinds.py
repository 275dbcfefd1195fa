"""How each kind of model works, in a few lines and a diagram. It holds for any checkpoint."""

from dataclasses import dataclass

from glassboard.web.html import Html, el


@dataclass(frozen=True)
class Kind:
    title: str
    text: str
    stages: dict[str, str]
    """The diagram's boxes, each with an example. The second is the model itself."""


KINDS = {
    "lcm": Kind(
        "Reads the moves",
        "It is a language model whose words are moves. It never sees the board, so it needs the "
        "game from its first move, and it can lose track of a piece. It gives each next move a "
        "probability, with no search. We drop the illegal ones.",
        {
            "The game so far": "e2e4 e7e5 g1f3",
            "Sequence model": "convolution and attention",
            "Next-move probabilities": "b8c6, d7d6, g8f6 …",
            "The likeliest legal move": "Nc6",
        },
    ),
    "laya": Kind(
        "Judges every move",
        "It is asked one question for each legal move, with the position written as lists of "
        "pieces, and answers with a win chance. Given time, a tree search asks the same about the "
        "replies to the most promising moves. Mates and draws in the tree come from the rules.",
        {
            "A question for each move": "white plays Nf3. Win chance?",
            "Text encoder": "scores levels of win chance",
            "Tree search": "looks deeper while time lasts",
            "The most visited move": "Nf3",
        },
    ),
    "dagger": Kind(
        "Writes out its analysis",
        "It is a language model that was taught to imitate an engine's analysis. It writes "
        "candidates with evaluations and lines, then commits to a move. Nothing that it writes is "
        "searched or need be legal. If it commits to no legal move, it picks among the legal ones, "
        "and the page says so.",
        {
            "A prompt": "the position as a FEN",
            "Language model": "with a LoRA adapter",
            "A written trace": "candidates, evals, lines",
            "The move that it commits to": "best move: g1f3",
        },
    ),
    "maia": Kind(
        "Predicts people",
        "Each network was trained on Lichess games between players of one rating, to predict their "
        "moves and so their mistakes. It does no search. The number in its name is those players' "
        "rating, not its own.",
        {
            "The board": "and the last few positions",
            "Convolutional network": "one for each rating",
            "Move probabilities": "what such a player would try",
            "The likeliest move": "Nf3",
        },
    ),
    "stockfish": Kind(
        "Searches",
        "The yardstick. It gives the verdict on everyone's moves and never chooses for another "
        "player. Held to a rating, it picks weaker moves on purpose.",
        {
            "The position": "with its history",
            "Alpha-beta search": "a small network scores the leaves",
            "The best line": "and its evaluation",
            "Its first move": "Nf3",
        },
    ),
}


def diagram(kind: Kind) -> Html:
    boxes = (el("li", el("b", name), el("span", sample)) for name, sample in kind.stages.items())
    return el("ol.flow", boxes, aria_label="From position to move")
