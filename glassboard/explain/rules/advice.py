"""The case for a good move: what it wins by force, or else what it is for."""

import chess
from chess.engine import Score

from glassboard.explain import geometry as geo
from glassboard.explain.rules import features, ideas, narration, words
from glassboard.explain.rules.play import Play
from glassboard.explain.rules.story import Story, story
from glassboard.explain.rules.tactics import mate_threat
from glassboard.game.rules import side_name

Paragraphs = list[list[str]]

_SAMPLE_PLIES = 4


def advice(play: Play, worth: Score) -> Paragraphs:
    """What to play, given the main line and its score."""
    board, move = play.boards[0], play.say(0)
    side = side_name(board.turn)
    if won := winnings(play):
        feat, proof = narration.opening(won, worth)
        if _just_hangs(won):
            victim = words.piece(board, play.moves[0].to_square).removeprefix("the ")
            taken = f"{side_name(not won.hero)}'s {victim} is hanging, and {move} takes it."
            return [[taken, *(said for said in proof if not said.startswith("It takes"))]]
        return [[f"{move} {feat}.", *proof]]
    if saved := _drawing_trick(play, worth):
        return [[f"{side} draws with {move}.", saved]]
    only = "The only legal move is" if board.legal_moves.count() == 1 else None
    if lost := _doom(play, worth):
        trouble = "cannot stop mate" if lost.mates and worth.is_mate() else "is in serious trouble"
        tried = f"{only or 'The best try is'} {move}."
        return [[f"{side} {trouble}.", tried, *narration.telling(lost, -worth)]]
    urgent = _emergency(play)
    noun = "try" if words.edge(worth) == -3 else "answer" if urgent else "move"
    choice = only or f"A good {noun} is"
    plan = [f"{choice} {with_purpose(play, 0)}.", *_sequel(play, worth)]
    if urgent or play.is_forcing(0):
        return [[*urgent, *plan, _outlook(play, worth)]]
    return [[_assessment(board, worth, board.turn)], plan]


def approval(play: Play, worth: Score, praise: str) -> Paragraphs:
    """Why the reader's move, which starts `play`, deserves `praise`: "is the best move"."""
    only = play.boards[0].legal_moves.count() == 1
    opening = f"{play.say(0)} {'is the only legal move' if only else praise}"
    if won := winnings(play):
        feat, proof = narration.opening(won, worth)
        return [[f"{opening}: it {feat}.", *proof]]
    if saved := _drawing_trick(play, worth):
        return [[f"{opening}, and it draws.", saved]]
    if lost := _doom(play, worth):
        trouble = f"{side_name(not lost.hero)} is in serious trouble anyway"
        return [[f"{opening}, but {trouble}.", *narration.telling(lost, -worth)]]
    purpose = [f"It {found}."] if (found := ideas.purpose(play, 0)) else []
    return [[f"{opening}.", *purpose, *_sequel(play, worth), _outlook(play, worth)]]


def winnings(play: Play) -> Story | None:
    """What the first move wins by force."""
    return story(play, 0, baseline(play))


def baseline(play: Play) -> chess.Board:
    """The board to count the mover's gains from: taking back what was just lost wins nothing."""
    board = play.boards[0]
    earlier = board.copy()
    while ideas.is_recapture(earlier, play.moves[0]):
        earlier.pop()
    return max(board, earlier, key=lambda start: geo.lead(start, board.turn))


def with_purpose(play: Play, ply: int, most: int = 2) -> str:
    """A move and, where it has one, its point: "7. d5, which challenges the pawn on e6"."""
    purpose = ideas.purpose(play, ply, most)
    return f"{play.say(ply)}, which {purpose}" if purpose else play.say(ply)


def _just_hangs(won: Story) -> bool:
    if won.hanging is None or won.mates or won.promotion is not None or 0 in won.tactics:
        return False
    return won.gain <= geo.value(won.play.boards[0], won.hanging) + 2


def _doom(play: Play, worth: Score) -> Story | None:
    """The mate or heavy loss that follows even a good move."""
    lost = story(play, 1, play.boards[0])
    return lost if lost and (lost.mates or (lost.gain > 1 and words.edge(worth) < -1)) else None


def _drawing_trick(play: Play, worth: Score) -> str | None:
    """A sentence on how the line ends in a draw, or on the checks that keep it from being lost."""
    if worth.score() != 0:
        return None
    if play.drawn:
        subject = "It" if len(play.moves) == 1 else f"The line {play.say(0, len(play.moves))}"
        return f"{subject} ends the game in {play.drawn}."
    checks = [board.is_check() for board in play.boards[1::2]]
    if len(checks) >= 3 and all(checks):
        return f"The checks keep coming, as in {play.say(0, 5)}, and neither side can do better."
    return None


def _emergency(play: Play) -> list[str]:
    """The check or threat that the first move has to meet."""
    board = play.boards[0]
    if board.is_check():
        return [f"{side_name(board.turn)} is in check."]
    if mate := mate_threat(board):
        return [f"{side_name(not board.turn)} threatens mate with {mate}."]
    return []


def sample(play: Play) -> int:
    """How many plies of a quiet line to show: a few, and to the end of any exchange."""
    stop = min(len(play.moves), _SAMPLE_PLIES)
    while stop < len(play.moves) and (play.takes(stop) is not None or play.boards[stop].is_check()):
        stop += 1
    return stop


def _sequel(play: Play, worth: Score) -> list[str]:
    """How a quiet line goes on after its first move."""
    hero, stop = play.boards[0].turn, sample(play)
    if stop < 2:
        return []
    if stop == 2 and ideas.is_recapture(play.boards[1], play.moves[1]):
        before, later = (features.doubled_files(board, not hero) for board in play.boards[1:3])
        cost = "".join(f", accepting doubled {file}-pawns" for file in later - before)
        said = [f"{side_name(not hero)} takes back with {play.say(1)}{cost}."]
    elif stop == 2:
        said = [f"{side_name(not hero)} can answer {with_purpose(play, 1, 1)}."]
    elif threat := next(ideas.attack(play.boards[2], play.moves[2]), None):
        said = [f"After {play.say(1)} comes {play.say(2)}, which {threat}."]
        said += [f"Play might continue {play.say(3, stop)}."] if stop > 3 else []
    else:
        said = [f"Play might continue {play.say(1, stop)}."]
    left = geo.lead(play.boards[stop], hero)
    if left < min(0, geo.lead(play.boards[0], hero)) and words.edge(worth) >= 0:
        said.append(f"{side_name(hero)} is then behind in material, but has enough play for it.")
    return said


def _outlook(play: Play, worth: Score) -> str:
    return _assessment(play.boards[sample(play)], worth, play.boards[0].turn)


def _assessment(board: chess.Board, worth: Score, color: chess.Color) -> str:
    """A sentence on who stands better and with what, for a score of `color`'s."""
    verdict, edge = words.verdict(worth, color), words.edge(worth)
    better = color if edge > 0 else not color
    mine, theirs = features.assets(board, better), features.assets(board, not better)
    if edge:
        shown = mine[:1] if mine and " and " in mine[0] else mine[:2]
        deficit = words.extra_material(board, not better)
        reasons = f", with {' and '.join(shown)}" if shown else ""
        despite = f", although {side_name(not better)} has {deficit}" if deficit else ""
        return words.sentence(verdict + reasons + despite)
    sides = ((better, mine), (not better, theirs))
    has = [f"{side_name(side)} has {found[0]}" for side, found in sides if found]
    if len(has) == 2:
        return words.sentence(f"{verdict}: {has[0]}, and {has[1]}")
    return words.sentence(", although ".join([verdict, *has]))
