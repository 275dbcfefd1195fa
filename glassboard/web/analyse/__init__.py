"""The Analyse tab: Stockfish and the models on one position, and the review of a game."""
