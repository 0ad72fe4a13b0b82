"""The graph inside a MetaGraph or a SavedModel."""

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from formats import assert_same_graph, convert, load, parse, save
from graphs import count_ops, nodes_by_name
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel


@pytest.fixture(scope="module")
def meta_graph():
    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [2], name="x")
        y = tf.multiply(x, tf.Variable([1.0, 2.0], name="v"), name="y")
        tf.square(y, name="unused")
        meta = tf.train.Saver().export_meta_graph()
        signature = tf.saved_model.predict_signature_def({"x": x}, {"y": y})
    meta.signature_def["serving_default"].CopyFrom(signature)
    meta.meta_info_def.tags.append("serve")
    return meta


def saved_model(*meta_graphs):
    return SavedModel(saved_model_schema_version=1, meta_graphs=meta_graphs)


@pytest.mark.parametrize("suffix", ["pb", "pbtxt"])
@pytest.mark.parametrize("kind", ["graph", "meta_graph", "saved_model"])
def test_the_kind_is_known_by_content(kind, suffix, meta_graph, tmp_path):
    graph = meta_graph.graph_def
    message = {"graph": graph, "meta_graph": meta_graph, "saved_model": saved_model(meta_graph)}
    misnamed = save(message[kind], tmp_path / f"in.{suffix}").rename(tmp_path / "in.mlir")
    assert_same_graph(load(convert(misnamed, tmp_path / "out.pb")), graph)


@pytest.mark.parametrize("suffix", ["pb", "pbtxt"])
def test_a_directory_means_its_saved_model(suffix, meta_graph, tmp_path):
    (tmp_path / "model").mkdir()
    save(saved_model(meta_graph), tmp_path / "model" / f"saved_model.{suffix}")
    assert_same_graph(load(convert(tmp_path / "model", tmp_path / "out.pb")), meta_graph.graph_def)


def test_optimize_follows_the_signature_and_leaves_variables(meta_graph):
    result = tfgopt.optimize(meta_graph)
    names = nodes_by_name(result)
    assert "y" in names and "unused" not in names
    assert names["v"] == nodes_by_name(meta_graph.graph_def)["v"]
    assert "SaveV2" not in count_ops(result)


def test_optimize_prefers_the_serving_graph(meta_graph):
    training = tf.MetaGraphDef(graph_def=parse('node { name: "train" op: "NoOp" }'))
    training.meta_info_def.tags.append("train")
    assert "y" in nodes_by_name(tfgopt.optimize(saved_model(training, meta_graph)))


@pytest.mark.parametrize("kind", ["MetaGraphDef", "SavedModel"])
def test_a_truncated_meta_graph_is_named(kind, meta_graph):
    data = (meta_graph if kind == "MetaGraphDef" else saved_model(meta_graph)).SerializeToString()
    with pytest.raises(tfgopt.InputError, match=f"not a valid {kind}: it is truncated"):
        tfgopt.optimize(data[:-5])


def test_the_op_list_of_a_meta_graph_describes_its_custom_ops(tmp_path):
    meta = tf.MetaGraphDef(graph_def=parse('node { name: "n" op: "Source" }'))
    op = meta.meta_info_def.stripped_op_list.op.add(name="Source")
    op.output_arg.add(name="out", type="DT_INT64")
    text = convert(save(meta, tmp_path / "in.pb"), tmp_path / "out.mlir").read_text()
    assert "-> (tensor<*xi64>)" in text
