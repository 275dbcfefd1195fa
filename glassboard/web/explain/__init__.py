"""The Explain tab: the rollout of a position or move, and the idea behind it in words."""
