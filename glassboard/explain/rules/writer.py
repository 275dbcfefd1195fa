"""The explanation: the main idea, why it works, and why the natural alternative fails."""

import chess
from chess.engine import Score

from glassboard.explain import geometry as geo
from glassboard.explain.rules import advice, criticism, mates, words
from glassboard.explain.rules.play import Play
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game import rules
from glassboard.game.record import Game


def write(game: Game, rollout: Rollout) -> str:
    """Plain text on the end of `game`, in paragraphs parted by a blank line."""
    board = game.board()
    if ended := rules.outcome(board):
        return " ".join([f"{rules.describe(ended)}.", *_ending(board, ended)])
    main, *lines = (Play.of(board, line) for line in rollout.lines())
    worth = words.score(rollout)
    sides = list(zip(rollout.sides, lines, strict=True))
    best = next(((line, words.score(side)) for side, line in sides if side.kind == "best"), None)
    if best:
        paragraphs = criticism.judgement(main, worth, *best)
    elif rollout.asked:
        paragraphs = advice.approval(main, worth, "is the best move")
    else:
        paragraphs = advice.advice(main, worth)
    told = " ".join(sentence for paragraph in paragraphs for sentence in paragraph)
    others = [
        _alternative(line, side, main, worth, told) for side, line in sides if side.kind == "human"
    ]
    # After the verdict on the reader's move come its other refutations, and only then the remedy.
    at = 1 if rollout.asked else len(paragraphs)
    paragraphs[at:at] = others
    return "\n\n".join(" ".join(paragraph) for paragraph in paragraphs if paragraph)


def _alternative(line: Play, side: SideLine, main: Play, worth: Score, told: str) -> list[str]:
    """On a human side line, given the text so far. `worth` is the main line's score."""
    ply, own = side.ply, words.score(side)
    best = -worth if ply % 2 else worth
    shown = main.say(ply).split()[-1] in told
    if ply % 2 or (ply and words.edge(best) < -1):
        return criticism.other_defence(line, ply, own) if shown else []
    if not ply:
        subject = f"The natural {line.say(ply)}"
    elif shown:
        subject = f"Later, in place of {main.say(ply)}, the tempting {line.say(ply)}"
    elif words.edge(own) < -1 and words.edge(best) >= 0:
        subject = f"There is one trap: after {main.say(0, ply)}, the tempting {line.say(ply)}"
    else:
        return []
    return criticism.temptation(line, ply, own, best, subject)


def _ending(board: chess.Board, ended: chess.Outcome) -> list[str]:
    side = rules.side_name(board.turn)
    match ended.termination:
        case chess.Termination.CHECKMATE:
            checkers = list(board.checkers())
            verb = "gives" if len(checkers) == 1 else "both give"
            name = f": it is {pattern}" if (pattern := mates.pattern(board)) else ""
            check = words.sentence(f"{words.pieces(board, checkers)} {verb} check{name}")
            return [check, mates.net(board)]
        case chess.Termination.STALEMATE:
            said = [f"{side} is not in check, but has no legal move."]
            if geo.lead(board, board.turn) < 0:
                said.append(
                    f"{rules.side_name(not board.turn)}'s extra material counts for nothing."
                )
            return said
        case chess.Termination.INSUFFICIENT_MATERIAL:
            return ["Neither side has enough material left to give mate."]
        case chess.Termination.FIFTY_MOVES | chess.Termination.SEVENTYFIVE_MOVES:
            return ["Each side has made fifty moves without a capture or a pawn move."]
    return ["The same position has come up three times with the same side to move."]
