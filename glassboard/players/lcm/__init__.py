"""LCM: a next-move model that reads a game as a list of moves and never sees a board."""
