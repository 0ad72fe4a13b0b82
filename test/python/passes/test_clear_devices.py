import tensorflow.compat.v1 as tf
import tfgopt
from graphs import all_nodes, assert_same_results, build


def test_graph_and_functions_lose_their_placement():
    def branch(x):
        with tf.device("/GPU:3"):
            return tf.exp(x)

    def model():
        with tf.device("/GPU:1"):
            x = tf.placeholder(tf.float32, [], "x")
        with tf.colocate_with(x):
            tf.negative(tf.cond(x > 0, lambda: branch(x), lambda: x), "y")

    def placed(graph):
        return {n.op for n in all_nodes(graph) if n.device or "_class" in n.attr}

    before = build(model, v1_control_flow=False)
    assert {"Exp", "Neg"} <= placed(tfgopt.optimize(before, outputs=["y"]))
    after = tfgopt.optimize(before, outputs=["y"], clear_devices=True)
    assert not placed(after)
    assert_same_results(before, after, ["y:0"], {"x:0": 1})
