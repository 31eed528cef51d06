"""The operations of `portable`, for the CPU.

Matrix products go to NumPy's BLAS, which picks the right instructions on Intel, AMD and Arm and
is the only thread pool at work. What lies between them is fused into single passes by Numba.
"""

from paddle_chner.models.ops.cpu.attention import attention
from paddle_chner.models.ops.cpu.dense import add_norm, linear
from paddle_chner.models.ops.cpu.noise import dropout
from paddle_chner.models.ops.cpu.recurrent import recurrent
from paddle_chner.models.ops.cpu.updates import adam, norm

__all__ = ["adam", "add_norm", "attention", "dropout", "linear", "norm", "recurrent"]
