"""Models by name and state, and how a thought came about."""

from glassboard import api
from glassboard.web.html import Content, Html, el
from glassboard.web.views.controls import menu, notes, options, progress, tag, waiting
from glassboard.web.views.numbers import percent

_THINK_TIMES = {0: "Instinct", 1: "1 second", 3: "3 seconds", 5: "5 seconds", 10: "10 seconds"}


def statuses() -> dict[str, api.ModelStatus]:
    return {status.card.id: status for status in api.models()}


def name_of(model: str) -> str:
    """A model's name. A saved game may mention one that this server does not have."""
    status = statuses().get(model)
    return status.card.name if status else model


def is_loading(status: api.ModelStatus) -> bool:
    return status.state not in ("ready", "unavailable")


def short_state(status: api.ModelStatus) -> str:
    """What keeps a model from being simply ready, in a word or two; otherwise nothing."""
    if status.state == "ready":
        return "failed self-check" if status.failed_checks else ""
    return "loading" if status.state == "waiting" else status.state


def miniature_tag(model: str) -> Html | None:
    status = statuses().get(model)
    if not (status and status.card.miniature):
        return None
    return tag("our miniature", "A small model that we trained in the format of a published one")


def model_options(chosen: str) -> list[Html]:
    """Every model, in groups, each with its state."""
    groups: dict[str, list[Html]] = {"Published models": [], "Our miniatures": [], "Others": []}
    for status in api.models():
        card, state = status.card, short_state(status)
        group = "Published models" if card.uses_torch else "Others"
        text = f"{card.name} ({state})" if state else card.name
        option = el("option", text, value=card.id, selected=card.id == chosen)
        groups["Our miniatures" if card.miniature else group].append(option)
    return [el("optgroup", entries, label=name) for name, entries in groups.items() if entries]


def think_time(chosen: int | None, models: list[str]) -> int:
    """The time chosen, or else the whole cap for a large model and less for a small one."""
    if chosen is not None:
        return chosen
    return 10 if any(statuses()[model].card.heavy for model in models) else 3


def think_time_menu(chosen: int | None, models: list[str]) -> Html:
    return menu("Think time", "seconds", options(_THINK_TIMES, think_time(chosen, models)))


def condition(status: api.ModelStatus) -> Content:
    """All that a person should know before trusting a model: its state, faults and caution."""
    name = status.card.name
    failed = (f"Failed the self-check “{c.name}”: {c.detail}." for c in status.failed_checks)
    state: Content = None
    if status.state == "unavailable":
        state = el("p.problem", f"{name} is unavailable. {status.reason}")
    elif status.state == "downloading":
        share = status.progress or 0.0
        state = [waiting(f"Downloading {name}: {percent(share)}"), progress(share, "Download")]
    elif is_loading(status):
        state = waiting(f"Loading {name}…")
    return [state, notes(failed, "problem"), notes(filter(None, [status.card.caution]), "caution")]


def provenance(thought: api.Thought) -> Html:
    """The device that answered and the time that it took, or the book line."""
    if thought.book:
        return tag(thought.book if "book" in thought.book.lower() else f"Book: {thought.book}")
    device = {"cuda": "GPU", "mps": "Apple GPU", "zerogpu": "ZeroGPU"}.get(thought.device, "CPU")
    seconds = f"{thought.seconds:.{1 if thought.seconds >= 0.995 else 2}f} s"
    return tag(f"{device} · {seconds}", "The device that answered, and the time taken")
