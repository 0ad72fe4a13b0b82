"""The exceptions that tfgopt raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfgopt._records import Verification


class Error(Exception):
    """The base of all of tfgopt's errors. The message names the file, node and cause."""


class InputError(Error):
    """A model could not be read, or is not a valid graph."""


class PassError(Error):
    """A pass failed, or was given a name that the graph does not have."""


class ExportError(Error):
    """A graph could not be written."""


class NotFoundError(Error, LookupError):
    """The IR does not have what was asked for."""


class MismatchError(Error):
    """Two models gave different outputs. `result` is what `tfgopt.verify` would have returned."""

    def __init__(self, message: str, result: Verification | None = None) -> None:
        super().__init__(message)
        self.result: Verification | dict[str, object] = result or {}
