"""Play's slow work: the model's reply, and Stockfish's hints, which never hold it up."""

from glassboard import api
from glassboard.game.record import Game
from glassboard.web.play.state import Play
from glassboard.web.tab import Visit
from glassboard.web.views.models import statuses, think_time
from glassboard.web.work import Job

_INSTANT_SECONDS = 0.4
"""A model that answers sooner than this has the processor to itself."""


def reply(play: Play, visit: Visit) -> Job[api.Thought] | None:
    """Have the model think if it is to move, and play its move once it is final.

    Gives the job while it runs or after it has failed. The job's key holds the game and the
    attempt, so a reply can only ever be played in the game that it was meant for.
    """
    match, board = play.match, play.match.game.board()
    status = statuses()[play.model]
    if board.turn == match.color or match.ending(board) or status.state != "ready":
        return None
    play.opponent = play.model
    game, model, book, temperature = match.game, play.model, play.book, play.temperature
    seconds = think_time(play.seconds, [model]) if status.card.kind == "laya" else api.CAP_SECONDS
    elo = play.elo or None
    job = visit.desk.job(
        play.reply_key,
        lambda: api.Thinking(
            game,
            model,
            seconds=seconds,
            book=book,
            temperature=temperature,
            elo=elo,
            received=visit.received,
        ),
    )
    if job.done and job.latest and not job.error:
        match.record(job.latest)
        return None
    return job


def is_instant(thinking: Job[api.Thought] | None) -> bool:
    """Whether a reply may be only a moment away."""
    return thinking is not None and not thinking.done and thinking.elapsed < _INSTANT_SECONDS


def live_opinion(game: Game, visit: Visit) -> Job[api.Opinion]:
    """One search of every legal move, so that changing candidates cost no more of the CPU."""
    return visit.desk.job(
        ("every move", game.key),
        lambda: [api.opinion(game, [move.uci() for move in game.board().legal_moves])],
    )


def opinion_on(play: Play, index: int, visit: Visit) -> Job[api.Opinion]:
    """Stockfish on a move of the game and the model's other candidates. The label is recorded."""
    match = play.match
    before, move, thought = (
        match.game.until(index),
        match.game.moves[index],
        match.thoughts.get(index),
    )
    moves = frozenset([move, *(c.move for c in (thought.candidates if thought else []))])
    job = visit.desk.job(
        ("opinion", before.key, moves),
        lambda: [api.opinion(before, moves)],
        lane=f"opinion {index % 2}",
    )
    if job.latest and (label := job.latest.verdicts[move].label):
        match.labels[index] = label
    return job
