"""Functions of one float32, in plain arithmetic so that the loops around them vectorise."""

import math
from typing import Any

import numba
import numpy as np

f32 = np.float32
Scalar = Any  # a float32 inside compiled code

# Sums may be reordered, but NaN and infinity keep their meaning, so divergence still shows.
_OPTIONS = {"fastmath": {"contract", "reassoc", "nsz"}, "error_model": "numpy"}
kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)
inlined = numba.njit(inline="always", **_OPTIONS)

ZERO, HALF, ONE, TWO = f32(0), f32(0.5), f32(1), f32(2)
_LN_2, _LOG2_E = f32(math.log(2)), f32(1 / math.log(2))
_EXP_SERIES = tuple(f32(1 / math.factorial(power)) for power in range(8))
# Abramowitz and Stegun, formula 26.2.17: the normal tail to 7.5e-8.
_TAIL_RATE = f32(0.2316419)
_TAIL_SERIES = tuple(map(f32, (0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)))
_PEAK_DENSITY = f32(1 / math.sqrt(2 * math.pi))


@inlined
def exp(x: Scalar) -> Scalar:
    """2**n * exp(r) with r small. Clamped so that products never turn denormal, which is slow."""
    x = f32(-40) if x < f32(-40) else x
    x = f32(40) if x > f32(40) else x
    n = np.floor(x * _LOG2_E + HALF)
    r = x - n * _LN_2
    c = _EXP_SERIES
    tail = c[4] + r * (c[5] + r * (c[6] + r * c[7]))
    series = c[0] + r * (c[1] + r * (c[2] + r * (c[3] + r * tail)))
    return series * np.int32((np.int32(n) + 127) << 23).view(np.float32)


@inlined
def sigmoid(x: Scalar) -> Scalar:
    return ONE / (ONE + exp(-x))


@inlined
def tanh(x: Scalar) -> Scalar:
    return TWO * sigmoid(TWO * x) - ONE


@inlined
def gelu(x: Scalar) -> tuple[Scalar, Scalar]:
    """The value and the slope of the exact (erf) GELU."""
    density = _PEAK_DENSITY * exp(-HALF * x * x)
    t = ONE / (ONE + _TAIL_RATE * abs(x))
    b = _TAIL_SERIES
    tail = density * t * (b[0] + t * (b[1] + t * (b[2] + t * (b[3] + t * b[4]))))
    below = ONE - tail if x > ZERO else tail
    return x * below, below + x * density
