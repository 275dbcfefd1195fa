"""Reads an lc0 weights file and runs its policy head.

In NumPy, so that Maia is ready without waiting for torch. Activations are (64 squares, channels).
"""

import gzip
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from numpy.typing import NDArray

Array = NDArray[np.float32]

_MAGIC = 0x1C0
_OFF_BOARD = 64
_NEIGHBOURS = np.array(
    [
        [
            8 * (rank + up) + file + right
            if 0 <= rank + up < 8 and 0 <= file + right < 8
            else _OFF_BOARD
            for rank in range(8)
            for file in range(8)
        ]
        for up in (-1, 0, 1)
        for right in (-1, 0, 1)
    ]
)


class Network:
    def __init__(self, path: Path) -> None:
        top = _fields(gzip.decompress(path.read_bytes()))
        if top[1] != [_MAGIC]:
            raise ValueError("not an lc0 network")
        weights = _fields(top[10][0])
        self._stem = _Convolution(weights[1][0])
        self._blocks = [_Block(block) for block in weights[2]]
        self._policy = _Convolution(weights[11][0]), _Convolution(weights[3][0])

    def __call__(self, planes: Array) -> Array:
        """(64, 112) input planes to (64 from-squares, 80 move planes) logits."""
        flow = np.maximum(self._stem(planes), 0)
        for block in self._blocks:
            flow = block(flow)
        return self._policy[1](np.maximum(self._policy[0](flow), 0))


class _Convolution:
    """3 x 3, with its batch normalisation folded in."""

    def __init__(self, message: bytes) -> None:
        parts = {number: _tensor(values[0]) for number, values in _fields(message).items()}
        parts = {number: part for number, part in parts.items() if part.size}
        channels = len(parts[3] if 3 in parts else parts[2])
        kernel = parts[1].reshape(channels, -1, 9)
        self._bias = parts.get(2, np.zeros(channels, np.float32))
        if 3 in parts:
            scale = parts[5] / np.sqrt(parts[4] + np.float32(1e-5))
            kernel = kernel * scale[:, None, None]
            self._bias = (self._bias - parts[3]) * scale + parts[6]
        self._kernel = np.ascontiguousarray(kernel.transpose(2, 1, 0))

    def __call__(self, flow: Array) -> Array:
        padded = np.concatenate([flow, np.zeros_like(flow[:1])])
        result: Array = (padded[_NEIGHBOURS] @ self._kernel).sum(0) + self._bias
        return result


class _Block:
    """A residual block with squeeze and excitation."""

    def __init__(self, message: bytes) -> None:
        fields = _fields(message)
        self._first, self._second = _Convolution(fields[1][0]), _Convolution(fields[2][0])
        excite = _fields(fields[3][0])
        w1, self._b1, w2, self._b2 = (_tensor(excite[number][0]) for number in (1, 2, 3, 4))
        self._w1, self._w2 = w1.reshape(len(self._b1), -1), w2.reshape(len(self._b2), -1)

    def __call__(self, flow: Array) -> Array:
        inner = self._second(np.maximum(self._first(flow), 0))
        squeezed = np.maximum(self._w1 @ inner.mean(0) + self._b1, 0)
        gate, shift = (self._w2 @ squeezed + self._b2).reshape(2, -1)
        sigmoid = (1 + np.tanh(gate / 2)) / 2
        result: Array = np.maximum(inner * sigmoid + shift + flow, 0)
        return result


def _fields(message: bytes) -> dict[int, list[Any]]:
    """A protobuf message's raw values by field number, read without its schema."""
    fields = defaultdict(list)
    unknown: Any = UnknownFieldSet(Empty.FromString(message))
    for field in unknown:
        fields[field.field_number].append(field.data)
    return fields


def _tensor(message: bytes) -> Array:
    fields = _fields(message)
    low, high = (struct.unpack("<f", struct.pack("<I", sum(fields[n])))[0] for n in (1, 2))
    steps = np.frombuffer(b"".join(fields[3]), "<u2")
    return np.asarray(low + (high - low) * (steps / 65535), np.float32)
