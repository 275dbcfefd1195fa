"""The Models tab: how each model works, its state, and its figures."""
