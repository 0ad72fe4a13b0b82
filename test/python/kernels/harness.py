"""Draws random nodes, runs them in TensorFlow, and writes them as graphs."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import tensorflow as tf
from search_settings import SCALE, SEED
from tensorflow.python.eager import context, execute
from tensorflow.python.framework import op_def_library, op_def_registry

BFLOAT16 = tf.bfloat16.as_numpy_dtype
FLOATS = [np.float32, np.float64, np.float16, BFLOAT16]
INDICES = [np.int32, np.int64]
INTEGERS = [*INDICES, np.int8, np.int16, np.uint8, np.uint16, np.uint32, np.uint64]
REALS = FLOATS + INTEGERS
NUMBERS = [*REALS, np.bool_]
ANY = [*NUMBERS, np.complex64, np.complex128, np.object_]

SPECIAL_FLOATS = [0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 6, 100, -100, 1e-3, 255.5, 3e4]
EXTREME_FLOATS = [np.nan, np.inf, -np.inf, 1e30, -1e30, 1e-30, 1e-40, -1e-40, 1e-7, 2.0**31]
EXTREME_FLOATS += [3e38, 1e300, -1e300, 1e-310, 88.5, -88.5, 2.0**63]


def ops_with_functions():
    """The ops that have a shape function, and those that have a kernel."""
    table = Path(__file__).parents[3] / "build/dev/dialects/OpSemantics.inc"
    rows = re.findall(r"\{ tfop::(\w+), (shape::\S+), (\S+) \}", table.read_text())
    return [op for op, _, _ in rows], [op for op, _, kernel in rows if kernel != "nullptr"]


def is_float(dtype):
    return dtype in FLOATS


@dataclass
class Case:
    """One node. A list among `args` is a list of tensors."""

    op: str
    args: list
    attrs: dict = field(default_factory=dict)
    is_spoiled: bool = False

    def __str__(self):
        inputs = [f"{x.dtype.name}{list(x.shape)} {x.ravel()[:16].tolist()}" for x in self.inputs]
        return f"{self.op}({', '.join(inputs)}) {self.attrs}"

    @property
    def inputs(self):
        return [x for arg in self.args for x in (arg if isinstance(arg, list) else [arg])]

    def all_attrs(self):
        """With those that follow from the inputs, and the defaults of dtypes."""
        signature = op_def_registry.get(self.op)
        attrs = {a.name: a.default_value.type for a in signature.attr if a.default_value.type}
        for arg, value in zip(signature.input_arg, self.args, strict=True):
            dtypes = [tf.as_dtype(x.dtype) for x in (value if isinstance(value, list) else [value])]
            if arg.number_attr:
                attrs[arg.number_attr] = len(value)
            if arg.type_attr:
                attrs[arg.type_attr] = dtypes[0]
            if arg.type_list_attr:
                attrs[arg.type_list_attr] = dtypes
        attrs.update(self.attrs)
        kinds = {attr.name: attr.type for attr in signature.attr}
        return {k: tf.as_dtype(v) if kinds[k] == "type" else v for k, v in attrs.items()}

    def attr_values(self):
        kinds = {attr.name: attr.type for attr in op_def_registry.get(self.op).attr}
        return {
            name: op_def_library.value_to_attr_value(value, kinds[name], name)
            for name, value in self.all_attrs().items()
        }

    def count_outputs(self):
        attrs = self.all_attrs()
        return sum(
            len(attrs[arg.type_list_attr]) if arg.type_list_attr else attrs.get(arg.number_attr, 1)
            for arg in op_def_registry.get(self.op).output_arg
        )

    def run(self):
        """TensorFlow's outputs, or None if it fails."""
        attrs = [item for pair in self.all_attrs().items() for item in pair]
        with context.eager_mode():
            inputs = [tf.constant(x, tf.as_dtype(x.dtype)) for x in self.inputs]
            try:
                outputs = execute.execute(
                    self.op.encode(), self.count_outputs(), inputs, tuple(attrs), context.context()
                )
            except tf.errors.OpError:
                return None
        return [np.asarray(x.numpy(), x.dtype.as_numpy_dtype) for x in outputs]


class Draw(random.Random):
    """Random parts of a node of type `op`."""

    def __init__(self, op, purpose):
        super().__init__(f"{op} {purpose} {SEED}")
        self.op = op
        self.index_type = np.int32

    def chance(self, probability=0.5):
        return self.random() < probability

    def size(self, least=0):
        return max(least, self.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5]))

    def shape(self, low=0, high=4, least=0):
        return [self.size(least) for _ in range(self.randint(low, high))]

    def narrowed(self, shape):
        """A shape that broadcasts to `shape`."""
        kept = shape[self.choice([0, self.randint(0, len(shape))]) :]
        return [1 if self.chance(0.2) else size for size in kept]

    def axis(self, rank):
        return self.randrange(-rank, rank)

    def axes(self, rank):
        chosen = self.sample(range(rank), self.randint(0, rank))
        return [axis - rank * self.chance() for axis in chosen]

    def dtype(self, among=ANY, attr="T"):
        """One that the signature allows."""
        (found,) = [a for a in op_def_registry.get(self.op).attr if a.name == attr] or [None]
        allowed = found.allowed_values.list.type if found else []
        return self.choice(
            [t for t in among if not allowed or tf.as_dtype(t).as_datatype_enum in allowed]
        )

    def ints(self, values):
        return np.array(values, self.index_type)

    def indices(self, shape, limit, low=0):
        values = [self.randrange(low, max(limit, 1)) for _ in range(int(np.prod(shape)))]
        return self.ints(values).reshape(shape)

    def element(self, dtype, extremes):
        if dtype == np.object_:
            return self.choice([b"", b"a", b"bc", b"\xff\x00d"])
        if dtype == np.bool_:
            return self.chance()
        if dtype in INTEGERS:
            limits = np.iinfo(dtype)
            if self.chance(extremes):
                return self.choice([limits.min, limits.max, self.randint(limits.min, limits.max)])
            return self.randint(max(limits.min, -9), 9) or self.choice([0, 1, 2, 3])
        if self.chance(extremes):
            return self.choice(EXTREME_FLOATS)
        value = self.choice(SPECIAL_FLOATS) if self.chance(0.25) else self.gauss(0, 2)
        return value if is_float(dtype) else complex(value, self.random())

    def tensor(self, shape, dtype=np.float32):
        extremes, count = self.choice([0, 0, 0.3]), int(np.prod(shape))
        if self.chance(0.1):
            values = [self.element(dtype, extremes)] * count
        else:
            values = [self.element(dtype, extremes) for _ in range(count)]
        with np.errstate(all="ignore"):
            return np.array(values, dtype).reshape(shape)

    def data(self, low=0, high=4, among=ANY, attr="T"):
        return self.tensor(self.shape(low, high), self.dtype(among, attr))

    def spoil(self, case):
        """Changes one input so that the node may well be invalid."""
        holder, i = self.choice(
            [
                (arg, n) if isinstance(arg, list) else (case.args, i)
                for i, arg in enumerate(case.args)
                for n in range(len(arg) if isinstance(arg, list) else 1)
            ]
        )
        x = holder[i].copy()
        if x.dtype in INDICES and x.size and self.chance(0.7):
            x.flat[self.randrange(x.size)] = self.randint(-7, 7)
        else:
            shape = list(x.shape)
            at = self.randint(0, len(shape))
            shape[at : at + self.randint(0, 1)] = self.shape(0, 1)
            x = np.resize(x, shape) if x.size else self.tensor(shape, x.dtype.type).astype(x.dtype)
            if x.dtype in INDICES:
                x = np.asarray(np.clip(x, -7, 7))
        holder[i] = x
        case.is_spoiled = True

    def cases(self, make, count, spoiled=0.0):
        for _ in range(count * SCALE):
            self.index_type = self.choice(INDICES)
            args, attrs = make(self)
            args = [arg if isinstance(arg, list) else np.asarray(arg) for arg in args]
            case = Case(self.op, args, attrs)
            if self.chance(spoiled):
                self.spoil(case)
            yield case


class Builder:
    """Writes a GraphDef with no checks, so that it can hold invalid nodes."""

    def __init__(self):
        self.graph = tf.compat.v1.GraphDef()
        self.graph.versions.producer = tf.version.GRAPH_DEF_VERSION

    def add(self, op, inputs=(), **attrs):
        node = self.graph.node.add(name=f"n{len(self.graph.node)}", op=op, input=inputs)
        for name, value in attrs.items():
            if isinstance(value, tf.compat.v1.AttrValue):
                node.attr[name].CopyFrom(value)
            elif isinstance(value, int):
                node.attr[name].i = value
            else:
                node.attr[name].type = tf.as_dtype(value).as_datatype_enum
        return node.name

    def add_case(self, case, inputs):
        name = self.add(case.op, inputs, **case.attr_values())
        return [f"{name}:{i}" for i in range(case.count_outputs())]

    def constant(self, x):
        name = self.add("Const", dtype=x.dtype)
        tensor = self.graph.node[-1].attr["value"].tensor
        tensor.dtype = tf.as_dtype(x.dtype).as_datatype_enum
        tensor.tensor_shape.CopyFrom(tf.TensorShape(x.shape).as_proto())
        if x.dtype == np.object_:
            tensor.string_val.extend(x.flat)
        else:
            tensor.tensor_content = x.tobytes()
        return name

    def placeholder(self, dtype, shape):
        name = self.add("Placeholder", dtype=dtype)
        self.graph.node[-1].attr["shape"].shape.CopyFrom(tf.TensorShape(shape).as_proto())
        return name
