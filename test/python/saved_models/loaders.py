"""Saves models, optimizes them, and runs them in both of TensorFlow's loaders with Grappler off."""

import contextlib

import tensorflow as tf
from commands import command, snapshot
from graphs import control_flow_version, count_ops, session
from tensorflow.python.saved_model.loader_impl import parse_saved_model
from values import assert_same_tensors

v1 = tf.compat.v1
VARIABLE_OPS = {"Variable", "VariableV2", "VarHandleOp"}


def optimize(source, target, *options):
    """Runs the command, and returns its report."""
    return command("optimize", source, "-o", target, "--json", *options).json


def expect_error(directory, source, target, *options):
    """The message of a command that must fail, and change nothing in `directory`."""
    before = snapshot(directory)
    done = command("optimize", source, "-o", target, *options, status=1)
    assert snapshot(directory) == before
    return done.stderr


def meta_graph_of(path):
    return parse_saved_model(str(path)).meta_graphs[0]


def graph_of(path):
    return (
        meta_graph_of(path).graph_def
        if path.is_dir()
        else v1.GraphDef.FromString(path.read_bytes())
    )


def ops_of(path):
    return count_ops(graph_of(path))


def variables_of(path):
    return sorted(node.name for node in graph_of(path).node if node.op in VARIABLE_OPS)


@contextlib.contextmanager
def v1_session(control_flow_v2=False):
    """A session on a new default graph."""
    with control_flow_version(v1=not control_flow_v2), session(v1.GraphDef()) as running:
        yield running


def save_v1(path, build, control_flow_v2=False, **options):
    """Saves the graph of `build`, which returns the inputs and outputs of its signature."""
    with v1_session(control_flow_v2) as running:
        inputs, outputs = build()
        running.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(str(path))
        signature = v1.saved_model.predict_signature_def(inputs, outputs)
        options = {key: make() for key, make in options.items()}
        builder.add_meta_graph_and_variables(
            running, ["serve"], {"serving_default": signature}, **options
        )
        builder.save()
    return path


def run_in_v1_loader(path, calls, tags=("serve",)):
    """Each call is a signature's key and its inputs. TensorFlow Serving loads in this way."""
    with session(v1.GraphDef()) as running:
        signatures = v1.saved_model.load(running, tags, str(path)).signature_def

        def find(infos):
            return {
                key: v1.saved_model.get_tensor_from_tensor_info(info) for key, info in infos.items()
            }

        results = []
        for key, inputs in calls:
            tensors = find(signatures[key].inputs)
            feeds = {tensors[name]: value for name, value in inputs.items()}
            results.append(running.run(find(signatures[key].outputs), feeds))
        return results


def run_in_v2_loader(path, calls, tags=None):
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    try:
        model = tf.saved_model.load(str(path), tags)
        return [
            model.signatures[key](**{name: tf.constant(value) for name, value in inputs.items()})
            for key, inputs in calls
        ]
    finally:
        tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": False})


def assert_close(actual, expected):
    tf.nest.assert_same_structure(actual, expected)
    flat = (tf.nest.flatten(results, expand_composites=True) for results in (actual, expected))
    arrays = ([x.numpy() if tf.is_tensor(x) else x for x in results] for results in flat)
    assert_same_tensors(*arrays, tolerance=1e-4)


def assert_same_in_both_loaders(before, after, calls, **options):
    for run in (run_in_v1_loader, run_in_v2_loader):
        assert_close(run(after, calls, **options), run(before, calls, **options))
