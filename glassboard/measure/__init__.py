"""Stockfish measuring others: models side by side in a position, and whole games."""
