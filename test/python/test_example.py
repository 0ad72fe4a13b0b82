import runpy

import numpy as np
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, ROOT
from formats import load
from graphs import assert_same_results, build, nodes_by_name, run


def run_example(name):
    return runpy.run_path(str(ROOT / "examples" / name))


def test_the_model_is_what_the_script_writes():
    assert load(EXAMPLE) == run_example("make_classifier.py")["build"]()


def test_optimizing_it_keeps_the_scores():
    graph = load(EXAMPLE)
    small = tfgopt.optimize(graph, outputs=["scores"])
    assert not {"loss", "labels", "conv/kernel/read"} & nodes_by_name(small).keys()
    feeds = {"image:0": np.random.default_rng(0).uniform(0, 255, (2, 8, 8, 3))}
    assert_same_results(graph, small, ["scores:0"], feeds, tolerance=1e-5)


def test_the_graph_that_is_built_from_nothing_classifies():
    example = run_example("build_graph.py")
    (w1, b1), (w2, b2) = layers = example["make_layer"](64, 32), example["make_layer"](32, 10)
    images = np.random.default_rng(0).normal(0, 0.1, (3, 8, 8))
    scores = run(
        tf.GraphDef.FromString(example["build"](*layers)), "scores:0", {"images:0": images}
    )
    exps = np.exp(np.maximum(images.reshape(3, 64) @ w1 + b1, 0) @ w2 + b2)
    np.testing.assert_allclose(scores, exps / exps.sum(1, keepdims=True), atol=1e-5)


def test_the_rule_fuses_swish(register):
    def swish():
        x = tf.placeholder(tf.float32, name="x")
        tf.realdiv(x, tf.exp(-x) + 1, "y")

    run_example("swish_rule.py")
    fused = tfgopt.optimize(build(swish), passes="fuse-swish")
    assert [node.op for node in fused.node] == ["Placeholder", "Sigmoid", "Mul"]
    feeds = {"x:0": [-np.inf, -100, -1, 0, 2, 100, np.inf, np.nan]}
    assert_same_results(build(swish), fused, ["y:0"], feeds, tolerance=1e-6)


def test_the_pass_prunes_small_weights(register):
    run_example("prune_weights_pass.py")
    graph = build(lambda: tf.add(tf.constant([[0.5, -0.01], [0.09, -3]]), [0.01, 0], "y"))
    pruned = tfgopt.run_transform_on_graph(graph, "prune-weights{below=0.1}")
    np.testing.assert_allclose(run(pruned, "y:0"), [[0.51, 0], [0.01, -3]])
