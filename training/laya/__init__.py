"""A small Laya decision model that answers the ten-level win-chance question."""
