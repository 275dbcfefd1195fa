"""The failures that users meet. Each carries a sentence that a chess player can act on."""


class GlassboardError(Exception):
    """A failure whose message is safe to show to any visitor."""


class InputError(GlassboardError, ValueError):
    """A position, game, move or option that cannot be used as given."""


class ModelUnavailable(GlassboardError):
    """A model or Stockfish cannot be had, or cannot play this position."""


class Busy(ModelUnavailable):
    """No answer was ready in time. The same request may work a moment later."""
