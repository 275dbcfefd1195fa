"""Writes rows of floats as int8 digits, and reads products of digits back into floats.

A batch's rows are B sequences of L columns. The *fine* columns get a second digit: the first `own`,
and the few that differ most from the anchor. Second digits follow the L first ones. A digit is
stored as uint8, `ZERO` above its value.
"""

import math

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from glassboard.players.laya.compiled import Floats, compiled

Digits = NDArray[np.uint8]
Columns = NDArray[np.int64]

ZERO = 128
BASE = 254
"""How many steps of the second digit make one of the first."""
MIXING_ROUNDS = 6
"""Even. Each spreads a channel over twice as many, and doubles the dot product of two rows."""
FAR_COLUMNS = 4
"""Errors grow with the difference, so these few would cause two fifths of the squared error."""

_LARGEST = 127
_TINY = 1e-12


@compiled
def write(rows: Floats, anchor: Floats, scales: Floats) -> tuple[Digits, Digits, Floats, Columns]:
    """All digits of (B, L, D) `rows`, the fine columns' first digits again, steps, and the columns.

    `anchor` is taken from the last columns. A step is the value of 1 in a row's first digit.
    """
    sequences, columns, width = rows.shape
    own = columns - len(anchor)
    fine = np.empty((sequences, min(own + FAR_COLUMNS, columns)), np.int64)
    digits = np.empty((sequences, columns + fine.shape[1], width), np.uint8)
    firsts = np.empty((sequences, fine.shape[1], width), np.uint8)
    steps = np.zeros((sequences, columns), float32)
    row, spare, nothing = (
        np.zeros(width, float32),
        np.zeros(width, float32),
        np.zeros(width, float32),
    )
    for column in range(own, columns):
        for sequence in range(sequences):
            _differ(rows[sequence, column], anchor[column - own], scales, row)
            steps[sequence, column] = _first_digit(row, spare, digits[sequence, column])
    for sequence in range(sequences):
        _choose(steps[sequence], own, fine[sequence])
        for slot, column in enumerate(fine[sequence]):
            origin = nothing if column < own else anchor[column - own]
            _differ(rows[sequence, column], origin, scales, row)
            steps[sequence, column] = _first_digit(row, spare, digits[sequence, column])
            _round(row, float32(BASE), digits[sequence, columns + slot])
            for channel in range(width):
                firsts[sequence, slot, channel] = digits[sequence, column, channel]
    return digits, firsts, steps, fine


@compiled
def read(
    products: Floats,
    corrections: Floats,
    steps: Floats,
    fine: Columns,
    anchor: Floats,
    bias: Floats,
) -> None:
    """Turn the first L columns of `products`, which has one for each digit, into the results.

    `corrections` is what the weights' second digits add to the fine columns. The own columns get
    `bias`, and the others `anchor`, which includes it.
    """
    sequences, columns = steps.shape
    own = columns - len(anchor)
    for sequence in range(sequences):
        for slot, column in enumerate(fine[sequence]):
            row, finer = products[sequence, column], products[sequence, columns + slot]
            correction = corrections[sequence, slot]
            for channel in range(len(row)):
                row[channel] += (finer[channel] + correction[channel]) / float32(BASE)
    for column in range(columns):
        origin = bias if column < own else anchor[column - own]
        for sequence in range(sequences):
            row, step = products[sequence, column], steps[sequence, column]
            for channel in range(len(row)):
                row[channel] = origin[channel] + row[channel] * step


@compiled
def _choose(steps: Floats, own: int, fine: Columns) -> None:
    """Fill `fine` with the own columns and then those of the largest steps, which are zeroed."""
    for slot in range(len(fine)):
        fine[slot] = slot if slot < own else steps.argmax()
        steps[fine[slot]] = 0


@compiled
def _first_digit(row: Floats, spare: Floats, digits: Digits) -> float32:
    """Mix the channels of `row` and round it, leaving the remainder. Returns the step."""
    for _ in range(MIXING_ROUNDS // 2):
        _mix(row, spare)
        _mix(spare, row)
    step = _largest(row) / float32(_LARGEST)
    _round(row, float32(1) / step, digits)
    return step


@compiled
def _differ(row: Floats, origin: Floats, scales: Floats, out: Floats) -> None:
    for channel in range(len(row)):
        out[channel] = (row[channel] - origin[channel]) * scales[channel]


@compiled
def _mix(row: Floats, mixed: Floats) -> None:
    """One round of the Walsh-Hadamard transform."""
    half = len(row) // 2
    second = row[half:]
    mixed[-1] = row[-1] * math.sqrt(2)  # An odd channel has no partner.
    for channel in range(half):
        a, b = row[channel], second[channel]
        mixed[2 * channel], mixed[2 * channel + 1] = a + b, a - b


@compiled
def _largest(row: Floats) -> float32:
    """The largest magnitude. Floats order as their bits do, and only that form is vectorised."""
    bits, largest = row.view(np.int32), float32(_TINY).view(np.int32)
    for channel in range(len(row)):
        largest = max(largest, np.int32(bits[channel] & 0x7FFFFFFF))
    return np.int32(largest).view(float32)


@compiled
def _round(row: Floats, scale: float32, digits: Digits) -> None:
    """Round `row` times `scale` into `digits`, and leave the remainder in `row`."""
    for channel in range(len(row)):
        exact = row[channel] * scale
        whole = np.rint(exact)
        digits[channel] = np.int32(whole) + ZERO
        row[channel] = exact - whole
