"""A story in sentences. `worth` is always the line's score for the story's hero."""

import chess
from chess.engine import Score

from glassboard.explain import geometry as geo
from glassboard.explain.rules import ideas, mates, words
from glassboard.explain.rules.preparation import sacrificed
from glassboard.explain.rules.story import Story
from glassboard.explain.rules.tactics import mate_threat
from glassboard.game.rules import side_name

_SELF_NAMING = ("forks", "pins", "skewers", "traps")


def opening(won: Story, worth: Score) -> tuple[str, list[str]]:
    """What the hero's first move achieves, to follow that move, and the sentences that show it."""
    first = _clause(won, won.start)
    rest = _rest(won, worth, won.start + 1)
    if won.start in won.pinned:
        rest.insert(0, won.pinned[won.start])
    if won.mates and len(won.plies) == 1:
        end = won.play.boards[-1]
        means = f", with {won.means}" if won.means else ""
        how = [f"It {first}."] if won.hanging is not None else []
        return f"is {mates.pattern(end) or 'checkmate'}{means}", [*how, *rest, mates.net(end)]
    if first and first.startswith(_SELF_NAMING) and won.promotion is None:
        return f"{first}, winning {won.spoils}", rest
    if won.promotion == won.start:
        return first or "promotes", rest
    if first is None and not won.mates and won.play.takes(won.start) is None:
        first = ideas.purpose(won.play, won.start, 1)
    how = [f"It {first}."] if first and first != "gives check" else []
    return _feat(won, worth), [*how, *rest]


def _feat(won: Story, worth: Score) -> str:
    means = f" with {won.means}" if won.means else ""
    if won.mates and not worth.is_mate():
        return f"starts a mating attack{means}"
    if won.mates:
        length = f" in {words.number(len(won.plies))}" if worth.mate() == len(won.plies) else ""
        return f"forces mate{length}{means}"
    if won.promotion is not None:
        return f"gets a pawn through to promote{means}"
    if won.blows and won.start not in won.blows:
        return f"sets up {won.means} that wins {won.spoils}"
    if won.means and " for " in won.spoils:
        return f"uses {won.means} to win {won.spoils}"
    return f"wins {won.spoils}{means}"


def telling(won: Story, worth: Score) -> list[str]:
    """The whole story, as the answer to a move that the reader has just been shown."""
    return _rest(won, worth, won.start)


def gist(won: Story) -> str:
    """The story as one phrase, to follow "after" or "with": its moves, and its first blow."""
    play, line = won.play, won.play.say(won.start, len(won.play.moves))
    if won.mates or not won.blows:
        return line
    ply, tactic = next(iter(won.blows.items()))
    return f"{play.say(won.start, ply + 1)}, which {tactic.clause}"


def _rest(won: Story, worth: Score, told: int) -> list[str]:
    """From ply `told` on: a sentence for each move with a point, and then the result."""
    play, end = won.play, len(won.play.moves)
    said: list[str] = []
    for ply in (ply for ply in won.plies if ply >= told):
        if won.mates and ply == end - 1:
            final = play.boards[-1]
            names = filter(None, [mates.pattern(final), ply in won.blows and won.blows[ply].name])
            said.append(f"{_lead_in(won, told, ply)}, {' with '.join(names) or 'checkmate'}.")
        elif clause := _clause(won, ply):
            said.append(f"{_lead_in(won, told, ply)}, which {clause}.")
        elif ply in won.pinned:
            said.append(f"{_lead_in(won, told, ply)}.")
        else:
            continue
        told = ply + 1
        if ply in won.pinned:
            said.append(won.pinned[ply])
    if won.mates:
        short = said and len(won.plies) <= 2
        return [*said, mates.net(play.boards[-1])] if short else said
    result = standing(play.boards[-1], worth, won.hero)
    return [
        *said,
        f"After {play.say(told, end)}, {result}." if told < end else words.sentence(result),
    ]


def _lead_in(won: Story, told: int, ply: int) -> str:
    """The start of a sentence that brings the reader from ply `told` to the move at `ply`."""
    play, move = won.play, won.play.say(ply)
    if told == ply:
        return f"{side_name(won.hero)} replies {move}"
    if ply - told == 1 and play.boards[told].legal_moves.count() == 1:
        return f"The reply {play.say(told)} is forced, and then comes {move}"
    return f"After {play.say(told, ply)} comes {move}"


def _clause(won: Story, ply: int) -> str | None:
    """The point of the hero's move at `ply`, if it has one worth stopping for."""
    board, later = won.play.boards[ply : ply + 2]
    tactic = won.tactics.get(ply)
    takes_back = ply and ideas.is_recapture(board, won.play.moves[ply])
    if ply == won.start and won.hanging is not None and not takes_back:
        loose = f"takes the undefended {geo.kind_name(board, won.hanging)}"
        return f"{loose} and {tactic.clause}" if tactic else loose
    if tactic:
        return tactic.clause
    if ply == won.promotion:
        return f"makes a new {geo.kind_name(later, won.play.moves[ply].to_square)}"
    if given := sacrificed(won.play, ply):
        return f"gives up the {given}"
    pressing = won.mates or (ply == won.start and won.play.takes(ply) is None)
    if pressing and (mate := mate_threat(later)):
        return f"threatens mate with {mate}"
    return None


def standing(board: chess.Board, worth: Score, color: chess.Color) -> str:
    """How things stand, for a score of `color`'s, with the material that explains it."""
    verdict, edge = words.verdict(worth, color), words.edge(worth)
    better = color if edge > 0 else not color
    if edge and (extra := words.extra_material(board, better)):
        return f"{verdict}, with {extra}"
    if not edge and geo.lead(board, color) > 1 and (extra := words.extra_material(board, color)):
        return f"{side_name(color)} has {extra}, yet {verdict}"
    return verdict
