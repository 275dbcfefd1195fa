"""Stockfish as an opponent, at full strength or held to a rating."""

from collections.abc import Iterator

from chess.engine import EngineError, Limit, SimpleEngine

from glassboard.engine import pool
from glassboard.engine.opinion import opinion
from glassboard.game.record import Game
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Candidate, Thought

_FULL_STRENGTH_SECONDS = 1.0
_HELD_BACK_SECONDS = 0.3
_COUNTED_SECONDS = 60.0
"""With a count of nodes, time is only a guard: strength must not depend on the machine's load."""


class StockfishPlayer:
    def __init__(self) -> None:
        option = pool.run(lambda engine: engine.options["UCI_Elo"])
        self._weakest, self._strongest = option.min or 0, option.max or 0

    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        elo = options.elo and max(self._weakest, min(self._strongest, options.elo))
        enough = _HELD_BACK_SECONDS if elo else _FULL_STRENGTH_SECONDS
        seconds = max(0.01, min(clock.left, _COUNTED_SECONDS if options.nodes else enough))
        limit = Limit(time=seconds, nodes=options.nodes, depth=None if options.search else 1)
        strength = {"UCI_LimitStrength": True, "UCI_Elo": elo} if elo else {}

        def play(engine: SimpleEngine) -> str:
            if move := engine.play(game.board(), limit, game=object(), options=strength).move:
                return move.uci()
            raise EngineError("no move")

        move = pool.run(play)
        notes = [f"Held to {elo} Elo, so it errs on purpose."] if elo else []
        if elo != options.elo:
            notes.append(f"This Stockfish plays from {self._weakest} to {self._strongest} Elo.")
        yield Thought(move, [Candidate(move)], notes=notes)
        # A held-back search reports the line that it found best, not the one that it plays.
        line = opinion(game, [move]).verdicts[move].line
        yield Thought(move, [Candidate(move, None, line.win_chance, line=line.moves)], notes=notes)
