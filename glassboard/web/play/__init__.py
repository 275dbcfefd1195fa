"""The Play tab: a game against a model, with its thinking beside the board."""
