"""The DAgger adapter: a language model that writes an analysis and commits to a move."""
