"""Stockfish: the process pool, searches, verdicts on moves and the static evaluation."""
