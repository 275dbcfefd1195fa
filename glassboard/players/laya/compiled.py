"""Compiles loops over rows with Numba, at their first call.

In torch each step of such a loop would be a pass over memory. Compiled, a row stays in the cache.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    return cast(F, njit(function, nogil=True, fastmath=True, error_model="numpy"))
