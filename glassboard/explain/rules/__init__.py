"""The rule-based writer: a rollout in a coach's words, with no model and no further search."""
