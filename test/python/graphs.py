"""Builds graphs, and runs them in TensorFlow with Grappler off."""

from collections import Counter
from contextlib import contextmanager

import tensorflow.compat.v1 as tf
import tfgopt
from values import assert_same_tensors

tf.logging.set_verbosity(tf.logging.ERROR)


@contextmanager
def control_flow_version(v1):
    was_v2 = tf.control_flow_v2_enabled()
    (tf.disable_control_flow_v2 if v1 else tf.enable_control_flow_v2)()
    try:
        yield
    finally:
        (tf.enable_control_flow_v2 if was_v2 else tf.disable_control_flow_v2)()


def build(fn, v1_control_flow=True):
    """The GraphDef of the nodes that `fn` makes."""
    with control_flow_version(v1_control_flow), tf.Graph().as_default() as graph:
        fn()
    return graph.as_graph_def()


def graph_of(model, shape=(None, 4), dtype=tf.float32):
    """The GraphDef of `y = model(x)`."""
    return build(lambda: tf.identity(model(tf.placeholder(dtype, shape, "x")), name="y"))


def with_config_in_calls(graph_def, config):
    """A PartitionedCall runs Grappler by its own attribute, whatever the session's config says."""
    if not graph_def.library.function:
        return graph_def
    copy = tf.GraphDef()
    copy.CopyFrom(graph_def)
    for body in [copy.node, *(function.node_def for function in copy.library.function)]:
        for node in body:
            if node.op.endswith("PartitionedCall"):
                node.attr.pop("config", None)
                node.attr["config_proto"].s = config.SerializeToString()
    return copy


def session(graph_def, seconds=60):
    config = tf.ConfigProto(
        allow_soft_placement=True, inter_op_parallelism_threads=1, intra_op_parallelism_threads=1
    )
    config.operation_timeout_in_ms = int(seconds * 1000)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(with_config_in_calls(graph_def, config), name="")
    return tf.Session(graph=graph, config=config)


def run(graph_def, fetches, feeds=None, init=None):
    with session(graph_def) as running:
        if init:
            running.run(init)
        return running.run(fetches, feeds)


def assert_same_results(before, after, fetches, feeds=None, init=None, tolerance=0):
    """Checks dtypes, shapes and values. `tolerance` is a share of the largest finite value."""
    expected, actual = (run(graph, fetches, feeds, init) for graph in (before, after))
    assert_same_tensors(actual, expected, tolerance=tolerance)


def run_pass(graph_def, pipeline, fetches, feeds=()):
    """Runs `pipeline` alone, between lifting and lowering."""
    options = f"fetches={','.join(fetches)}" + (f" feeds={','.join(feeds)}" if feeds else "")
    passes = [f"tfg-lift-graph-to-func{{{options}}}", pipeline, "tfg-lower-func-to-graph"]
    return tfgopt.run_transform_on_graph(graph_def, passes)


def all_nodes(graph_def):
    """Those in functions too."""
    return [*graph_def.node, *(n for f in graph_def.library.function for n in f.node_def)]


def count_ops(graph_def):
    return Counter(node.op for node in all_nodes(graph_def))


def nodes_by_name(graph_def):
    return {node.name: node for node in graph_def.node}
