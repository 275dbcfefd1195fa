"""A story in sentences. `worth` is always the line's score for the story's hero."""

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
        return _mate(won, won.start), [f"It {first}.", *rest] if first else rest
    if first and first.startswith(_SELF_NAMING) and won.promotion is None:
        return f"{first}, winning {won.spoils}", rest
    if won.promotion == won.start and not won.mates:
        return first or "promotes", rest
    if first is None and not won.mates and not won.play.is_forcing(won.start):
        first = ideas.purpose(won.play, won.start, 1)
    # The headline names a bare sacrifice already.
    bare = won.mates and won.start not in won.tactics and sacrificed(won.play, won.start)
    how = [f"It {first}."] if first and not bare else []
    return _feat(won, worth), [*how, *rest]


def _feat(won: Story, worth: Score) -> str:
    means = f" with {won.means}" if won.means else ""
    if won.mates and not worth.is_mate():
        return f"starts a mating attack{means}"
    if won.mates:
        length = f" in {words.number(len(won.plies))}" if worth.mate() == len(won.plies) else ""
        return f"forces mate{length}{means}"
    if won.promotion is not None:
        return f"gets a pawn through to promotion{means}"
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
        clause = _mate(won, ply) if won.mates and ply == end - 1 else _clause(won, ply)
        if clause and any(clause in sentence for sentence in said):
            clause = None
        if clause or ply in won.pinned:
            said.append(_step(won, told, ply, clause))
            told = ply + 1
        if ply in won.pinned:
            said.append(won.pinned[ply])
    if won.mates:
        return [*said, mates.net(play.boards[-1])] if len(won.plies) <= 2 else said
    result = _standing(won, worth)
    if told == end:
        return [*said, words.sentence(result)]
    return [*said, f"After {play.say(told, end)}, {result}."]


def _step(won: Story, told: int, ply: int, clause: str | None) -> str:
    """A sentence that brings the reader from ply `told` to the move at `ply` and its point."""
    play, move = won.play, won.play.say(ply)
    if clause and ply - told == 1 and play.boards[told].legal_moves.count() == 1:
        return f"The reply {play.say(told)} is forced, and {move} {clause}."
    start = f"After {play.say(told, ply)} comes" if told < ply else f"{side_name(won.hero)} replies"
    if clause is None:
        return f"{start} {move}."
    return f"{start} {move}, {clause[3:] if clause.startswith('is ') else f'which {clause}'}."


def _mate(won: Story, ply: int) -> str:
    means = f" with {won.blows[ply].name}" if ply in won.blows else ""
    return f"is {mates.pattern(won.play.boards[-1]) or 'checkmate'}{means}"


def _clause(won: Story, ply: int) -> str | None:
    """The point of the hero's move at `ply`, if it has one worth stopping for."""
    board, later = won.play.boards[ply : ply + 2]
    tactic = won.tactics.get(ply)
    takes_back = ply and ideas.is_recapture(board, won.play.moves[ply])
    if ply == won.start and won.hanging is not None and not takes_back:
        loose = f"takes the hanging {geo.kind_name(board, won.hanging)}"
        return f"{loose} and {tactic.clause}" if tactic else loose
    if tactic:
        unnamed = tactic.name == "a discovered attack" != won.means
        return f"{tactic.clause}, {tactic.name}" if unnamed else tactic.clause
    if ply == won.promotion:
        return f"makes a new {geo.kind_name(later, won.play.moves[ply].to_square)}"
    if given := sacrificed(won.play, ply):
        return f"gives up the {given}"
    pressing = won.mates or (ply == won.start and won.play.takes(ply) is None)
    if pressing and (mate := mate_threat(later)):
        return f"threatens mate with {mate}"
    return None


def _standing(won: Story, worth: Score) -> str:
    """How things stand at the end, with the count of material unless it has just been given."""
    board, verdict = won.play.boards[-1], words.verdict(worth, won.hero)
    extra = words.extra_material(board, won.hero)
    if words.edge(worth) < 0:
        verdict = verdict.replace(" is ", " is still ")
    if extra is None or "material" in extra or extra == won.spoils.replace("the queen", "a queen"):
        return verdict
    if words.edge(worth) > 0:
        return f"{verdict}, with {extra}"
    return f"{side_name(won.hero)} has {extra}, yet {verdict}"
