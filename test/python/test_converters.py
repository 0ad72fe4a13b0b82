"""A TF1 LSTM that converters refuse, and accept once it is optimized."""

import cv2
import numpy as np
import onnxruntime
import pytest
import tensorflow.compat.v1 as tf
import tf2onnx
import tfgopt
from graphs import build, count_ops, run
from tensorflow.lite.python.convert_phase import ConverterError
from values import assert_same_tensors

STEPS, FEATURES, UNITS = 5, 3, 4
BATCHES = pytest.mark.parametrize("batch", [2, None], ids=["static_batch", "dynamic_batch"])
LAYERS = pytest.mark.parametrize(("layers", "ragged"), [(1, False), (2, False), (2, True)])


class LSTMCell:
    """What dynamic_rnn needs of a cell. TensorFlow's own are missing under Keras 3."""

    state_size = (UNITS, UNITS)
    output_size = UNITS

    def __init__(self, width):
        random = np.random.default_rng(width)
        self.kernel = tf.constant(random.normal(size=[width + UNITS, 4 * UNITS]), tf.float32)
        self.bias = tf.constant(random.normal(size=[4 * UNITS]), tf.float32)

    def zero_state(self, batch, dtype):
        return tuple(tf.zeros([batch, size], dtype) for size in self.state_size)

    def __call__(self, x, state):
        memory, h = state
        gates = tf.nn.bias_add(tf.matmul(tf.concat([x, h], 1), self.kernel), self.bias)
        write, candidate, forget, read = tf.split(gates, 4, axis=1)
        memory = memory * tf.sigmoid(forget + 1.0) + tf.sigmoid(write) * tf.tanh(candidate)
        h = tf.tanh(memory) * tf.sigmoid(read)
        return h, (memory, h)


def lstm(batch, layers, ragged=False):
    # Functions are named after their loops, and a process holds only one of each name.
    scope = f"rnn_{batch}_{layers}_{ragged}"

    def model():
        x = tf.placeholder(tf.float32, [batch, STEPS, FEATURES], name="x")
        # They depend on the input, and all end before the last step.
        lengths = tf.cast(x[:, 0, 0] > 0, tf.int32) + 2 if ragged else None
        for _ in range(layers):
            x, _ = tf.nn.dynamic_rnn(
                LSTMCell(x.shape[-1]), x, lengths, dtype=tf.float32, scope=scope
            )
        tf.identity(x, name="y")

    return build(model)


def optimize(graph, **options):
    optimized = tfgopt.optimize(graph, inputs=["x"], outputs=["y"], **options)
    assert not any(op.startswith("TensorArray") for op in count_ops(optimized))
    return optimized


def assert_agrees(infer, graph, batch):
    for size in [batch] if batch else [1, 3]:
        x = np.random.default_rng(size).normal(size=[size, STEPS, FEATURES]).astype(np.float32)
        assert_same_tensors([infer(x)], run(graph, ["y:0"], {"x:0": x}), rtol=1e-7, atol=1e-5)


def to_tflite(graph, directory):
    path = directory / "graph.pb"
    path.write_bytes(graph.SerializeToString())
    converter = tf.lite.TFLiteConverter.from_frozen_graph(str(path), ["x"], ["y"])
    converter.target_spec.supported_ops = {tf.lite.OpsSet.TFLITE_BUILTINS}
    return converter.convert()


@BATCHES
def test_tflite_refuses_the_original(batch, tmp_path):
    with pytest.raises(ConverterError, match="TensorArray"):
        to_tflite(lstm(batch, layers=1), tmp_path)


@BATCHES
@LAYERS
@pytest.mark.filterwarnings("ignore:(?s).*tf.lite.Interpreter is deprecated")
def test_tflite_runs_the_optimized_graph(batch, layers, ragged, tmp_path):
    graph = lstm(batch, layers, ragged)
    interpreter = tf.lite.Interpreter(model_content=to_tflite(optimize(graph), tmp_path))
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()

    def infer(x):
        interpreter.resize_tensor_input(source["index"], x.shape, strict=True)
        interpreter.allocate_tensors()
        interpreter.set_tensor(source["index"], x)
        interpreter.invoke()
        return interpreter.get_tensor(result["index"])

    assert_agrees(infer, graph, batch)


def assert_onnx_agrees(model, graph, batch):
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    (source,) = session.get_inputs()
    assert_agrees(lambda x: session.run(None, {source.name: x})[0], graph, batch)


@BATCHES
@LAYERS
def test_tf2onnx_converts_the_optimized_graph_as_a_function(batch, layers, ragged):
    graph = lstm(batch, layers, ragged)
    optimized = optimize(graph)
    function = tf.function(lambda x: tf.import_graph_def(optimized, {"x:0": x}, ["y:0"]))
    signature = [tf.TensorSpec([batch, STEPS, FEATURES])]
    model, _ = tf2onnx.convert.from_function(function, signature)
    assert_onnx_agrees(model, graph, batch)


@BATCHES
@LAYERS
def test_tf2onnx_converts_a_graph_without_lowering_marks(batch, layers, ragged):
    graph = lstm(batch, layers, ragged)
    model, _ = tf2onnx.convert.from_graph_def(
        optimize(graph, skip=["lowering-marks"]), input_names=["x:0"], output_names=["y:0"]
    )
    assert_onnx_agrees(model, graph, batch)


def test_lowering_marks_stay_beside_an_effect():
    def model():
        counter = tf.Variable(0, use_resource=True)
        tf.identity(tf.while_loop(lambda i: i < 3, lambda _: counter.assign_add(1), [0]), name="y")

    optimized = tfgopt.optimize(build(model), outputs=["y"], skip=["lowering-marks"])
    (loop,) = (node for node in optimized.node if node.op == "While")
    assert "_lower_using_switch_merge" in loop.attr


def test_tf2onnx_runs_a_counted_loop_as_often_as_tensorflow():
    def model():
        x = tf.placeholder(tf.float32, [2, STEPS, FEATURES], name="x")
        _, y = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y + x), (0, x))
        tf.identity(y, name="y")

    graph = build(model)
    converted, _ = tf2onnx.convert.from_graph_def(
        optimize(graph, skip=["lowering-marks"]), input_names=["x:0"], output_names=["y:0"]
    )
    assert_onnx_agrees(converted, graph, batch=2)


def convolve(x, channels):
    kernel = np.random.default_rng(0).normal(size=[3, 3, x.shape[-1], channels])
    return tf.nn.conv2d(x, kernel.astype(np.float32), strides=1, padding="SAME")


def prelu(x):
    alpha = np.linspace(0.1, 0.9, x.shape[-1], dtype=np.float32)
    return tf.raw_ops.Add(x=tf.nn.relu(x), y=tf.constant(alpha) * (x - tf.abs(x)) * 0.5)


def fresh_batch_norm(x):
    ones, halves = (np.full(x.shape[-1], value, np.float32) for value in (1, 0.5))
    return tf.nn.fused_batch_norm(tf.nn.relu(x), halves, halves, halves, ones, is_training=False)[0]


@pytest.mark.parametrize("channels", [16, 300])
@pytest.mark.parametrize("layer", [lambda x: x + 0.25, prelu, fresh_batch_norm])
def test_opencv_runs_the_optimized_graph(layer, channels):
    def model():
        x = tf.placeholder(tf.float32, [1, 4, 4, 3], name="x")
        tf.nn.relu(convolve(layer(convolve(x, channels)), 2), name="y")

    graph = build(model)
    data = optimize(graph).SerializeToString()
    net = cv2.dnn.readNetFromTensorflow(np.frombuffer(data, np.uint8))
    x = np.random.default_rng(1).normal(size=[1, 4, 4, 3]).astype(np.float32)
    net.setInput(x.transpose(0, 3, 1, 2).copy())
    expected = run(graph, "y:0", {"x:0": x})
    actual = net.forward().transpose(0, 2, 3, 1)
    np.testing.assert_allclose(actual, expected, atol=1e-5 * expected.max())
