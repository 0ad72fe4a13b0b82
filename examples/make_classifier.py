"""Writes classifier.pbtxt, a small image classifier as training leaves it.

./dev python examples/make_classifier.py
"""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf
from google.protobuf import text_format

MODEL = Path(__file__).with_name("classifier.pbtxt")
CHANNELS = 4
CLASSES = 3


def build() -> Any:
    """The GraphDef. `scores` is for inference, and `loss` only for training."""
    # Unlike numpy's newer generators, this one gives the same numbers in every version.
    random = np.random.RandomState(0)

    def weight(name: str, *shape: int, low: float = -1.0) -> Any:
        """A variable after freezing: a constant and the Identity that read it."""
        value = random.uniform(low, 1.0, shape).astype(np.float32)
        return tf.identity(tf.constant(value, name=name), name=f"{name}/read")

    with tf.Graph().as_default() as graph:
        image = tf.placeholder(tf.float32, [None, 8, 8, 3], name="image")
        x = tf.multiply(image, tf.divide(tf.constant(1.0), tf.constant(255.0)), name="scaled")

        with tf.name_scope("conv"):
            x = tf.nn.conv2d(x, weight("kernel", 3, 3, 3, CHANNELS), strides=1, padding="SAME")
            x, _, _ = tf.nn.fused_batch_norm(
                x,
                scale=weight("gamma", CHANNELS),
                offset=weight("beta", CHANNELS),
                mean=weight("mean", CHANNELS),
                variance=weight("variance", CHANNELS, low=0.5),
                is_training=False,
            )
            x = tf.reduce_mean(tf.nn.relu(x), axis=[1, 2])

        with tf.name_scope("dense"):
            x = tf.matmul(x, weight("kernel", CHANNELS, CLASSES))
            logits = tf.nn.bias_add(x, weight("bias", CLASSES))
        tf.identity(tf.nn.softmax(logits), name="scores")

        labels = tf.placeholder(tf.float32, [None, CLASSES], name="labels")
        with tf.name_scope("training"):
            errors = -tf.stop_gradient(labels) * tf.nn.log_softmax(logits)
        tf.reduce_mean(errors, axis=[0, 1], name="loss")
    return graph.as_graph_def()


def render() -> str:
    return f"# Written by make_classifier.py.\n{text_format.MessageToString(build())}"


if __name__ == "__main__":
    MODEL.write_text(render())
