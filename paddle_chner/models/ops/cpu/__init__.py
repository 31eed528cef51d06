"""The operations of `portable`, for the CPU.

Matrix products go to NumPy's BLAS, which picks the right instructions on Intel, AMD and Arm.
What lies between them is fused into single passes by Numba. Both are shared out over `threads`.
"""

from paddle_chner.models.ops.cpu.attention import attention
from paddle_chner.models.ops.cpu.batch_norm import batch_norm
from paddle_chner.models.ops.cpu.convolution import convolution, upsampled_convolution
from paddle_chner.models.ops.cpu.dense import linear
from paddle_chner.models.ops.cpu.layer_norm import add_norm
from paddle_chner.models.ops.cpu.noise import dropout
from paddle_chner.models.ops.cpu.recurrent import recurrent
from paddle_chner.models.ops.cpu.spans import span_scores
from paddle_chner.models.ops.cpu.updates import adafactor, adam, norm

__all__ = [
    "adafactor",
    "adam",
    "add_norm",
    "attention",
    "batch_norm",
    "convolution",
    "dropout",
    "linear",
    "norm",
    "recurrent",
    "span_scores",
    "upsampled_convolution",
]
