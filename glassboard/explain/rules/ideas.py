"""What a move does when it wins nothing by force, and what it gives away."""

from collections.abc import Iterator

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import features, words
from glassboard.explain.rules.placement import placement
from glassboard.explain.rules.play import Play
from glassboard.explain.rules.tactics import mate_threat, pins
from glassboard.game import exchange


def purpose(play: Play, ply: int, most: int = 2) -> str | None:
    """The chief things that the move at `ply` does, urgent ones first, to follow "which"."""
    board, move = play.boards[ply], play.moves[ply]
    found = [*_capture(play, ply), *_defence(board, move), *attack(board, move)]
    if play.takes(ply + 1) != move.to_square:
        found += placement(board, move, needed=not (found or play.is_forcing(ply)))
    elif not found:
        found += _offer(play, ply)
    return " and ".join(found[:most]) or None


def _offer(play: Play, ply: int) -> Iterator[str]:
    """The point of a quiet move that the reply takes."""
    board, move, taker = play.boards[ply + 1], play.moves[ply], play.moves[ply + 1].from_square
    mine, theirs = geo.kind_name(board, move.to_square), geo.kind_name(board, taker)
    if mine == theirs == "pawn":
        yield f"challenges {words.piece(board, taker)}"
    elif mine == theirs and play.takes(ply + 2) == move.to_square:
        yield f"offers a trade of {mine}s"


def _defence(board: chess.Board, move: chess.Move) -> Iterator[str]:
    later = geo.after(board, move)
    if board.is_check():
        if board.piece_type_at(move.from_square) != chess.KING and not board.is_capture(move):
            yield "blocks the check"
        return
    if mate_threat(board) and not later.is_check() and not geo.mates(later):
        yield "stops the threat of mate"
        return
    if board.is_capture(move) or later.is_check():
        return
    for square in loose(board, board.turn)[:1]:
        if square == move.from_square:
            if not geo.prize(later, move.to_square):
                yield f"moves the attacked {geo.kind_name(board, square)} to safety"
        elif later.piece_at(square) and not geo.prize(later, square):
            guarded = move.to_square in geo.guards(later, board.turn, square)
            yield f"{'defends' if guarded else 'meets the threat to'} {words.piece(board, square)}"


def loose(board: chess.Board, color: chess.Color) -> list[chess.Square]:
    """The pieces of `color` that the other side threatens to win, the biggest prize first."""
    prizes = {s: geo.prize(board, s) for s in chess.SquareSet(board.occupied_co[color])}
    return sorted((s for s in prizes if prizes[s]), key=lambda s: -prizes[s])


def _capture(play: Play, ply: int) -> Iterator[str]:
    board, move, square = play.boards[ply], play.moves[ply], play.takes(ply)
    if square is None:
        return
    mine, theirs = geo.kind_name(board, move.from_square), geo.kind_name(board, square)
    if is_recapture(board, move):
        yield f"takes back on {chess.square_name(square)}"
    elif play.takes(ply + 1) != move.to_square:
        yield f"takes {words.piece(board, square)}"
    elif geo.value(board, square) == geo.value(board, move.from_square):
        trade = f"trades {mine}s" if mine == theirs else f"trades the {mine} for the {theirs}"
        ahead = geo.lead(board, board.turn) >= 2 and mine != "pawn"
        yield f"{trade} while ahead in material" if ahead else trade
    elif exchange.gain(board, move) < 0:
        yield f"gives up the {mine} for a {theirs}"
    else:
        yield f"takes {words.piece(board, square)}"


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    before = board.copy(stack=1)
    return before.is_capture(before.pop())


def attack(board: chess.Board, move: chess.Move) -> Iterator[str]:
    """The threat that `move` makes, if it makes one."""
    later = geo.after(board, move)
    if (mate := mate_threat(later)) and not geo.mates(board):
        yield f"threatens mate with {mate}"
        return
    if any(exchange.gain(later, reply) >= 0 for reply in geo.captures(later, move.to_square)):
        return
    for pinner, front, back in pins(later):
        if pinner == move.to_square and later.piece_type_at(front) != chess.PAWN:
            yield f"pins {words.piece(later, front)} to {words.piece(later, back)}"
            return
    hit = [
        target
        for target in geo.targets(later, move.to_square)
        if geo.prize(later, target, by=move.to_square) and not geo.prize(board, target)
    ]
    if hit:
        yield f"attacks {words.pieces(later, hit)}{' with check' if later.is_check() else ''}"


def oversight(play: Play) -> str | None:
    """How the first move lets the reply take something or mate, to follow "it"."""
    board, later, end = play.boards[:3]
    move, reply = play.moves[:2]
    goal, mated, mover = reply.to_square, end.is_checkmate(), words.kind(board, move.from_square)
    if goal == move.to_square:
        taker = words.piece(later, reply.from_square)
        return f"puts {mover} where {taker} can take it" if exchange.gain(board, move) < 0 else None
    if board.is_check() or not (mated or play.takes(1) == goal):
        return None
    if mated and reply in geo.mates(geo.on_turn(board, later.turn)):
        return "does not stop the threat of mate"
    if not mated and geo.prize(board, goal):
        return f"does not deal with the threat to {words.piece(later, goal)}"
    guarded = move.from_square in geo.guards(board, board.turn, goal)
    if guarded and move.to_square not in end.attackers(board.turn, goal):
        post = chess.square_name(goal) if mated else words.piece(later, goal)
        return f"takes {mover} away from the defence of {post}"
    return None


def concession(play: Play, ply: int) -> str | None:
    """A lasting weakness that the move at `ply` accepts, to follow "it"."""
    board, later, move = play.boards[ply], play.boards[ply + 1], play.moves[ply]
    color, file = board.turn, chess.FILE_NAMES[chess.square_file(move.to_square)]
    attack_possible = not features.is_endgame(board) and board.pieces(chess.QUEEN, not color)
    match board.piece_type_at(move.from_square):
        case chess.KING if attack_possible and board.has_castling_rights(color):
            return None if board.is_castling(move) else "gives up the right to castle"
        case chess.PAWN if attack_possible and not board.is_capture(move):
            far = features.rank(move.to_square, color) > 3
            shields = move.from_square in features.shelter(board, color)
            if shields and file not in "de" and (far or file not in "ah"):
                return "loosens the pawns in front of the king"
            if far and file in "gh" and board.has_kingside_castling_rights(color):
                return "weakens the side on which the king hopes to castle"
        case chess.KNIGHT if file in "ah" and not board.is_capture(move):
            return "puts the knight on the edge of the board"
        case chess.QUEEN if features.rank(move.from_square, color) == 1:
            out = features.rank(move.to_square, color) > 2
            if out and len(features.undeveloped(later, color)) >= 3:
                return "brings the queen out before the minor pieces"
        case chess.BISHOP if play.takes(ply + 1) == move.to_square:
            theirs = features.has_bishop_pair(play.boards[ply + 2], not color)
            if theirs and features.has_bishop_pair(board, color):
                return "gives up the bishop pair"
    return None
