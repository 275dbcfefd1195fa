"""Explanations: the rollout, the board tools, the writers and the claim checker."""
