"""Where and for how long a model thinks: loading, devices, ZeroGPU and the move cap."""
