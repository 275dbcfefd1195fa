"""A small Liquid Chess Model, which reads a game's moves and predicts the next."""
