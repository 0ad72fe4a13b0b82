"""Our functions on MLIR's objects. python/extension/ has the source of each section."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tfgopt._mlir_libs._mlir import ir

type _Op = ir._OperationBase
type _Value = ir.Value
type _Arguments = list[tuple[str, str, str, int, bool]]

# IR.cpp. A dtype is the number of TensorFlow's DataType.

def register_dialects(registry: ir.DialectRegistry, /) -> None: ...
def upgrade_bytecode(data: bytes, /) -> bytes:
    """Returns `data` unchanged unless it is bytecode of an earlier format version."""

def get_element_type(context: ir.Context, dtype: int, /) -> ir.Type: ...
def get_dtype(type: ir.Type, /) -> int: ...
def get_parameter(attr: ir.Attribute, index: int, /) -> Any:
    """Returns a parameter that TableGen lists for an attribute, or for the type in a TypeAttr."""

def read_tensor(attr: ir.Attribute, copy: bool, /) -> list[Any] | None:
    """Returns the bytes of each string, or one buffer with all elements or the one they equal."""

def make_tensor(type: ir.Type, data: NDArray[np.uint8], /) -> ir.Attribute: ...
def make_string_tensor(type: ir.Type, strings: Sequence[bytes], /) -> ir.Attribute: ...
def get_op_signature(
    op_type: str, /
) -> tuple[_Arguments, _Arguments, list[tuple[str, str, str, int]]] | None:
    """Returns the inputs, outputs and attributes, or None if TensorFlow has no such op."""

def infer_output_types(
    op_type: str, inputs: Sequence[_Value], attrs: ir.DictAttr, /
) -> list[ir.Type] | None:
    """Returns None if `inputs` and `attrs` do not fit the op."""

def collect_nodes(root: _Op, op_types: Sequence[str], /) -> list[ir.Operation]:
    """Returns the nodes in `root` in pre-order: those of `op_types`, or all if that is empty."""

def is_node(op: _Op, /) -> bool: ...
def is_tensorflow_value(value: _Value, /) -> bool: ...
def get_owner(value: _Value, /) -> ir.Operation:
    """Returns the op whose result `value` is, or that holds its block. It may be stale."""

def create_tf_op(node: _Op, /) -> ir.Operation | None:
    """Creates the equivalent `tf` op before `node`. Returns None if there is none."""

def set_operands(op: _Op, operands: Sequence[_Value], /) -> None: ...
def find_sparse(
    value: _Value, /
) -> tuple[ir.Operation | None, str, tuple[_Value, _Value, _Value] | None]:
    """Returns the SparseToDense, why it is not sparse, and the indices, values and shape."""

def has_any_sparse_input(op: _Op, /) -> bool: ...
def has_only_sparse_inputs(op: _Op, /) -> bool: ...

# EditChecks.cpp. Each `check_` function raises unless the edit is allowed.

def is_valid(op: _Op, /) -> bool: ...
def check_context(op: _Op, context: ir.Context, /) -> None: ...
def check_edge(user: _Op, value: _Value, /) -> None: ...
def check_replacement(value: _Value, replacement: _Value, /) -> None: ...
def check_erase(op: _Op, /) -> None: ...
def check_move(op: _Op, block: ir.Block, /) -> None: ...
def check_no_rule(op: _Op, action: str, /) -> None: ...
def erase_argument(block: ir.Block, index: int, /) -> None: ...
def move_block(block: ir.Block, region: ir.Region, /) -> None: ...

# Passes.cpp

def register_pass(name: str, summary: str, body: Callable[[ir.Operation, bytes], None], /) -> bool:
    """`body` takes the op and the text of the options. Returns False if `name` is taken."""

def run_pipeline(root: _Op, run: Callable[[], None], /) -> None: ...
def run_pass(op: _Op, body: Callable[[ir.Operation], None], /) -> bool:
    """Returns False if `body` raised. `run_pipeline` then raises that exception."""

def emit_remark(context: ir.Context, text: bytes, /) -> None: ...

# Rules.cpp

class Match:
    def get_value(self, term: int, /) -> Any: ...
    def contains(self, value: _Value, /) -> bool:
        """Returns whether `value` is in the same graph or function as the root."""

    def check_value(self, value: _Value, /) -> None: ...
    def infer_type(self, value: _Value, /) -> ir.Type: ...
    def get_constant(self, value: _Value, /) -> ir.Attribute | None: ...
    def notify_node_inserted(self, node: _Op, /) -> None: ...
    def accept(self, replacements: Sequence[_Value], /) -> None: ...
    def reject(self, reason: bytes, /) -> None: ...

def apply_pattern(
    root: _Op, pattern: ir.DictAttr, on_match: Callable[[Match], None], /
) -> tuple[int, bytes]:
    """Returns how many nodes were replaced, and the nearest miss."""
