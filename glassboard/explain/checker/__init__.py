"""Checks sentences about a position against the boards of its rollout.

`sentences` cuts text up, `words` and `grammar` turn a sentence into the moves and claims of a
`reading`, and `judge` looks through the `scene` for boards on which all of them hold. Nothing here
calls Stockfish or a model, so it can run inside a ZeroGPU worker.
"""
