"""Analyse's slow work: Stockfish and the quick models at every step, the slow ones on request."""

from dataclasses import dataclass

from glassboard import api
from glassboard.web.analyse.state import Analyse
from glassboard.web.tab import Visit
from glassboard.web.views.models import statuses, think_time
from glassboard.web.work import Job

_SLOW_KINDS = ("laya", "dagger", "stockfish")


@dataclass(frozen=True)
class Findings:
    analysis: api.Analysis | None
    job: Job[api.Analysis]
    unasked: list[str]
    """Chosen models that wait for the button. A free visitor has few GPU calls to spend."""


def findings(state: Analyse, visit: Visit, *, crowded: bool) -> Findings:
    """What is known about the position. While `crowded`, no model starts unasked."""
    game, desk, known = state.position, visit.desk, statuses()
    ready = [model for model in state.models if known[model].state == "ready"]
    quick = [model for model in ready if known[model].card.kind not in _SLOW_KINDS]
    seconds = think_time(state.seconds, state.models)

    def key(models: list[str]) -> tuple[object, ...]:
        return ("analysis", game.key, *models, seconds if models not in ([], quick) else None)

    def run(models: list[str], lane: str | None) -> Job[api.Analysis]:
        received = None if lane else visit.received
        return desk.job(
            key(models), lambda: api.analysing(game, models, seconds, received=received), lane=lane
        )

    earlier = desk.peek(key(ready))
    if ready and (state.asking or (earlier and earlier.done)):
        job, asked = run(ready, None), ready
        state.asking = state.asking and not (job.done and not job.error)
    else:
        job, asked = run([], "lines"), []
        if quick and job.done and job.latest and not crowded:
            job, asked = run(quick, "quick models"), quick
    # The lines of a narrower analysis stay on show until the wider one has its own.
    jobs = [job, desk.peek(key(quick)), desk.peek(key([]))]
    analysis = next((one.latest for one in jobs if one and one.latest), None)
    waiting = [model for model in ready if model not in asked and (crowded or model not in quick)]
    return Findings(analysis, job, waiting)


def review(state: Analyse, visit: Visit) -> Job[api.Review] | None:
    game = state.game
    if not (state.reviewing and game.moves):
        return None
    return visit.desk.job(state.review_key, lambda: api.reviewing(game))
