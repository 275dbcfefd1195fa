"""Writes differences from an anchor as bfloat16, and reads their products back into floats.

NumPy has no bfloat16, so each number here is the upper half of a float32's bits.
"""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from glassboard.players.laya.compiled import Floats, compiled

Halves = NDArray[np.int16]


@compiled
def write(rows: Floats, anchor: Floats) -> Halves:
    """The last columns of (B, L, D) `rows` less `anchor`, rounded to the nearest."""
    sequences, columns, width = rows.shape
    own = columns - len(anchor)
    halves = np.empty((sequences, len(anchor), width), np.int16)
    for column in range(len(anchor)):  # Iterating over an array hides that its rows are contiguous.
        origin = anchor[column]
        for sequence in range(sequences):
            row, out = rows[sequence, own + column], halves[sequence, column]
            for channel in range(width):
                bits = float32(row[channel] - origin[channel]).view(np.int32)
                out[channel] = np.int32(bits + 0x8000) >> 16
    return halves


@compiled
def read(products: Halves, anchor: Floats, results: Floats) -> None:
    """Set the last columns of `results` to `products` plus `anchor`."""
    own = results.shape[1] - len(anchor)
    for column in range(len(anchor)):
        origin = anchor[column]
        for sequence in range(len(products)):
            row, out = products[sequence, column], results[sequence, own + column]
            for channel in range(len(row)):
                out[channel] = origin[channel] + np.int32(row[channel] << 16).view(float32)
