"""The LLM writer: one bounded loop, whichever model answers."""
