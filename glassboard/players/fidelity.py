"""Whether a model in lower precision is still itself: its answers against those in float32."""

import math
from collections.abc import Sequence

from glassboard.game.record import Game
from glassboard.players.checks import CheckResult
from glassboard.players.dagger import trace
from glassboard.players.dagger.player import DaggerPlayer
from glassboard.players.protocol import Clock, Options, Player
from glassboard.players.thought import Thought

NAME = "Matches float32"
MEAN_WIN_CHANCE_ERROR = 0.01
WORST_WIN_CHANCE_ERROR = 0.03
SAME_NEXT_TOKEN = 0.97

POSITIONS = (
    Game("r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 b - - 4 9"),
    Game("8/5pk1/6p1/R6p/5P1P/r5P1/5K2/8 w - - 2 41"),
)


def compare(fast: Player, exact: Player, games: Sequence[Game] = POSITIONS) -> CheckResult:
    """Two loads of one Laya or DAgger checkpoint, on `games`."""
    if isinstance(fast, DaggerPlayer) and isinstance(exact, DaggerPlayer):
        traces = [(game, instinct(fast, game).trace or "") for game in games]
        return compare_tokens(fast, exact, [(trace.prompt(g.board()), t) for g, t in traces])
    return compare_chances(win_chances(fast, games), win_chances(exact, games))


def win_chances(player: Player, games: Sequence[Game]) -> list[float]:
    """For every legal move of every game, in an order that does not depend on the player."""
    return [
        candidate.win_chance or 0.0
        for game in games
        for candidate in sorted(instinct(player, game).candidates, key=lambda one: one.move)
    ]


def compare_chances(
    ours: list[float], wanted: list[float], mean_share: float = 1.0, worst_share: float = 1.0
) -> CheckResult:
    """Passes if the errors keep within those shares of the two limits."""
    errors = [abs(one - other) for one, other in zip(ours, wanted, strict=True)]
    mean, worst = sum(errors) / len(errors), max(errors)
    return CheckResult(
        NAME,
        mean <= mean_share * MEAN_WIN_CHANCE_ERROR
        and worst <= worst_share * WORST_WIN_CHANCE_ERROR,
        f"win chances differ by {100 * mean:.2f} points on average and {100 * worst:.2f} at worst, "
        f"over {len(errors)} moves",
    )


def compare_tokens(
    fast: DaggerPlayer, exact: DaggerPlayer, texts: Sequence[tuple[str, str]]
) -> CheckResult:
    """How often the two would write the same next token along each (prompt, continuation)."""
    same = [
        ours == theirs
        for text in texts
        for ours, theirs in zip(fast.next_tokens(*text), exact.next_tokens(*text), strict=True)
    ]
    share = sum(same) / len(same)
    detail = f"the same next token {share:.1%} of the time, over {len(same)} tokens"
    return CheckResult(NAME, share >= SAME_NEXT_TOKEN, detail)


def instinct(player: Player, game: Game) -> Thought:
    *_, last = player.think(game, Clock(math.inf), Options(search=False))
    return last
