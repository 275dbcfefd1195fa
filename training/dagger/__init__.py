"""A small Qwen3 that writes out Stockfish-style analysis, with an adapter refined by DAgger."""
