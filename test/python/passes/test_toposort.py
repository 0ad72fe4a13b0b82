import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build


def test_only_back_edges_point_forward():
    before = build(lambda: tf.identity(tf.while_loop(lambda i: i < 3, lambda i: i + 1, [0]), "y"))
    before.node.reverse()
    after = tfgopt.run_transform_on_graph(before, "tfg-toposort")

    index = {node.name: i for i, node in enumerate(after.node)}
    forward = [
        (node.name, source)
        for node in after.node
        for source in node.input
        if index[source.lstrip("^").partition(":")[0]] > index[node.name]
    ]
    assert forward == [("while/Merge", "while/NextIteration")]
    assert_same_results(before, after, ["y:0"])
