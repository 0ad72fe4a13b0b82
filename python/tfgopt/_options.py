"""The options of optimizing and verifying. The command's flags are generated from them.

These are NamedTuples because importing `dataclasses` would add a tenth to the command's start-up.
"""

import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict, get_args

from tfgopt import _core
from tfgopt._errors import PassError

type Names = str | Iterable[str] | None
type PathLike = str | os.PathLike[str]
#: An input's name, and its value as `--set` takes it.
type ConstantInput = tuple[str, str]
#: An input's name, and its sizes. None and -1 leave a size as it is.
type InputShape = tuple[str, Sequence[int | None]]


def list_names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def join_passes(passes: str | Iterable[str]) -> str:
    return passes if isinstance(passes, str) else ",".join(passes)


def _decode_string(value: object) -> str:
    if not isinstance(value, bytes):
        raise TypeError(f"a tensor can be set to real numbers, bools or strings, not to {value!r}")
    return value.decode()


def _format_value(value: Any) -> str:
    import json

    plain = value.tolist() if hasattr(value, "tolist") else value
    return repr(plain) if isinstance(plain, float) else json.dumps(plain, default=_decode_string)


def format_values(values: Mapping[str, object]) -> tuple[ConstantInput, ...]:
    return tuple((name, _format_value(value)) for name, value in values.items())


def _parse_size(name: str, size: Any) -> int:
    if size is None or size == "?":
        return -1
    with suppress(TypeError, ValueError):
        if -1 <= (number := int(size) if isinstance(size, str) else operator.index(size)) < 2**63:
            return number
    raise PassError(f"cannot set the shape of '{name}': {size!r} is not a size, None, '?' or -1")


def parse_shapes(shapes: Mapping[str, Sequence[int | None]]) -> tuple[InputShape, ...]:
    return tuple((name, [_parse_size(name, size) for size in shapes[name]]) for name in shapes)


class Flag:
    """Describes one option: its flag, and how a keyword argument becomes its value."""

    def __init__(
        self,
        group: str,
        help: str,
        *,
        metavar: str | None = None,
        choices: Sequence[str] = (),
        convert: Callable[[Any], object] = lambda value: value,
        keyword: str | None = None,
        flag: str | None = None,
    ) -> None:
        """`keyword` and `flag` are needed only where they are not the field's name."""
        self.group, self.help, self.metavar, self.choices = group, help, metavar, choices
        self.convert, self.keyword, self.flag = convert, keyword, flag


def _names(group: str, help: str, metavar: str = "A,B") -> Flag:
    return Flag(group, help, metavar=metavar, convert=list_names)


def _values(help: str) -> Flag:
    return Flag(INTERFACE, help, metavar="X=VALUE", convert=format_values, keyword="set")


def _shapes(help: str) -> Flag:
    return Flag(INTERFACE, help, metavar="X=1,?,3", convert=parse_shapes, flag="input-shape")


INTERFACE, OPTIMIZING, REPORTING, RUNNING = (
    "inputs and outputs",
    "optimizing",
    "seeing what was done",
    "running",
)
#: For each type of `weights`, the error that verifying then allows.
WEIGHT_TOLERANCES = {"float16": 0.01, "int8": 0.1}


class OptimizeOptions(NamedTuple):
    """The extension reads each field that lib/Dialect/TFG/Rewrite/Options.h lists, by name."""

    inputs: Annotated[
        tuple[str, ...],
        _names(INTERFACE, "tensors to feed, as x or x:1; each becomes a Placeholder"),
    ] = ()
    outputs: Annotated[
        tuple[str, ...],
        _names(INTERFACE, "tensors to keep (default: the signatures', or nodes without users)"),
    ] = ()
    input_shapes: Annotated[tuple[InputShape, ...], _shapes("refine the shape of an input")] = ()
    constant_inputs: Annotated[tuple[ConstantInput, ...], _values("make an input a constant")] = ()
    target: Annotated[
        str | None,
        Flag(
            OPTIMIZING,
            "where the result must run (default: portable, or tensorflow with --fuse)",
            choices=_core.get_targets(),
        ),
    ] = None
    control_flow: Annotated[
        str | None,
        Flag(
            OPTIMIZING,
            "write If and While (the default), Switch and Merge, or what the input has",
            choices=("functional", "v1", "keep"),
        ),
    ] = None
    weights: Annotated[
        str | None,
        Flag(
            OPTIMIZING, "store weights smaller, which loses precision", choices=[*WEIGHT_TOLERANCES]
        ),
    ] = None
    keep_variables: Annotated[
        bool, Flag(OPTIMIZING, "freeze nothing, and keep a SavedModel's Python objects")
    ] = False
    strip_debug: Annotated[bool, Flag(OPTIMIZING, "remove Assert, CheckNumerics and Print")] = False
    clear_devices: Annotated[bool, Flag(OPTIMIZING, "remove devices and colocations")] = False
    fast_math: Annotated[
        bool, Flag(OPTIMIZING, "allow rewrites that move NaN or Inf, or can lose precision")
    ] = False
    fuse: Annotated[
        bool, Flag(OPTIMIZING, "make TensorFlow's private fused ops, which converters refuse")
    ] = False
    skip: Annotated[tuple[str, ...], _names(OPTIMIZING, "turn off a pass or rule", "NAME")] = ()
    passes: Annotated[
        str | None,
        Flag(OPTIMIZING, "run these passes instead", metavar="PIPELINE", convert=join_passes),
    ] = None
    explain: Annotated[bool, Flag(REPORTING, "say what was left alone, and why")] = False
    #: Tensors that stay feedable, and keep their producers.
    kept_inputs: tuple[str, ...] = ()


class VerifyOptions(NamedTuple):
    inputs: Annotated[
        tuple[str, ...], _names(INTERFACE, "tensors to feed, besides the models' own inputs")
    ] = ()
    outputs: Annotated[
        tuple[str, ...],
        _names(INTERFACE, "tensors to compare (default: the signatures', or else OTHER's outputs)"),
    ] = ()
    input_shapes: Annotated[tuple[InputShape, ...], _shapes("the shape to feed to an input")] = ()
    constant_inputs: Annotated[
        tuple[ConstantInput, ...],
        _values("the value to feed, as for an input that became constant"),
    ] = ()
    data: Annotated[
        PathLike | Mapping[str, Any] | None,
        Flag(RUNNING, "values for the inputs, by name (default: seeded ones)", metavar="FILE.npz"),
    ] = None
    seed: Annotated[int, Flag(RUNNING, "of the inputs (default: 0)", metavar="N")] = 0
    tolerance: Annotated[
        float | None,
        Flag(
            RUNNING,
            "the error allowed, as a share of an output's largest value (float32: 1e-4)",
            metavar="X",
        ),
    ] = None
    allow_unsafe_ops: Annotated[
        bool, Flag(RUNNING, "run a model even if it uses files, the network or Python")
    ] = False


def get_flags(options: type) -> Iterator[tuple[str, Flag]]:
    """Yields the name and `Flag` of each field of `options` that users can set."""
    for name, annotation in options.__annotations__.items():
        yield from ((name, flag) for flag in get_args(annotation) if isinstance(flag, Flag))


def from_keywords[Options](options: type[Options], keywords: Mapping[str, Any]) -> Options:
    """Returns `options` with the values of a user's `keywords`. None leaves the default."""
    fields = {flag.keyword or name: (name, flag) for name, flag in get_flags(options)}
    values = {}
    for keyword, value in keywords.items():
        if keyword not in fields:
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        name, flag = fields[keyword]
        if value is None:
            continue
        if flag.choices and value not in flag.choices:
            raise ValueError(f"{keyword} is {value!r}, not one of {tuple(flag.choices)}")
        values[name] = flag.convert(value)
    return options(**values)


if TYPE_CHECKING:
    # The types that `from_keywords` takes. A test checks their keys.

    class InterfaceKeywords(TypedDict, total=False):
        inputs: Names
        outputs: Names
        input_shapes: Mapping[str, Sequence[int | None]] | None
        set: Mapping[str, object] | None

    class OptimizeKeywords(InterfaceKeywords, total=False):
        target: str | None
        control_flow: str | None
        weights: str | None
        keep_variables: bool
        strip_debug: bool
        clear_devices: bool
        fast_math: bool
        fuse: bool
        skip: Names
        passes: Names
        explain: bool

    class VerifyKeywords(InterfaceKeywords, total=False):
        data: PathLike | Mapping[str, Any] | None
        seed: int
        tolerance: float | None
        allow_unsafe_ops: bool
