"""A model's files as TensorFlow reads them, and sessions that run a part of its graph."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf
from google.protobuf import message, text_format
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework import op_def_registry

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.archive_names import restore_archive_names
from tfgopt._formats.inputs import find_saved_model_file
from tfgopt._formats.saved_model import fields
from tfgopt._formatting import format_names
from tfgopt._graph import to_bytes
from tfgopt._model import Model
from tfgopt._names import node_name, tensor_name
from tfgopt._verification import safety, subgraph
from tfgopt._verification.samples import Array, Shape, Spec

TIMEOUT_MS = 60_000


class RunFailure(Exception):
    """TensorFlow could not load or run a model."""


class Timeout(RunFailure):
    pass


@contextmanager
def _as_run_failure() -> Iterator[None]:
    try:
        yield
    except tf.errors.DeadlineExceededError:
        raise Timeout(f"a run did not end within {TIMEOUT_MS // 1000} s") from None
    except (tf.errors.OpError, ValueError, KeyError, TypeError) as error:
        text = error.message if isinstance(error, tf.errors.OpError) else str(error)
        raise RunFailure(restore_archive_names(_find_cause(text))) from None


def _find_cause(text: str) -> str:
    """TensorFlow wraps it in the Python stack that imported the node."""
    text = text.partition("Original stack trace")[0]
    text = re.sub(r"Detected at node .*?\nNode: '.*?'\n", "", text, flags=re.S)
    if match := re.search(r"([^\n]*\S)\s*\[\[.*?\{\{node ([^}]+)\}\}", text):
        return f"node '{match[2]}': {re.sub(r'^[(]0[)] [A-Z_]+: ', '', match[1].strip())}"
    if match := re.search(r"(.*) for '\{\{node (?:model/)?([^}]+)\}\}", text):
        return f"node '{match[2]}': {match[1]}"
    lines = [line for line in text.splitlines() if line.strip() and "execution error" not in line]
    return lines[0].strip() if lines else "it gave no reason"


def _read_graph(model: Model) -> Any:
    """Reads the file anew, so that a fault in tfgopt's import cannot hide on both sides."""
    model.check_rereadable("verifying")
    path, kind, index = model.files.path, model.graph.kind, model.graph.meta_graph_index
    path = find_saved_model_file(path) or path
    proto = {"SavedModel": SavedModel, "MetaGraphDef": tf.MetaGraphDef}.get(kind, tf.GraphDef)()
    data = to_bytes(path)
    try:
        proto.ParseFromString(data)
    except message.DecodeError:
        proto.Clear()
    if (kind == "SavedModel" and not proto.meta_graphs) or not proto.ListFields():
        try:
            text_format.Parse(data.decode("utf-8-sig"), proto)
        except text_format.ParseError, UnicodeError:  # MLIR, which only tfgopt reads.
            return tf.GraphDef.FromString(model.graph.to_bytes())
    return getattr(proto.meta_graphs[index] if kind == "SavedModel" else proto, "graph_def", proto)


class ReferenceModel:
    """`model` must be as it was loaded from its files. `name` stands for it in messages."""

    def __init__(self, model: Model, name: str) -> None:
        self.model, self.name = model, name
        self.graph = _read_graph(model)
        self.nodes = {node.name: node for node in self.graph.node}
        meta_graph = model.meta_graph
        self.meta = meta_graph.proto if meta_graph else schema.new("MetaGraphDef")

        # The tensors that a loader feeds with the paths of the model's own files.
        self.paths: dict[str, str] = {}
        if meta_graph and meta_graph.directory:
            meta_graph.check_assets()  # Refuses one outside the model.
            for asset in fields.find_assets(self.meta, name):
                path = os.path.join(meta_graph.directory, "assets", asset.filename)
                self.paths[tensor_name(asset.tensor_info.name)] = path
        self.prefix = meta_graph.prefix if meta_graph else None
        self.restore_op = ""
        saver = self.meta.saver_def
        restore_op = node_name(saver.restore_op_name or "save/restore_all")
        if self.prefix and restore_op in self.nodes:
            self.restore_op = restore_op
            self.paths[tensor_name(saver.filename_tensor_name or "save/Const")] = self.prefix

    def has(self, tensor: str) -> bool:
        return node_name(tensor) in self.nodes

    def find_noted_shape(self, tensor: str) -> Shape:
        """Its `_output_shapes`, which a session holds a fed value to."""
        name, _, index = tensor.partition(":")
        noted = self.nodes[name].attr.get("_output_shapes")
        shapes = noted.list.shape[int(index) :] if noted else []
        shape = tf.TensorShape(shapes[0] if shapes else None)
        return shape.as_list() if shape else None

    def find_initializers(self, needed: Collection[str]) -> list[str]:
        """The nodes that a user would run once, for the nodes `needed` to work."""
        if self.model.is_saved_model:
            return [*filter(None, [fields.find_init_op(self.meta)])]
        local = fields.find_variables(self.meta, fields.LOCAL_VARIABLES, self.name)
        return [
            *(node_name(v.initializer_name) for v in local if node_name(v.variable_name) in needed),
            *(
                node.name
                for node in self.graph.node
                if node.op.startswith(("InitializeTable", "LookupTableImport"))
                and node_name(node.input[0]) in needed
                and node.name not in needed
                and not self.nodes[node_name(node.input[0])].op.startswith("Mutable")
            ),
        ]


class SubgraphRunner:
    """The part of a model that gives `fetches` from `feeds`. A fetch `^x` is a node to run."""

    def __init__(
        self,
        reference_model: ReferenceModel,
        feeds: Mapping[str, Spec],
        fetches: list[str],
        allow_unsafe: bool,
    ) -> None:
        self.reference_model, self.fetches = reference_model, fetches
        self.cuts = {
            tensor: spec.dtype
            for tensor, spec in feeds.items()
            if not spec.optional and reference_model.nodes[node_name(tensor)].op != "Placeholder"
        }
        needed = set(subgraph.find_fan_in(reference_model.nodes, fetches, self.cuts))
        edges = {tensor_name(edge) for name in needed for edge in reference_model.nodes[name].input}
        edges.update(fetches)
        self.feeds = {t for t in feeds if t in edges or node_name(t) in needed}
        self.cuts = {tensor: dtype for tensor, dtype in self.cuts.items() if tensor in self.feeds}

        self.set_up = [
            *filter(None, [reference_model.restore_op]),
            *reference_model.find_initializers(needed),
        ]
        self.graph = subgraph.extract(reference_model.graph, fetches + self.set_up, self.cuts)
        kept = {node.name for node in self.graph.node}
        self.paths = {t: path for t, path in reference_model.paths.items() if node_name(t) in kept}
        if not allow_unsafe and (
            unsafe_ops := list(safety.find_unsafe_ops(self.graph, self.paths))
        ):
            raise InputError(
                f"{reference_model.name}: is not run, because {format_names(unsafe_ops)}. "
                "Leave such nodes out with --inputs and --outputs. "
                "If you trust it, give --allow-unsafe-ops"
            )

        self.unseeded = []
        self._random_op_counts: Counter[tuple[str, int, int]] = Counter()
        for node in subgraph.all_nodes(self.graph):
            node.device = ""
            node.attr.pop("_class", None)
            op_def = op_def_registry.get(node.op)
            if op_def and any(attr.name == "seed2" for attr in op_def.attr):
                seeds = node.attr["seed"].i, node.attr["seed2"].i
                self._random_op_counts[(node.op, *seeds)] += 1
                if not any(seeds):
                    self.unseeded.append(node)

    def _runs_random_ops_once(self) -> bool:
        """In a function or loop, what an op draws depends on the order of the calls."""
        inner = {node.op for f in self.graph.library.function for node in f.node_def}
        has_loop = any(node.op.endswith("NextIteration") for node in self.graph.node)
        return not has_loop and all(op not in inner for op, _, _ in self._random_op_counts)

    def has_same_random_ops(self, other: SubgraphRunner) -> bool:
        """Whether both get the same random numbers, so that those excuse no difference."""
        same = self._random_op_counts == other._random_op_counts
        return same and self._runs_random_ops_once() and other._runs_random_ops_once()

    def find_input_dtype(self, tensor: str) -> str | None:
        """None unless this needs the tensor, and it is an input of the model."""
        node = self.reference_model.nodes[node_name(tensor)] if tensor in self.feeds else None
        if node is None or not node.op.startswith("Placeholder"):
            return None
        return str(tf.as_dtype(node.attr["dtype"].type).name)

    def _rename(self, tensor: str) -> str:
        return f"{subgraph.make_placeholder(tensor)}:0" if tensor in self.cuts else tensor

    def _restore_by_name(self, session: Any) -> None:
        """What the saver does that TensorFlow adds to a graph that has none."""
        reader = tf.train.load_checkpoint(self.reference_model.prefix)
        for op in session.graph.get_operations():
            if op.type in ("Variable", "VariableV2", "VarHandleOp") and reader.has_tensor(op.name):
                value = tf.placeholder(op.get_attr("dtype"))
                if op.type == "VarHandleOp":
                    assign = tf.raw_ops.AssignVariableOp(resource=op.outputs[0], value=value)
                else:
                    assign = tf.raw_ops.Assign(ref=op.outputs[0], value=value, validate_shape=False)
                session.run(assign, {value: reader.get_tensor(op.name)})

    @contextmanager
    def start(self, random_seed: int = 1) -> Iterator[Any]:
        """Gives a session with Grappler off, whose random ops draw the same on each start."""
        for node in self.unseeded:
            node.attr["seed"].i = node.attr["seed2"].i = random_seed
        config = tf.ConfigProto(device_count={"GPU": 0}, operation_timeout_in_ms=TIMEOUT_MS)
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
        # One op at a time, so that unordered effects happen in the same order on each run.
        config.session_inter_op_thread_pool.add(num_threads=1)
        for node in subgraph.all_nodes(self.graph):
            # These run Grappler by an attribute of their own.
            if node.op in ("PartitionedCall", "StatefulPartitionedCall"):
                node.attr.pop("config", None)
                node.attr["config_proto"].s = config.SerializeToString()
        with tf.Graph().as_default(), tf.Session(config=config) as session:
            with _as_run_failure():
                tf.import_graph_def(self.graph, name="")
                if self.reference_model.prefix and not self.reference_model.restore_op:
                    self._restore_by_name(session)
                for name in self.set_up:
                    session.run(session.graph.get_operation_by_name(name), self.paths)
            yield session

    def check_shapes(self, values: Mapping[str, Array]) -> None:
        """Some kernels abort the process on a wrong rank, which shape inference only refuses."""
        with tf.Graph().as_default(), _as_run_failure():
            shaped = {
                self._rename(tensor): tf.placeholder(tf.as_dtype(value.dtype), value.shape)
                for tensor, value in values.items()
                if tensor in self.feeds
            }
            tf.import_graph_def(self.graph, input_map=shaped, name="model")

    def run(self, session: Any, values: Mapping[str, Array]) -> list[Array | None]:
        """Runs the nodes among the fetches one by one, and then fetches the tensors."""
        feeds = {self._rename(t): value for t, value in values.items() if t in self.feeds}
        with _as_run_failure():
            for node in (fetch[1:] for fetch in self.fetches if fetch.startswith("^")):
                session.run(session.graph.get_operation_by_name(node), {**feeds, **self.paths})
            tensors = [self._rename(fetch) for fetch in self.fetches if not fetch.startswith("^")]
            results = iter(session.run(tensors, {**feeds, **self.paths}))
        return [None if f.startswith("^") else _to_array(next(results)) for f in self.fetches]


def _to_array(result: object) -> Array:
    # NumPy's own string type would drop trailing zero bytes.
    return np.asarray(result, dtype=object if isinstance(result, bytes) else None)
