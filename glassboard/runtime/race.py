"""On ZeroGPU, runs a job on the GPU and on the CPU at once, and follows whichever serves.

A GPU call may be refused, queue for a minute or die, and cannot be given a time limit. Since the
CPU starts at the same moment, none of that costs the visitor a move.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue

from glassboard.players.protocol import Clock
from glassboard.players.thought import Thought
from glassboard.runtime.jobs import Job, Update
from glassboard.threads import spawn

PATIENCE_SECONDS = 5.0
"""How long the GPU has to produce its first thought."""

_POLL_SECONDS = 0.05
_TOO_SLOW = "No GPU came free in time."

_stranded: set[threading.Thread] = set()
"""Calls that were given up on and are still queueing. Each will cost its visitor a run, so no
more are made until the queue moves."""


@dataclass(frozen=True)
class _GpuEnded:
    reason: str


def race(job: Job, clock: Clock, latest: float, dropped: threading.Event) -> Iterator[Update]:
    """`job`'s updates, as from `Job.here`. The GPU may think until `latest`."""
    events: SimpleQueue[Update | _GpuEnded] = SimpleQueue()
    cpu_dropped, gpu_dropped = threading.Event(), threading.Event()
    planned, patience = clock.deadline, time.monotonic() + PATIENCE_SECONDS
    gpu_call = None
    if not any(thread.is_alive() for thread in _stranded.copy()):
        _stranded.clear()
        gpu_call = spawn(partial(_call_gpu, job, clock.left, latest, gpu_dropped, events.put))
    spawn(partial(relay, job.here(clock, cpu_dropped), events.put))

    no_gpu = None if gpu_call else _TOO_SLOW
    on_cpu: dict[str, Update] = {}
    on_gpu: dict[str, Update] = {}
    shown: dict[str, Update] = {}
    waiting = list(job.models)
    try:
        while waiting and not dropped.is_set():
            try:
                event = events.get(timeout=_POLL_SECONDS)
            except Empty:
                event = None
            if isinstance(event, _GpuEnded):
                no_gpu = no_gpu or event.reason
            elif event and isinstance(event.result, Thought) and event.result.device == "zerogpu":
                if not no_gpu:
                    on_gpu[event.result.model] = event
            elif event and event.result.model in waiting:
                on_cpu[event.result.model] = event
            hurried = clock.deadline < planned
            if not (no_gpu or on_gpu) and (hurried or time.monotonic() > patience):
                no_gpu = _TOO_SLOW
                gpu_dropped.set()

            for model in list(waiting):
                update = _leader(on_gpu.get(model), on_cpu.get(model), no_gpu, hurried)
                if update and update != shown.get(model):
                    shown[model] = update
                    yield update
                    if update.final:
                        waiting.remove(model)
    finally:
        cpu_dropped.set()
        gpu_dropped.set()
        if gpu_call and not on_gpu:
            _stranded.add(gpu_call)


def relay(updates: Iterator[Update], put: Callable[[Update], None]) -> None:
    for update in updates:
        put(update)


def _leader(
    gpu: Update | None, cpu: Update | None, no_gpu: str | None, hurried: bool
) -> Update | None:
    """One model's best update so far. The CPU's is not final while the GPU may yet answer."""
    if gpu and (gpu.final or hurried):
        return replace(gpu, final=True)
    if not no_gpu:
        return gpu or (cpu and replace(cpu, final=False))
    if cpu and isinstance(cpu.result, Thought):
        notes = [*cpu.result.notes, f"{no_gpu} The CPU answered."]
        return replace(cpu, result=replace(cpu.result, notes=notes))
    return cpu


def _call_gpu(
    job: Job,
    seconds: float,
    latest: float,
    dropped: threading.Event,
    put: Callable[[Update | _GpuEnded], None],
) -> None:
    from glassboard.runtime import zerogpu

    reason = "The GPU call failed."
    try:
        with closing(zerogpu.stream(partial(job.on_gpu, seconds, latest), seconds + 1)) as updates:
            for update in updates:
                if dropped.is_set() or not isinstance(update.result, Thought):
                    break
                put(update)
    except zerogpu.GpuRefused as error:
        reason = str(error)
    put(_GpuEnded(reason))
