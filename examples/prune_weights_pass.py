"""A pass that sets small weights to zero, so that the file compresses better.

tfgopt optimize model.pb -o small.pb --plugin examples/prune_weights_pass.py \\
    --passes 'tfg-optimize,prune-weights{below=0.01}'
"""

import numpy as np
import tfgopt
from tfgopt import ir
from tfgopt.dialects import tfg


@tfgopt.register_pass("prune-weights")
def prune_weights(op: ir.Operation, below: float = 1e-3) -> None:
    """Sets to zero the elements of matrices and filters whose magnitude is less than `below`."""
    for node in tfg.nodes(op, "Const"):
        weights = node.output.constant
        if weights is not None and weights.ndim >= 2 and node.output.dtype.is_floating:
            node.attrs["value"] = np.where(np.abs(weights) < below, 0, weights)
