"""TensorFlow's graph compiler layer without TensorFlow."""

from tfgopt._api import (
    export_graph,
    import_graph,
    inspect,
    optimize,
    run_transform_on_graph,
    verify,
    view,
)
from tfgopt._errors import Error, ExportError, InputError, MismatchError, NotFoundError, PassError
from tfgopt._model import Model, load
from tfgopt._rewrite.match import Match, RuleResult
from tfgopt._rewrite.passes import register_pass
from tfgopt._rewrite.rule import Rule
from tfgopt._version import __version__ as __version__

__all__ = [
    "Error",
    "ExportError",
    "InputError",
    "Match",
    "MismatchError",
    "Model",
    "NotFoundError",
    "PassError",
    "Rule",
    "RuleResult",
    "export_graph",
    "import_graph",
    "inspect",
    "load",
    "optimize",
    "register_pass",
    "run_transform_on_graph",
    "verify",
    "view",
]
