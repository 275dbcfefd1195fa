"""The case against a move: one that the reader asks about, or one that Maia finds natural.

`own` is the score of the move under fire and `best` that of the better one, both for the mover.
"""

import chess
from chess.engine import Mate, Score

from glassboard.explain.calm import SHORT_MATE
from glassboard.explain.rules import advice, ideas, narration, words
from glassboard.explain.rules.advice import Paragraphs
from glassboard.explain.rules.play import Play
from glassboard.explain.rules.story import Story, story
from glassboard.game import scale
from glassboard.game.rules import side_name

_REAL_LOSS = 150
"""Centipawns that make a dropped piece worth a word even where the result is not in doubt."""
_GRADES = {
    "inaccuracy": "is an inaccuracy",
    "mistake": "is a mistake",
    "blunder": "is a blunder",
    None: "is not the best",
}


def judgement(play: Play, own: Score, better: Play, best: Score) -> Paragraphs:
    """On the reader's move, which starts `play`, where Stockfish prefers to start `better`."""
    move, label = play.say(0), scale.label(best, own)
    lost, missed = _avoidable_loss(play, better), advice.winnings(better)
    if _gives_mate(own) and own < best and best >= Mate(SHORT_MATE):
        slower = f"{move} still forces mate, but Stockfish's {better.say(0)} is quicker."
        return [[slower], _remedy(better, best, missed)]
    gap = best.score(mate_score=10_000) - own.score(mate_score=10_000)
    won = advice.winnings(play)
    if not label and (gap < _REAL_LOSS or not (lost or missed) or (won and won.mates)):
        return advice.approval(play, own, f"is about as good as Stockfish's {better.say(0)}")

    verdict = f"{move} {_GRADES[label]}"
    if draw := _draw(play, 0, best):
        fault = [f"{verdict}: it {draw}."]
    elif lost and (lost.mates or lost.gain > 1 or not missed):
        cause = [f"It {found}."] if (found := ideas.oversight(play)) else []
        fault = [f"{verdict}: it {_cost(lost, own)}.", *cause, *narration.telling(lost, -own)]
    else:
        flaw = f"misses {_chance(missed, won, best)}" if missed else _flaw(play, own, better, best)
        fault = [f"{verdict}: it {flaw}." if flaw else f"{verdict}.", _drift(play, 0, own, best)]
    return [fault, _remedy(better, best, missed)]


def temptation(play: Play, ply: int, own: Score, best: Score, subject: str) -> list[str]:
    """Why the move at `ply`, called `subject`, is worse than the main line's; nothing if there
    is no more to say than that Stockfish thinks so."""
    if draw := _draw(play, ply, best):
        return [f"{subject} {draw}."]
    lost = story(play, ply + 1, play.boards[ply])
    if lost and lost.mates:
        sooner = "a quicker mate" if _gives_mate(-best) else "mate"
        end = sooner if own.is_mate() else "a mating attack"
        return [f"{subject} runs into {end} with {narration.gist(lost)}."]
    if lost and (lost.gain > 1 or (words.edge(best) < 2 and not ply)):
        link = "after" if lost.promotion is None else "with"
        return [f"{subject} {_cost(lost, own, means=False)} {link} {narration.gist(lost)}."]
    if ply and words.edge(own) == 3:
        return []
    if _gives_mate(own):
        # A short search cannot be trusted to rank long mates.
        return [f"{subject} also mates, but takes longer."] if best >= Mate(SHORT_MATE) else []
    drop = words.edge(best) - words.edge(own)
    if words.edge(own) < -1 and words.edge(best) > 1:
        harm = "goes badly wrong"
    elif _gives_mate(best):
        harm = "lets the mate slip"
    elif drop > 1 and words.edge(best) > 1:
        harm = _slip(own, best)
    elif drop > 0 and not ply:
        flaw = ideas.concession(play, ply)
        harm = f"is weaker, as it {flaw}" if flaw else "is weaker"
    else:
        return []
    return [f"{subject} {harm}.", _drift(play, ply, own, best)]


def other_defence(play: Play, ply: int, own: Score) -> list[str]:
    """How the defending side loses if it tries the move at `ply`."""
    overall = story(play, ply + 1, advice.baseline(play) if ply % 2 else play.boards[ply])
    lost = story(play, ply + 1, play.boards[ply + 1])
    if not (overall and lost and (lost.mates or min(lost.gain, overall.gain) > 1)):
        return []
    if lost.mates:
        feat = "mates" if own.is_mate() else "gets a mating attack"
    else:
        feat = f"wins {lost.spoils}" if lost.promotion is None else "promotes"
    tried = f"If {side_name(not lost.hero)} tries {play.say(ply)} instead"
    return [f"{tried}, {side_name(lost.hero)} {feat} with {narration.gist(lost)}."]


def _avoidable_loss(play: Play, better: Play) -> Story | None:
    """What the first move loses, unless the better line loses as much."""
    lost, anyway = (story(line, 1, line.boards[0]) for line in (play, better))
    if lost and anyway and not lost.mates and lost.gain <= anyway.gain:
        return None
    return lost


def _flaw(play: Play, own: Score, better: Play, best: Score) -> str | None:
    """What is wrong with a move that neither loses nor misses anything by force."""
    board, right = play.boards[0], better.moves[0]
    if ideas.is_recapture(board, right) and play.takes(0) is None:
        return f"fails to take back on {chess.square_name(right.to_square)}"
    slips = words.edge(best) > max(0, words.edge(own))
    return ideas.concession(play, 0) or (_slip(own, best) if slips else None)


def _slip(own: Score, best: Score) -> str:
    if words.edge(best) == 3 and words.edge(own) < 2:
        return "throws away the win"
    return "lets some of the advantage go" if words.edge(own) > 0 else "lets the advantage go"


def _gives_mate(score: Score) -> bool:
    return score.is_mate() and words.edge(score) > 0


def _cost(lost: Story, own: Score, *, means: bool = True) -> str:
    """What a move gives away, to follow it."""
    if lost.mates and len(lost.plies) == 1:
        return "allows mate in one"
    if lost.mates:
        return "allows a forced mate" if own.is_mate() else "runs into a mating attack"
    if lost.promotion is not None:
        return "lets a pawn promote"
    if not (means and lost.means):
        return f"loses {lost.spoils}"
    return f"allows {lost.means} that costs {lost.spoils}"


def _chance(missed: Story, won: Story | None, best: Score) -> str:
    if missed.mates and best.is_mate():
        return "mate in one" if len(missed.plies) == 1 else "a forced mate"
    if missed.mates or won:
        return "something stronger"
    return f"the chance to {f'win {missed.spoils}' if missed.promotion is None else 'promote'}"


def _draw(play: Play, ply: int, best: Score) -> str | None:
    """The draw by rule that the move at `ply` makes or allows where more was on offer."""
    if words.edge(best) <= 0 or not play.drawn:
        return None
    if ply + 1 < len(play.moves):
        return f"allows {play.drawn} after {play.say(ply + 1, len(play.moves))}"
    if play.boards[-1].is_stalemate():
        return "gives stalemate, and the game is drawn"
    return f"ends the game in {play.drawn}"


def _drift(play: Play, ply: int, own: Score, best: Score) -> str:
    """A sentence on the reply to a move that loses nothing by force, and on where that leads."""
    color, edge = play.boards[ply].turn, words.edge(own)
    verdict = words.verdict(own, color)
    if edge and edge == words.edge(best):
        verdict = verdict.replace(" is ", " is still ")
    elif edge == 1:
        verdict = verdict.replace(" is ", " is only ")
    stop = ply + 1
    if stop == len(play.moves):
        return words.sentence(verdict)
    while play.is_forcing(stop):
        stop += 1
    if stop > ply + 1:
        return f"After {play.say(ply + 1, stop)}, {verdict}."
    return f"After {advice.with_purpose(play, ply + 1, 1)}, {verdict}."


def _remedy(better: Play, best: Score, missed: Story | None) -> list[str]:
    if missed:
        feat, proof = narration.opening(missed, best)
        return [f"Instead, {better.say(0)} {feat}.", *proof]
    if better.drawn and len(better.moves) == 1:
        return [f"Instead, {better.say(0)} ends the game in {better.drawn}."]
    verdict = words.verdict(best, better.boards[0].turn)
    if words.edge(best) < -1:
        return [f"Tougher is {advice.with_purpose(better, 0)}, although {verdict} even then."]
    stop = advice.sample(better)
    then = f"After {better.say(1, stop)}," if stop > 1 else "Then"
    return [f"Better is {advice.with_purpose(better, 0)}.", f"{then} {verdict}."]
