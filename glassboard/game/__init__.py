"""Games, their notation and their rules. Knows nothing of engines or models."""
