"""The results file: the figures that were measured for each model, with how they were got.

Ours is `models/results.json`. A host with a `GLASSBOARD_MODELS` folder records into a file of the
same name there, whose rows replace ours.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from glassboard.errors import InputError
from glassboard.measure.arena.entrants import Entrant, identify
from glassboard.measure.arena.locks import lock_for
from glassboard.measure.arena.puzzles import PuzzleResult
from glassboard.measure.arena.tally import Rating
from glassboard.measure.arena.wording import Figure, metric_figure
from glassboard.paths import MODELS
from glassboard.runtime import roster
from glassboard.settings import settings

_NAME = "results.json"


@dataclass(frozen=True)
class Figures:
    """What was measured of one checkpoint."""

    weights: str
    rating: Rating | None = None
    positions: PuzzleResult | None = None
    """On positions from games."""
    puzzles: PuzzleResult | None = None
    """On positions that have an answer."""
    files: dict[str, str] = field(default_factory=dict)
    """The name of the file behind `positions` and behind `puzzles`."""

    def figure(self, metric: str) -> Figure | None:
        """Puzzles give only the solved share: their positions would skew the other metrics."""
        run = self.puzzles if metric == "solved" else self.positions
        return metric_figure(run.metrics, metric) if run else None


class _File(BaseModel):
    format: Literal[1] = 1
    models: dict[str, Figures] = {}


def figures() -> dict[str, Figures]:
    """By model id. A model that is loaded from other weights than were measured has none."""
    recorded = _recorded()

    def fits(model: str) -> bool:
        status = roster.seat(model).status
        comparable = status.state == "ready" and status.card.kind != "stockfish"
        return not comparable or identify(Entrant(model)) == recorded[model].weights

    return {model: recorded[model] for model in roster.seats() if model in recorded and fits(model)}


def record(result: Rating | PuzzleResult, file: str = "") -> Path:
    """Keep a rating, or a finished run on the file named `file`. Gives the results file's path."""
    model, path = result.entrant.partition(":")[0], _paths()[-1]
    if not result.weights:
        raise InputError("There is nothing to record: no position was tried.")
    if model == "stockfish":
        raise InputError("Stockfish is the yardstick, so it has no figures of its own to record.")
    try:
        with lock_for(path):
            table = _read(path)
            row = _recorded().get(model)
            if not row or row.weights != result.weights:
                row = Figures(result.weights)
            table.models[model] = _with(row, result, file)
            draft = path.with_name(f".{_NAME}.new")
            draft.write_text(table.model_dump_json(indent=1) + "\n", encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        advice = "Set GLASSBOARD_MODELS to a folder of your own."
        raise InputError(f"Cannot write {path}: {error.strerror}. {advice}") from None
    return path


def _with(row: Figures, result: Rating | PuzzleResult, file: str) -> Figures:
    if isinstance(result, Rating):
        return replace(row, rating=result)
    brief = replace(result, by_rating={}, by_theme={}, notes=[])
    if result.metrics.solved:
        return replace(row, puzzles=brief, files={**row.files, "puzzles": file})
    return replace(row, positions=brief, files={**row.files, "positions": file})


def _recorded() -> dict[str, Figures]:
    return {model: row for path in _paths() for model, row in _read(path).models.items()}


def _paths() -> list[Path]:
    return [folder / _NAME for folder in (MODELS, settings().models) if folder]


def _read(path: Path) -> _File:
    try:
        return _File.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return _File()
    except (ValidationError, UnicodeError):
        raise InputError(f"The models' {_NAME} is damaged or from another version.") from None
