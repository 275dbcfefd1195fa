"""Reading our own FENs without building a board, which would slow every batch down."""

import chess

_GAPS = str.maketrans({"/": "", **{str(count): "." * count for count in range(1, 9)}})


def pieces(fen: str) -> list[tuple[str, chess.Square]]:
    """Each piece's letter and square, in the FEN's order."""
    cells = fen.partition(" ")[0].translate(_GAPS)
    return [(cell, index ^ 56) for index, cell in enumerate(cells) if cell != "."]


def turn(fen: str) -> chess.Color:
    return " w " in fen
