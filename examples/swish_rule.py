"""A custom fusion as a rule: x / (1 + exp(-x)), four nodes, becomes x * sigmoid(x), two.

tfgopt optimize model.pb -o small.pb --plugin examples/swish_rule.py --passes fuse-swish
"""

from typing import Any

import tfgopt
from tfgopt.dialects import tfg


@tfgopt.register_pass("fuse-swish")
class FuseSwish(tfgopt.Rule):
    """x / (1 + exp(-x)) -> x * sigmoid(x)"""

    def pattern(self, op: Any, x: Any) -> Any:
        add = op.Add | op.AddV2
        return op.RealDiv(x, add(1, op.Exp(op.Neg(x))))

    def check(self, match: tfgopt.Match, x: tfg.Value) -> bool:
        return x.dtype.is_floating or match.fail(f"'{x.name}' is {x.dtype}, not a real float")

    def rewrite(self, op: Any, x: tfg.Value) -> Any:
        return op.Mul(x, op.Sigmoid(x))
