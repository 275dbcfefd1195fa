"""The players: one protocol, and an implementation for each kind of model."""
