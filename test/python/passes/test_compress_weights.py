import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, count_ops, graph_of, nodes_by_name, run

from .rule_cases import check, in_loop, sample, table

KINDS = pytest.mark.parametrize(("weights", "tolerance"), [("float16", 2e-3), ("int8", 3e-2)])
# As a folded batch norm leaves them.
UNEVEN = np.float32(10.0 ** np.linspace(-2, 2, 32))


@KINDS
@table(
    dense=(lambda x: x @ (sample(64, 32) * UNEVEN), sample(9, 64)),
    transposed=(
        lambda x: tf.matmul(x, sample(32, 64) * UNEVEN[:, None], transpose_b=True),
        sample(9, 64),
    ),
    conv=(lambda x: tf.nn.conv2d(x, sample(3, 3, 4, 32) * UNEVEN, 1, "SAME"), sample(1, 5, 5, 4)),
    depthwise=(
        lambda x: tf.nn.depthwise_conv2d(
            x, sample(8, 8, 16, 2) * UNEVEN.reshape(16, 2), [1] * 4, "SAME"
        ),
        sample(1, 6, 6, 16),
    ),
    embedding=(
        lambda i: tf.transpose(tf.gather(sample(32, 64) * UNEVEN[:, None], i)),
        np.arange(32),
    ),
)
def test_each_channel_keeps_its_precision_in_a_smaller_file(case, weights, tolerance):
    model, x = case
    before = graph_of(model, x.shape, x.dtype)
    after = tfgopt.optimize(before, weights=weights)
    assert after.ByteSize() < before.ByteSize() * {"float16": 0.6, "int8": 0.4}[weights]
    expected, actual = (run(graph, "y:0", {"x:0": x}).reshape(-1, 32) for graph in (before, after))
    assert (np.abs(actual - expected).max(axis=0) < tolerance * np.abs(expected).max(axis=0)).all()


@KINDS
@pytest.mark.parametrize("form", ["functional", "v1"])
def test_weights_in_a_loop(weights, tolerance, form):
    model = in_loop(lambda x: x @ sample(32, 32))
    options = {"weights": weights, "control_flow": form, "tolerance": tolerance}
    check(model, sample(2, 32), {"Cast": 1}, **options)


@KINDS
def test_a_fetched_constant_keeps_its_name_and_zero_channels_stay_zero(weights, tolerance):
    kernel = sample(32, 32) * (np.arange(32, dtype="f") % 2)
    after = tfgopt.optimize(build(lambda: tf.constant(kernel, name="w")), weights=weights)
    stored = run(after, "w:0")
    np.testing.assert_allclose(stored, kernel, atol=tolerance, strict=True)
    assert count_ops(after)["Cast"] == 1 and not stored[:, ::2].any()


@KINDS
@table(
    rows=(lambda i: tf.gather(sample(64, 32), i), np.int32([[3, 63], [0, 3]])),
    scalar=(lambda i: tf.gather(sample(64, 32), i), np.int64(5)),
    columns=(lambda i: tf.gather(sample(64, 32), i, axis=-1), np.int32([[3, 31]])),
    middle=(lambda i: tf.gather(sample(8, 16, 8), i, axis=1), np.int32([[3, 15]])),
    batched=(lambda i: tf.gather(sample(2, 64, 8), i, batch_dims=1), np.int32([[3, 9], [63, 0]])),
    nd=(lambda i: tf.gather_nd(sample(8, 16, 8), i), np.int32([[3, 15], [7, 0]])),
    twice=(lambda i: tf.gather(w := tf.constant(sample(64, 32)), i) + tf.gather(w, i + 1), [3]),
)
def test_a_lookup_expands_only_its_result(case, weights, tolerance):
    model, indices = case
    after = check(model, np.asarray(indices), {}, weights=weights, tolerance=tolerance)
    nodes = nodes_by_name(after)
    sources = [nodes[node.input[0]].op for node in after.node if node.op == "Cast"]
    assert sources and all(op.startswith("Gather") for op in sources)


@KINDS
def test_a_table_that_is_also_multiplied_is_stored_once(weights, tolerance):
    def model(indices):
        embedding = tf.constant(sample(64, 32))
        return tf.matmul(tf.gather(embedding, indices), embedding, transpose_b=True)

    after = check(model, np.int32([3, 63]), {"Cast": 2}, weights=weights, tolerance=tolerance)
    assert after.ByteSize() < 0.75 * sample(64, 32).nbytes


@KINDS
def test_a_fetched_table_keeps_its_name(weights, tolerance):
    def model(indices):
        embedding = tf.constant(sample(64, 32))
        return embedding, tf.gather(embedding, indices)

    check(model, np.int32([3]), {"Cast": 1}, weights=weights, tolerance=tolerance)


@KINDS
def test_a_table_that_is_looked_up_through_a_call_stays(weights, tolerance):
    look_up = tf.function(tf.gather, experimental_attributes={"_noinline": True}, autograph=False)
    check(
        lambda i: look_up(tf.constant(sample(64, 32)), i),
        np.int32([3]),
        {"Cast": 0},
        weights=weights,
    )


def test_scales_are_not_compressed_again():
    before = build(
        lambda: tf.nn.depthwise_conv2d(
            tf.placeholder(tf.float32, [1, 3, 3, 1024]), sample(3, 3, 1024, 1), [1] * 4, "SAME"
        )
    )
    once = tfgopt.optimize(before, weights="int8")
    assert count_ops(once)["Cast"] == 1
    assert tfgopt.run_transform_on_graph(once, "tfg-compress-weights{type=int8}") == once


def test_weights_stay_unless_asked_for():
    check(lambda x: x @ sample(64, 32), sample(2, 64), "MatMul")
    with pytest.raises(ValueError, match="not one of"):
        tfgopt.optimize(b"", weights="int4")
