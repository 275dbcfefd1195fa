"""LayaChess: a win chance for each move from a decision model, and a tree search over them."""
