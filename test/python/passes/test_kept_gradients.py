"""With `keep_variables`, the gradients of a graph stay as they are."""

import gc

import numpy as np
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, count_ops, session
from tensorflow.python.framework import function

from .rule_cases import in_loop, table


@tf.RegisterGradient("KeptGradientsTriple")
def triple_gradient(_, gradient):
    return 3 * gradient


def override_gradient(w):
    with tf.get_default_graph().gradient_override_map({"Identity": "KeptGradientsTriple"}):
        return tf.identity(w)


@tf.custom_gradient
def clip_gradient(w):
    return w * 1.0, lambda gradient: tf.clip_by_value(gradient, -0.5, 0.5)


def call_with_gradient_function(w):
    @function.Defun(tf.float32, tf.float32)
    def scale_gradient(v, gradient):
        return 5 * gradient

    @function.Defun(tf.float32, grad_func=scale_gradient)
    def compute_sine(v):
        return tf.sin(v)

    return compute_sine(w)


def build_model(model):
    def add_nodes():
        weights = tf.Variable([0.0, 1.3, 6.0], use_resource=True, name="w")
        tf.identity(tf.placeholder(tf.float32, [3], "x") * model(weights.read_value()), "y")
        tf.variables_initializer([weights], "init")

    return build(add_nodes, v1_control_flow=False)


def compute_gradient(graph_def):
    """Returns the gradient of `y` by `w`, or the type of the error that deriving it raises."""
    # Frees the gradient functions of earlier graphs, whose names would clash.
    gc.collect()
    with session(graph_def) as running, running.graph.as_default():
        y, weights = map(running.graph.get_tensor_by_name, ["y:0", "w:0"])
        try:
            [gradient] = tf.gradients(y, weights)
        except LookupError as error:
            return type(error)
        running.run("init")
        return running.run(gradient, {"x:0": [4, 5, 6]})


@table(
    stop_gradient=lambda w: w + tf.stop_gradient(tf.round(w) - w),
    prevent_gradient=lambda w: tf.raw_ops.PreventGradient(input=w),
    override=override_gradient,
    custom_gradient=clip_gradient,
    gradient_function=call_with_gradient_function,
    relu6=lambda w: tf.minimum(tf.nn.relu(w), 6.0),
    lower_bound=lambda w: tf.maximum(tf.square(w), 0.0),
    call=tf.function(lambda w: w * tf.stop_gradient(w), autograph=False),
    conditional=lambda w: tf.cond(w[1] > 0, lambda: w * tf.stop_gradient(w), lambda: -w),
    loop=in_loop(lambda w: w * tf.stop_gradient(w)),
)
def test_the_gradient_is_unchanged(case):
    before = build_model(case)
    after = tfgopt.optimize(before, outputs=["y", "init"], keep_variables=True)
    np.testing.assert_equal(compute_gradient(after), compute_gradient(before))


def test_nodes_that_no_gradient_reaches_are_still_folded():
    before = build_model(lambda w: w * tf.sqrt(tf.cast(tf.size(w) + 1, tf.float32)))
    counts = count_ops(tfgopt.optimize(before, outputs=["y", "init"], keep_variables=True))
    assert not counts["Sqrt"] and not counts["Cast"]
