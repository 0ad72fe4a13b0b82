"""Rewrite rules. MLIR's bindings are loaded only when one is applied."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tfgopt._rewrite.match import RuleResult

if TYPE_CHECKING:
    from tfgopt import ir


class Rule:
    """A rewrite, stated as a pattern, a check and a replacement.

        class SquareOfSelf(tfgopt.Rule):
            def pattern(self, op, x):
                return op.Mul(x, x)

            def check(self, match, x):
                return x.dtype.is_floating or match.fail(f"{x.name} is not floating point")

            def rewrite(self, op, x):
                return op.Square(x)

    The parameters of `pattern` after `op` are its variables. `check` and `rewrite` get, by name,
    those that they list: a `tfg.Value` for an input, a NumPy array for an input that `pattern`
    annotates as `np.ndarray`, and a Python value for an attribute.

    The replacement gets the name, device and control edges of the nodes that it replaces.
    """

    #: Whether to apply even if an inner node of the pattern has other users, and so must stay.
    allow_shared: bool = False

    #: `(op, variables...)`: returns the output, or outputs, to replace.
    pattern: Callable[..., Any]
    #: `(match, variables...)`: returns whether to rewrite. It may be left out.
    check: Callable[..., Any]
    #: `(op, variables...)`: returns the replacement, or None to leave the node.
    rewrite: Callable[..., Any]

    def apply(self, root: ir.Module | ir.Operation) -> RuleResult:
        """Tries the rule once at each node in `root`, producers first."""
        from tfgopt._rewrite.patterns import apply_rule

        return apply_rule(self, root)
