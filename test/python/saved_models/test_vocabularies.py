"""The public SavedModels that read files, which the checker of the corpus does not run."""

import shutil

import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from graphs import all_nodes
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from .exports import DEFAULT
from .loaders import assert_close, optimize, run_in_v1_loader, run_in_v2_loader

# The first two are in one vocabulary each.
WORDS = [b"Credit Card", b"Taxi Affiliation Services", b"unheard of"]
ROWS = {"indices": np.array([[0, 0], [1, 0], [2, 0]]), "dense_shape": np.array([3, 1])}


def column(dtype):
    return np.array(
        WORDS if dtype == "string" else [1, 2, 5], object if dtype == "string" else dtype
    )


def taxi_features(corpus):
    """A sparse feature's dtype, by its name."""
    (signature,) = tfgopt.load(corpus / "tfx/taxi_transform_tf1").signatures.values()
    return {name: spec.dtype for name, spec in signature.inputs.items()}


def as_examples(features):
    examples = [tf.train.Example() for _ in WORDS]
    for name, dtype in features.items():
        kind = {"string": "bytes_list", "int64": "int64_list", "float32": "float_list"}[dtype]
        for example, value in zip(examples, column(dtype).tolist(), strict=True):
            getattr(example.features.feature[name], kind).value.append(value)
    return np.array([example.SerializeToString() for example in examples], object)


def make_calls(name, corpus):
    signatures = tfgopt.load(corpus / name).signatures
    if name.endswith("Module"):
        words = np.array([b"baz", b"foo", b"other"], object)
        return [(DEFAULT, dict.fromkeys(signatures[DEFAULT].inputs, words))]
    features = taxi_features(corpus)
    if name.endswith("estimator"):
        return [
            (key, dict.fromkeys(s.inputs, as_examples(features))) for key, s in signatures.items()
        ]
    if name.endswith("tf1"):
        values = {
            f: tf.compat.v1.SparseTensorValue(values=column(t), **ROWS) for f, t in features.items()
        }
        return [("transform_signature", values)]
    parts = {(None, 2): ROWS["indices"], (2,): ROWS["dense_shape"]}
    inputs = signatures[DEFAULT].inputs
    return [(DEFAULT, {key: parts.get(s.shape, column(s.dtype)) for key, s in inputs.items()})]


def flatten_sparse(inputs):
    """`tf.saved_model.load` takes the parts of a TF1 signature's sparse tensor one by one."""
    flat = {}
    for key, value in inputs.items():
        parts = value._asdict() if isinstance(value, tuple) else {"": value}
        flat.update({f"{key}_{part}" if part else key: array for part, array in parts.items()})
    return flat


def make_runnable(model):
    """TensorFlow 2.21 has no kernel for BoostedTreesBucketize, so a function takes its place."""
    spec = tf.TensorSpec([None])
    stand_in = tf.function(lambda x, bounds: tf.searchsorted(bounds, x)).get_concrete_function(
        spec, spec
    )
    call = tf.compat.v1.NodeDef(op="PartitionedCall")
    call.attr["f"].func.name = stand_in.name
    call.attr["Tin"].list.type.extend([tf.float32.as_datatype_enum] * 2)
    call.attr["Tout"].list.type.append(tf.int32.as_datatype_enum)

    proto = parse_saved_model(str(model))
    graph = proto.meta_graphs[0].graph_def
    for node in all_nodes(graph):
        node.input[:] = [name.replace(":buckets:", ":output:") for name in node.input]
        if node.op == "BoostedTreesBucketize":
            node.ClearField("attr")
            node.MergeFrom(call)
    graph.library.function.append(stand_in.function_def)
    (model / "saved_model.pb").write_bytes(proto.SerializeToString())


@pytest.mark.parametrize("options", [[], ["--keep-variables"]])
@pytest.mark.parametrize(
    "name",
    [
        "tensorflow/saved_model/AssetModule",
        "tensorflow/saved_model/StaticHashTableModule",
        "tfx/taxi_estimator",
        "tfx/taxi_transform_tf1",
        "tfx/taxi_transform_tf2",
    ],
)
def test_same_results(name, options, shared, tmp_path):
    source, result = shutil.copytree(shared / "corpus" / name, tmp_path / "in"), tmp_path / "out"
    calls, tags = make_calls(name, shared / "corpus"), list(tfgopt.load(source).tags)
    optimize(source, result, *options)
    make_runnable(source)
    make_runnable(result)
    flat = [(key, flatten_sparse(inputs)) for key, inputs in calls]
    expected = run_in_v2_loader(source, flat, tags)
    assert_close(run_in_v2_loader(result, flat, tags), expected)
    # That model has no init op until it is frozen, and the TF1 loader adds none.
    if not (name.endswith("tf1") and options):
        assert_close(run_in_v1_loader(result, calls, tags), expected)

    # The results do come from the copied files.
    for asset in (result / "assets").iterdir():
        asset.write_text(
            "".join(reversed(asset.read_text().splitlines(keepends=True))).title() + "!\n"
        )
    with pytest.raises((AssertionError, tf.errors.OpError)):
        assert_close(run_in_v2_loader(result, flat, tags), expected)
