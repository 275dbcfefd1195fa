"""One model's life in this process: fetched, loaded and checked, or unavailable with a reason."""

import logging
import math
import threading
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from glassboard.errors import GlassboardError, ModelUnavailable
from glassboard.game.read import read
from glassboard.players import allocator, kinds
from glassboard.players.catalogue import Card, Check
from glassboard.players.checks import CheckResult, judge
from glassboard.players.protocol import Clock, Options, Player
from glassboard.runtime import devices

State = Literal["waiting", "downloading", "loading", "ready", "unavailable"]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelStatus:
    card: Card
    state: State = "waiting"
    progress: float | None = None
    """The share downloaded, while downloading and where known."""
    reason: str | None = None
    """Why it is unavailable. It names no path of the host's."""
    device: str = "cpu"
    checks: list[CheckResult] = field(default_factory=list)
    """The self-checks run so far."""

    @property
    def failed_checks(self) -> list[CheckResult]:
        return [check for check in self.checks if not check.ok]


class Seat:
    def __init__(self, card: Card) -> None:
        self.card = card
        self.status = ModelStatus(card)
        self.gpu_player: Player | None = None
        """On ZeroGPU, a second copy that works only inside the GPU call."""
        self._player: Player | None = None
        self.folders: list[Path] = []
        self._lock = threading.Lock()

    def player(self) -> Player:
        """The loaded player, loading it first if need be."""
        self.load()
        if self._player is None:
            raise ModelUnavailable(f"{self.card.name} is unavailable. {self.status.reason}")
        return self._player

    def load(self) -> None:
        """Fetch and load the model once. A failure ends up in `status`."""
        with self._lock:
            if self.status.state != "waiting":
                return
            try:
                self._load()
            except GlassboardError as error:
                self.status = ModelStatus(self.card, "unavailable", reason=str(error))
            except Exception as error:
                _log.exception("%s did not load", self.card.id)
                reason = (
                    f"Its files are missing or damaged, or memory ran out ({type(error).__name__})."
                )
                self.status = ModelStatus(self.card, "unavailable", reason=reason)

    def load_gpu_copy(self) -> None:
        """For ZeroGPU, which takes its weights away at launch. Without it the CPU still plays."""
        if self.status.state == "ready":
            try:
                self.gpu_player = self._build("cuda")
            except Exception:
                _log.exception("%s did not load for the GPU", self.card.id)

    def run_checks(self) -> None:
        """Run the card's self-checks once, with no time limit, if the model is ready."""
        if self.status.state == "ready" and not self.status.checks:
            results = [self._run_check(check) for check in self.card.checks]
            self.status = replace(self.status, checks=results)

    def check_precision(self) -> None:
        """Compare a ready heavy model with a float32 copy, which doubles or trebles its memory."""
        card = self.card
        if self.status.state == "ready" and card.heavy and card.kind in ("laya", "dagger"):
            from glassboard.players import fidelity

            result = fidelity.compare(self.player(), self._build("cpu", exact=True))
            if not result.ok:
                result = replace(
                    result, detail=f"{result.detail}; set GLASSBOARD_PRECISION=float32"
                )
            others = [check for check in self.status.checks if check.name != result.name]
            self.status = replace(self.status, checks=[*others, result])

    def _load(self) -> None:
        def downloading(done: int, total: int) -> None:
            self.status = ModelStatus(self.card, "downloading", min(1.0, done / total))

        self.status = ModelStatus(self.card, "loading")
        self.folders = kinds.fetch(self.card, downloading)
        self.status = ModelStatus(self.card, "loading")
        device = devices.accelerator() if self.card.heavy else "cpu"
        self._player = devices.apart(partial(self._build, device))
        if self.card.heavy:
            allocator.settle()
        self.status = ModelStatus(self.card, "ready", device=device)

    def _build(self, device: str, exact: bool = False) -> Player:
        with devices.building if self.card.uses_torch else nullcontext():
            return kinds.build(self.card, self.folders, device, exact)

    def _run_check(self, check: Check) -> CheckResult:
        try:
            game = read(check.source).games[0]
            thoughts = self.player().think(game, Clock(math.inf), Options(search=False))
            step = partial(devices.take_turn, self.card, partial(next, thoughts, None))
            *_, last = iter(step, None)
            return judge(check, last)
        except Exception as error:
            _log.exception("A self-check of %s did not run", self.card.id)
            return CheckResult(check.name, False, f"it raised {type(error).__name__}")
