"""Play small chess models and see inside them. The verbs are in `glassboard.api`."""

from glassboard.errors import Busy, GlassboardError, InputError, ModelUnavailable

__all__ = ["Busy", "GlassboardError", "InputError", "ModelUnavailable"]
