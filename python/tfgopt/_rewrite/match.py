"""What a rule sees of a match, and what applying it returns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from inspect import Signature

    from tfgopt.dialects._nodes import Node


def get_call_signature(function: Callable[..., Any]) -> Signature:
    """Returns the signature of a user's function, whose annotations may name undefined types."""
    import annotationlib
    import inspect

    return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)


class RuleResult(NamedTuple):
    """What one sweep of a rule did."""

    #: How many nodes were replaced.
    count: int  # type: ignore[assignment]
    #: The node at which most of the pattern matched in vain, and why. None if there was no miss.
    nearest_miss: str | None


class Match:
    """A match of a pattern, as `Rule.check` sees it."""

    def __init__(self, nodes: list[Node]) -> None:
        #: The nodes of the pattern, in the order of its op calls.
        self.nodes = nodes
        #: The node that will be replaced.
        self.root = nodes[-1]
        self.reason = "check() did not return true"

    def fail(self, reason: str) -> bool:
        """Notes why the rule does not apply here, and returns False."""
        self.reason = reason
        return False
